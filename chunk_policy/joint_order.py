"""Matches a policy's joints to the arm's by name. A log and a controller seldom list them in one order."""

from collections.abc import Sequence
from dataclasses import replace

from steadyhand_base.chunk import Chunk
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Observation, Policy


class InArmOrder:
    """`joints` are the policy's. With `by_place`, an arm whose joints have other names is taken in order."""

    def __init__(self, policy: Policy, name: str, joints: Sequence[str], by_place: bool) -> None:
        self._policy, self._name, self._joints, self._by_place = policy, name, list(joints), by_place

    def infer(self, observation: Observation) -> Chunk:
        ours, theirs = self._joints, list(observation.joints or ())
        if sorted(ours) == sorted(theirs):
            pose = observation.pose[:, [theirs.index(name) for name in ours]]
            chunk = self._policy.infer(replace(observation, pose=pose, joints=ours))
            values = chunk.values[..., [ours.index(name) for name in theirs]]
            return replace(chunk, values=values, origin=observation.pose)
        if observation.pose.shape[1] == len(ours) and (self._by_place or not theirs):
            return self._policy.infer(observation)
        raise InputError(
            f'policy "{self._name}" is for the joints {", ".join(ours)}, '
            f"but the arm has {', '.join(theirs) or observation.pose.shape[1]}."
        )

    def reset(self) -> None:
        self._policy.reset()
