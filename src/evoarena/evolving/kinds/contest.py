"""What experiments in matches against an opponent have in common."""

import itertools
from abc import abstractmethod
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from evoarena.common.errors import InputError
from evoarena.common.wording import score_text
from evoarena.evolving.finalists import RunResult, interval_text
from evoarena.evolving.kinds.arena import ON_FRESH_SEEDS, ArenaExperiment
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import TrialSettings
from evoarena.evolving.kinds.real_game import UNCOUNTED, real_game_for
from evoarena.pages.document import Section, Table
from evoarena.pages.habits import Habits, habits_in
from evoarena.pages.replay import replay_data
from evoarena.sim.bots.bot import Bot, bot_file_text
from evoarena.sim.bots.game_bot import ONLY_IN_THE_GAME, GameBot
from evoarena.sim.bots.home import Home
from evoarena.sim.bots.stand_in import stand_in
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.playing import MAX_SECONDS, Host, MatchSpec, facing, match_of, play_match
from evoarena.sim.match.recording import record
from evoarena.sim.match.statistics import OWN_STATISTICS, STATISTICS

MOST_LISTED = 32  # maps, bots or statistics under one key
OPPONENT_HELP = "Whom to play: native, veteran, hunter, flag-runner, a bot file or a run folder."

_LONGEST_SHOWN = 300.0  # s of a match in a report, which keeps the page small
_WATCHED = 10_000  # s of all players together in the matches that a report takes habits from
_MOST_WATCHED = 50  # matches, however short they are


class MatchSettings(TrialSettings):
    mode: str
    opponent: str = Field(default="hunter", description=OPPONENT_HELP)
    seconds: float = Field(
        default=90, ge=1, le=MAX_SECONDS, description="The length of a match, in game time."
    )
    trials: int = Field(default=1, ge=1, le=10_000, description="Matches for each genome in each generation.")
    strafe: bool = Field(
        default=True,
        description="Whether expressions and hunter strafe in a fight. Others go by their style.",
    )
    team_size: int
    game: Literal["simulator", "openarena"] = Field(
        default="simulator",
        description="Where matches are played. The real game is far slower, and never repeats.",
    )
    own_statistics: list[str] = Field(
        default=[], max_length=MOST_LISTED, description="Those of plugins that are to be counted too."
    )


class Contest(ArenaExperiment):
    statistics = STATISTICS
    conditions = ("game", "seconds", "team_size", "strafe")

    match: MatchSettings

    @property
    def counted(self) -> dict[str, str]:
        names = [name for name in self.statistics if not (self.is_real and name in UNCOUNTED)]
        plugged = dict.fromkeys(self.match.own_statistics, "of a plugin")
        return {name: self.statistics[name] for name in names} | plugged

    @property
    def mode(self) -> Mode:
        return Mode(self.match.mode)

    @property
    def is_real(self) -> bool:
        return self.match.game != "simulator"

    @property
    @abstractmethod
    def sides(self) -> int:
        """How many teams a match has, where a lone player is one."""

    @property
    def par(self) -> float:
        return 1 / self.sides

    @property
    def tests(self) -> list[tuple[str, str]]:
        names = self.asset_names()
        maps, opponents = ([name for key in keys for name in names[key]] for keys in self.test_keys())
        return list(itertools.product(maps, opponents))

    def bot_names(self) -> dict[str, list[str]]:
        return {"match.opponent": [self.match.opponent]}

    def check(self, assets: Assets) -> None:
        for bot in (bot for bots in assets.bots.values() for bot in bots):
            if isinstance(bot.brain, GameBot) and not self.is_real:
                raise InputError(f"{bot.name}: {ONLY_IN_THE_GAME}")
        for name in self.match.own_statistics:
            OWN_STATISTICS[name]  # refuses a name that no plugin has added
        self.host(assets)
        assets.baked_maps(*assets.levels)

    def host(self, assets: Assets) -> Host:
        """What plays its matches: the simulator or the real game."""
        return real_game_for(self.map_names(), self.rules, assets) if self.is_real else play_match

    def home(self, assets: Assets) -> Home:
        level = assets.levels["map"][0]
        return Home(assets.map_source, assets.rules, self.mode, self.match.team_size, self.skill, level)

    def verdict(self, run: RunResult) -> list[str]:
        strength, means, ratio = run.strength, run.statistics, run.frag_ratio
        is_better, is_worse = strength.low > run.par, strength.high < run.par
        matches = f"{run.test_matches:,} fresh matches"
        if run.par == 0.5:
            verb = "beats" if is_better else "loses to" if is_worse else "is not clearly better or worse than"
            meaning = f"That is its share of wins in {matches}, a draw being half."
        else:
            clear = f"comes first {'more' if is_better else 'less'} often than"
            verb = clear if is_better or is_worse else "does not clearly come first more or less often than"
            meaning = f"That is its share of first places in {matches}, a tie being half."
            meaning += f" Par is {run.par:.3f}."
        lines = [
            f"It {verb} {run.opponent}: {score_text(*strength)}.",
            meaning,
            "It averages {frags:.1f} frags and {deaths:.1f} deaths in {seconds:g} s.".format_map(means),
        ]
        if means["captures"] or means["captures_against"]:
            captures = "Captures for a player: {captures:.2f}, and against: {captures_against:.2f}."
            lines.append(captures.format_map(means))
        if ratio:
            lines.append(
                f"A player makes {ratio.ratio:.3f} times the frags of an opponent, "
                f"95% interval {ratio.low:.3f} to {ratio.high:.3f}."
            )
        return lines

    def portrait(self, bot: Bot, habits: Habits, run: RunResult | None) -> tuple[list[str], list[Any]]:
        """Sentences on what the bot does, and plots of its brain."""
        return bot.text.splitlines(), []

    def brain_sections(
        self, assets: Assets, bot: Bot, habits: Habits, run: RunResult | None
    ) -> list[Section]:
        """What the report says of the brain, right after its strength."""
        return []

    def sections(self, assets: Assets, best: Bot, run: RunResult | None, search: Section) -> list[Section]:
        from evoarena.pages.plots import heat  # Matplotlib is slow to import

        bot = replace(best, name="champion" if run else "best so far")
        first = self._shown_match(assets, bot)
        count = min(max(round(_WATCHED / (first.seconds * len(first.entrants))), 2), _MOST_WATCHED)
        habits = habits_in(replace(first, seed=seed) for seed in self.shown_seeds(count))
        opponent, how = first.entrants[-1].bot, "simulated" if self.is_real else "further"
        watched = f"{count} {how} matches of {first.seconds:g} s against {opponent and opponent.name}"
        watched += f" on {assets.name}"
        where = f"In {watched}. Darker is more often; grey is where a player can go on that floor."
        where += " It plays for red, whose flag stands at R." if len(first.baked_map.arena.bases) else ""
        (points, plots), folded = self.portrait(bot, habits, run), {"Its file": bot_file_text(bot)}
        return [
            Section("What evolved", points=points),
            *([strength_section(run)] if run else []),
            *self.brain_sections(assets, bot, habits, run),
            search,
            Section(
                f"The {bot.name}",
                f"The shares of time on this page are from {watched}.",
                plots=plots,
                folded=folded,
            ),
            Section("Where it plays", where, plots=list(heat.of_habits(first.baked_map, habits))),
            Section("A match", "The first of those, as it came.", replay=replay_data(record(first))),
        ]

    def on_repeating(self, run: RunResult | None) -> str:
        if self.is_real:
            return "The real game never plays the same twice, so the result will differ."
        return super().on_repeating(run)

    def _shown_match(self, assets: Assets, bot: Bot) -> MatchSpec:
        """A simulated match on the first map against the first opponent, with the bot in the first seat."""
        (baked_map,), (opponent,), match = assets.baked_maps("map"), assets.bots["match.opponent"], self.match
        bots = facing(bot, stand_in(opponent), 0, match.team_size, self.sides)
        (seed,), seconds = self.shown_seeds(1), min(match.seconds, _LONGEST_SHOWN)
        return match_of(
            baked_map, bots, seed, seconds, team_size=match.team_size, skill=self.skill, strafe=match.strafe
        )


def strength_section(run: RunResult) -> Section:
    """The champion's scores in each part of its test, and those of any other population's best."""
    champion, *others = run.finalists
    tested = {one.opponent for one in champion.parts}
    more = {name: score for name, score in champion.yardsticks.items() if name not in tested}
    more |= {f"{run.opponent}, by the best of {one.side}": one.strength for one in others if one.side}
    rows = [[one.opponent, one.map, interval_text(one.strength)] for one in champion.parts]
    rows += [[name, "as in training", interval_text(score)] for name, score in more.items()]
    table = Table(["Against", "Map", "Score (95% interval)"], rows)
    return Section("How strong it is", ON_FRESH_SEEDS, table=table)
