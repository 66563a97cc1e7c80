"""The parts of the CT slices page."""
