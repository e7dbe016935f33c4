"""The maps, rules and bots that an experiment's keys name."""

from dataclasses import dataclass, field

from evoarena.bots.bot import Bot
from evoarena.engine.rulebook import Mode
from evoarena.maps import Level
from evoarena.match.stage import Stage
from evoarena.rules import Rules


@dataclass(frozen=True)
class Cast:
    rules: Rules
    mode: Mode
    levels: dict[str, list[Level]]  # by key
    bots: dict[str, list[Bot]]
    _stages: dict[tuple[str, str], Stage] = field(default_factory=dict)

    def stages(self, *keys: str) -> list[Stage]:
        """Each is made on first use, and refused if any of the bots could not play there."""
        levels = [level for key in keys for level in self.levels[key]]
        for level in levels:
            if (level.name, level.digest) not in self._stages:
                stage = Stage(level, self.rules, self.mode)
                stage.prepare_for(bot for bots in self.bots.values() for bot in bots)
                self._stages[level.name, level.digest] = stage
        return [self._stages[level.name, level.digest] for level in levels]
