"""How far a graph can be heard. By default, no further than this machine."""

import os
from pathlib import Path

from steadyhand_base.errors import InputError

RANGES = ("LOCALHOST", "SUBNET", "SYSTEM_DEFAULT")
_PROFILE_VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"


def discovery_environment(chosen: str | None = None) -> dict[str, str]:
    """The variables to set before DDS starts. `chosen` defaults to STEADYHAND_DISCOVERY.

    An inherited ROS_AUTOMATIC_DISCOVERY_RANGE is not taken as the user's choice, since sourcing ROS
    sets it to SUBNET. There, a simulated tracker's commands could reach a real arm.
    """
    reach = (chosen or os.environ.get("STEADYHAND_DISCOVERY") or "LOCALHOST").upper()
    if reach not in RANGES:
        raise InputError(f'STEADYHAND_DISCOVERY is "{reach}". Choose from: {", ".join(RANGES)}.')
    return {
        "STEADYHAND_DISCOVERY": reach,
        "ROS_AUTOMATIC_DISCOVERY_RANGE": reach,
        _PROFILE_VARIABLE: os.environ.get(_PROFILE_VARIABLE) or str(Path(__file__).with_name("fastdds.xml")),
    }
