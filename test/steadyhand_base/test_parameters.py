import pytest

from steadyhand_base.errors import InputError
from steadyhand_base.parameters import from_parameters, to_parameters
from steadyhand_lab.experiments.trial import Trial
from tracker_controller.settings import TrackerSettings


@pytest.mark.parametrize(
    "settings",
    [
        Trial.parse({"seed": 2**62, "policy": "[odd].py", "course": {"posts": [[0.0, 0.5], [0.2, 0.6]]}}),
        TrackerSettings.parse(
            {"joints": ["1", "on"], "limits": {"on": {"speed": 1e-7}}, "absolute_joints": []}
        ),
        TrackerSettings.parse({"joints": ["arm.wrist"], "limits": {"arm.wrist": {"speed": 1e-7}}}),
    ],
)
def test_settings_come_back_from_their_parameters(settings):
    assert from_parameters(type(settings), to_parameters(settings)) == settings


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"course": 3, "course.rate": 20}, "Give one of them"),
        ({"course.rate": 20, "course": "{}"}, "Give one of them"),
        ({"course.posts": "[[0, "}, "not valid YAML"),
    ],
)
def test_parameters_that_make_no_tree_are_refused(parameters, cause):
    with pytest.raises(InputError, match=cause):
        from_parameters(Trial, parameters)
