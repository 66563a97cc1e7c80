"""Guideline advice, screening, the assessment and its exports."""
