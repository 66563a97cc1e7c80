"""A risk as dots: so many people out of 100 or 1,000."""

from lungrisk.points import RAISES
from lungrisk.ui.figures.style import NEUTRAL

_STYLE = f"""<style>
.people {{ display: grid; gap: 1px }}
.people > * {{ aspect-ratio: 1; border-radius: 50%; background: {NEUTRAL}55 }}
.people > b {{ border-radius: 0; background: {RAISES} }}
</style>"""


def people(affected: int, out_of: int) -> str:
    """The affected are squares, so colour is not the only signal. They fill the grid column by column."""
    rows = 10 if out_of > 100 else 5
    grid = f"grid-template:repeat({rows},auto)/repeat({out_of // rows},1fr);grid-auto-flow:column;max-width:{800 if out_of > 100 else 400}px"
    dots = "<b></b>" * affected + "<i></i>" * (out_of - affected)
    return f'{_STYLE}<div class="people" role="img" aria-label="{affected} of {out_of:,} people" style="{grid}">{dots}</div>'
