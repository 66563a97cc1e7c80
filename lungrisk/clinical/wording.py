"""Figures in words. Rounding never carries a figure across the threshold that it is judged by."""


def rounded(value: float, digits: int, *thresholds: float) -> float:
    """The nearest figure with these decimals that is on the same side of every threshold as `value`."""
    shown, step = round(value, digits), 10.0**-digits
    for threshold in thresholds:
        if value < threshold <= shown:
            return round(threshold - step, digits)
    return shown


def people(probability: float) -> tuple[int, int]:
    """So many out of 100 or, where that would round to less than one, out of 1,000."""
    out_of = 100 if round(1000 * probability) >= 10 else 1000
    return round(probability * out_of), out_of


def frequency(probability: float) -> str:
    return "under 1 in 1,000" if probability < 0.001 else "about {} in {:,}".format(*people(probability))


def percent(probability: float) -> str:
    return f"{probability:.1%}" if probability >= 0.001 else "under 0.1%"
