"""Body size."""


def body_mass_index(height: float, weight: float, *, imperial: bool) -> float:
    """From centimetres and kilograms, or from inches and pounds."""
    metres, kilograms = (height * 0.0254, weight * 0.45359237) if imperial else (height / 100, weight)
    return kilograms / metres**2
