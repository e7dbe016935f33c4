"""Experiments that tune OpenArena's own bot for a team, by the two schemes of Mora et al."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from evoarena.common.settings import Settings
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.game_bot import GameBotExperiment, GameBotMatchSettings
from evoarena.evolving.kinds.native.lineups import Formation, line_ups
from evoarena.evolving.kinds.native.teams import TEAM_STATISTICS, Fixture, TeamJudge
from evoarena.search.loop import Judges
from evoarena.search.workers import Workers

_TEAMS = 2  # the real game has no more


class SchemeSettings(Settings):
    scheme: Literal["cr-team", "cr-bot"] = Field(
        default="cr-team", description="Whether a team plays one chromosome, or each mate its own."
    )


class GameBotTeamExperiment(GameBotExperiment):
    preset = "mora-openarena"
    statistics = GameBotExperiment.statistics | {"opponent_frags": TEAM_STATISTICS["opponent_frags"]}

    match: GameBotMatchSettings = GameBotMatchSettings(mode="team", team_size=2)
    team: SchemeSettings = SchemeSettings()

    @model_validator(mode="after")
    def _need_teams_on_one_map(self) -> Self:
        if self.match.mode == "deathmatch" or self.match.more_maps:
            raise ValueError(
                'this tunes teams on one map. For a deathmatch or more_maps, extend "openarena-bot".'
            )
        return self

    def judges(self, assets: Assets, workers: Workers) -> Judges[Any]:
        """Finalists play as whole teams, under either scheme."""
        (baked_map,), (opponent,), match = assets.baked_maps("map"), assets.bots["match.opponent"], self.match
        bot_of: Any = self.bot_of
        given = baked_map, self._formation, opponent, self.skill, match.seconds, 0, match.strafe, bot_of
        training = Fixture(*given, self.host(assets), match.own_statistics)
        whole = replace(training, formation=replace(self._formation, scheme="cr-team"))
        search, choose = (TeamJudge(one, workers, tuple(self.counted)) for one in (training, whole))
        return Judges(search, choose, choose)

    def matches_for(self, generation: Sequence[Any]) -> int:
        return len(line_ups(self._formation.rotations([""] * len(generation), 0, 0))) * self.match.trials

    @property
    def _formation(self) -> Formation:
        return Formation(self.team.scheme, _TEAMS, self.match.team_size)
