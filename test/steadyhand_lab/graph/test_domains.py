import socket

import pytest

from steadyhand_base.errors import InputError
from steadyhand_lab.graph.domains import FIRST_PORT, PORTS_PER_DOMAIN, reserved_domain


def test_a_domain_is_not_given_out_twice(monkeypatch):
    with reserved_domain() as first, reserved_domain() as second:
        assert 0 != first != second
        monkeypatch.setenv("ROS_DOMAIN_ID", str(first))
        with pytest.raises(InputError, match="another run is using"), reserved_domain():
            pass


def test_a_domain_that_other_nodes_use_is_passed_over():
    with socket.socket(type=socket.SOCK_DGRAM) as stranger:
        with reserved_domain() as taken:
            stranger.bind(("127.0.0.1", FIRST_PORT + taken * PORTS_PER_DOMAIN + 200))
        with reserved_domain() as domain:
            assert domain != taken


def test_the_users_domain_is_kept(monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", "231")
    with reserved_domain() as domain:
        assert domain == 231


@pytest.mark.parametrize("text", ["-1", "233", "lab"])
def test_a_bad_domain_is_refused(monkeypatch, text):
    monkeypatch.setenv("ROS_DOMAIN_ID", text)
    with pytest.raises(InputError, match="from 0 to 232"), reserved_domain():
        pass
