"""Body size."""

from typing import TypeVar

import numpy as np

Size = TypeVar("Size", float, np.ndarray)


def body_mass_index(height: Size, weight: Size, *, imperial: bool) -> Size:
    """From centimetres and kilograms, or from inches and pounds."""
    metres, kilograms = (height * 0.0254, weight * 0.45359237) if imperial else (height / 100, weight)
    return kilograms / metres**2
