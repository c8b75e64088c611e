import math

import pytest

from steadyhand_base.errors import InputError
from tracker_controller.formulas import stiffness_ceiling
from tracker_controller.settings import TrackerSettings

JOINTS = ["shoulder", "wrist"]
URDF = """<robot name="two">
  <joint name="wrist" type="continuous"><limit effort="1" velocity="3"/></joint>
  <joint name="shoulder" type="revolute"><limit effort="1" lower="-1" upper="2" velocity="0.5"/></joint>
  <joint name="mount" type="fixed"/>
  <ros2_control name="arm" type="system"><joint name="shoulder"/></ros2_control>
</robot>"""


def parsed(**changes):
    return TrackerSettings.parse({"joints": JOINTS} | changes)


def test_limits_come_from_the_urdf_and_parameters_override_them(tmp_path):
    (tmp_path / "arm.urdf").write_text(URDF, encoding="utf-16")
    for source in ({"robot_description": URDF}, {"urdf": tmp_path / "arm.urdf"}):
        limits = parsed(limits={"shoulder": {"upper": 1.5}}, **source).arm_limits()
        assert limits.lower.tolist() == [-1, -math.inf]
        assert limits.upper.tolist() == [1.5, math.inf]
        assert limits.speed.tolist() == [0.5, 3]


def test_a_speed_limit_that_is_set_caps_the_urdfs():
    assert parsed(robot_description=URDF, speed_limit=0.8).arm_limits().speed.tolist() == [0.5, 0.8]


def test_parameters_mend_a_urdf_that_was_exported_with_zeros():
    exported = URDF.replace('lower="-1" upper="2" velocity="0.5"', 'lower="0" upper="0" velocity="0"')
    with pytest.raises(InputError, match=r"URDF.*lower is 0"):
        parsed(robot_description=exported).arm_limits()
    limits = parsed(robot_description=exported, limits={"shoulder": {"upper": 1}}).arm_limits()
    assert (limits.upper[0], limits.speed[0]) == (1, 1)


def test_a_stiffness_past_the_ceiling_is_refused_with_the_ceiling_named():
    ceiling = stiffness_ceiling(10, 1.0, 0.01)
    parsed(delay=0.1, stiffness=0.99 * ceiling)
    parsed(delay=0.1, stiffness=3 * ceiling, tracker="predictive")
    with pytest.raises(InputError, match=f"on wrist, past the ceiling of {ceiling:.3g}"):
        parsed(delay=0.1, stiffness=[1.0, 1.01 * ceiling])


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ({"gain": [1.0, 1.0, 1.0]}, "gain has 3 values"),
        ({"limits": {"elbow": {}}}, 'limits names "elbow"'),
        ({"limits": {"wrist": {"lower": 1, "upper": 0}}}, "limits.wrist: lower is 1"),
        ({"delay": 40}, "in seconds"),
        ({"tracker": "predictive", "output": "position"}, "needs velocity"),
        ({"robot_description": URDF[:80]}, "not valid XML"),
        ({"robot_description": URDF, "joints": ["mount"]}, 'no moving joint "mount"'),
        ({"robot_description": URDF.replace('"-1"', '"${-pi}"')}, '"shoulder" are not numbers.*xacro'),
        ({"robot_description": URDF, "limits": {"wrist": {"upper": 1}}}, "Set continuous to false"),
        ({"urdf": "absent.urdf"}, "can't be read"),
    ],
)
def test_a_bad_setting_is_named(fault, named):
    with pytest.raises(InputError, match=named):
        parsed(**fault).arm_limits()
