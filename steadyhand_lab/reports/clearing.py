"""The report of a clearing: the scorecard, and the table before and after each push, with the reasons."""

import itertools
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from bench_arm.cell.score import outcome, scorecard
from glass_planner import explaining
from glass_planner.decisions import Choice
from steadyhand_base.arrays import Bools
from steadyhand_base.cell import KINDS
from steadyhand_base.storage import write_text
from steadyhand_lab.experiments.clearing import Cleared, summary
from steadyhand_lab.reports import page
from steadyhand_lab.reports.table_top import landed, planned, table_top

FORMAT = "steadyhand.clearing/1"
TITLE = "Push them apart, and topple none"
DRAWN_TABLES = 50
_COUNTS = ("tables", "done", "wrong", "glasses", "racked", "refused", "toppled")
_KEY = (
    "Tables are seen from above. Green glasses have room to be gripped. An amber one has a neighbour's rim "
    "inside its dotted ring. The jaw is grey, and the dashed blue circle is the predicted landing."
)


def write_results(folder: Path, settings: Mapping[str, Any], tables: Sequence[Cleared]) -> Path:
    """Write results.json and report.html, and return the report's path."""
    write_text(
        folder / "results.json", json.dumps({"format": FORMAT, "settings": settings, **summary(tables)})
    )
    return page.write_page(folder / "report.html", TITLE, clearing_sections(tables, settings))


def clearing_sections(tables: Sequence[Cleared], settings: Mapping[str, Any]) -> list[Markup]:
    given = [(key, value) for key, value in settings.items() if value is not None]
    parts = [
        _headlines(tables),
        _by_kind(tables),
        page.folded("Settings", page.table(["key", "value"], given)),
    ]
    if len(tables) == 1:
        return [page.section(_heading(tables[0]), parts[0], page.text(_KEY), *_story(tables[0]), parts[2])]
    drawn = sorted(tables, key=lambda cleared: outcome(cleared.fates) != "wrong")[:DRAWN_TABLES]
    which = "Wrong tables come first. "
    if len(drawn) < len(tables):
        which += (
            f"{len(drawn)} of the {len(tables):,} are drawn, and results.json lists every action of all. "
        )
    stories = [page.folded(_heading(cleared), *_story(cleared)) for cleared in drawn]
    return [
        page.section("Scorecard", *parts),
        page.section("Table by table", page.text(which + _KEY), *stories),
    ]


def _headlines(tables: Sequence[Cleared]) -> Markup:
    card = scorecard([cleared.fates for cleared in tables])
    misses = [miss for cleared in tables for miss in cleared.misses]
    return page.tiles(
        ("racked", f"{card['racked']:,}", f"of {card['glasses']:,} glasses"),
        ("toppled", f"{card['toppled']:,}", f"and {card['refused']:,} refused"),
        ("tables done", f"{card['done']:,}", f"of {card['tables']:,}, with {card['wrong']:,} wrong"),
        ("pushes", f"{len(misses):,}", f"and {sum(cleared.clearing.looks for cleared in tables):,} looks"),
        ("median miss", f"{1000 * np.median(misses):.1f} mm" if misses else "–", "predicted to real landing"),
    )


def _by_kind(tables: Sequence[Cleared]) -> Markup:
    cards = {kind: scorecard([each.fates for each in tables if each.table.kind == kind]) for kind in KINDS}
    rows = [
        [_words(kind), *(card[name] for name in _COUNTS)] for kind, card in cards.items() if card["tables"]
    ]
    return page.table(["kind", *_COUNTS], rows)


def _heading(cleared: Cleared) -> str:
    table, fates = cleared.table, cleared.fates
    racked = f"{fates.count('racked')} of {len(fates)} {_words(table.kind)}es racked"
    return f"Table {table.table} is {outcome(fates)}: {racked}"


def _story(cleared: Cleared) -> Iterator[Markup]:
    on_table = np.ones(len(cleared.fates), dtype=bool)
    steps = enumerate(cleared.clearing.actions)
    for pushing, stretch in itertools.groupby(steps, key=lambda step: isinstance(step[1], Choice)):
        told, tops = [], []
        for step, action in stretch:
            if isinstance(action, Choice):
                yield _push(cleared, step, action, on_table)
                continue
            if step == 0:
                tops.append(table_top(cleared.table, cleared.history[0], on_table, "as laid"))
            fate = cleared.fates[action.glass]
            told.append(explaining.explain(action) + ("" if fate == "racked" else f" It was {_words(fate)}!"))
            on_table[action.glass] = False
        if not pushing:
            yield _step(tops, *map(page.text, told)) if tops else _note(told)
    if on_table.any():
        left = [
            (glass, _words(cleared.fates[glass]), cleared.clearing.refusals.get(glass, ""))
            for glass in np.flatnonzero(on_table).tolist()
        ]
        top = table_top(cleared.table, cleared.history[-1], on_table, "at the end")
        yield _step(
            [top], Markup("<h3>Left on the table</h3>"), page.table(["glass", "fate", "reason"], left)
        )


def _push(cleared: Cleared, step: int, choice: Choice, on_table: Bools) -> Markup:
    table, (before, after) = cleared.table, cleared.history[step : step + 2]
    glass = table.glasses[choice.push.glass]
    start, end = before[choice.push.glass, :2], after[choice.push.glass, :2]
    tops = [
        table_top(table, before, on_table, "before", planned(choice, glass, start)),
        table_top(table, after, on_table, "after", landed(choice, glass, start, end)),
    ]
    moved = (
        f"The glass was to move {1000 * math.dist(start, choice.predicted):.1f} mm. It moved "
        f"{1000 * math.dist(start, end):.1f} mm, and landed {1000 * math.dist(end, choice.predicted):.1f} mm "
        "from the prediction."
    )
    return _step(
        tops,
        Markup("<h3>{}</h3>").format(explaining.intent(choice)),
        page.text(f"{explaining.touch(choice)} {moved}"),
        _sieve(choice),
        page.text(explaining.risk(choice)),
    )


def _sieve(choice: Choice) -> Markup:
    """A bar for each veto, as its share of the candidates."""
    counts = sorted(choice.vetoes.items(), key=lambda veto: -veto[1])
    counts.append(("pass every veto", explaining.passed(choice)))
    bar = Markup('<li style="--share:{:.1%}"><b>{:,}</b>{}</li>')
    bars = Markup().join(bar.format(count / max(choice.candidates, 1), count, veto) for veto, count in counts)
    return Markup('<ul class="sieve"><li><b>{:,}</b>candidates, of which</li>{}</ul>').format(
        choice.candidates, bars
    )


def _step(tops: Sequence[Markup], *words: Markup) -> Markup:
    return Markup('<div class="step">{}<div>{}</div></div>').format(Markup().join(tops), Markup().join(words))


def _note(takes: Sequence[str]) -> Markup:
    return Markup('<p class="takes">{}</p>').format(" ".join(takes))


def _words(name: str) -> str:
    return name.replace("_", " ")
