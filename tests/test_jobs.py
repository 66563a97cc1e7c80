import os
import time

import psutil
import pytest

from lungrisk import jobs
from lungrisk.patients.survey import survey
from lungrisk.research.settings import Settings

COMPARE = "lungrisk.research.comparison:compare"


def wait(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("timed out")


def running(job):
    wait(lambda: job.done > 0)
    return job._family[0]


def test_jobs_queue_and_cancelling_frees_the_cores():
    slow = jobs.submit(COMPARE, Settings(), survey())
    quick = jobs.submit(COMPARE, Settings(("nb",), ("actual",)), survey())
    worker = running(slow)
    family = [worker, *worker.children()]
    assert (quick.state, quick.ahead) == ("queued", 1)
    slow.cancel()
    wait(lambda: not quick.active)
    assert (slow.state, quick.state) == ("cancelled", "done")
    assert set(quick.result.metrics["model"]) == {"nb"}
    assert not any(process.is_running() and process.status() != psutil.STATUS_ZOMBIE for process in family)
    assert jobs.find(quick.token) is quick and jobs.find("guess") is None


@pytest.mark.parametrize("victim", ["the job", "one of its workers"])
def test_a_killed_process_gives_a_clear_message(victim):
    if victim != "the job" and os.cpu_count() == 1:
        pytest.skip("one core has no pool")
    job = jobs.submit(COMPARE, Settings(), survey())
    worker = running(job)
    family = worker.children()
    (
        worker if victim == "the job" else next(p for p in family if "LokyProcess" in " ".join(p.cmdline()))
    ).kill()
    wait(lambda: not job.active)
    assert job.state == "failed" and "worker process was stopped" in job.result
    wait(lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in family))


def test_a_result_expires(monkeypatch):
    monkeypatch.setattr(jobs.queue, "KEPT_SECONDS", 0.1)
    token = jobs.keep("result").token
    wait(lambda: jobs.find(token) is None)
    assert jobs.find(token) is None
