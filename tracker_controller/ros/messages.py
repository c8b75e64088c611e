"""Between messages and the tracker's own types."""

import math

import numpy as np
from builtin_interfaces.msg import Duration
from steadyhand.msg import Chunk
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Observation
from steadyhand_base.ros.packing import request_stencil
from steadyhand_base.ros.wire import to_stamp
from steadyhand_base.stamps import to_seconds
from tracker_controller.controller import Controller
from tracker_controller.intake import Offer


def chunk_offer(message: Chunk) -> Offer:
    stamp = to_seconds(message.header.stamp)
    return Offer(
        message.kind,
        message.joint_names,
        message.values,
        stamp,
        message.rate,
        message.origin,
        message.episode,
    )


def trajectory_offer(message: JointTrajectory) -> Offer:
    points, joints = message.points, len(message.joint_names)
    for index, point in enumerate(points):
        if len(point.positions) != joints:
            raise InputError(f"point {index} has {len(point.positions)} positions, for {joints} joints.")
    with_speeds = all(len(point.velocities) == joints for point in points)
    return Offer(
        "absolute",
        message.joint_names,
        [value for point in points for value in point.positions],
        to_seconds(message.header.stamp),
        times=[to_seconds(point.time_from_start) for point in points],
        speeds=[value for point in points for value in point.velocities] if with_speeds else (),
    )


def request_bytes(controller: Controller, asked: Observation) -> bytes:
    """A ChunkRequest."""
    stencil = request_stencil(controller.episode, tuple(controller.settings.joints), asked.steps)
    return stencil.fill(asked.stamp, asked.pose.tolist())


def trajectory_message(controller: Controller, plan: Floats) -> JointTrajectory:
    """`plan` (ticks, joints) as a trajectory from now, at the policy's rate and within the limits."""
    settings = controller.settings
    stride = math.ceil(settings.rate / settings.chunk_rate)
    message = JointTrajectory(joint_names=settings.joints)
    position, before = plan[0], 0
    for tick in np.append(np.arange(stride, len(plan), stride), len(plan)).tolist():
        position = controller.limits.towards(plan[tick - 1], position, (tick - before) * settings.dt)
        message.points.append(point_message(position - controller.senses.turns, tick * settings.dt))
        before = tick
    return message


def point_message(position: Floats, seconds: float) -> JointTrajectoryPoint:
    due = to_stamp(seconds)
    return JointTrajectoryPoint(
        positions=position.tolist(), time_from_start=Duration(sec=due.sec, nanosec=due.nanosec)
    )
