"""The planar arm as a URDF, for any links. urdf/two_link.urdf is the default arm."""

from collections.abc import Sequence

from matplotlib.colors import to_rgb

from bench_arm.course import Course
from bench_arm.plant import joint_names
from steadyhand_lab.reports.page import SOFT

_WIDTH, _THICKNESS = 0.024, 0.012


def arm_urdf(course: Course, prefix: str = "", colour: str = SOFT, height: float = 0.1) -> str:
    """The arm turns `height` [m] above `world`. Its links' names begin with `prefix`, and end at `tip`."""
    rgba = " ".join(f"{each:.3f}" for each in to_rgb(colour))
    names = ["world", *(f"{prefix}link_{number + 1}" for number in range(course.joints)), f"{prefix}tip"]
    origins = [f"0 0 {height!r}", *(f"{length!r} 0 0" for length in course.links)]
    parts = [f'<material name="paint"><color rgba="{rgba} 1"/></material>', '<link name="world"/>']
    for index, (joint, length) in enumerate(zip(joint_names(course.joints), course.links, strict=True)):
        hub = height if index == 0 else _THICKNESS
        visuals = [
            _visual(f"{length / 2:g} 0 0", f'<box size="{length:g} {_WIDTH} {_THICKNESS}"/>'),
            _visual(
                f"0 0 {(_THICKNESS - hub) / 2:g}",
                f'<cylinder radius="{_WIDTH}" length="{hub + _THICKNESS:g}"/>',
            ),
        ]
        stops = course.joint_limits and 'lower="{!r}" upper="{!r}" '.format(*course.joint_limits[index])
        motion = [
            '<axis xyz="0 0 1"/>',
            f'<limit {stops or ""}effort="0" velocity="{course.speed_limit:g}"/>',
        ]
        kind = "revolute" if stops else "continuous"
        parts += _element("link", f'name="{names[index + 1]}"', visuals)
        parts += _joint(joint, kind, names[index : index + 2], origins[index], motion)
    parts += [f'<link name="{names[-1]}"/>', *_joint("tip_joint", "fixed", names[-2:], origins[-1], [])]
    return "\n".join(['<?xml version="1.0"?>', *_element("robot", 'name="planar_arm"', parts), ""])


def _visual(centre: str, geometry: str) -> str:
    return f'<visual><origin xyz="{centre}"/><geometry>{geometry}</geometry><material name="paint"/></visual>'


def _joint(name: str, kind: str, links: Sequence[str], origin: str, motion: Sequence[str]) -> list[str]:
    place = [f'<parent link="{links[0]}"/>', f'<child link="{links[1]}"/>', f'<origin xyz="{origin}"/>']
    return _element("joint", f'name="{name}" type="{kind}"', [*place, *motion])


def _element(tag: str, attributes: str, lines: Sequence[str]) -> list[str]:
    return [f"<{tag} {attributes}>", *(f"  {each}" for each in lines), f"</{tag}>"]
