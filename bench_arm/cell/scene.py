"""The MuJoCo model of a table, its glasses and the jaw."""

from collections.abc import Sequence

import mujoco

from bench_arm.cell.shapes import Glass
from steadyhand_base.cell import CellFacts

TIMESTEP = 0.002
GLASS_FRICTION = 0.4
JAW_FRICTION = 0.6
PARKED = (0.0, 0.0, 2.0)


def build_model(glasses: Sequence[Glass], facts: CellFacts, friction: float) -> mujoco.MjModel:
    """Body 1 is the jaw, with its tip at the origin and +x forward. Glass i is body i + 2.

    The only sensor is the sum of the contact forces on the jaw.
    """
    boxes = "".join(
        f'<geom type="box" pos="{-box.behind - box.length / 2} 0 0" priority="2" friction="{JAW_FRICTION}"'
        f' size="{box.length / 2} {box.width / 2} {box.height / 2}"/>'
        for box in facts.jaw
    )
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <option timestep="{TIMESTEP}" cone="elliptic" impratio="10"/>
          <worldbody>
            <geom type="plane" size="0 0 1" priority="1" friction="{friction}"/>
            <body name="jaw" mocap="true" pos="{" ".join(map(str, PARKED))}">{boxes}</body>
            {"".join(map(_body, glasses))}
          </worldbody>
          <sensor><contact body1="jaw" data="force" reduce="netforce"/></sensor>
        </mujoco>""")


def _body(glass: Glass) -> str:
    cylinders = "".join(
        f'<geom type="cylinder" pos="0 0 {(bottom + top) / 2}" size="{radius} {(top - bottom) / 2}"'
        f' friction="{GLASS_FRICTION}"/>'
        for bottom, top, radius in glass.slices
    )
    inertia = " ".join(map(str, glass.inertia))
    return (
        f'<body pos="{glass.x} {glass.y} 0"><freejoint/>'
        f'<inertial pos="0 0 {glass.com}" mass="{glass.mass}" diaginertia="{inertia}"/>{cylinders}</body>'
    )
