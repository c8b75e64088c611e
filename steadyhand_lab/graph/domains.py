"""Gives each run a ROS domain of its own, so that runs on one machine don't hear each other."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from steadyhand_base.errors import InputError, SteadyhandError

DOMAINS = range(1, 102)  # 0 is everyone's default, and past 101 the ports are the kernel's to hand out
FIRST_PORT, PORTS_PER_DOMAIN = 7400, 250  # from the RTPS standard


def users_domain() -> int | None:
    chosen = os.environ.get("ROS_DOMAIN_ID", "").strip()
    if chosen and not (chosen.isdecimal() and int(chosen) <= 232):
        raise InputError(f'ROS_DOMAIN_ID is "{chosen}". It should be a whole number from 0 to 232.')
    return int(chosen) if chosen else None


@contextmanager
def reserved_domain() -> Iterator[int]:
    """The user's ROS_DOMAIN_ID, or else a domain that nothing on this machine uses."""
    chosen = users_domain()
    # The kernel frees an abstract socket's name when its owner ends, however it ends.
    with socket.socket(socket.AF_UNIX) as claim:
        for domain in sorted(set(DOMAINS) - _in_use()) if chosen is None else [chosen]:
            try:
                claim.bind(f"\0steadyhand-domain-{domain}")
            except OSError:
                continue
            yield domain
            return
    if chosen is not None:
        raise InputError(
            f"ROS_DOMAIN_ID is {chosen}, which another run is using. Unset it, or choose another."
        )
    raise SteadyhandError("every ROS domain on this machine is in use.")


def _in_use() -> set[int]:
    rows = Path("/proc/net/udp").read_text().splitlines()[1:]
    ports = (int(row.split()[1].split(":")[1], 16) for row in rows)
    return {(port - FIRST_PORT) // PORTS_PER_DOMAIN for port in ports}
