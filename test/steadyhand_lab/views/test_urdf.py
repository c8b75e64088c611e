from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest

from bench_arm.course import Course
from bench_arm.plant import joint_names
from steadyhand_base.kinematics import tip
from steadyhand_lab.views.urdf import arm_urdf

SHIPPED = Path(__file__).parents[3] / "urdf" / "two_link.urdf"


def in_mujoco(urdf):
    """MuJoCo's own URDF reader is the independent calculation. It wants each moving link to have a mass."""
    robot = ElementTree.fromstring(urdf)
    robot.append(
        ElementTree.fromstring(
            '<mujoco><compiler fusestatic="false" boundmass="1" boundinertia="1"/></mujoco>'
        )
    )
    return mujoco.MjModel.from_xml_string(ElementTree.tostring(robot, "unicode"))


def test_the_shipped_file_is_the_default_arm():
    assert SHIPPED.read_text() == arm_urdf(Course())


@pytest.mark.parametrize("links", [(0.5, 0.5), (0.31, 0.4, 0.17, 0.123456789)])
def test_the_urdf_puts_the_tip_where_our_kinematics_do(links):
    model = in_mujoco(arm_urdf(Course(links=links), "left/", height=0.25))
    data = mujoco.MjData(model)
    for pose in np.random.default_rng(0).uniform(-4, 4, (50, len(links))):
        for name, angle in zip(joint_names(len(links)), pose, strict=True):
            data.joint(name).qpos = angle
        mujoco.mj_kinematics(model, data)
        assert data.body("left/tip").xpos == pytest.approx([*tip(links, pose), 0.25], abs=1e-12)


def test_hard_stops_become_joint_limits():
    limits = ((-1.0, 3.0), (0.2, 2.9))
    assert in_mujoco(arm_urdf(Course(joint_limits=limits))).jnt_range == pytest.approx(np.array(limits))
