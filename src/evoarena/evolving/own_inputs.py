"""All that a run in a user's own game is made from. Its judge is the one thing that a run cannot hold."""

import json
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from evoarena.common import cache, fingerprints
from evoarena.common.errors import InputError
from evoarena.common.wording import command_line, shell_line
from evoarena.evolving.experiment import LoadedExperiment
from evoarena.evolving.kinds import OwnExperiment
from evoarena.search.loop import Judges, RunPlan
from evoarena.search.optimisers import Optimiser
from evoarena.search.own_game import Function, JudgeFunction, JudgeProgram, OwnBot, OwnJudge
from evoarena.search.store import Arrays
from evoarena.search.workers import Workers

GivenJudge = JudgeFunction | Sequence[str] | None  # the words are a command

HOME = "home"  # the attachment that names the folder in which the command runs

_APPROVED: cache.Shelf = "judges"  # the commands that were started on this machine

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OwnInputs:
    source: str
    settings: OwnExperiment
    plan: RunPlan
    home: Path
    judge: GivenJudge  # in place of the experiment's command

    @classmethod
    def found_for(cls, loaded: LoadedExperiment, judge: GivenJudge) -> Self:
        assert isinstance(loaded.settings, OwnExperiment)
        home = loaded.base_of("game.command").resolve() if loaded.settings.game.command else Path()
        inputs = cls(loaded.source, loaded.settings, loaded.plan, home, judge)
        if judge is None and loaded.settings.game.command:
            cache.keep(_APPROVED, {inputs._approval: b"yes"})
        return inputs

    def attachments(self) -> dict[str, bytes]:
        return {"experiment": self.settings.model_dump_json().encode(), HOME: os.fsencode(self.home)}

    @property
    def map_name(self) -> str:
        return "game"

    def optimiser(self) -> Optimiser[Any]:
        try:
            return self.settings.optimiser()
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None

    def check(self) -> None:
        self.optimiser()
        try:
            self.settings.check_declared()
        except InputError as error:
            raise InputError(f"{self.source}: game.language: {error}") from None
        self._outsider()

    def judges(self, workers: Workers) -> Judges[Any]:
        game, bot_of, outsider = self.settings.game, self.settings.bot_of, self._outsider()
        if self.judge is None:  # a warning, since Python shows no lesser notice unless it is asked to
            log.warning(
                "Running the command of %s, in %s: %s", self.source, self.home, shell_line(*game.command)
            )
        return Judges.only(
            OwnJudge(outsider, tuple(game.statistics), game.timeout, game.repeatable, bot_of, workers),
            fingerprints.of_code(outsider.play)
            if isinstance(outsider, Function)
            else fingerprints.of_command(outsider.command, Path(outsider.folder)),
        )

    def bot_from(self, data: Any, name: str) -> OwnBot:
        return self.settings.bot_of(self.settings.decode(data))

    def baselines(self, seeds: Sequence[int]) -> dict[str, Arrays]:
        return {}

    def contents(self, *keys: str) -> list[str]:
        return [self.settings.game.model_dump_json(), self.settings.fitness]

    def _outsider(self) -> Function | JudgeProgram:
        """A run may come from anyone, so its command is started only where a user has started it before."""
        command = tuple(self.settings.game.command)
        if callable(self.judge):
            return Function(self.judge)
        if self.judge is not None:
            if isinstance(self.judge, str) or not self.judge:
                raise InputError(
                    f"judge is {self.judge!r}. Give a function, or a command as a list of words."
                )
            return JudgeProgram(tuple(map(str, self.judge)), str(Path.cwd()))
        if not command:
            raise InputError(f"{self.source}: has no judge. Give game.command, or in Python judge=FUNCTION.")
        again = command_line("resume", self.source, "--judge", shell_line(*command))
        if not cache.fetch(_APPROVED, self._approval):
            raise InputError(
                f"{self.source}: its judge is a program that was not started on this machine lately. "
                f"If you trust it, go to the program's folder and run: {again}"
            )
        if not self.home.is_dir():  # in another folder, the same words may start another program
            raise InputError(
                f"{self.source}: its judge's folder {self.home} is gone. Go to its new place and run: {again}"
            )
        return JudgeProgram(command, str(self.home))

    @property
    def _approval(self) -> str:
        return cache.content_key(os.fsencode(self.home), json.dumps(self.settings.game.command))
