"""How points are written and coloured, on the screen and on paper."""

#: One colour-blind-safe pair, legible on light and dark.
RAISES, LOWERS = "#D9730D", "#2F80C8"


def signed(points: float) -> str:
    return f"{points:+.1f}".replace("-", "−") if round(points, 1) else "0.0"
