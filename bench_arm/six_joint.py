"""A six-joint arm in MuJoCo, to try `tune` and the real-time tracker on before any hardware.

Its delay is a queue. Its lag and gain are not settings: they come from the servos, the links' inertia and
the joints' friction, and change with the pose.
"""

from collections import deque
from typing import Literal

import mujoco
import numpy as np

from steadyhand_base.arrays import Floats

Interface = Literal["velocity", "position"]

# axis, length of the link after it [m], mass [kg], rotor inertia [kg m²], servo gain and friction [N m s/rad]
_JOINTS = (
    ("0 0 1", 0.15, 3.0, 1.0, 26.0, 3.0),
    ("0 1 0", 0.35, 3.0, 1.0, 34.0, 6.0),
    ("0 1 0", 0.30, 2.0, 0.6, 20.0, 2.0),
    ("0 0 1", 0.10, 0.8, 0.2, 5.0, 1.0),
    ("0 1 0", 0.08, 0.6, 0.2, 6.0, 0.5),
    ("0 0 1", 0.05, 0.3, 0.1, 3.0, 0.6),
)
_START = (0.0, 0.4, 0.9, 0.0, 0.6, 0.0)
_POSITION_GAIN = 8.0  # [1/s] of the position loop around each velocity servo
JOINTS = len(_JOINTS)


class SixJointArm:
    """Like ros2_control's forward controllers, it keeps to its last command for ever."""

    def __init__(self, interface: Interface, delay: float) -> None:
        self._model = mujoco.MjModel.from_xml_string(_description(interface))
        self._data = mujoco.MjData(self._model)
        self._data.qpos = _START
        if interface == "position":
            self._data.ctrl = _START
        self._delay = delay
        self._in_flight: deque[tuple[float, Floats]] = deque()

    @property
    def pose(self) -> Floats:
        return self._data.qpos.copy()

    @property
    def velocity(self) -> Floats:
        return self._data.qvel.copy()

    def command(self, values: Floats, now: float) -> None:
        """Send speeds [rad/s] or positions [rad] at `now` [s]. A malformed command is dropped."""
        if values.shape == (JOINTS,) and np.isfinite(values).all():
            self._in_flight.append((now + self._delay, values))

    def advance(self, now: float) -> float:
        """Simulate up to `now` [s], and return the time reached."""
        while self._data.time + self._model.opt.timestep <= now:
            while self._in_flight and self._in_flight[0][0] <= self._data.time:
                self._data.ctrl = self._in_flight.popleft()[1]
            mujoco.mj_step(self._model, self._data)
        return self._data.time


def _description(interface: Interface) -> str:
    bodies, servos, height = "", "", 0.0
    for index, (axis, length, mass, rotor, gain, friction) in enumerate(_JOINTS):
        bodies += (
            f'<body pos="0 0 {height}" gravcomp="1">'
            f'<joint name="{index}" axis="{axis}" range="-3 3" armature="{rotor}" damping="{friction}"/>'
            f'<geom type="capsule" fromto="0 0 0 0 0 {length}" size="0.04" mass="{mass}" contype="0"/>'
        )
        stiffness = f'kp="{gain * _POSITION_GAIN}"' if interface == "position" else ""
        servos += f'<{interface} joint="{index}" kv="{gain}" {stiffness}/>'
        height = length
    return (
        '<mujoco><compiler angle="radian"/><option timestep="0.001" integrator="implicitfast"/>'
        f"<worldbody>{bodies}{'</body>' * JOINTS}</worldbody><actuator>{servos}</actuator></mujoco>"
    )
