"""The frame of every report: one HTML file that needs no other, and no network.

Parts are `Markup`. Any plain string that goes into one is escaped, so a user's text stays text.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

from steadyhand_base.storage import write_text

INK, SOFT, LINE = "#1c2430", "#5b6675", "#dfe3e9"
COLOURS = {
    "success": "#1a9c8b",
    "collision": "#d6453d",
    "timeout": "#e09b1a",
    "velocity": "#c2571a",
    "relative": "#8a5cc7",
    "absolute": "#1f6fc5",
}
ENDINGS = {"success": "reached the mat", "collision": "touched a post", "timeout": "ran out of time"}
_STYLE = {
    "svg.fonttype": "none",
    "font.size": 9.5,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": SOFT,
    "axes.labelcolor": SOFT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.axisbelow": True,
    "grid.color": LINE,
    "xtick.color": SOFT,
    "ytick.color": SOFT,
    "legend.frameon": False,
    "legend.fontsize": 9,
}


@contextmanager
def canvas(width: float, height: float) -> Iterator[Figure]:
    """A figure in the reports' style, sized in inches, of which the page has 11. Call `picture` inside."""
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        yield Figure((width, height), layout="constrained")


def picture(figure: Figure, caption: str = "") -> Markup:
    drawing = io.StringIO()
    figure.savefig(drawing, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    svg = drawing.getvalue()
    return Markup("<figure>{}<figcaption>{}</figcaption></figure>").format(
        Markup(svg[svg.index("<svg") :]), caption
    )


def text(words: str) -> Markup:
    return _each("p", [words])


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    lines = _each("tr", [_each("th", header), *(_each("td", row) for row in rows)])
    return Markup('<div class="scroll"><table>{}</table></div>').format(lines)


def tiles(*figures: tuple[str, str, str]) -> Markup:
    """A row of headline figures, each a label, a value and a note."""
    tile = Markup('<div class="tile"><span>{}</span><b>{}</b><span>{}</span></div>')
    return Markup('<div class="tiles">{}</div>').format(Markup().join(tile.format(*each) for each in figures))


def folded(summary: str, *parts: Markup) -> Markup:
    """Parts that show when the reader clicks `summary`."""
    return Markup("<details><summary>{}</summary>{}</details>").format(summary, Markup().join(parts))


def section(title: str, *parts: Markup) -> Markup:
    return Markup("<section><h2>{}</h2>{}</section>").format(title, Markup().join(parts))


def write_page(path: Path, title: str, sections: Iterable[Markup]) -> Path:
    page = Markup(
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        '<title>{title}</title><style>{style}</style><main><div class="brand">Steadyhand</div>'
        "<h1>{title}</h1>{body}</main></html>\n"
    )
    style = Markup(files("steadyhand_lab.reports").joinpath("page.css").read_text(encoding="utf-8"))
    write_text(path, page.format(title=title, style=style, body=Markup("\n").join(sections)))
    return path


def _each(tag: str, contents: Iterable[object]) -> Markup:
    return Markup().join(Markup("<{0}>{1}</{0}>").format(tag, content) for content in contents)
