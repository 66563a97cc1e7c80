"""The clinician's report: the whole assessment on one A4 page."""

import math

from lungrisk.clinical.records.paper import Paper, one_page
from lungrisk.clinical.records.record import Record
from lungrisk.clinical.results.explanation import Bars
from lungrisk.points import LOWERS, RAISES

#: In millimetres: the widths of a bar's label, its figure and the bar. Two of these fill the page.
_LABEL, _FIGURE, _BAR = 52, 13, 25


def report(record: Record) -> bytes:
    sections = record.sections

    def fill(paper: Paper) -> None:
        paper.say(record.byline)
        for line in record.subject:
            paper.say(line, 1.1, "B")
        for section in sections:
            paper.heading(section.heading)
            for line in section.lead:
                paper.say(line, style="B")
            for line in section.lines:
                paper.say(line)
            if section.bars:
                _bars(paper, section.bars)

    return one_page("Lung cancer assessment", (9, 8, 7, 6.2), fill)


def _bars(paper: Paper, chart: Bars) -> None:
    """In two columns, running down the first and then the second."""
    paper.ln(1)
    paper.say(chart.caption, 0.9)
    lengths = [0, *(bar.length for bar in chart.bars)]
    low, scale = min(lengths), _BAR / max(max(lengths) - min(lengths), 1)
    rows = math.ceil(len(chart.bars) / 2)
    for row in range(rows):
        for bar in chart.bars[row::rows]:
            paper.cell(_LABEL, paper.leading, bar.label, align="R")
            paper.cell(_FIGURE, paper.leading, bar.text, align="R")
            paper.set_fill_color(RAISES if bar.length > 0 else LOWERS)
            left, width = paper.x + (min(bar.length, 0) - low) * scale, max(abs(bar.length) * scale, 0.2)
            paper.rect(left, paper.y + 0.5, width, paper.leading - 1, "F")
            paper.cell(_BAR + 1, paper.leading)
        paper.ln(paper.leading)
