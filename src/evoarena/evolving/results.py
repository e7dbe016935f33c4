"""What a finished run has found, read from its store."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from evoarena.common.ledger import latest
from evoarena.common.statistics import Estimate, mean_of, ratio_of, score_of
from evoarena.evolving.inputs import AnyInputs, Inputs
from evoarena.evolving.judges import fixture_of
from evoarena.evolving.kinds import DodgerExperiment
from evoarena.search import loop as experiments
from evoarena.search.loop import Purpose, RunOutcome, RunPlan, seeds_for
from evoarena.search.own_game import OwnBot
from evoarena.search.store import Arrays, RunStore, Scorer
from evoarena.search.store.jobs import CHAMPION_FILE, FRONT_FOLDER
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.game_bot import GameBot

OWN_CHAMPION_FILE = "champion.json"
FRONT_TABLE = "front.csv"


@dataclass(frozen=True)
class PartScore:
    """The test's matches on one map against one opponent."""

    map: str
    opponent: str
    matches: int
    strength: Estimate


@dataclass(frozen=True)
class Finalist:
    """A bot that a run chose, as measured on seeds that took no part in the search or in the choice."""

    file: Path
    bot: Bot | OwnBot
    side: str  # its population under the scheme `both`, else empty
    fitness: float
    objectives: dict[str, float]  # by formula; empty unless the search had several
    strength: Estimate  # against the opponent; in a user's own game, its mean fitness
    frag_ratio: Estimate | None  # a player's frags over an opponent's, in team matches in which those had any
    statistics: dict[str, float]  # means for one player and one match
    parts: list[PartScore]
    yardsticks: dict[str, Estimate]  # on the training maps


@dataclass(frozen=True)
class Run:
    """A finished run."""

    folder: Path
    brain: str  # what evolved, as in the experiment
    generations: int
    stopped_by: str
    opponent: str
    par: float  # the score of a bot that is just as good as the opponent
    finalists: list[Finalist]  # the champion first
    training_matches: int
    test_matches: int
    yardstick_history: dict[str, list[float]]  # the score of each generation's best against each
    baselines: dict[str, dict[str, float]]  # the mean statistics of fixed bots in the champion's test
    digest: str
    versions: dict[str, str]  # of the software that made it
    report: Path | None = None  # its page, if one was asked for

    @property
    def champion(self) -> Bot | OwnBot:
        return self.finalists[0].bot

    @property
    def champion_file(self) -> Path:
        """It has a number if the usual one was edited before the run was taken further."""
        return latest(
            self.folder / (OWN_CHAMPION_FILE if isinstance(self.champion, OwnBot) else CHAMPION_FILE)
        )

    @property
    def archive(self) -> Path | None:
        """What to drop into the game, if the champion is one of its own bots."""
        brain = getattr(self.champion, "brain", None)
        return latest(self.folder / f"{brain.character.lower()}.pk3") if isinstance(brain, GameBot) else None

    @property
    def strength(self) -> Estimate:
        return self.finalists[0].strength

    @property
    def frag_ratio(self) -> Estimate | None:
        return self.finalists[0].frag_ratio

    @property
    def statistics(self) -> dict[str, float]:
        return self.finalists[0].statistics

    def _repr_html_(self) -> str:
        from evoarena.evolving.tables import open_run  # which builds on this module

        return open_run(self.folder)._repr_html_()


def run_from(store: RunStore, outcome: RunOutcome[Any], inputs: AnyInputs) -> Run:
    """The genomes of `outcome` are plain data."""
    settings, plan = inputs.settings, inputs.plan
    finalists = []
    for number, one in enumerate(outcome.finalists, start=1):
        file = latest(store.folder / file_name_of(number, one.side, bool(plan.objectives)))
        bot = inputs.bot_from(one.genome, str(store.folder if number == 1 else file))
        finalists.append(
            _measured_outside(one, latest(store.folder / OWN_CHAMPION_FILE), bot, plan)
            if isinstance(bot, OwnBot)
            else _measured(one, file, bot, plan, settings.tests)
        )
    matches, history = 0, dict[str, list[float]]()
    for generation in store.generations():
        matches += settings.matches_for(generation.canonical)
        for name, means in generation.yardsticks.items():
            history.setdefault(name, []).append(means["win"])
    seeds = seeds_for(plan.seed, Purpose.TESTING, 0, plan.champion.test_matches)
    baselines = inputs.baselines(seeds)
    if isinstance(settings, DodgerExperiment) and store.tested_by() != Scorer.present():
        # The baselines were played just now, so they stand beside the champion as it plays now.
        champion = finalists[0].bot
        assert isinstance(inputs, Inputs) and isinstance(champion, Bot)
        corridor = settings.corridor(inputs.assets)
        baselines["champion"] = corridor.statistics(corridor.counts(champion.dodger, seeds))
    return Run(
        folder=store.folder,
        brain=settings.brain,
        generations=outcome.generations,
        stopped_by=outcome.stopped_by,
        opponent=" and ".join(dict.fromkeys(opponent for _, opponent in settings.tests)),
        par=settings.par,
        finalists=finalists,
        training_matches=matches,
        test_matches=settings.champion.test_matches,
        yardstick_history=history,
        baselines={name: _means(_by_match(arrays)) for name, arrays in baselines.items()},
        digest=outcome.digest,
        versions=store.versions(),
    )


def file_name_of(number: int, side: str, is_on_front: bool) -> str:
    """Of the finalist with this number, from 1."""
    if is_on_front:
        return f"{FRONT_FOLDER}/{number:02}.bot"
    return f"{side}.bot" if side else CHAMPION_FILE


def _measured(
    tested: experiments.ChosenGenome[Any], file: Path, bot: Bot, plan: RunPlan, tests: list[tuple[str, str]]
) -> Finalist:
    by_match = _by_match(tested.statistics)
    return Finalist(
        file=file,
        bot=bot,
        side=tested.side,
        fitness=tested.fitness,
        objectives={one.text: value for one, value in zip(plan.objectives, tested.objectives, strict=False)},
        strength=score_of(by_match["win"]),
        frag_ratio=ratio_of(by_match.get("frags", []), by_match.get("opponent_frags", [])),
        statistics=_means(by_match),
        parts=_parts(by_match["win"], plan, tests),
        yardsticks={name: score_of(_by_match(arrays)["win"]) for name, arrays in tested.yardsticks.items()},
    )


def _measured_outside(
    tested: experiments.ChosenGenome[Any], file: Path, bot: OwnBot, plan: RunPlan
) -> Finalist:
    strength = replace(mean_of(plan.fitness(tested.statistics)), called="score")
    return Finalist(
        file, bot, "", tested.fitness, {}, strength, None, _means(_by_match(tested.statistics)), [], {}
    )


def _by_match(statistics: Arrays) -> dict[str, list[float]]:
    """Mates share a match, so it is the matches that are independent."""
    return {
        name: values.reshape(len(values), -1).mean(axis=1).tolist() for name, values in statistics.items()
    }


def _means(by_match: dict[str, list[float]]) -> dict[str, float]:
    return {name: float(np.mean(values)) for name, values in by_match.items()}


def _parts(wins: list[float], plan: RunPlan, tests: list[tuple[str, str]]) -> list[PartScore]:
    (first_seed,), shares = seeds_for(plan.seed, Purpose.TESTING, 0, 1), list[list[float]]([] for _ in tests)
    for trial, win in enumerate(wins):
        shares[fixture_of(first_seed, trial, len(tests))].append(win)
    return [PartScore(*test, len(row), score_of(row)) for test, row in zip(tests, shares, strict=True) if row]
