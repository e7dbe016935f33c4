"""What threads and a cluster have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

if TYPE_CHECKING:
    from distributed import Client

Job = TypeVar("Job")
Result = TypeVar("Result")

Scheduler: TypeAlias = "str | Client | None"
Teller = Callable[[Any], None]


class Workers(ABC):
    count: int  # of threads

    @abstractmethod
    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """The results in the order of the jobs. A cluster needs all three to pickle."""

    def side_by_side(
        self, lead: Callable[[Job, "Workers", Teller], Result], jobs: Iterable[Job], tell: Teller
    ) -> Generator[Result, None, None]:
        """Like `map`, for long jobs that stay on this machine, and hand out work of their own.

        Threads take them one after another. What a job tells reaches `tell` in the caller's thread.
        """
        return (lead(job, self, tell) for job in jobs)

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
