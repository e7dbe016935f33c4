"""The conditions under which a champion evolved. It brings them along as the defaults of its matches."""

import json
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from evoarena.common.errors import InputError
from evoarena.common.settings import Settings
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import MAX_TEAM_SIZE, Mode
from evoarena.sim.maps import Level
from evoarena.sim.rules import Rules, bundled_rules, load_rules, rules_from_json


@dataclass(frozen=True)
class Home:
    map: str | None  # a name or a path; None for a dodger, whose corridor is no place for a match
    rules: Rules
    mode: Mode
    team_size: int
    skill: Skill  # of the players who have none of their own
    level: Level | None = field(default=None, repr=False)  # the run's own copy of the map, if that is at hand

    def file_keys(self) -> dict[str, object]:
        """The table `[home]`. Rules that are not bundled are written out, as their file may change or go."""
        is_bundled = self.rules.name in bundled_rules() and self.rules == load_rules(self.rules.name)
        return {
            "map": self.map,
            "mode": self.mode.value,
            "team_size": self.team_size if self.team_size > 1 else None,
            **{f"skill.{key}": value for key, value in self.skill.model_dump(exclude_defaults=True).items()},
            "rules": self.rules.name if is_bundled else self.rules.model_dump_json(),
        }


class HomeTable(Settings):
    map: str | None = None
    rules: str = "openarena"  # a bundled set, or a whole one as JSON
    mode: Literal["deathmatch", "team", "ctf"] = "deathmatch"
    team_size: int = Field(default=1, ge=1, le=MAX_TEAM_SIZE)
    skill: Skill = Skill()

    def home(self, where: str) -> Home:
        return Home(self.map, self._rules(where), Mode(self.mode), self.team_size, self.skill)

    def _rules(self, where: str) -> Rules:
        if self.rules.lower() in bundled_rules():
            return load_rules(self.rules)
        try:
            return rules_from_json(self.rules.encode(), where)
        except (json.JSONDecodeError, RecursionError):
            raise InputError(
                f"{where}: the rules of a home are {', '.join(bundled_rules())}, or as evolve wrote them. "
                "To play by a rule file, give it with --rules."
            ) from None
