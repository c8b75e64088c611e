import numpy as np
import pytest

from bench_arm.cell.carried import ARM, CarriedJaw
from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import Table, numbered_table
from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.pushing import Push
from steadyhand_lab.experiments.jaws import JawSettings, LocalDriver, carried_jaw, stray

DT, SPEED = 0.002, 0.02
START = np.array([0.45, -0.26])
LINE = START + SPEED * DT * np.arange(1, 2511)[:, None] * [0.6, 0.8]
TABLE = numbered_table(0).model_dump()
GLASS = TABLE["glasses"][0] | {"x": 0.5, "y": -0.26}


def followed(table=0, **settings):
    return np.vstack(list(carried_jaw(JawSettings(**settings), 0, table).follow(START, LINE, DT)))


def pushed(jaw, gap=0.0103):
    cell = SimulatedCell(Table.parse(TABLE | {"glasses": [GLASS]}), jaw=jaw)
    return cell, Push(0, (GLASS["x"] - GLASS["widest"] / 2 - gap, GLASS["y"]), 0.0, 0.03, 0.03)


@pytest.mark.parametrize("kind", ["velocity", "relative", "absolute"])
def test_a_perfect_arm_follows_the_line_smoothly(kind):
    path = followed(jaw=kind, gain=1)
    assert path == pytest.approx(LINE, abs=1e-6)


def test_a_worn_arm_falls_short_by_its_gain_on_velocities_and_only_trails_on_absolute_chunks():
    length = np.linalg.norm(LINE[-1] - START)
    miss = {
        kind: np.linalg.norm(followed(jaw=kind)[-1] - LINE[-1])
        for kind in ("velocity", "relative", "absolute")
    }
    assert miss["velocity"] == pytest.approx(0.15 * length, rel=0.05)
    assert miss["absolute"] == pytest.approx(SPEED * ARM.dt * 0.15 / 0.85, rel=0.1)
    assert miss["absolute"] < miss["relative"] < miss["velocity"]


def test_under_gusts_the_jaw_keeps_a_steady_speed_within_each_control_step():
    moves = np.diff(np.vstack([START, followed(jaw="absolute", gust=0.08)])[:2501], axis=0).reshape(-1, 25, 2)
    assert np.abs(moves - moves[:, :1]).max() < 0.02 * np.abs(moves).max()


def test_gusts_depend_on_the_table_alone():
    first, again, other = (followed(table, jaw="absolute", gust=0.05) for table in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_the_stray_that_looks_report_is_what_the_jaw_does():
    settings = JawSettings(jaw="absolute", gust=0.08)
    misses = np.vstack(
        [followed(table, jaw="absolute", gust=0.08)[24::25] - LINE[24::25] for table in range(5)]
    )
    cell, _ = pushed(carried_jaw(settings, 0, 0))
    assert (
        cell.look().stray
        == stray(settings)
        == pytest.approx(np.sqrt((misses**2).sum(axis=1).mean()), rel=0.2)
    )


@pytest.mark.parametrize("gap", [0.0101, 0.0104, 0.0107])
def test_the_touch_stops_the_arm_between_control_steps(gap):
    """A control step is 0.5 mm of feeling."""
    carried, push = pushed(carried_jaw(JawSettings(jaw="absolute"), 0, 0), gap)
    ideal, _ = pushed(None, gap)
    assert carried.push(push).touched == pytest.approx(ideal.push(push).touched, abs=5e-5)
    assert carried.world.poses[0, :2] == pytest.approx(ideal.world.poses[0, :2], abs=0.001)


def test_a_tracker_that_fails_leaves_the_jaw_clear_of_the_table():
    class Failing(LocalDriver):
        steps = 0

        def command(self, pose):
            self.steps += 1
            if self.steps == 60:
                raise SteadyhandError("no answer")
            return super().command(pose)

    settings = JawSettings(jaw="absolute")
    cell, push = pushed(CarriedJaw(settings, Failing(settings, "absolute"), 0.0, 0, 0))
    with pytest.raises(SteadyhandError, match="no answer"):
        cell.push(push)
    assert cell.world.tip[2] >= cell.facts.travel_height
    assert len(cell.history) == 2
    assert cell.push(push).touched is not None


def test_gusts_without_an_arm_are_refused():
    with pytest.raises(InputError, match="the jaw is ideal"):
        JawSettings.parse({"gust": 0.05})
