"""The table model: a score for every patient that the survey's fifteen questions can describe."""
