"""What a scene is made of. Shapes compare by value, so that only those that change need drawing again."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba

from steadyhand_base.arrays import Floats

Form = Literal["cube", "cylinder", "line_strip", "sphere_list", "text_view_facing"]
"""Named as the types of visualization_msgs/Marker."""
Triple = tuple[float, ...]
Track = Iterable[Sequence[float] | Floats]
UPRIGHT = (1.0, 0.0, 0.0, 0.0)


class Shape(NamedTuple):
    form: Form
    colour: tuple[float, float, float, float]
    size: Triple
    """Extents along its own axes [m]. As in rviz, a line's is (width, 0, 0), a text's (space, 0, height)."""
    position: Triple = (0.0, 0.0, 0.0)
    turn: tuple[float, ...] = UPRIGHT
    """A quaternion, w first."""
    points: tuple[Triple, ...] = ()
    text: str = ""


Scene = dict[str, list[Shape]]
"""Shapes by group. rviz lists the groups as namespaces, each with a box to hide it."""


def rotation(turn: Sequence[float]) -> Floats:
    """The matrix of a unit quaternion, w first."""
    w, x, y, z = turn
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def solid(
    form: Form,
    colour: str,
    size: Triple,
    pose: Sequence[float],
    offset: Triple = (0, 0, 0),
    alpha: float = 1.0,
) -> Shape:
    """`pose` is x, y and z, then a quaternion unless upright. The centre is at `offset` in that frame."""
    turn = tuple(pose[3:]) or UPRIGHT
    position = tuple((pose[:3] + rotation(turn) @ offset).tolist())
    return Shape(form, to_rgba(colour, alpha), tuple(map(float, size)), position, turn)


def disc(
    colour: str, xy: Sequence[float], radius: float, bottom: float, top: float, alpha: float = 1.0
) -> Shape:
    return solid(
        "cylinder", colour, (2 * radius, 2 * radius, top - bottom), (*xy, (bottom + top) / 2), alpha=alpha
    )


def line(colour: str, width: float, xy: Track, z: float, alpha: float = 1.0) -> Shape:
    points = tuple((float(x), float(y), z) for x, y in xy)
    return Shape("line_strip", to_rgba(colour, alpha), (width, 0, 0), points=points)


def dots(colour: str, diameter: float, xy: Track, z: float) -> Shape:
    return line(colour, diameter, xy, z)._replace(form="sphere_list", size=(diameter,) * 3)


def ring(
    colour: str, width: float, xy: Sequence[float], radius: float, z: float, alpha: float = 1.0
) -> Shape:
    angles = np.linspace(0, 2 * np.pi, 49)
    return line(colour, width, xy + radius * np.column_stack([np.cos(angles), np.sin(angles)]), z, alpha)


def label(colour: str, height: float, position: Triple, text: str) -> Shape:
    return Shape(
        "text_view_facing", to_rgba(colour), (0.4 * height, 0, height), tuple(map(float, position)), text=text
    )
