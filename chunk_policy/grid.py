"""An exact nearest-frame look-up for two joints, compiled by Numba.

The plane of poses is cut into square cells. Each lists the few frames that are nearest to some point in it,
so a look-up is one division and a short scan. A pose off the grid scans every frame.
"""

import numpy as np
from numba import njit

from steadyhand_base.arrays import Floats, Ints

_LEVELS = 9
_MARGIN = 0.5  # of the frames' extent, on each side
_SLACK = 1e-9  # [rad²] Rounding must never strike off a frame that could win.


class FrameGrid:
    def __init__(self, frames: Floats) -> None:
        low, high = frames.min(axis=0), frames.max(axis=0)
        self._side = max(float((high - low).max()), 1e-3) * (1 + 2 * _MARGIN)
        self._corner = (low + high - self._side) / 2
        self._frames = np.ascontiguousarray(frames, dtype=np.float64)
        self._starts: Ints = np.array([0, len(frames)], dtype=np.uint32)
        self._listed: Ints = np.arange(len(frames), dtype=np.uint32)
        for level in range(_LEVELS):
            self._starts, self._listed = _quarter(
                self._frames, self._corner, self._side, 2**level, self._starts, self._listed
            )
        # One more cell stands for everywhere else.
        self._listed = np.concatenate([self._listed, np.arange(len(frames), dtype=np.uint32)])
        self._starts = np.append(self._starts, np.uint32(len(self._listed)))
        self.nearest(self._frames[:1])  # Loads the compiled code.

    def nearest(self, poses: Floats) -> Ints:
        """The index of the frame nearest to each of `poses` (runs, 2). Of equals, the first."""
        found = np.empty(len(poses), dtype=np.intp)
        _look_up(self._frames, self._corner, self._side, self._starts, self._listed, poses, found)
        return found


@njit(cache=True, inline="always")
def _scan(frames: Floats, listed: Ints, start: int, stop: int, x: float, y: float) -> tuple[int, float]:
    best, least = listed[start], np.inf
    for entry in range(start, stop):
        frame = listed[entry]
        square = (frames[frame, 0] - x) ** 2 + (frames[frame, 1] - y) ** 2
        if square < least:
            best, least = frame, square
    return best, least


@njit(cache=True)
def _quarter(
    frames: Floats, corner: Floats, side: float, across: int, starts: Ints, listed: Ints
) -> tuple[Ints, Ints]:
    """Split every cell in four. A frame goes where the one nearest the centre beats it throughout."""
    width = side / (2 * across)
    new_starts = np.empty(4 * across * across + 1, dtype=np.uint32)
    new_listed = np.empty(4 * len(listed), dtype=np.uint32)
    count = 0
    for row in range(2 * across):
        for column in range(2 * across):
            new_starts[2 * across * row + column] = count
            parent = across * (row // 2) + column // 2
            x, y = corner[0] + (row + 0.5) * width, corner[1] + (column + 0.5) * width
            best, least = _scan(frames, listed, starts[parent], starts[parent + 1], x, y)
            for entry in range(starts[parent], starts[parent + 1]):
                frame = listed[entry]
                # The difference of two squared distances is linear in the pose, so a corner bounds it.
                behind = (frames[frame, 0] - x) ** 2 + (frames[frame, 1] - y) ** 2 - least
                apart = abs(frames[frame, 0] - frames[best, 0]) + abs(frames[frame, 1] - frames[best, 1])
                if behind <= width * apart + _SLACK:
                    new_listed[count] = frame
                    count += 1
    new_starts[-1] = count
    return new_starts, new_listed[:count]


@njit(cache=True, nogil=True)
def _look_up(
    frames: Floats, corner: Floats, side: float, starts: Ints, listed: Ints, poses: Floats, found: Ints
) -> None:
    across = 2**_LEVELS
    scale = across / side
    for run in range(len(poses)):
        x, y = poses[run, 0], poses[run, 1]
        row, column = (x - corner[0]) * scale, (y - corner[1]) * scale
        if 0 <= row < across and 0 <= column < across:
            cell = across * int(row) + int(column)
        else:
            cell = across * across
        found[run] = _scan(frames, listed, starts[cell], starts[cell + 1], x, y)[0]
