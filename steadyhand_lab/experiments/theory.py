"""The closed forms of `tracker_controller.formulas`, filled in for one trial on its course."""

import math

import numpy as np

from steadyhand_base.kinematics import jacobian
from steadyhand_lab.experiments.demonstrated import demonstrated_path, demonstrations
from steadyhand_lab.experiments.trial import Trial
from tracker_controller import formulas
from tracker_controller.stability import error_left


class Theory:
    """Lengths are at the cup [m], and chunk lengths in steps."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.path = demonstrated_path(trial.course)
        self.clearance = self.path.clearance(trial.posts(trial.course), trial.course.contact)
        self._dt = trial.course.dt
        gain = trial.gain  # The predictive law makes up for the gain that it believes.
        if trial.tracker == "predictive":
            gain /= trial.model_gain or trial.gain
        self._open_loop = gain, trial.gust, self._dt, self.path.lever, self.path.stride

    def velocity_drift(self, steps: float) -> float:
        return formulas.velocity_drift(steps, *self._open_loop)

    @property
    def longest_chunk(self) -> float:
        return formulas.longest_velocity_chunk(self.clearance, *self._open_loop)

    @property
    def shortest_chunk(self) -> float:
        spare = 1 - self.path.steps / self.trial.course.steps
        return formulas.shortest_chunk(self.trial.stiffness, self.trial.gain, self._dt, spare)

    @property
    def spread(self) -> float:
        trial = self.trial
        return formulas.tracked_spread(trial.stiffness, trial.gain, trial.gust, self._dt, self.path.lever)

    @property
    def loop_gain(self) -> float:
        arm = self.trial.servo(self.trial.course)
        return 1.0 if self.trial.kind == "velocity" else error_left(self.trial.law(arm), arm)

    @property
    def stiffness_ceiling(self) -> float:
        return formulas.stiffness_ceiling(self.trial.delay, self.trial.gain, self._dt, self.trial.lag)

    @property
    def resolution(self) -> float:
        """How right a target must be [rad]."""
        return formulas.target_resolution(self.clearance, self.path.lever)

    @property
    def rounding(self) -> float:
        """A bound on how far the trial's bins move a target: every joint's worst case, added up."""
        poses = demonstrations(self.trial.course).poses
        spans = np.ptp(poses, axis=0) if self.trial.bin_range == "joint" else [2 * math.pi] * poses.shape[1]
        errors = [formulas.rounding_error(self.trial.bins, span) for span in spans]
        return float((np.linalg.norm(jacobian(self.trial.course.links, poses), axis=1) @ errors).max())
