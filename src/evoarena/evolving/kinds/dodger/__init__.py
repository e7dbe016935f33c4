"""Experiments that evolve a dodging network in the corridor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field

from evoarena.common.settings import Settings, check
from evoarena.common.toml import parse_toml
from evoarena.evolving.finalists import RunResult
from evoarena.evolving.kinds.arena import ON_FRESH_SEEDS, ArenaExperiment
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import PRESETS, Origin, Traits
from evoarena.evolving.kinds.dodger.corridor import (
    CORRIDOR_STATISTICS,
    Corridor,
    CorridorJudge,
    CorridorSettings,
)
from evoarena.networks import Network
from evoarena.pages import sentences
from evoarena.pages.document import Section, Table
from evoarena.pages.replay import replay_data
from evoarena.search.loop import Judges
from evoarena.search.optimisers import NeatSettings, NetworkShape, Optimiser, network_optimiser
from evoarena.search.store import Arrays
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot, bot_file_text
from evoarena.sim.bots.dodging import MODELS, SIDESTEP, Model, outputs_of

_PATHS = 16  # trials that the report draws
# The only keys of NEAT's table that random search reads.
_RANDOM_KEYS = ("method", "population", "first_hidden", "max_hidden", "first_weights", "weight_range")


class DodgerSettings(Settings):
    model: Model = Field(
        default=2,
        description=(
            "It senses the missile's angle (1), its trajectory (2) or also a way out (3), or it rates "
            "directions (4)."
        ),
    )

    @property
    def shape(self) -> NetworkShape:
        return NetworkShape(MODELS[self.model], outputs_of(self.model))


def link_traits(links: Any) -> Traits:
    return {(source, target): weight for source, target, weight in links}


def idle_in_networks(table: str, search: NeatSettings) -> dict[str, str]:
    unused = [key for key, _ in search if key not in _RANDOM_KEYS] if search.method == "random" else []
    return {f"{table}.{key}": f'{table}.method = "neat"' for key in unused}


class DodgerExperiment(ArenaExperiment):
    preset = "dodge"
    size_unit = "links"
    statistics = CORRIDOR_STATISTICS
    conditions = ("seconds", "weapon", "period", "sentry_aim")

    match: CorridorSettings = CorridorSettings()
    search: NeatSettings = NeatSettings()
    dodger: DodgerSettings = DodgerSettings()

    def idle_keys(self) -> dict[str, str]:
        unarmed = dict.fromkeys(("skill.aim", "skill.turn_rate"), "a weapon, and the runner has none")
        return unarmed | idle_in_networks("search", self.search)

    @property
    def tests(self) -> list[tuple[str, str]]:
        return [(self.map, "the sentry")]

    @property
    def activity(self) -> str:
        return "dodging"

    def check(self, assets: Assets) -> None:
        self.corridor(assets)

    def optimiser(self, assets: Assets) -> Optimiser[Network]:
        return network_optimiser(self.dodger.shape, self.search, self.seed)

    def judges(self, assets: Assets, workers: Workers) -> Judges[Network]:
        return Judges.only(CorridorJudge(self.corridor(assets), workers))

    def bot_of(self, genome: Network) -> Bot:
        """The network with `hunter` as its brain, so that the champion can play as it is."""
        return Bot("candidate", "hunter", dodger=genome)

    def stored_bot(self, assets: Assets, data: Any, name: str) -> Bot:
        return replace(self.bot_of(self.dodger.shape.network_from(data)), name=name)

    def traits(self, data: Any) -> Traits:
        return link_traits(data)

    def matches_for(self, generation: Sequence[Any]) -> int:
        return len({tuple(map(tuple, links)) for links in generation}) * self.match.trials

    def baselines(self, assets: Assets, seeds: Sequence[int], retested: Bot | None) -> dict[str, Arrays]:
        """Two fixed runners. They run now, so if play has changed, the champion runs again beside them."""
        corridor = self.corridor(assets)
        dodgers = {
            "straight": None,
            "sidestep": SIDESTEP,
            **({"champion": retested.dodger} if retested else {}),
        }
        return {name: corridor.statistics(corridor.counts(one, seeds)) for name, one in dodgers.items()}

    def champion_text(self, run: RunResult) -> str:
        """The network alone, since the corridor tries no brain."""
        assert isinstance(run.champion, Bot)
        return run.champion.dodger_text.replace("\n# ", "\n").strip()

    def verdict(self, run: RunResult) -> list[str]:
        damage = run.baselines.get("champion", run.statistics)["damage_taken"]
        straight = run.baselines["straight"]["damage_taken"]
        return [
            f"It reaches the goal in {run.strength.score:.0%} of {run.test_matches:,} fresh trials, "
            f"95% interval {run.strength.low:.0%} to {run.strength.high:.0%}.",
            f"It takes {damage:.0f} damage in each, where running straight takes {straight:.0f}.",
        ]

    def remarks(self, run: RunResult) -> list[str | Table]:
        columns = {"reached": "win", "damage": "damage_taken", "seconds": "seconds", "wall hits": "wall_hits"}
        return [_runners(run, columns), "", f"To give its legs to a bot of yours, name that BOT+{run.folder}"]

    def sections(self, assets: Assets, best: Bot, run: RunResult | None, search: Section) -> list[Section]:
        from evoarena.evolving.kinds.dodger.plots import of_paths, of_steering  # Matplotlib is slow to import

        corridor, network, seeds = self.corridor(assets), best.dodger, self.shown_seeds(_PATHS)
        assert isinstance(network, Network)
        columns = {"Reaches the goal": "win", "Damage": "damage_taken", "Seconds": "seconds"}
        plots = [*of_steering(corridor, network), of_paths(corridor, network, seeds)]
        replay = replay_data(corridor.recording(network, seeds[0]), has_brains=False)
        return [
            Section("What evolved", sentences.of_network(network), folded={"Its file": bot_file_text(best)}),
            *([Section("How strong it is", ON_FRESH_SEEDS, table=_runners(run, columns))] if run else []),
            search,
            Section("How it dodges", plots=plots),
            Section("A trial", "The first of those paths.", replay=replay),
        ]

    def corridor(self, assets: Assets) -> Corridor:
        return Corridor(assets.baked_maps("map")[0], self.match, self.skill)


def usual_corridor() -> Corridor:
    """The corridor of the preset `dodge`."""
    name = DodgerExperiment.preset
    usual = check(DodgerExperiment, parse_toml((PRESETS / f"{name}.toml").read_text("utf-8"), name), name)
    return usual.corridor(usual.find_assets(Origin(name, PRESETS, frozenset(), frozenset()), None)[1])


def _runners(run: RunResult, columns: dict[str, str]) -> Table:
    """The champion beside the baselines. `columns` gives the statistic under each heading."""
    runners = {"champion": run.statistics} | run.baselines
    rows = [[name, *(f"{means[key]:.2f}" for key in columns.values())] for name, means in runners.items()]
    return Table(["", *columns], rows)
