"""The one error that pages and commands show to the user as it is."""

WORKER_DIED = (
    "A worker process was stopped, perhaps for lack of memory. Nothing saved was lost; run it again."
)


class LungRiskError(ValueError):
    """Something that the user can put right. The message says what."""
