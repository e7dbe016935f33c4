"""The tables of an experiment that say what matches to play."""

from typing import Literal, Self

from pydantic import Field, model_validator

from evoarena.common.settings import Settings
from evoarena.evolving.judges.lineups import Scheme
from evoarena.sim.bots.native import MAX_REPORT_DELAY
from evoarena.sim.engine.rulebook import MAX_PLAYERS, MAX_TEAM_SIZE
from evoarena.sim.match.playing import MAX_SECONDS, MAX_TEAMS

MOST_LISTED = 32

_OPPONENT = "Whom to play: hunter, flag-runner, native, a bot file or a run folder."


class TrialSettings(Settings):
    trials: int


class MatchSettings(TrialSettings):
    mode: str
    opponent: str = Field(default="hunter", description=_OPPONENT)
    seconds: float = Field(
        default=90, ge=1, le=MAX_SECONDS, description="The length of a match, in game time."
    )
    trials: int = Field(default=1, ge=1, le=10_000, description="Matches for each genome in each generation.")
    strafe: bool = Field(
        default=True, description="Whether trees and hunter strafe in a fight. native goes by its parameters."
    )
    team_size: int
    game: Literal["simulator", "openarena"] = Field(
        default="simulator",
        description="Where matches are played. The real game is far slower, and never repeats.",
    )
    own_statistics: list[str] = Field(
        default=[], max_length=MOST_LISTED, description="Those of plugins that are to be counted too."
    )


class SideMatchSettings(MatchSettings):
    """All players of a side are copies of one bot."""

    mode: Literal["deathmatch", "team", "ctf"] = Field(default="deathmatch", description="The game.")
    opponents: int = Field(
        default=1,
        ge=1,
        le=MAX_PLAYERS - 1,
        description="In a deathmatch: how many of the opponent, each for itself.",
    )
    team_size: int = Field(
        default=1,
        ge=1,
        le=MAX_TEAM_SIZE,
        description="In the other modes: players in each team, who all run the one bot.",
    )
    more_maps: list[str] = Field(
        default=[], max_length=MOST_LISTED, description="Train on these too, in turn, under the same rules."
    )

    @model_validator(mode="after")
    def _fit_the_mode(self) -> Self:
        if self.mode == "deathmatch" and self.team_size > 1:
            raise ValueError('a deathmatch has no teams. Set mode = "team", or team_size = 1.')
        if self.mode != "deathmatch" and self.opponents > 1:
            raise ValueError(f'mode = "{self.mode}" has two teams. Set opponents = 1, and give a team_size.')
        return self


class TreeMatchSettings(SideMatchSettings):
    more_opponents: list[str] = Field(
        default=[], max_length=MOST_LISTED, description="Train against these too, in turn."
    )
    yardsticks: list[str] = Field(
        default=[],
        max_length=MOST_LISTED,
        description="Bots that each generation's best, and the champion, also play.",
    )
    yardstick_matches: int = Field(
        default=20, ge=1, le=10_000, description="Matches of each generation's best against each of those."
    )


class CoevolutionSettings(Settings):
    coevolve: bool = Field(default=False, description="Train against each other, not against the opponent.")
    sample: int = Field(
        default=0, ge=0, le=10_000, description="Rivals drawn for each tree; 0 for a round robin."
    )
    hall_of_fame: int = Field(
        default=0,
        ge=0,
        le=10_000,
        description="Further matches for each tree, against earlier generations' best.",
    )

    def matches_each(self, population: int) -> int:
        """A sample as large as the others is a round robin."""
        return min(self.sample or population, population - 1) + self.hall_of_fame


class TeamMatchSettings(MatchSettings):
    mode: Literal["team", "ctf", "deathmatch"] = Field(default="team", description="The game.")
    opponent: str = Field(default="native", description=_OPPONENT)
    team_size: int = Field(default=2, ge=1, le=MAX_TEAM_SIZE, description="Players in each team, 1 to 8.")
    teams: int = Field(
        default=2,
        ge=2,
        le=MAX_TEAMS,
        description=f"Teams in a match, 2 to {MAX_TEAMS}, with at most {MAX_PLAYERS} players.",
    )
    overtime: float = Field(
        default=0,
        ge=0,
        le=MAX_SECONDS,
        description="In training, play on to the end of that life for at most this many seconds.",
    )
    endless: bool = Field(
        default=False, description="Train in one match that never ends, in place of independent ones."
    )

    @model_validator(mode="after")
    def _refuse_a_crowd(self) -> Self:
        if self.mode == "deathmatch" and self.team_size > 1:
            raise ValueError('a deathmatch has no teams. Set team_size = 1, or mode = "team".')
        if self.mode == "ctf" and self.teams > 2:
            raise ValueError('capture the flag has two teams. Set teams = 2, or mode = "team".')
        if self.game != "simulator" and (self.teams > 2 or self.overtime or self.endless):
            raise ValueError(
                "the real game plays two teams for a fixed time. "
                "Set teams = 2, overtime = 0 and endless = false."
            )
        if self.teams * self.team_size > MAX_PLAYERS:
            raise ValueError(
                f"{self.teams} teams of {self.team_size} are more than {MAX_PLAYERS} players. "
                "Lower teams or team_size."
            )
        return self


class TeamSettings(Settings):
    scheme: Scheme = Field(default="cr-team", description="How chromosomes make up a team.")
    coevolve: bool = Field(default=False, description="Train against each other, not against the opponent.")
    communication: bool = Field(
        default=False, description="Whether the evolving mates report enemies and claim items."
    )
    report_delay: float = Field(
        default=0.5, ge=0, le=MAX_REPORT_DELAY, description="Seconds until a mate hears a report."
    )

    @model_validator(mode="after")
    def _refuse_both_in_coevolution(self) -> Self:
        if self.scheme == "both" and self.coevolve:
            raise ValueError(
                'the scheme "both" fields one team of each population, and coevolve fills all from one. '
                "Choose another scheme, or set coevolve = false."
            )
        return self


class CorridorSettings(TrialSettings):
    seconds: float = Field(default=20, ge=1, le=MAX_SECONDS, description="The longest trial, in game time.")
    trials: int = Field(
        default=10, ge=1, le=10_000, description="Trials for each network in each generation."
    )
    weapon: str = Field(
        default="rocket_launcher", description="What the sentry fires; it must have missiles."
    )
    period: float = Field(default=2, ge=0.1, le=60, description="Seconds from one shot to the next.")
    sentry_aim: float = Field(default=1, ge=0, le=1, description="Its accuracy, where 1 is perfect.")
