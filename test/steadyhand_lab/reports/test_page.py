import csv

from steadyhand_lab.reports import page
from steadyhand_lab.reports.cells import write_csv

NAME = "<script>alert(1)</script> $x$"


def test_a_users_text_stays_text_in_a_page(tmp_path):
    with page.canvas(3, 2) as figure:
        figure.suptitle(NAME)
        drawn = page.picture(figure, NAME)
    parts = [page.text(NAME), page.table([NAME], [[NAME]]), page.tiles((NAME,) * 3), drawn]
    written = page.write_page(tmp_path / "report.html", NAME, [page.section(NAME, page.folded(NAME, *parts))])
    content = written.read_text(encoding="utf-8")
    assert "<script" not in content
    assert content.count("&lt;script&gt;alert(1)&lt;/script&gt; $x$") == 12


def test_a_users_text_stays_text_in_a_spreadsheet(tmp_path):
    write_csv(tmp_path / "cells.csv", [{"policy": "=1+1.py:a,b", "shift": -0.01}])
    with (tmp_path / "cells.csv").open() as file:
        assert list(csv.DictReader(file)) == [{"policy": "'=1+1.py:a,b", "shift": "-0.01"}]
