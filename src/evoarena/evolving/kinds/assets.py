"""The maps, rules and bots that the keys of an experiment on our maps name."""

import os
from dataclasses import dataclass, field
from functools import cached_property

from evoarena.sim.bots.bot import Bot, bot_file_text
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import Level, Point, level_to_bytes
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import Rules

MAP_SOURCE = "map source"  # the attachment that holds `Assets.map_source`


def attachment_name(key: str, index: int) -> str:
    return key.rpartition(".")[2] + (f" {index + 1}" if index else "")


@dataclass(frozen=True)
class Assets:
    rules: Rules
    mode: Mode
    levels: dict[str, list[Level]]  # by key
    bots: dict[str, list[Bot]]  # by key
    map_source: str  # the first map's name, or its whole path
    _baked_maps: dict[tuple[str, str], BakedMap] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The name of the first map."""
        return self.levels["map"][0].name

    @cached_property
    def positions(self) -> dict[str, Point]:
        """Where the items and places of the first map are, by name."""
        return compile_map(self.levels["map"][0], self.rules, self.mode).positions

    def attachments(self) -> dict[str, bytes]:
        kept = {"rules": self.rules.model_dump_json().encode(), MAP_SOURCE: os.fsencode(self.map_source)}
        for key, levels in self.levels.items():
            kept |= {attachment_name(key, at): level_to_bytes(level) for at, level in enumerate(levels)}
        for key, bots in self.bots.items():
            kept |= {attachment_name(key, at): bot_file_text(bot).encode() for at, bot in enumerate(bots)}
        return kept

    def contents(self, *keys: str) -> list[str]:
        """The mode, the rules, and the maps and bots under these keys, as texts that equal ones share."""
        maps = [level.digest for key in keys for level in self.levels.get(key, ())]
        bots = [bot_file_text(bot) for key in keys for bot in self.bots.get(key, ())]
        return [self.mode, self.rules.model_dump_json(), *maps, *bots]

    def baked_maps(self, *keys: str) -> list[BakedMap]:
        """The maps under these keys. Each is baked on first use, and refused if a bot cannot play there."""
        levels = [level for key in keys for level in self.levels[key]]
        for level in levels:
            if (level.name, level.digest) not in self._baked_maps:
                baked_map = bake_map(level, self.rules, self.mode)
                baked_map.prepare_for(bot for bots in self.bots.values() for bot in bots)
                self._baked_maps[level.name, level.digest] = baked_map
        return [self._baked_maps[level.name, level.digest] for level in levels]
