"""From a labelled file to a cohort: its features, its leakage audit and its description."""
