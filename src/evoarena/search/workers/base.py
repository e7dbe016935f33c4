"""What threads and a cluster have in common."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

if TYPE_CHECKING:
    from distributed import Client

_SHRINKING = 12  # how many times shorter the last batches may be

Job = TypeVar("Job")
Result = TypeVar("Result")

Scheduler: TypeAlias = "str | Client | None"
Teller = Callable[[Any], None]


class Workers(ABC):
    count: int  # of threads

    @abstractmethod
    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """The results in the order of the jobs. A cluster needs all three to pickle."""

    def batches(self, jobs: Iterable[Job], count: int, longest: int) -> Iterator[list[Job]]:
        """`count` small jobs in lists, for `map`. The last are shorter, so that threads finish together."""
        source, shortest = iter(jobs), math.ceil(min(longest, count / self.count) / _SHRINKING)
        while count > 0:
            share = count if self.count == 1 else count // (2 * self.count)
            size = min(max(share, shortest), longest, count)
            yield list(itertools.islice(source, size))
            count -= size

    @abstractmethod
    def side_by_side(
        self, lead: Callable[[Job, "Workers", Teller], Result], jobs: Iterable[Job], tell: Teller
    ) -> Generator[Result, None, None]:
        """Like `map`, for long jobs that stay on this machine, and hand out work of their own.

        `lead`, the jobs and the results must pickle. What a job tells reaches `tell` in the caller's thread.
        """

    def one_by_one(
        self, lead: Callable[[Job, "Workers", Teller], Result], jobs: Iterable[Job], tell: Teller
    ) -> Generator[Result, None, None]:
        """The same in this process, for jobs that cannot leave it."""
        return (lead(job, self, tell) for job in jobs)

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
