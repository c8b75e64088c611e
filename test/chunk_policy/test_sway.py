import numpy as np

from chunk_policy.sway import Sway
from steadyhand_base.policy import Observation

CENTRE = np.array([[0.5, -1.0, 2.0]])


def test_it_sets_out_from_the_arm_and_keeps_near_its_first_pose_across_resets():
    sway = Sway(0.1, 0.01)
    for start in (CENTRE, CENTRE + 0.09):
        sway.reset()
        targets = sway.infer(Observation(start, 7.0, 6000)).values
        assert np.abs(targets[0] - start).max() < 1e-4
        assert np.abs(targets - CENTRE).max(axis=0).min() > 0.08
        assert np.abs(targets - CENTRE).max() <= 0.1


def test_overlapping_chunks_agree_wherever_the_arm_is():
    sway = Sway(0.1, 0.05)
    first = sway.infer(Observation(CENTRE, 3.0, 16)).values
    assert np.allclose(sway.infer(Observation(CENTRE + 0.02, 3.4, 8)).values, first[8:])
