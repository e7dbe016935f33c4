"""The maps, rules and bots that an experiment's keys name."""

from dataclasses import dataclass, field

from evoarena.sim.bots.bot import Bot
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import Level
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import Rules


@dataclass(frozen=True)
class Assets:
    rules: Rules
    mode: Mode
    levels: dict[str, list[Level]]  # by key
    bots: dict[str, list[Bot]]
    _baked_maps: dict[tuple[str, str], BakedMap] = field(default_factory=dict)

    def baked_maps(self, *keys: str) -> list[BakedMap]:
        """Each is made on first use, and refused if any of the bots could not play there."""
        levels = [level for key in keys for level in self.levels[key]]
        for level in levels:
            if (level.name, level.digest) not in self._baked_maps:
                baked_map = bake_map(level, self.rules, self.mode)
                baked_map.prepare_for(bot for bots in self.bots.values() for bot in bots)
                self._baked_maps[level.name, level.digest] = baked_map
        return [self._baked_maps[level.name, level.digest] for level in levels]
