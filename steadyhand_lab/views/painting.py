"""Paints a scene into a picture, with no display: a parallel view, and the farthest shapes first."""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from steadyhand_base.arrays import Floats
from steadyhand_lab.views.shapes import Scene, Shape, rotation

SHARPNESS = 2
"""Pictures are painted this many times too large, and then shrunk to smooth their edges."""
_LIGHT = np.array([-0.45, -0.4, 0.8])

Colour = tuple[int, ...]


@dataclass(frozen=True)
class Camera:
    """Looks along +y at `centre`, down by `pitch` [rad], and sees `width` [m] across `pixels`."""

    centre: tuple[float, float, float]
    width: float
    pitch: float
    pixels: tuple[int, int]

    @property
    def scale(self) -> float:
        return SHARPNESS * self.pixels[0] / self.width

    @property
    def towards(self) -> Floats:
        """The unit vector from the scene to the eye."""
        return np.array([0, -math.cos(self.pitch), math.sin(self.pitch)])

    def project(self, points: Floats) -> Floats:
        right_and_down = np.array([[1, 0, 0], [0, -math.sin(self.pitch), -math.cos(self.pitch)]])
        return (points - self.centre) @ right_and_down.T * self.scale + np.multiply(
            self.pixels, SHARPNESS / 2
        )


@functools.cache
def font(pixels: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), pixels)


def paint(scene: Scene, camera: Camera) -> Image.Image:
    picture = Image.new("RGB", (SHARPNESS * camera.pixels[0], SHARPNESS * camera.pixels[1]), "white")
    pen = ImageDraw.Draw(picture, "RGBA")
    for shape in sorted(itertools.chain(*scene.values()), key=_order):
        colour, size = _shaded(shape, 1), max(shape.size) * camera.scale
        if shape.form == "text_view_facing":
            x, y = camera.project(np.array(shape.position))
            pen.text((x, y), shape.text, colour, font(round(0.8 * size), bold=True), "mm")
        elif shape.form == "line_strip":
            pen.line(
                camera.project(np.array(shape.points)).ravel().tolist(), colour, math.ceil(size), "curve"
            )
        elif shape.form == "sphere_list":
            for x, y in camera.project(np.array(shape.points)).tolist():
                pen.ellipse((x - size / 2, y - size / 2, x + size / 2, y + size / 2), colour)
        else:
            for outline, shade in _seen_faces(shape, camera):
                pen.polygon(outline, shade)
    return picture.reduce(SHARPNESS)


def _order(shape: Shape) -> tuple[int, float, float]:
    """The table and the marks on it come first, in the scene's order, and words last."""
    _, y, z = shape.position
    if shape.form == "text_view_facing":
        return 2, 0, 0
    return (0, 0, 0) if z <= 0 else (1, -round(y, 2), z)


@functools.lru_cache(maxsize=2048)
def _seen_faces(shape: Shape, camera: Camera) -> list[tuple[list[float], Colour]]:
    corners, faces, normals = _prism(4 if shape.form == "cube" else 24)
    turn = rotation(shape.turn)
    flat = camera.project((corners * shape.size) @ turn.T + shape.position)
    normals = normals @ turn.T
    return [
        (flat[face].ravel().tolist(), _shaded(shape, 0.8 + 0.27 * light))
        for face, facing, light in zip(
            faces, normals @ camera.towards, (normals @ _LIGHT).tolist(), strict=True
        )
        if facing > 1e-6
    ]


@functools.cache
def _prism(sides: int) -> tuple[Floats, list[list[int]], Floats]:
    """A prism that fills the unit cube: its corners, the corners of each face, and each face's normal."""

    def around(offset: float, radius: float, z: float) -> Iterator[tuple[float, float, float]]:
        for angle in 2 * np.pi * (np.arange(sides) + offset) / sides:
            yield radius * math.cos(angle), radius * math.sin(angle), z

    radius = 0.5 / math.cos(math.pi / sides)
    corners = [*around(-0.5, radius, -0.5), *around(-0.5, radius, 0.5)]
    walls = [[i, (i + 1) % sides, sides + (i + 1) % sides, sides + i] for i in range(sides)]
    faces = [*walls, list(range(sides)), list(range(sides, 2 * sides))]
    return np.array(corners), faces, np.array([*around(0, 1, 0), (0, 0, -1), (0, 0, 1)])


def _shaded(shape: Shape, light: float) -> Colour:
    *rgb, alpha = shape.colour
    return (*(min(255, round(255 * light * each)) for each in rgb), round(255 * alpha))
