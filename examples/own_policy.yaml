policy: examples/own_policy.py:Slalom
kind: absolute
runs: 20
cells:
  - {tracker: [proportional, predictive], delay: [0, 3], latency: [0, 4]}
