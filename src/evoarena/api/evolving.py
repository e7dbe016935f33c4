"""Starting and resuming runs."""

import itertools
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoarena import experiments
from evoarena.api.bots import load_bot
from evoarena.api.experiment import Experiment, load_experiment
from evoarena.api.places import load_place
from evoarena.bots.bot import Bot, bot_file_text, parse_bot
from evoarena.bots.tree import bot_language, simplify
from evoarena.common.errors import InputError
from evoarena.common.settings import check
from evoarena.common.text import write_atomically
from evoarena.engine.rulebook import Mode
from evoarena.evolution import Optimiser, tree_optimiser
from evoarena.experiments import Formula, Outcome, Plan, Progress
from evoarena.judges import SimulatorJudge
from evoarena.maps import level_from_bytes, level_to_bytes
from evoarena.match.stage import Stage
from evoarena.match.statistics import STATISTICS, Score, score_of
from evoarena.rules import Rules, rules_from_json
from evoarena.store import RunStore, check_free
from evoarena.trees import Node
from evoarena.workers import Threads

CHAMPION_FILE = "champion.bot"

Watcher = Callable[[Progress[Node]], None]


@dataclass(frozen=True)
class Run:
    """A finished run."""

    folder: Path
    generations: int
    stopped_by: str
    champion: Bot
    opponent: str
    strength: Score  # against the opponent, on seeds that took no part in the run
    test_matches: int
    statistics: dict[str, float]  # the champion's means in those matches
    digest: str


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, at a time when the run in `folder` can be resumed."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.folder = folder


def evolve(
    experiment: str | Path = "deathmatch",
    *,
    out: str | Path | None = None,
    changes: Mapping[str, Any] | None = None,
    workers: int | None = None,
    progress: Watcher | None = None,
) -> Run:
    """Run a preset or an experiment file. `changes` sets keys, as in {"map": "training", "seed": 2}."""
    loaded = load_experiment(str(experiment), changes or {})
    settings = loaded.settings
    level, rules = load_place(settings.map, settings.rules, loaded.base_of("map"), loaded.base_of("rules"))
    opponent = load_bot(settings.match.opponent, rules, loaded.base_of("match.opponent"))
    try:
        optimiser = _optimiser(settings, rules)
    except InputError as error:
        raise InputError(f"{experiment}: search.{error}") from None
    if out is not None:
        check_free(Path(out))
    attachments = {
        "experiment": settings.model_dump_json().encode(),
        "map": level_to_bytes(level),
        "rules": rules.model_dump_json().encode(),
        "opponent": bot_file_text(opponent).encode(),
    }
    with Threads(workers) as threads:
        judge = SimulatorJudge(
            Stage(level, rules, Mode.DEATHMATCH), settings.match, opponent, settings.skill, threads
        )
        folder = _unused_folder(f"{loaded.name}-{level.name}") if out is None else Path(out)
        with RunStore.create(folder, attachments) as store:
            return _carry_on(store, settings, loaded.fitness, optimiser, judge, None, progress)


def resume(
    run: str | Path,
    *,
    generations: int | None = None,
    workers: int | None = None,
    progress: Watcher | None = None,
) -> Run:
    """Take a run to its end, or on to a total of `generations`."""
    source = str(run)
    with Threads(workers) as threads, RunStore.open(Path(run), write=True) as store:
        settings = check(Experiment, json.loads(store.attachment("experiment")), source)
        rules = rules_from_json(store.attachment("rules"), source)
        opponent = parse_bot(store.attachment("opponent").decode(), settings.match.opponent, source)
        try:
            stage = Stage(level_from_bytes(store.attachment("map"), source), rules, Mode.DEATHMATCH)
        except KeyboardInterrupt:
            raise Interrupted(store.folder) from None
        judge = SimulatorJudge(stage, settings.match, opponent, settings.skill, threads)
        fitness = Formula(settings.fitness, tuple(STATISTICS), f"{source}: fitness")
        return _carry_on(store, settings, fitness, _optimiser(settings, rules), judge, generations, progress)


def _optimiser(settings: Experiment, rules: Rules) -> Optimiser[Node]:
    return tree_optimiser(bot_language(rules.weapons), settings.search, settings.seed, simplify)


def _unused_folder(name: str) -> Path:
    safe = re.sub(r"[^\w.-]+", "_", name)[:80]
    return next(
        path for number in itertools.count(1) if not (path := Path("runs", f"{safe}-{number}")).exists()
    )


def _carry_on(
    store: RunStore,
    settings: Experiment,
    fitness: Formula,
    optimiser: Optimiser[Node],
    judge: SimulatorJudge,
    total: int | None,
    progress: Watcher | None,
) -> Run:
    plan = Plan(settings.seed, settings.match.trials, fitness, settings.stop, settings.champion)
    try:
        outcome = experiments.evolve(
            store, plan, optimiser, judge, total=total, canonical=simplify, progress=progress
        )
        champion = Bot(str(store.folder), outcome.champion)
        _write_champion(store.folder / CHAMPION_FILE, champion, outcome)
    except KeyboardInterrupt:
        raise Interrupted(store.folder) from None
    wins = outcome.statistics["win"].tolist()
    return Run(
        folder=store.folder,
        generations=outcome.generations,
        stopped_by=outcome.stopped_by,
        champion=champion,
        opponent=judge.opponent.name,
        strength=score_of(wins),
        test_matches=len(wins),
        statistics={name: float(outcome.statistics[name].mean()) for name in STATISTICS},
        digest=outcome.digest,
    )


def _write_champion(path: Path, champion: Bot, outcome: Outcome[Node]) -> None:
    """Resuming a finished run leaves the file alone, in case its owner has edited it."""
    heading = (
        f"# The champion after {outcome.generations} generations ({outcome.digest[:12]}).\n"
        "# Edit a copy: taking the run further replaces this file.\n"
    )
    try:
        if not path.exists() or outcome.digest[:12].encode() not in path.read_bytes():
            write_atomically(path, (heading + bot_file_text(champion)).encode())
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}). Mend that, then resume the run."
        ) from error
