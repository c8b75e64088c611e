import re
from pathlib import Path

import pytest
from settings_tables import MARKED, filled

from bench_arm.course import Course
from steadyhand_lab.experiments.trial import Trial

DOCS = Path(__file__).parents[1] / "docs"
PAGES = {path.name: path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md"))}


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if MARKED.search(page)])
def test_tables_of_settings_match_the_declarations(name):
    assert PAGES[name] == filled(PAGES[name]), (
        f"Run: ./run exec python test/support/settings_tables.py docs/{name}"
    )


def test_every_key_of_a_sweep_has_a_row():
    rows = re.findall(r"^\| `(\w+)` \|", PAGES["settings.md"], re.MULTILINE)
    assert {*Trial.model_fields, *Course.model_fields} - {"course"} <= set(rows)
