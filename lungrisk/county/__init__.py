"""The county mortality study."""
