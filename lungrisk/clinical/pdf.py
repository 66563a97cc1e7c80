"""An assessment on one A4 page."""

from importlib.metadata import distribution

from fpdf import FPDF

from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.record import SCORE_HEADING, byline, sections, tidy_reference
from lungrisk.points import LOWERS, RAISES, signed

#: DejaVu Sans covers Latin, Greek and Cyrillic, and matplotlib ships it.
_FONTS = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")
_INK, _HEADING = "#1C2830", "#11697A"
_SIZES = (9.5, 8.5, 7.5)


def report(assessment: Assessment, reference: str = "") -> bytes:
    """In the largest type that fits the page."""
    for size in _SIZES:
        if (pdf := _lay_out(assessment, tidy_reference(reference), size)).page == 1:
            break
    return bytes(pdf.output())


def _lay_out(assessment: Assessment, reference: str, size: float) -> FPDF:
    pdf = FPDF(format="A4")
    pdf.set_title("Lung cancer assessment")
    pdf.set_margin(14)
    pdf.add_font("text", "", str(_FONTS / "DejaVuSans.ttf"))
    pdf.add_font("text", "B", str(_FONTS / "DejaVuSans-Bold.ttf"))
    pdf.add_page()

    def write(text: str, scale: float = 1, style: str = "", colour: str = _INK) -> None:
        pdf.set_font("text", style, size * scale)
        pdf.set_text_color(colour)
        drawable = "".join(c if ord(c) in pdf.current_font.cmap else "\ufffd" for c in text)  # type: ignore[union-attr]
        pdf.multi_cell(0, size * scale * 0.47, drawable, align="L", new_x="LMARGIN", new_y="NEXT")

    write("Lung cancer assessment", 1.7, "B", _HEADING)
    write(byline(assessment))
    if reference:
        write(f"Patient reference: {reference}", 1.1)
    bold = (f"{assessment.advice.headline}.", assessment.advice.alert, assessment.caution)
    for heading, lines in sections(assessment).items():
        pdf.ln(size * 0.35)
        write(heading, 1.05, "B", _HEADING)
        for line in lines:
            write(line, style="B" if line in bold else "")
        if heading == SCORE_HEADING and assessment.band:
            pdf.ln(1.5)
            write(
                f"LIME: points by which each answer moves the score of similar patients (R² {assessment.lime_fit:.2f})."
            )
            _bars(pdf, assessment.lime_bars, size * 0.46)
    return pdf


def _bars(pdf: FPDF, points: dict[str, float], height: float) -> None:
    low, high = min([0, *points.values()]), max([0, *points.values()])
    left, scale = pdf.l_margin + 76, 100 / max(high - low, 1)
    for label, value in points.items():
        pdf.cell(56, height, label, align="R")
        pdf.cell(16, height, signed(value), align="R")
        pdf.set_fill_color(RAISES if value > 0 else LOWERS)
        pdf.rect(
            left + (min(value, 0) - low) * scale, pdf.y + 0.5, max(abs(value) * scale, 0.2), height - 1, "F"
        )
        pdf.ln(height)
