from steadyhand_base.ros.actions import pause


def test_a_pause_leaves_nothing_in_its_node(probe):
    graph = probe()
    node = graph.node
    before = len(node.default_callback_group.entities), len(list(node.timers))
    for _ in range(3):
        graph.result(node.executor.create_task(pause, node, 0.001))
    assert (len(node.default_callback_group.entities), len(list(node.timers))) == before
