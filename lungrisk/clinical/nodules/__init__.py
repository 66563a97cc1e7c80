"""What to do about a nodule on CT."""
