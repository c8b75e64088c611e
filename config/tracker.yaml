# An example for a six-joint arm with a forward velocity controller.
# `steadyhand tune LOG` writes such a file from your own arm's log. docs/nodes.md lists every parameter.
/**/tracker:
  ros__parameters:
    joints: [joint_1, joint_2, joint_3, joint_4, joint_5, joint_6]  # in the controller's order
    output: velocity
    rate: 100.0  # ticks a second

    # The policy: 16 steps at 20 a second, which take it up to 4 steps to work out.
    chunk_rate: 20.0
    chunk: 16
    latency: 4

    # The arm and the control law.
    tracker: feedforward
    stiffness: 5.0
    delay: 0.03
    lag: 0.05
    gain: 1.0

    # `urdf:=FILE` gives limits too. These come first.
    speed_limit: 1.0
    limits:
      joint_2: {lower: -2.0, upper: 2.0, speed: 0.8}
      joint_6: {continuous: true}
