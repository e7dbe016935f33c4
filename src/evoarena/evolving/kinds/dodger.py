"""Experiments that evolve a dodging network in the corridor."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from evoarena.common.settings import Settings
from evoarena.evolving.judges import CORRIDOR_STATISTICS, Corridor, CorridorJudge, CorridorSettings
from evoarena.evolving.kinds.arena import ArenaExperiment
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import Traits
from evoarena.networks import Network
from evoarena.search.loop import Judges
from evoarena.search.optimisers import NeatSettings, NetworkShape, Optimiser, network_optimiser
from evoarena.search.store import Arrays
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.dodging import HEADING, MODELS, SIDESTEP, Model
from evoarena.sim.rules import Rules

_DRAWING = ("method", "population", "first_hidden", "max_hidden", "first_weights", "weight_range")


class DodgerSettings(Settings):
    model: Model = Field(
        default=2, description="It senses the missile's angle (1), its trajectory (2), or also a way out (3)."
    )

    @property
    def shape(self) -> NetworkShape:
        return NetworkShape(MODELS[self.model], HEADING)


def link_traits(links: Any) -> Traits:
    return {(source, target): weight for source, target, weight in links}


def idle_in(table: str, search: NeatSettings) -> dict[str, str]:
    unused = [key for key, _ in search if key not in _DRAWING] if search.method == "random" else []
    return {f"{table}.{key}": f'{table}.method = "neat"' for key in unused}


class DodgerExperiment(ArenaExperiment):
    preset = "dodge"
    statistics = CORRIDOR_STATISTICS

    match: CorridorSettings = CorridorSettings()
    search: NeatSettings = NeatSettings()
    dodger: DodgerSettings = DodgerSettings()

    def idle_keys(self) -> dict[str, str]:
        unarmed = dict.fromkeys(("skill.aim", "skill.turn_rate"), "a weapon, and the runner has none")
        return unarmed | idle_in("search", self.search)

    @property
    def tests(self) -> list[tuple[str, str]]:
        return [(self.map, "the sentry")]

    @property
    def par(self) -> float:
        return 0.0

    def check(self, assets: Assets) -> None:
        self.corridor(assets)

    def baselines(self, assets: Assets, seeds: Sequence[int]) -> dict[str, Arrays]:
        corridor = self.corridor(assets)
        counts = {"straight": corridor.counts(None, seeds), "sidestep": corridor.counts(SIDESTEP, seeds)}
        return {name: corridor.statistics(one) for name, one in counts.items()}

    def optimiser(self, assets: Assets) -> Optimiser[Network]:
        return network_optimiser(self.dodger.shape, self.search, self.seed)

    def judges(self, assets: Assets, workers: Workers) -> Judges[Network]:
        return Judges.only(CorridorJudge(self.corridor(assets), workers))

    def bot_from(self, data: Any, name: str, rules: Rules, map_name: str) -> Bot:
        """With a brain, so that the champion can play as it is."""
        return Bot(name, "hunter", dodger=self.dodger.shape.network_from(data))

    def traits(self, data: Any) -> Traits:
        return link_traits(data)

    def matches_for(self, generation: Sequence[Any]) -> int:
        return len({tuple(map(tuple, links)) for links in generation}) * self.match.trials

    def corridor(self, assets: Assets) -> Corridor:
        return Corridor(assets.baked_maps("map")[0], self.match, self.skill)
