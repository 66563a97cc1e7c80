"""The patient list page."""
