"""The queue of jobs. A job and its result stay in memory, are found only by their token or their owner's, and expire."""

import pickle
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress
from enum import StrEnum
from typing import Any, NamedTuple

import psutil

from lungrisk.errors import WORKER_DIED, LungRiskError

KEPT_SECONDS = 2 * 3600
MOST_WAITING = 8
MOST_FINISHED = 30

_jobs: dict[str, "Job"] = {}
_cores = threading.Semaphore(1)


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class About(NamedTuple):
    """What a page needs to list a job and to run it again."""

    owner: str = ""
    kind: str = ""
    #: Among its owner's jobs of its kind.
    number: int = 1
    title: str = ""
    data: Any = None
    #: What its page showed when it was started.
    after: str = ""


class Job:
    def __init__(self, about: About) -> None:
        self.token, self.about, self.state = secrets.token_urlsafe(24), about, State.QUEUED
        self.done, self.doing = 0.0, "Starting"
        #: What the function returned, or why it failed.
        self.result: Any = None
        self._started = self._reported = 0.0
        #: The worker and the processes that it has started, remembered so that none outlives it.
        self._family: list[psutil.Process] = []
        self._lock = threading.Lock()
        _jobs[self.token] = self

    @property
    def active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    @property
    def ahead(self) -> int:
        """How many jobs must finish before this one starts."""
        jobs = list(_jobs.values())
        return sum(job.active for job in jobs[: jobs.index(self)])

    @property
    def seconds_left(self) -> float | None:
        if self.done < 0.03:
            return None
        return max(0, (self._reported - self._started) / self.done - (time.monotonic() - self._started))

    def cancel(self) -> None:
        self._finish(State.CANCELLED, None)

    def _finish(self, state: State, result: Any) -> None:
        with self._lock:
            if not self.active:
                return
            self.result, self.state = result, state
            self._note_family()
            for process in self._family:
                with suppress(psutil.Error):
                    process.terminate()
        expiry = threading.Timer(KEPT_SECONDS, _jobs.pop, (self.token, None))
        expiry.daemon = True
        expiry.start()
        # A job of another kind, or with no result, pushes out no one's run.
        alike = [
            job for job in list(_jobs.values()) if (job.state, job.about.kind) == (state, self.about.kind)
        ]
        for old in alike[:-MOST_FINISHED]:
            _jobs.pop(old.token, None)

    def _note_family(self) -> None:
        with suppress(psutil.Error, IndexError):
            self._family = list(dict.fromkeys([*self._family, *self._family[0].children(recursive=True)]))

    def _run(self, call: bytes) -> None:
        with _cores:
            with self._lock:
                if not self.active:
                    return
                pipe, command = subprocess.PIPE, [sys.executable, "-P", "-m", "lungrisk.jobs.worker"]
                process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
                self._family = [psutil.Process(process.pid)]
                self.state, self._started = State.RUNNING, time.monotonic()
            assert process.stdin and process.stdout
            with suppress(EOFError, OSError, pickle.UnpicklingError), process:
                process.stdin.write(call)
                process.stdin.close()
                while (report := pickle.load(process.stdout))[0] == "progress":
                    self._reported, (self.done, self.doing) = time.monotonic(), report[1]
                    self._note_family()
                self._finish(State(report[0]), report[1])
            self._finish(State.FAILED, WORKER_DIED)


_NO_ONES = About()


def submit(function: str, *arguments: Any, about: About = _NO_ONES) -> Job:
    """Queue `function(*arguments, progress=...)`. It is named as `module:name`, so only the worker imports it."""
    if sum(job.active for job in list(_jobs.values())) >= MOST_WAITING:
        raise LungRiskError(f"{MOST_WAITING} runs are waiting already. Try again when one has finished.")
    call, job = pickle.dumps((function, arguments)), Job(about)
    threading.Thread(target=job._run, args=(call,), daemon=True).start()
    return job


def keep(result: Any, about: About = _NO_ONES) -> Job:
    """Hold a result that needed no work, such as an opened file, as a finished job."""
    job = Job(about)
    job._finish(State.DONE, result)
    return job


def find(token: str | None) -> Job | None:
    return _jobs.get(token or "")


def owned_by(owner: str) -> list[Job]:
    """The oldest first."""
    return [job for job in list(_jobs.values()) if job.about.owner == owner]
