"""The parts of the county mortality page."""
