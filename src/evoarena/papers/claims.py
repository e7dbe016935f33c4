"""What the papers claim, each as a number from one seed's runs and the range in which the claim holds."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from evoarena.evolving.results import Run
from evoarena.papers.measures import (
    Span,
    champion_ratio,
    fitness,
    fitness_gain,
    learning_ratio,
    score_gain,
    swerve,
    uses,
)

_EARLY = 1 / 27, 7 / 27  # Mora's generations 2 to 7, of 27
_LATE = 22 / 27, 1.0  # and 23 to 27


@dataclass(frozen=True)
class PaperClaim:
    paper: str
    text: str
    theirs: str  # the paper's own evidence
    measure: str  # what `of` computes, in words
    of: Callable[..., float]  # of one seed's run of each of the studies
    studies: tuple[str, ...]
    above: float = -math.inf
    below: float = math.inf
    is_share: bool = False  # of the runs, each of which gives 0 or 1


def _deathmatch() -> Iterator[PaperClaim]:
    claim = partial(PaperClaim, "Kadlec 8.2", studies=("deathmatch",))
    gain = "Mean fitness in generations {}, less that in {}"
    yield claim(
        "Deathmatch bots improve between generations 20 and 40",
        "a curve",
        gain.format("41-50", "11-20"),
        lambda run: fitness_gain(run, "mean", (10 / 80, 20 / 80), (40 / 80, 50 / 80)),
        above=0,
    )
    yield claim(
        "The champion attacks, or else collects health",
        "1 run of 1",
        "Share of champions with attackPlayer and nearestHealth",
        lambda run: uses(run, "attackPlayer", "nearestHealth"),
        above=0.5,
        is_share=True,
    )


def _flags() -> Iterator[PaperClaim]:
    claim = partial(PaperClaim, "Kadlec 8.3", studies=("ctf",))
    yield claim(
        "Coevolution makes fast progress for 30 generations",
        "a curve",
        "The best's score against flag-runner in generations 26-35, less that in 1-5",
        lambda run: score_gain(run, "flag-runner", (0, 5 / 200), (25 / 200, 35 / 200)),
        above=0,
    )
    yield claim(
        "It ends level with the hand-written bot",
        "about level",
        "Score against flag-runner",
        lambda run: run.strength.score,
        above=0.4,
        below=0.6,
    )
    yield claim(
        "It ends below the native bot",
        "below",
        "Score against native",
        lambda run: run.finalists[0].yardsticks["native"].score,
        below=0.5,
    )
    yield claim(
        "The champion wanders, and shoots whoever holds its flag",
        "1 run of 1",
        "Share of champions with wanderAround, attackPlayer and hasFlag",
        lambda run: uses(run, "wanderAround", "attackPlayer", "hasFlag"),
        above=0.5,
        is_share=True,
    )


def _dodge(*numbers: int) -> tuple[str, ...]:
    return tuple(f"dodge-{number}" for number in numbers)


def _beyond_straight(run: Run) -> float:
    return run.statistics["progress"] - run.baselines["straight"]["progress"]


def _turning(runs: tuple[Run, ...]) -> float:
    return sum(run.statistics["turning"] for run in runs)


def _dodging() -> Iterator[PaperClaim]:
    claim = partial(PaperClaim, "Kadlec 8.4")
    for number in range(1, 6):
        measure = "Share of the corridor covered, less that when running straight"
        text = f"Run {number} finds a network that dodges"
        yield claim(text, "a curve", measure, _beyond_straight, _dodge(number), above=0)
    yield claim(
        "With the first senses, a bot hugs a wall",
        "as watched",
        "Share of the time by a wall",
        lambda run: run.statistics["hugging"],
        _dodge(1),
        above=0.5,
    )
    yield claim(
        "With the second, it steers away from the trajectory",
        "a vector field",
        "Degrees of swerve, in runs 2 and 3",
        lambda second, third: (swerve(second) + swerve(third)) / 2,
        _dodge(2, 3),
        above=0,
    )
    yield claim(
        "The smooth fitness removes the jitter",
        "as watched",
        "Turning in runs 4 and 5, as a share of that in 2 and 3",
        lambda *runs: _turning(runs[2:]) / max(_turning(runs[:2]), 1),
        _dodge(2, 3, 4, 5),
        below=0.5,
    )


def _dodging_curves() -> Iterator[PaperClaim]:
    claim = partial(PaperClaim, "Kadlec 8.4", theirs="a curve")
    yield claim(
        "In run 1, most networks are poor",
        measure="Mean fitness as a share of the best",
        of=lambda run: fitness(run, "mean") / fitness(run, "best"),
        studies=_dodge(1),
        below=0.5,
    )
    yield claim(
        "Its first generation already has a good one",
        measure="Best fitness in generation 1, as a share of that in 81-100",
        of=lambda run: fitness(run, "best", (0, 0)) / fitness(run, "best", (0.8, 1)),
        studies=_dodge(1),
        above=0.75,
    )
    yield claim(
        "Its best improves in the last 20 generations",
        measure="Best fitness in generations 81-100, less that in 1-80",
        of=lambda run: fitness_gain(run, "best", (0, 0.8), (0.8, 1)),
        studies=_dodge(1),
        above=0,
    )
    yield claim(
        "In run 4, the average improves",
        measure="Mean fitness in generations 91-120, less that in 1-30",
        of=lambda run: fitness_gain(run, "mean", (0, 0.25), (0.75, 1)),
        studies=_dodge(4),
        above=0,
    )
    yield claim(
        "So does the best",
        measure="Best fitness in generations 91-120, less that in 1-30",
        of=lambda run: fitness_gain(run, "best", (0, 0.25), (0.75, 1)),
        studies=_dodge(4),
        above=0,
    )
    yield claim(
        "Run 5, which starts with two hidden neurons, has a better average",
        measure="Mean fitness in run 5, less that in run 4",
        of=lambda fourth, fifth: fitness(fifth, "mean") - fitness(fourth, "mean"),
        studies=_dodge(4, 5),
        above=0,
    )


def _lead_of_cr_bot(span: Span, cr_bot: Run, cr_team: Run) -> float:
    return learning_ratio(cr_bot, span=span) - learning_ratio(cr_team, span=span)


def _teams() -> Iterator[PaperClaim]:
    claim = partial(PaperClaim, "Mora V")
    for who, study, side, theirs in (
        ("cr-Bot", "cr-bot", "", "1.11 to 1.22"),
        ("cr-Team", "cr-team", "", "1.15 and 1.17"),
        ("cr-Team of four", "cr-team-of-4", "", "1.08"),
        ("cr-Bot, beside cr-Team,", "both", "cr-bot", "1.19"),
        ("cr-Team, beside cr-Bot,", "both", "cr-team", "1.28"),
    ):
        beats = partial(claim, f"{who} beats the standard teams", studies=(study,), above=1)
        yield beats(theirs, "Frag ratio while learning", partial(learning_ratio, side=side))
        yield beats("not given", "The champion's frag ratio", partial(champion_ratio, side=side))
    claim = partial(claim, studies=("cr-bot", "cr-team"))
    lead = "cr-Bot's frag ratio less cr-Team's, in generations {}"
    yield claim(
        "cr-Bot learns faster", "curves", lead.format("2-7"), partial(_lead_of_cr_bot, _EARLY), above=0
    )
    yield claim(
        "cr-Team ends better", "curves", lead.format("23-27"), partial(_lead_of_cr_bot, _LATE), below=0
    )


CLAIMS = [*_deathmatch(), *_flags(), *_dodging(), *_dodging_curves(), *_teams()]
