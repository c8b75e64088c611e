"""rviz passes over any name that it doesn't know. These are the names in rviz 14.1.5's source."""

from pathlib import Path

import pytest
import yaml

FOLDER = Path(__file__).parents[3] / "rviz"
PROPERTIES = {
    "rviz_common/Displays": set(),
    "rviz_default_plugins/Grid": {"Cell Size", "Plane Cell Count", "Color", "Alpha", "Offset"},
    "rviz_default_plugins/MarkerArray": {"Topic"},
    "rviz_default_plugins/RobotModel": {"Description Source", "Description Topic"},
    "rviz_default_plugins/MoveCamera": set(),
    "rviz_default_plugins/Orbit": {"Distance", "Focal Point", "Pitch", "Yaw"},
}
LATCHED = {
    "History Policy": "Keep Last",
    "Reliability Policy": "Reliable",
    "Durability Policy": "Transient Local",
}


@pytest.mark.parametrize(
    ("name", "arms"), [("cell", [""]), ("course", ["/velocity", "/relative", "/absolute"])]
)
def test_rviz_knows_every_name_and_hears_what_was_sent_before_it_started(name, arms):
    config = yaml.safe_load((FOLDER / f"{name}.rviz").read_text())
    manager = config["Visualization Manager"]
    for part in [*config["Panels"], *manager["Displays"], *manager["Tools"], manager["Views"]["Current"]]:
        assert set(part) - {"Class", "Name", "Enabled"} <= PROPERTIES[part["Class"]]
    assert manager["Global Options"]["Fixed Frame"] == "world"
    assert all(display["Enabled"] is True for display in manager["Displays"])
    topics = [
        value for display in manager["Displays"] for key, value in display.items() if key.endswith("Topic")
    ]
    assert topics == [
        {"Value": "/markers", "Depth": 100, **LATCHED},
        *({"Value": f"{arm}/robot_description", "Depth": 1, **LATCHED} for arm in arms),
    ]
