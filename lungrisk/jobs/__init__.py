"""Long work, run one job at a time in a process of its own."""

from lungrisk.jobs.queue import About, Job, State, find, keep, owned_by, submit

__all__ = ["About", "Job", "State", "find", "keep", "owned_by", "submit"]
