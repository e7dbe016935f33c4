import itertools
import os
import threading
from pathlib import Path

import pytest

from evoarena.search.workers import Threads


def test_results_come_in_the_order_of_the_jobs():
    with Threads(3) as threads:
        assert list(threads.map(abs, range(0, -1000, -1))) == list(range(1000))


def test_jobs_run_side_by_side():
    meeting = threading.Barrier(3, timeout=20)
    with Threads(3) as threads:
        assert sorted(threads.map(lambda _: meeting.wait(), range(3))) == [0, 1, 2]


def test_endless_jobs_are_drawn_only_a_little_ahead():
    jobs = itertools.count()
    with Threads(2) as threads:
        assert next(threads.map(str, jobs)) == "0"
    assert next(jobs) < 1000


def test_a_job_s_error_reaches_the_caller():
    with Threads(2) as threads, pytest.raises(ZeroDivisionError):
        list(threads.map(lambda x: 1 / x, [1, 0, 1]))


def test_no_job_begins_after_one_has_failed():
    begun = []

    def work(job):
        begun.append(job)
        return 1 / (job - 2)

    with Threads(1) as threads, pytest.raises(ZeroDivisionError):
        list(threads.map(work, range(50)))
    assert begun == [0, 1, 2]


@pytest.mark.parametrize(("threads", "count", "longest"), [(1, 100, 30), (2, 400, 66), (8, 5, 66), (3, 7, 1)])
def test_batches_hold_every_job_in_order_and_leave_no_thread_without_one(threads, count, longest):
    with Threads(threads) as pool:
        batches = list(pool.batches(iter(range(count)), count, longest))
    assert [job for batch in batches for job in batch] == list(range(count))
    assert max(map(len, batches)) <= longest
    assert min(threads, count) <= len(batches) <= max(count / longest, 1) + 10 * threads


def whereabouts(job, pool, tell):
    tell(job)
    return job, os.getpid(), pool.count


@pytest.mark.slow
def test_long_jobs_share_the_threads_out_among_processes_and_the_last_gets_all(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])  # so that a child can import this module
    told = []
    with Threads(2) as pool:
        jobs, processes, threads = zip(*pool.side_by_side(whereabouts, "abc", told.append), strict=True)
    assert (list(jobs), sorted(told), threads) == (["a", "b", "c"], ["a", "b", "c"], (1, 1, 2))
    assert len(set(processes)) == 3
