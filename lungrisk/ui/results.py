"""The advice and a model's result as HTML.

These are the first charts that a clinician sees, and loading Plotly into the browser takes longer than
starting the whole server. A table also reads aloud well.
"""

import math
from collections.abc import Sequence
from html import escape
from pathlib import Path

from lungrisk.clinical.advice import Advice
from lungrisk.clinical.referral import ACTIONS, Action
from lungrisk.clinical.results.explanation import Bars
from lungrisk.clinical.results.types import Figure, Result, Scale
from lungrisk.points import LOWERS, RAISES
from lungrisk.prose import sentence

#: A page that shows any of these includes this once.
STYLE = f":root {{ --raises: {RAISES}; --lowers: {LOWERS} }}" + Path(__file__).with_suffix(".css").read_text(
    "utf-8"
)
#: The scale is logarithmic, from the first of these to the last.
_TICKS = {0.001: "1 in 1,000", 0.01: "1 in 100", 0.3: "30 in 100"}


def advice_html(advice: Advice, faults: Sequence[str] = ()) -> str:
    reasons = "".join(f"<li>{escape(reason)}</li>" for reason in advice.reasons)
    notes = [escape(" ".join(advice.notes)), *(f"<b>{escape(fault)}</b>" for fault in faults)]
    body = "".join(f'<p class="note">{note}</p>' for note in notes if note)
    tone = max(advice.action, Action.REVIEW if advice.unclear else Action.NONE, key=ACTIONS.index)
    return _advice_box(
        Action.REFER if advice.nodule and advice.nodule.is_urgent else tone,
        advice.headline,
        f'{reasons and f"<ul>{reasons}</ul>"}{body}<p class="source">{escape(advice.still_to_ask)} {escape(advice.source)}</p>',
    )


def red_flag_html(headline: str, reason: str) -> str:
    return _advice_box(Action.REFER, headline, f"<p>{escape(reason)}</p>")


def _advice_box(action: Action, headline: str, body: str) -> str:
    return f'<section class="result advice {action}" id="result"><h2>{escape(headline)}</h2>{body}</section>'


def result_html(result: Result, with_bars: bool = True) -> str:
    verdicts = "".join(f"<p>{escape(line)}</p>" for line in result.verdicts)
    notes = "".join(f'<p class="note">{escape(line)}</p>' for line in result.notes)
    charts = _scale(result.scale) if result.scale else ""
    charts += bars(result.bars) if result.bars and with_bars else ""
    # Beside a single figure there is room for its charts or, if it has none, for the words.
    if charts:
        beside, below = charts, verdicts + notes
    elif len(result.figures) == 1:
        beside, below = verdicts + notes, ""
    else:
        beside, below = "", verdicts + notes
    parts = "".join(map(_figure, result.figures)) + (beside and f"<div>{beside}</div>")
    source = result.source and f'<p class="source">{escape(result.source)}</p>'
    return (
        f'<section class="result {result.name}"><h2>{escape(result.title)}</h2>'
        f'<div class="parts">{parts}</div>{below}{source}</section>'
    )


def _figure(figure: Figure) -> str:
    icons = _people(*figure.people) if figure.people else ""
    return (
        f'<div class="figure">{escape(figure.label)}<strong>{escape(sentence(figure.text))}</strong>'
        f"<small>{escape(sentence(figure.detail))}</small>{icons}</div>"
    )


def _people(affected: int, out_of: int) -> str:
    size = "thousand" if out_of > 100 else "hundred"
    label = f"{affected} of {out_of:,} people are marked"
    return f'<div class="people {size}" role="img" aria-label="{label}">{"<b></b>" * affected}</div>'


def _scale(scale: Scale) -> str:
    start, end = math.log(min(_TICKS)), math.log(max(_TICKS))

    def at(probability: float) -> float:
        return round(100 * min(max((math.log(probability) - start) / (end - start), 0), 1), 1)

    ticks = "".join(f'<span class="below" style="left:{at(p)}%">{text}</span>' for p, text in _TICKS.items())
    return (
        f'<div class="scale" role="img" aria-label="The figure and its range, against {escape(scale.threshold_label)}">'
        f'<i class="axis"></i><i class="span" style="left:{at(scale.low)}%;right:{100 - at(scale.high):.1f}%"></i>'
        f'<i class="point" style="left:{at(scale.estimate)}%"></i><i class="line" style="left:{at(scale.threshold)}%"></i>'
        f'<span class="above" style="left:{at(scale.threshold)}%">{escape(scale.threshold_label)}</span>{ticks}</div>'
    )


def bars(chart: Bars) -> str:
    lengths = [0, *(bar.length for bar in chart.bars)]
    low, scale = min(lengths), 100 / max(max(lengths) - min(lengths), 1)
    rows = "".join(
        f'<tr><th scope="row">{escape(label)}</th><td>{text}</td><td>'
        f'<i class="{"raises" if length > 0 else "lowers"}" '
        f'style="margin-left:{(min(length, 0) - low) * scale:.1f}%;width:{abs(length) * scale:.1f}%"></i></td></tr>'
        for label, length, text in chart.bars
    )
    return f'<table class="bars"><caption>{escape(chart.caption)}</caption><tbody>{rows}</tbody></table>'
