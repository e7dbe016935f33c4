"""A Python function as the judge."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evoarena.common import fingerprints
from evoarena.search.own_game.bots import OwnBot
from evoarena.search.own_game.judge import NoAnswerError, Request, within

JudgeFunction = Callable[[OwnBot, int], float | Mapping[str, float]]


@dataclass(frozen=True)
class Function:
    play: JudgeFunction

    most_at_once = 8  # Ctrl-C waits for a batch to end

    def answers(self, requests: Sequence[Request], patience: float) -> Generator[Any, None, None]:
        yield from within(patience, map(self._answer, requests))

    def fingerprint(self) -> str:
        return fingerprints.of_code(self.play)

    def stop(self) -> None:
        """Python cannot stop a function, so its batch is waited for."""

    def _answer(self, request: Request) -> Any:
        try:
            return self.play(*request)
        except (Exception, SystemExit) as error:
            raise NoAnswerError(f"raised {error!r:.500}.") from error
