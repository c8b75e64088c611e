import pytest

from steadyhand_base.discovery import discovery_environment
from steadyhand_base.errors import InputError


def test_only_the_users_own_choice_widens_discovery(monkeypatch):
    monkeypatch.delenv("STEADYHAND_DISCOVERY")
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    assert discovery_environment()["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
    monkeypatch.setenv("STEADYHAND_DISCOVERY", "subnet")
    assert discovery_environment()["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "SUBNET"


def test_an_unknown_range_is_refused():
    with pytest.raises(InputError, match="Choose from: LOCALHOST"):
        discovery_environment("everywhere")
