"""One A4 page, in the largest type that fits."""

from collections.abc import Callable, Sequence
from importlib.metadata import distribution

from fpdf import FPDF

#: DejaVu Sans covers Latin, Greek and Cyrillic, and matplotlib ships it.
_FONTS = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")
_INK, _HEADING = "#1C2830", "#11697A"


class Paper(FPDF):
    def __init__(self, title: str, size: float) -> None:
        super().__init__(format="A4")
        self.size = size
        #: The height of a line, in millimetres.
        self.leading = size * 0.47
        self.set_title(title)
        self.set_margin(14)
        self.add_font("text", "", str(_FONTS / "DejaVuSans.ttf"))
        self.add_font("text", "B", str(_FONTS / "DejaVuSans-Bold.ttf"))
        self.add_page()
        self.say(title, 1.7, "B", _HEADING)

    def say(self, text: str, scale: float = 1, style: str = "", colour: str = _INK) -> None:
        self.set_font("text", style, self.size * scale)
        self.set_text_color(colour)
        drawable = "".join(c if ord(c) in self.current_font.cmap else "\ufffd" for c in text)  # type: ignore[union-attr]
        self.multi_cell(0, self.leading * scale, drawable, align="L", new_x="LMARGIN", new_y="NEXT")

    def heading(self, text: str) -> None:
        self.ln(self.size * 0.35)
        self.say(text, 1.1, "B", _HEADING)


def one_page(title: str, sizes: Sequence[float], fill: Callable[[Paper], None]) -> bytes:
    for size in sizes:
        fill(paper := Paper(title, size))
        if paper.page == 1:
            break
    return bytes(paper.output())
