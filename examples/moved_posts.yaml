# The shipped policy saw shifts within ±0.10 and tilts within ±0.2. Here it meets more, and misread posts.
policy: learned
kind: absolute
runs: 1000
cells:
  - {policy: [nearest, learned], shift: [-0.02, 0.02]}
  - {shift: [-0.3, -0.2, -0.15, 0.15, 0.2, 0.25]}
  - {tilt: [-0.5, -0.4, -0.3, 0.3, 0.4, 0.5]}
  - {post_error: [0.005, 0.01, 0.02]}
