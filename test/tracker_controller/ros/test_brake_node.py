import signal

import pytest
from std_msgs.msg import Float64MultiArray

from steadyhand_lab.graph.description import Process


@pytest.mark.parametrize("ending", ["silence", "shutdown"])
def test_it_sends_zero_after_the_last_command(probe, ending):
    probe = probe(Process("brake_node", {"timeout": 0.2 if ending == "silence" else 60}))
    tracker, heard = (
        probe.publisher(Float64MultiArray, "commands"),
        probe.listen(Float64MultiArray, "commands"),
    )
    # Its answer also shows that the brake has found every earlier listener.
    assert "read-only" in probe.set_parameter("brake", "timeout", 1.0).reason
    sender = probe.node.create_timer(0.02, lambda: tracker.publish(Float64MultiArray(data=[0.0, 0.3, 0.0])))
    probe.until(lambda: len(heard) > 50 and "watching" in probe.log("brake"))
    sender.cancel()
    if ending == "shutdown":
        probe.run.children["brake"].send_signal(signal.SIGTERM)
    probe.until(lambda: list(heard[-1].data) == [0, 0, 0])
    if ending == "silence":
        late = probe.listen(Float64MultiArray, "commands")
        probe.until(lambda: [list(each.data) for each in late[-2:]] == [[0, 0, 0]] * 2)
