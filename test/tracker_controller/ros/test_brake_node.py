import signal

import pytest
from std_msgs.msg import Float64MultiArray

from steadyhand_lab.graph.description import Process


@pytest.mark.parametrize("ending", ["silence", "shutdown"])
def test_it_sends_zero_after_the_last_command(probe, ending):
    probe = probe(Process("brake_node", {"timeout": 0.2 if ending == "silence" else 60}))
    assert "read-only" in probe.set_parameter("brake", "timeout", 1.0).reason
    tracker, heard = (
        probe.publisher(Float64MultiArray, "commands"),
        probe.listen(Float64MultiArray, "commands"),
    )
    sender = probe.node.create_timer(0.02, lambda: tracker.publish(Float64MultiArray(data=[0.0, 0.3, 0.0])))
    probe.until(lambda: len(heard) > 50)
    sender.cancel()
    if ending == "shutdown":
        probe.run.children["brake"].send_signal(signal.SIGTERM)
    probe.until(lambda: list(heard[-1].data) == [0, 0, 0])
