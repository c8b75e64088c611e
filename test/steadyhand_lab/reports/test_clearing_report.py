import json
import math
from dataclasses import replace

import pytest

from glass_planner.decisions import Choice
from steadyhand_lab.experiments.clearing import ClearSettings, clear_one
from steadyhand_lab.reports.clearing import write_results


@pytest.fixture(scope="module")
def tables():
    """The nudge clears the first, and has to refuse glasses of the second."""
    return [clear_one(ClearSettings(planner="nudge"), number) for number in (6, 14)]


def test_the_report_explains_each_push_and_each_refusal(tables, tmp_path):
    page = write_results(tmp_path, {"planner": "nudge"}, tables).read_text()
    for cleared in tables:
        for action, poses in zip(cleared.clearing.actions, cleared.history[1:], strict=True):
            if not isinstance(action, Choice):
                assert f"Take glass {action.glass}," in page
                continue
            assert f"<b>{action.candidates:,}</b>candidates" in page
            assert all(f"<b>{count:,}</b>{veto}" in page for veto, count in action.vetoes.items())
            assert f"landed {1000 * math.dist(action.predicted, poses[action.push.glass, :2]):.1f} mm" in page
    assert tables[1].clearing.refusals
    assert all(reason in page for reason in tables[1].clearing.refusals.values())
    results = json.loads((tmp_path / "results.json").read_text())
    assert (results["format"], results["settings"]) == ("steadyhand.clearing/1", {"planner": "nudge"})
    assert page.count("<figcaption>before</figcaption>") == results["pushes"] > 0


def test_a_wrong_table_comes_first_and_its_fallen_glass_is_drawn(tables, tmp_path):
    done, left = tables
    glass, poses = min(left.clearing.refusals), left.history[-1].copy()
    poses[glass, 3:] = math.sqrt(0.5), math.sqrt(0.5), 0, 0
    fates = ["toppled" if index == glass else fate for index, fate in enumerate(left.fates)]
    wrong = replace(left, fates=fates, history=[*left.history[:-1], poses])
    page = write_results(tmp_path, {}, [done, wrong]).read_text()
    assert page.index("Table 14 is wrong") < page.index("Table 6 is done")
    assert "<polygon" in page


def test_text_from_settings_and_planners_stays_text(tables, tmp_path):
    left = tables[1]
    told = replace(left.clearing, refusals=dict.fromkeys(left.clearing.refusals, "<i>reason</i>"))
    page = write_results(tmp_path, {"tables": "<i>.json"}, [replace(left, clearing=told)]).read_text()
    assert "<i>" not in page
    assert "&lt;i&gt;reason" in page
