"""A report as HTML, with its charting code inside it."""

import datetime
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

import pandas as pd
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from lungrisk import __version__
from lungrisk.clinical.assessment import DISCLAIMER
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.exhibits.figures.style import CONFIG, ON_PAPER
from lungrisk.reports.report import TRIPOD, Report

FILE_NAME = "report.html"
_STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
#: Whatever the page holds, the browser then fetches nothing.
_POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:; connect-src data:"
#: In pixels. The style sheet shrinks the page to fit a sheet of paper, since Plotly does not redraw for printing.
_WIDTH = 960
#: A wider table is cut into parts that each fit the paper, and repeat its first column.
_MOST_COLUMNS = 5
_DRAW = """for (const spec of document.querySelectorAll("script[type='application/json']"))
  Plotly.newPlot(spec.previousElementSibling, JSON.parse(spec.textContent));"""


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts if text)


def _tables(table: pd.DataFrame, digits: int = 3) -> Iterator[str]:
    for start in range(1, max(table.shape[1], 2), _MOST_COLUMNS):
        part = table.iloc[:, [0, *range(start, min(start + _MOST_COLUMNS, table.shape[1]))]]
        with pd.option_context("display.max_colwidth", None):
            yield part.rename_axis(columns=None).to_html(
                index=False, border=0, na_rep="", float_format=f"{{:.{digits}f}}".format, justify="left"
            )


def _exhibit(exhibit: Exhibit) -> str:
    where = "; ".join(f"{name} {value}" for name, value in exhibit.where.items())
    head = f"<h3>{escape(exhibit.title)} <small>{escape(where)}</small></h3>"
    head += f'<p class="caveat">{escape(exhibit.caveat)}</p>' if exhibit.caveat else ""
    head += _paragraphs([exhibit.reading])
    if not exhibit.figure:
        return f"<section>{head}{''.join(_tables(exhibit.table, exhibit.digits))}</section>"
    spec = exhibit.figure.to_dict()
    spec |= {"layout": spec["layout"] | ON_PAPER | {"width": _WIDTH}, "config": CONFIG}
    # Plotly writes "<" as an escape, so no label can end the script.
    chart = f'<div role="img" aria-label="{escape(exhibit.title)}"></div><script type="application/json">{to_json_plotly(spec)}</script>'
    return f"<figure>{head}{chart}</figure>"


def _checklist(report: Report) -> pd.DataFrame:
    answers = {"18f": f"LungRisk {__version__}, under the MIT licence.", **report.methods, **report.answers}
    rows = [(item, topic, answers[item]) for item, topic in TRIPOD.items() if item in answers]
    return pd.DataFrame(rows, columns=["Item", "Topic", "Answer"])


def to_html(report: Report) -> bytes:
    parts = [
        f"<h1>{escape(report.title)}</h1><p><small>{datetime.date.today()}. {DISCLAIMER}</small></p>",
        _paragraphs(report.summary),
        "<h2>Methods</h2>",
        _paragraphs([" ".join(report.methods.values())]),
    ]
    for heading, exhibits in report.sections.items():
        if exhibits:
            parts += [f"<h2>{escape(heading)}</h2>", *map(_exhibit, exhibits)]
    parts += [
        "<h2>TRIPOD+AI</h2>",
        _paragraphs(
            [
                "These are the items that the run can answer. The rest, such as dates, eligibility and ethics, are the authors’ to add."
            ]
        ),
        *_tables(_checklist(report)),
        "<h2>Versions</h2>",
        _paragraphs([", ".join(f"{name} {version}" for name, version in report.versions.items())]),
    ]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="LungRisk">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><meta name="viewport" content="width={_WIDTH + 40}">'
        f"<title>{escape(report.title)}</title><style>{_STYLE}</style><main>{''.join(parts)}</main>\n"
        f"<script>{get_plotlyjs()}</script><script>{_DRAW}</script></html>"
    ).encode(errors="replace")
