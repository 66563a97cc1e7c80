"""The one error that pages and commands show to the user as it is."""


class LungRiskError(ValueError):
    """Something that the user can put right. The message says what."""
