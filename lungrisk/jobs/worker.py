"""The process that does one job. The call comes in on standard input, and reports go out on standard output."""

import os
import pickle
import sys
import time
from pkgutil import resolve_name

import psutil

from lungrisk.errors import LungRiskError, reason


def main() -> None:
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the reports.
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))

    def report(kind: str, content: object) -> None:
        pickle.dump((kind, content), reports)
        reports.flush()

    last_report = 0.0

    def progress(done: float, doing: str) -> None:
        nonlocal last_report
        if done == 0 or time.monotonic() - last_report > 0.3:
            last_report = time.monotonic()
            report("progress", (done, doing))

    try:
        function, arguments = pickle.load(sys.stdin.buffer)
        report("done", resolve_name(function)(*arguments, progress=progress))
    except LungRiskError as error:
        report("failed", str(error))
    except Exception as error:
        # This goes to the visitor whose job it is, and not to a log.
        report("failed", f"The run failed: {reason(error)}")


if __name__ == "__main__":
    main()
