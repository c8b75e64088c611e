"""The one place where the `policy` setting becomes a Policy."""

from bench_arm.course import Course
from chunk_policy.nearest import NearestFrame
from chunk_policy.settings import PolicySettings
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Policy
from steadyhand_lab.experiments.demonstrated import demonstrations


def make_policy(settings: PolicySettings, course: Course, bulk: bool = False) -> Policy:
    """A fresh policy, for one batch of runs or for a node. `bulk` is set by the batch engine."""
    if settings.policy == "nearest":
        return NearestFrame(demonstrations(course), settings, bulk)
    raise InputError(f'policy is "{settings.policy}". Choose from: nearest.')
