"""The plan and a model's result as HTML.

These are the first charts that a clinician sees, and loading Plotly into the browser takes longer than
starting the whole server. A table also reads aloud well.
"""

import math
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from lungrisk.clinical.figures import Figure
from lungrisk.clinical.plan import Plan
from lungrisk.clinical.results.explanation import Bars
from lungrisk.clinical.results.types import Result, Scale, View
from lungrisk.clinical.steps import Action, Step
from lungrisk.points import LOWERS, RAISES
from lungrisk.prose import sentence

#: A page that shows any of these includes this once.
STYLE = f":root {{ --raises: {RAISES}; --lowers: {LOWERS} }}" + Path(__file__).with_suffix(".css").read_text(
    "utf-8"
)
#: The scale is logarithmic, from the first of these to the last.
_TICKS = {0.001: "1 in 1,000", 0.01: "1 in 100", 0.3: "30 in 100"}
SHOW_ANYWAY = "Show it anyway"


def _paragraphs(lines: Iterable[str], kind: str = "note") -> str:
    return "".join(f'<p class="{kind}">{escape(line)}</p>' for line in lines if line)


def _folded(name: str, summary: str, body: str) -> str:
    """Return a part that opens on a click. The patient page keeps it open by its name."""
    return f'<details data-fold="{name}"><summary>{escape(summary)}</summary>{body}</details>' if body else ""


def plan_html(plan: Plan, faults: Sequence[str] = (), figure_view: View | None = None) -> str:
    """Return the plan's box. `figure_view` names the view that has its leading figure, if that is not on show."""
    first, *others = plan
    body = f"<h2>{escape(first.what)}{_deadline(first)}</h2><p>{_why(first)}</p>"
    for step in others:
        body += f'<p class="step"><b>{escape(step.what)}</b>{_deadline(step)} {_why(step)}</p>'
    if plan.figure and figure_view:
        body += _paragraphs([f"{plan.figure.label}: {plan.figure.text}. See {figure_view}."])
    body += _paragraphs([plan.warning]) + _paragraphs(faults, "fault")

    summary = "More"
    if count := len(plan.unasked):
        summary = f"{count} unanswered {'question' if count == 1 else 'questions'} could raise this plan"
    body += _folded("plan", summary, _paragraphs(note for note in plan.notes if note != plan.warning))
    tone = Action.REVIEW if plan.unclear and plan.action == Action.NONE else plan.action
    return f'<section class="plan {tone}" id="result">{body}</section>'


def _deadline(step: Step) -> str:
    return f' <span class="when">{escape(step.deadline)}</span>' if step.deadline else ""


def _why(step: Step) -> str:
    return f"{escape(step.why)}. <cite>{escape(step.source)}</cite>"


def card_html(result: Result) -> str:
    """Return a model's card: its figure and at most one caveat, with the rest folded away."""
    if result.set_aside:
        return set_aside_html(result, _folded(result.name, SHOW_ANYWAY, figures_html(result)))
    return _card(result, figures_html(result))


def set_aside_html(result: Result, fold: str = "") -> str:
    """Return the card of a figure that may not stand beside the plan. It gives the reason instead."""
    return _card(result, _paragraphs([f"Not shown. {result.set_aside}"]) + fold)


def _card(result: Result, body: str) -> str:
    return f'<section class="card {result.name}"><h2>{escape(result.title)}</h2>{body}</section>'


def figures_html(result: Result) -> str:
    """Return all of a card but its title."""
    multipliers = bars(result.multipliers) if result.multipliers else ""
    if not result.figures:
        # Without a figure, the verdicts are the card's answer.
        others = _paragraphs(line for line in result.details if line not in result.verdicts)
        return _paragraphs([*result.verdicts, result.caveat]) + _folded(
            f"{result.name}_details", "More", others
        )
    figures = "".join(_figure(figure, with_people=not result.explanation) for figure in result.figures)
    scale = _scale(result.scale) if result.scale else ""
    words = _paragraphs([result.applies_to]) + _paragraphs([result.caveat], "caveat")
    more = _folded(f"{result.name}_details", "More", multipliers + _paragraphs(result.details))
    return f'<div class="parts">{figures}{scale}<div class="words">{words}{more}</div></div>'


def _figure(figure: Figure, with_people: bool) -> str:
    number, _, qualifier = sentence(figure.text).partition(", but ")
    qualifier = qualifier and f'<span class="qualifier"> but {escape(qualifier)}</span>'
    icons = _people(*figure.rounded.people) if figure.rounded.people and with_people else ""
    return (
        f'<div class="figure"><strong>{escape(number)}{qualifier}</strong>'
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
