"""Demonstrations, with what is known of the arm that gave them."""

from collections.abc import Sequence
from dataclasses import dataclass

from chunk_policy.demonstrations import Demonstrations


@dataclass(frozen=True, eq=False)
class Lesson:
    joints: Sequence[str]
    shown: Demonstrations
