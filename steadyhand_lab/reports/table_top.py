"""A table from above, as a small SVG. Its user units are millimetres, with y up."""

import math

import numpy as np
from markupsafe import Markup

from bench_arm.cell import score
from bench_arm.cell.shapes import Glass
from bench_arm.cell.tables import Table
from glass_planner.decisions import Choice
from steadyhand_base.arrays import Bools, Floats
from steadyhand_base.cell import BENCHMARK
from steadyhand_lab.reports.page import COLOURS, INK, LINE, SOFT

MARGIN = 0.07
FREE, CROWDED, DOWN, CHOSEN = (COLOURS[name] for name in ("success", "timeout", "collision", "absolute"))


def table_top(table: Table, poses: Floats, on_table: Bools, caption: str, *overlay: Markup) -> Markup:
    """`poses` is [glasses, 7]. A glass without room is ringed by the room that it needs."""
    (west, east), (south, north) = BENCHMARK.zone
    has_room = score.with_room(poses[:, :2], table.widest, on_table, BENCHMARK)
    standing, axes = score.standing(poses), score.axes(poses)
    parts = [
        _tag("rect", x=west, y=-north, width=east - west, height=north - south, fill="#fff", stroke=LINE)
    ]
    for index in np.flatnonzero(on_table).tolist():
        glass, xy = table.glasses[index], poses[index, :2]
        if not standing[index]:
            parts.append(_fallen(glass, xy, axes[index, :2]))
        elif has_room[index]:
            parts.append(_upright(glass, xy, FREE))
        else:
            ring = _circle(xy, BENCHMARK.grip_room, fill="none", stroke=CROWDED, stroke_dasharray="3 5")
            parts += [ring, _upright(glass, xy, CROWDED)]
    labels = [
        Markup('<text x="{:.0f}" y="{:.0f}">{}</text>').format(1000 * x, 6 - 1000 * y, index)
        for index, (x, y) in enumerate(poses[:, :2].tolist())
        if on_table[index]
    ]
    view = np.array([west - MARGIN, -north - MARGIN, east - west + 2 * MARGIN, north - south + 2 * MARGIN])
    return Markup(
        '<figure class="top"><svg viewBox="{}" stroke-width="1.5" font-size="18" text-anchor="middle"'
        ' role="img">{}</svg><figcaption>{}</figcaption></figure>'
    ).format(
        " ".join(f"{1000 * each:.0f}" for each in view), Markup().join([*parts, *overlay, *labels]), caption
    )


def planned(choice: Choice, glass: Glass, xy: Floats) -> Markup:
    """The jaw where it comes down, and the way from `xy` to the predicted landing."""
    push = choice.push
    boxes = Markup().join(
        _tag(
            "rect", x=-box.behind - box.length, y=-box.width / 2, width=box.length, height=box.width, rx=0.003
        )
        for box in BENCHMARK.jaw
    )
    jaw = Markup(
        '<g transform="translate({:.1f} {:.1f}) rotate({:.1f})" fill="{}" opacity=".55">{}</g>'
    ).format(1000 * push.start[0], -1000 * push.start[1], -math.degrees(push.heading), SOFT, boxes)
    return jaw + _line(xy, np.array(choice.predicted), CHOSEN) + _landing(choice, glass)


def landed(choice: Choice, glass: Glass, before: Floats, after: Floats) -> Markup:
    """Where the glass came from, and where it should have landed."""
    origin = _circle(before, glass.widest / 2, fill="none", stroke=SOFT, opacity=".35")
    return origin + _line(before, after, SOFT) + _landing(choice, glass)


def _landing(choice: Choice, glass: Glass) -> Markup:
    style = {"fill": "none", "stroke": CHOSEN, "stroke_width": "2.5", "stroke_dasharray": "7 4"}
    return _circle(np.array(choice.predicted), glass.widest / 2, **style)


def _upright(glass: Glass, xy: Floats, colour: str) -> Markup:
    rim = _circle(xy, glass.widest / 2, fill=colour, fill_opacity=".22", stroke=colour)
    return rim + _circle(xy, glass.foot / 2, fill=colour, fill_opacity=".14")


def _fallen(glass: Glass, xy: Floats, axis: Floats) -> Markup:
    across = np.array([-axis[1], axis[0]]) / np.hypot(*axis).clip(1e-9)
    side = [(level, radius) for bottom, top, radius in glass.slices for level in (bottom, top)]
    outline = [
        xy + level * axis + sign * radius * across for sign in (1, -1) for level, radius in side[::sign]
    ]
    points = " ".join(f"{1000 * x:.0f},{-1000 * y:.0f}" for x, y in outline)
    return _tag("polygon", points=points, fill=DOWN, fill_opacity=".3", stroke=DOWN)


def _circle(xy: Floats, radius: float, **style: str) -> Markup:
    return _tag("circle", cx=xy[0], cy=-xy[1], r=radius, **style)


def _line(start: Floats, end: Floats, colour: str = INK) -> Markup:
    return _tag("line", x1=start[0], y1=-start[1], x2=end[0], y2=-end[1], stroke=colour, opacity=".6")


def _tag(name: str, **attributes: str | float) -> Markup:
    """Numbers are given in metres."""
    pairs = (
        Markup(' {}="{}"').format(
            key.replace("_", "-"), value if isinstance(value, str) else f"{1000 * value:.1f}"
        )
        for key, value in attributes.items()
    )
    return Markup("<{}{}/>").format(name, Markup().join(pairs))
