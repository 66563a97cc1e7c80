"""Signed bars as an HTML table.

They are the first chart that a clinician sees, and loading Plotly into the browser takes longer than
starting the whole server. A table also reads aloud well.
"""

from collections.abc import Mapping
from html import escape

from lungrisk.points import LOWERS, RAISES, signed
from lungrisk.ui.figures.style import NEUTRAL

_STYLE = f"""<style>
.bars {{ width: 100%; border-collapse: collapse; font-size: .95rem }}
.bars th, .bars td {{ padding: 2px 8px; text-align: right; font-weight: 400; white-space: nowrap }}
.bars td:last-child {{ width: 100%; min-width: 110px; padding-right: 0 }}
.bars caption {{ caption-side: top; text-align: left; color: inherit; font-size: .875rem; padding: 0 0 .6rem }}
.bars thead th {{ font-size: .85rem }}
.bars thead th:last-child {{ text-align: center }}
@media (max-width: 1000px) {{ .bars tbody th {{ white-space: normal; min-width: 11rem }} }}
.bars i {{ display: block; height: 18px; min-width: 1px }}
.bars .raises {{ background: {RAISES}; border-left: 1px solid {NEUTRAL} }}
.bars .lowers {{ background: {LOWERS}; border-right: 1px solid {NEUTRAL} }}
</style>"""


def bars(points: Mapping[str, float], heading: str = "Answer", caption: str = "") -> str:
    low, high = min([0, *points.values()]), max([0, *points.values()])
    scale = 100 / max(high - low, 1)
    rows = "".join(
        f'<tr><th scope="row">{escape(label)}</th><td>{signed(value)}</td><td>'
        f'<i class="{"raises" if value > 0 else "lowers"}" '
        f'style="margin-left:{(min(value, 0) - low) * scale:.1f}%;width:{abs(value) * scale:.1f}%"></i></td></tr>'
        for label, value in points.items()
    )
    head = f"<th>{escape(heading)}</th><th>Points</th><th>← lowers · raises →</th>"
    return f'{_STYLE}<table class="bars"><caption>{escape(caption)}</caption><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
