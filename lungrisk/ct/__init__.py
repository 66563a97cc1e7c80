"""The CT slice study."""
