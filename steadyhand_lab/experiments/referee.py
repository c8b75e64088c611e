"""The compiled loop behind `measures.score`. It reads every pose once, and keeps no path.

The innermost loops go over runs, in single precision and without branches, so that they compile to vector
instructions. Positions are good to a micrometre.
"""

import math

import numpy as np
from numba import njit

from steadyhand_base.arrays import Bools, Floats, Ints

_single = np.float32
_SINE = tuple(_single((-1) ** n / math.factorial(2 * n + 1)) for n in range(5, -1, -1))
_COSINE = tuple(_single((-1) ** n / math.factorial(2 * n)) for n in range(5, -1, -1))
_PI, _PER_TURN, _HALF, _THREE = _single(math.pi), _single(0.5 / math.pi), _single(0.5), _single(3)


@njit(inline="always")
def _place(links: Floats, pose: Floats, heading: Floats, x: Floats, y: Floats) -> None:
    """`kinematics.tip_xy`, with the half angle's series for the sines: the library's don't vectorise."""
    heading[:], x[:], y[:] = 0, 0, 0
    for joint in range(len(links)):
        link = links[joint]
        for run in range(len(x)):
            heading[run] += pose[run, joint]
        for run in range(len(x)):
            half = _HALF * heading[run] - _PI * np.floor(heading[run] * _PER_TURN + _HALF)
            square, sine, cosine = half * half, _SINE[0], _COSINE[0]
            for term in range(1, len(_SINE)):
                sine, cosine = sine * square + _SINE[term], cosine * square + _COSINE[term]
            sine *= half
            x[run] += link - (link + link) * sine * sine
            y[run] += (link + link) * sine * cosine


@njit(cache=True, fastmath={"contract"})
def judge(
    links: Floats,
    posts: Floats,
    finish: np.float32,
    poses: Floats,
    targets: Floats,
    meant_at: Ints,
    steps: int,
    still: int,
) -> tuple[Ints, Bools, Floats, Floats, Floats]:
    """For each run: its last step, whether it finished, its least squared distance to a post, its sum of
    squared drifts, and its sum of the cup's squared third differences after the first `still` steps.

    Drift is taken at each step t with `meant_at[t]` >= 0, against that row of `targets`.
    """
    runs = poses.shape[1]
    work = np.zeros((7, runs), _single)
    seen, drift, jerk, heading, meant_x, meant_y, running = [work[row] for row in range(7)]
    running[:] = 1
    gap = np.full(runs, np.inf, _single)
    xs, ys = np.zeros((4, runs), _single), np.zeros((4, runs), _single)
    for step in range(len(poses)):
        now = step % 4
        x, y = xs[now], ys[now]
        _place(links, poses[step], heading, x, y)
        for run in range(runs):
            seen[run] += running[run]
        if step >= still + 3:
            x1, x2, x3, y1, y2, y3 = (
                xs[now - 1],
                xs[now - 2],
                xs[now - 3],
                ys[now - 1],
                ys[now - 2],
                ys[now - 3],
            )
            for run in range(runs):
                along = x[run] - x3[run] + _THREE * (x2[run] - x1[run])
                across = y[run] - y3[run] + _THREE * (y2[run] - y1[run])
                jerk[run] += running[run] * (along * along + across * across)
        if step < steps:  # The pose after the last move comes too late to touch or to finish.
            for post in range(len(posts)):
                post_x, post_y = posts[post, 0], posts[post, 1]
                for run in range(runs):
                    along, across = x[run] - post_x, y[run] - post_y
                    square, least = along * along + across * across, gap[run]
                    gap[run] = square if (square < least) & (running[run] > 0) else least
            for run in range(runs):
                running[run] *= _single(x[run] <= finish)
        if meant_at[step] >= 0:
            _place(links, targets[meant_at[step]], heading, meant_x, meant_y)
            for run in range(runs):
                along, across = x[run] - meant_x[run], y[run] - meant_y[run]
                drift[run] += running[run] * (along * along + across * across)
    return seen.astype(np.int64) - 1, running == 0, gap, drift, jerk
