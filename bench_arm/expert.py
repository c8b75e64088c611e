"""The scripted expert, whose runs are the demonstrations."""

import numpy as np

from bench_arm.course import Course
from bench_arm.plant import Plant, PlantSettings
from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_base.kinematics import jacobian, reach, tip

START_OFFSETS = np.array(
    [
        [0.966, 1.123, -0.049, -0.181, 1.306, -1.251, -1.634, 0.944, 1.090, 0.146],
        [0.574, -2.254, 0.309, 0.432, -0.877, 0.261, -0.776, 0.722, 0.074, -0.861],
    ]
).ravel()
"""Where the 20 published demonstrations start, in units of the course's jitter."""

_DAMPING = 1e-4  # [m²]


def path_height(course: Course, posts: Floats, x: Floats) -> Floats:
    """The y [m] that the expert aims for: quarter waves at the ends, and half waves between posts.

    `posts` are a layout of the course's, (posts, 2), or one layout for each of `x`, (len(x), posts, 2).
    """
    count, y = len(course.posts), posts[..., 1]
    knots = np.array([course.start[0], *(post[0] for post in course.posts), course.goal])
    peaks = y + course.swing * (-1.0) ** np.arange(count)
    heights = np.broadcast_to(np.concatenate([y[..., :1], peaks, y[..., -1:]], axis=-1), (len(x), count + 2))
    piece = np.clip(np.searchsorted(knots, x) - 1, 0, count)
    angle = np.pi * np.clip((x - knots[piece]) / np.diff(knots)[piece], 0, 1)
    share = np.select(
        [piece == 0, piece == count], [np.sin(angle / 2), 1 - np.cos(angle / 2)], (1 - np.cos(angle)) / 2
    )
    before, after = heights[np.arange(len(x)), [piece, piece + 1]]
    return before + share * (after - before)


def expert_command(course: Course, posts: Floats, pose: Floats) -> Floats:
    """Joint velocities (runs, joints) [rad/s] that take the cup towards a point ahead on the path."""
    cup = tip(course.links, pose)
    ahead = np.minimum(course.goal, cup[:, 0] + course.look_ahead)
    way = np.stack([ahead, path_height(course, posts, ahead)], axis=-1) - cup
    speed = course.speed * np.clip((course.goal - cup[:, :1]) / course.look_ahead + 0.1, 0, 1)
    velocity = speed * way / np.maximum(np.linalg.norm(way, axis=-1, keepdims=True), 1e-12)
    slope = jacobian(course.links, pose)
    back = slope.swapaxes(-1, -2)
    command = back @ np.linalg.solve(slope @ back + _DAMPING * np.eye(2), velocity[..., None])
    return np.clip(command[..., 0], -course.speed_limit, course.speed_limit)


def demonstrate(course: Course, posts: Floats, offsets: Floats) -> list[tuple[Floats, Floats]]:
    """The expert's runs on a perfect arm, one from each start, `offsets` [m] above the course's.

    `posts` are one layout for all, or one for each. A run is its poses (steps + 1, joints) and its commands
    (steps, joints), up to the finish.
    """
    for layout in posts.reshape(-1, len(course.posts), 2):
        _require_reach(course, layout)
    plant = Plant(PlantSettings(gain=1, gust=0), course, course.start_pose(offsets), iter(()))
    poses = [plant.pose]
    commands: list[Floats] = []
    lengths = np.zeros(len(offsets), dtype=int)
    hopeless = course.finish - course.start[0] > course.speed * course.time_limit
    while not lengths.all():
        if hopeless or len(commands) == course.steps:
            raise InputError(
                f"course: the expert doesn't reach the finish in the time_limit of {course.time_limit:g} s. "
                "Raise time_limit, speed or speed_limit, or widen joint_limits."
            )
        commands.append(expert_command(course, posts, plant.pose))
        poses.append(plant.step(commands[-1]))
        lengths[(lengths == 0) & course.finished(plant.pose)] = len(commands)
    by_run = zip(np.stack(poses, axis=1), np.stack(commands, axis=1), lengths, strict=True)
    return [(pose[: length + 1], command[:length]) for pose, command, length in by_run]


def _require_reach(course: Course, posts: Floats) -> None:
    x = np.linspace(course.start[0], course.finish, 500)
    points = np.vstack([course.start, np.column_stack([x, path_height(course, posts, x)])])
    distance = np.linalg.norm(points, axis=1)
    near, far = reach(course.links)
    worst = np.maximum(near - distance, distance - far).argmax()
    if not near < distance[worst] < far:
        raise InputError(
            f"course: the path is out of reach at ({points[worst, 0]:.2f}, {points[worst, 1]:.2f}), "
            f"{distance[worst]:.2f} m from the base. These links reach from {near:g} to {far:g} m."
        )
    if course.joint_limits is not None:
        for joint, angle in enumerate(course.start_pose(np.zeros(1))[0]):
            if not course.joint_limits[joint][0] <= angle <= course.joint_limits[joint][1]:
                raise InputError(f"course: joint_limits[{joint}] leaves out the start, at {angle:.2f} rad.")
