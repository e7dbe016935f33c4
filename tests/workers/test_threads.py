import itertools
import threading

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
