"""What experiments in a user's own game have in common: a function or a program of the user's judges them."""

import json
import logging
import os
import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field

from evoarena.common import cache
from evoarena.common.errors import InputError
from evoarena.common.ledger import latest, save
from evoarena.common.settings import Settings
from evoarena.common.statistics import mean_of
from evoarena.common.wording import command_line, shell_line
from evoarena.evolving.finalists import Finalist, RunResult, means_of
from evoarena.evolving.kinds.base import Experiment, GivenJudge, Origin, TrialSettings
from evoarena.pages.document import Section
from evoarena.search.loop import ChosenGenome, Judges, RunPlan
from evoarena.search.own_game import Function, JudgeProgram, OwnBot, OwnJudge
from evoarena.search.own_game.language import NAME
from evoarena.search.store import RunStore
from evoarena.search.store.records import json_bytes
from evoarena.search.workers import Workers

_VERSION = 1  # of the format of champion.json
_HOME = "home"  # the attachment that names the folder in which the command runs
_APPROVED: cache.Shelf = "judges"  # the commands that were started on this machine

log = logging.getLogger(__name__)


def distinct_names(names: list[str]) -> list[str]:
    for name in names:
        if not re.fullmatch(NAME, name, re.ASCII):
            raise ValueError(f"{name!r:.80} is no name. Begin with a letter, and use only a-z, 0-9 and _.")
    if len({name.lower() for name in names}) < len(names):
        raise ValueError("a name stands twice. Keep one.")
    return names


Names = Annotated[list[str], AfterValidator(distinct_names)]


class OwnTrials(TrialSettings):
    trials: int = Field(default=1, ge=1, le=10_000, description="Seeds for each genome in each generation.")


class GameSettings(Settings):
    command: list[str] = Field(
        default=[], max_length=256, description="The program that judges, and its arguments."
    )
    statistics: Names = Field(
        default=["score"], min_length=1, max_length=64, description="The numbers in each of its answers."
    )
    timeout: float = Field(default=60, gt=0, le=1e6, description="Seconds that it may take for an answer.")
    repeatable: bool = Field(
        default=False, description="Whether a bot and a seed always give the same. Twins then play only once."
    )


@dataclass(frozen=True)
class JudgeSource:
    """Where a run's judge comes from. The judge is the one thing that a run's store cannot hold."""

    source: str  # the experiment or the run, for errors
    command: tuple[str, ...]
    home: Path  # where the command runs
    given: GivenJudge  # in place of the command

    name = "game"

    def attachments(self) -> dict[str, bytes]:
        return {_HOME: os.fsencode(self.home)}

    @property
    def approval(self) -> str:
        """The key under which the cache notes that a user has started this command here."""
        return cache.content_key(os.fsencode(self.home), json.dumps(self.command))

    def judge(self) -> Function | JudgeProgram:
        """The judge to ask. A run may come from anyone, so its command needs an earlier approval."""
        if callable(self.given):
            return Function(self.given)
        if self.given is not None:
            if isinstance(self.given, str) or not self.given:
                raise InputError(
                    f"judge is {self.given!r}. Give a function, or a command as a list of words."
                )
            return JudgeProgram(tuple(map(str, self.given)), str(Path.cwd()))
        if not self.command:
            raise InputError(f"{self.source}: has no judge. Give game.command, or in Python judge=FUNCTION.")
        again = command_line("resume", self.source, "--judge", shell_line(*self.command))
        if not cache.fetch(_APPROVED, self.approval):
            raise InputError(
                f"{self.source}: its judge is a program that was not started on this machine lately. "
                f"If you trust it, go to the program's folder and run: {again}"
            )
        if not self.home.is_dir():  # in another folder, the same words may start another program
            raise InputError(
                f"{self.source}: its judge's folder {self.home} is gone. Go to its new place and run: {again}"
            )
        return JudgeProgram(self.command, str(self.home))


class OwnExperiment(Experiment):
    champion_file = "champion.json"
    scores_wins = False

    match: OwnTrials = OwnTrials()
    game: GameSettings = GameSettings()

    @property
    def counted(self) -> dict[str, str]:
        return dict.fromkeys(self.game.statistics, "as the judge answers")

    @property
    def tested_against(self) -> str:
        return "the judge"

    @property
    def trained_against(self) -> str:
        return ""

    def listed(self, key: str) -> list[str]:
        """The entries of a list in `[game]`, which must not be empty."""
        if not (entries := getattr(self.game, key)):
            raise InputError(f"game.{key} is empty. {type(self.game).model_fields[key].description}")
        return list(entries)

    def find_assets(self, origin: Origin, judge: GivenJudge) -> tuple[Self, JudgeSource]:
        home = origin.base_of("game.command").resolve() if self.game.command else Path()
        assets = JudgeSource(origin.source, tuple(self.game.command), home, judge)
        if judge is None and self.game.command:
            cache.keep(_APPROVED, {assets.approval: b"yes"})
        return self, assets

    def stored_assets(self, store: RunStore, judge: GivenJudge) -> JudgeSource:
        home = Path(os.fsdecode(store.attachment(_HOME)))
        return JudgeSource(str(store.folder), tuple(self.game.command), home, judge)

    def check(self, assets: JudgeSource) -> None:
        assets.judge()

    def judges(self, assets: JudgeSource, workers: Workers) -> Judges[Any]:
        game, external = self.game, assets.judge()
        if assets.given is None:  # a warning, since Python shows no lesser notice unless it is asked to
            line = shell_line(*game.command)
            log.warning("Running the command of %s, in %s: %s", assets.source, assets.home, line)
        judge = OwnJudge(
            external, tuple(game.statistics), game.timeout, game.repeatable, self.bot_of, workers
        )
        return Judges.only(judge, external.fingerprint())

    @abstractmethod
    def bot_of(self, genome: Any) -> OwnBot:
        """The bot that the judge gets for a genome."""

    def bot_from(self, assets: JudgeSource, data: Any, name: str) -> OwnBot:
        return self.bot_of(tuple(data))

    def matches_for(self, generation: Sequence[Any]) -> int:
        distinct = set(map(json_bytes, generation)) if self.game.repeatable else generation
        return len(distinct) * self.match.trials

    def finalist(
        self, assets: JudgeSource, plan: RunPlan, folder: Path, number: int, tested: ChosenGenome[Any]
    ) -> Finalist:
        file, bot = latest(folder / self.champion_file), self.bot_from(assets, tested.genome, "")
        strength = replace(mean_of(plan.fitness(tested.statistics)), called="score")
        return Finalist(
            file, bot, "", tested.fitness, {}, strength, None, means_of(tested.statistics), [], {}
        )

    def save(self, run: RunResult) -> list[Finalist]:
        bot = run.champion
        assert isinstance(bot, OwnBot)
        kept = {"version": _VERSION, "brain": run.brain, "digest": run.digest, "text": bot.text}
        file = save(run.folder / self.champion_file, json.dumps(kept | {"bot": bot.data}) + "\n")
        return [replace(run.finalists[0], file=file)]

    def file_text(self, bot: OwnBot) -> str:
        return f"{bot.text}\n"

    def contents(self, assets: JudgeSource) -> list[str]:
        return [self.game.model_dump_json(), self.fitness]

    def verdict(self, run: RunResult) -> list[str]:
        found, means = run.strength, ", ".join(f"{k} {v:.4g}" for k, v in run.statistics.items())
        return [
            f"Its mean fitness in {run.test_matches:,} fresh trials is {found.score:.4g}, "
            f"95% interval {found.low:.4g} to {found.high:.4g}.",
            *([f"On average: {means}."] if len(run.statistics) > 1 else []),
        ]

    def facts(self, assets: JudgeSource) -> list[str]:
        return ["your own game"]

    def sections(
        self, assets: JudgeSource, best: OwnBot, run: RunResult | None, search: Section
    ) -> list[Section]:
        return [Section("What evolved", code=best.text), search]

    def on_repeating(self, run: RunResult | None) -> str:
        return "" if self.game.command else "Its judge was given from Python, and must be given again."
