"""How points are written and coloured, on the screen and on paper."""

#: One colour-blind-safe pair, legible on light and dark.
RAISES, LOWERS = "#D9730D", "#2F80C8"


def signed(points: float, digits: int = 1) -> str:
    return f"{points:+.{digits}f}".replace("-", "−") if round(points, digits) else f"{0:.{digits}f}"
