"""Long work, run one job at a time in a process of its own."""

from lungrisk.jobs.queue import Job, find, keep, submit

__all__ = ["Job", "find", "keep", "submit"]
