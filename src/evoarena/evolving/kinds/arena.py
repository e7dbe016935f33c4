"""What experiments on our maps have in common: their assets, and bot files as their result."""

import os
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field

from evoarena.common.errors import InputError
from evoarena.common.ledger import latest
from evoarena.common.statistics import ratio_of, score_of
from evoarena.contests.bots import bot_named
from evoarena.contests.champions import at_home
from evoarena.contests.conditions import home_level, say_what_it_brings, with_champion
from evoarena.contests.maps import load_place, playable
from evoarena.evolving.files import bot_file_name, save_bots
from evoarena.evolving.finalists import Finalist, PartScore, RunResult, by_match, means_of
from evoarena.evolving.kinds.assets import MAP_SOURCE, Assets, attachment_name
from evoarena.evolving.kinds.base import Experiment, GivenJudge, Origin
from evoarena.search.loop import ChosenGenome, Purpose, RunPlan, seeds_for
from evoarena.search.store import RunStore
from evoarena.search.store.jobs import CHAMPION_FILE
from evoarena.sim.bots.bot import Bot, bot_file_text, parse_bot
from evoarena.sim.bots.home import Home
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import level_from_bytes, load_level
from evoarena.sim.maps.loading import lasting_name
from evoarena.sim.rules import rules_from_json

ON_FRESH_SEEDS = "On seeds that took no part in training or in choosing the champion."


def fixture_of(first_seed: int, trial: int, fixtures: int) -> int:
    """Which map and opponent a trial has. The seed picks the first, as trials may be too few for all."""
    return (first_seed + trial) % fixtures


class ArenaExperiment(Experiment):
    champion_file = CHAMPION_FILE
    scores_wins = True
    statistics: ClassVar[Mapping[str, str]]  # those that the simulator counts, with their meanings
    conditions: ClassVar[tuple[str, ...]]  # the keys of [match] on which a test's score depends

    map: str = Field(description="A bundled name, a file, archive.pk3:name or openarena:name.")
    rules: str | None = Field(
        default=None, description="openarena, ut2004 or a rule file. Without it, the map's own."
    )
    skill: Skill = Skill()

    @property
    def counted(self) -> dict[str, str]:
        return dict(self.statistics)

    @property
    def is_real(self) -> bool:
        """Whether it is played in the real game."""
        return False

    @property
    @abstractmethod
    def tests(self) -> list[tuple[str, str]]:
        """Each pair of map and opponent in the champion's test."""

    @property
    def tested_against(self) -> str:
        return " and ".join(dict.fromkeys(opponent for _, opponent in self.tests))

    def map_names(self) -> dict[str, list[str]]:
        return {"map": [self.map]}

    def bot_names(self) -> dict[str, list[str]]:
        return {}

    def asset_names(self) -> dict[str, list[str]]:
        return self.map_names() | self.bot_names() | {"rules": [self.rules or ""]}

    def test_keys(self) -> tuple[list[str], list[str]]:
        """The keys that name the maps of the champion's test, and those that name its opponents."""
        return list(self.map_names()), list(self.bot_names())

    def find_assets(self, origin: Origin, judge: GivenJudge) -> tuple[Self, Assets]:
        """Load the maps, all under one rule set. A champion to start from brings what the user left unset."""
        _refuse_judge(origin.source, judge)
        base_of, mode, brought = origin.base_of, self.mode or Mode.DEATHMATCH, dict[str, Any]()
        first, rules = load_place(self.map, self.rules, base_of("map"), base_of("rules"))
        map_source = lasting_name(self.map, base_of("map"))
        starters = self.bot_names().get("search.start_from", [])
        champion = with_champion(starters, rules, base_of("search.start_from"))[1]
        if champion and (home := champion.home) and home.map and home.mode is mode:
            own_skill = {key: value for key, value in self.skill if f"skill.{key}" in origin.given}
            brought["skill"] = home.skill.model_copy(update=own_skill)
            if "map" not in origin.given and (home.map.startswith("openarena:") or not self.is_real):
                brought["map"], map_source, first = home.map, home.map, home_level(champion)
            if "rules" not in origin.given and not self.is_real:
                brought["rules"], rules = None, home.rules
            say_what_it_brings(champion, first, rules, mode, brought["skill"])
        levels = {
            key: [first]
            if key == "map"
            else [playable(load_level(name, base_of(key)), rules, name, base_of(key)) for name in names]
            for key, names in self.map_names().items()
        }
        bots = {
            key: [replace(bot_named(name, rules, base_of(key)), home=None) for name in names]
            for key, names in self.bot_names().items()
        }
        return self.model_copy(update=brought), Assets(rules, mode, levels, bots, map_source)

    def stored_assets(self, store: RunStore, judge: GivenJudge) -> Assets:
        def stored(key: str, index: int) -> bytes:
            return store.attachment(attachment_name(key, index))

        _refuse_judge(source := str(store.folder), judge)
        levels = {
            key: [level_from_bytes(stored(key, at), source) for at in range(len(names))]
            for key, names in self.map_names().items()
        }
        bots = {
            key: [parse_bot(stored(key, at).decode(), name, source) for at, name in enumerate(names)]
            for key, names in self.bot_names().items()
        }
        rules = rules_from_json(store.attachment("rules"), source)
        has_source = MAP_SOURCE in store.attachment_names()  # a run of release 0.1 has not
        map_source = os.fsdecode(store.attachment(MAP_SOURCE)) if has_source else self.map
        return Assets(rules, self.mode or Mode.DEATHMATCH, levels, bots, map_source)

    @abstractmethod
    def bot_of(self, genome: Any) -> Bot:
        """The bot that plays for a genome."""

    def stored_bot(self, assets: Assets, data: Any, name: str) -> Bot:
        """The bot of a stored genome, without the conditions of its run."""
        return replace(self.bot_of(tuple(data)), name=name)

    def home(self, assets: Assets) -> Home:
        """The conditions that its champions bring along."""
        return Home(None, assets.rules, assets.mode, 1, self.skill)

    def bot_from(self, assets: Assets, data: Any, name: str) -> Bot:
        bot = self.stored_bot(assets, data, name)
        return at_home(bot.with_positions(assets.positions) if bot.spots else bot, self.home(assets))

    def finalist(
        self, assets: Assets, plan: RunPlan, folder: Path, number: int, tested: ChosenGenome[Any]
    ) -> Finalist:
        file = latest(folder / bot_file_name(number, tested.side, bool(plan.objectives)))
        counts = by_match(tested.statistics)
        return Finalist(
            file=file,
            bot=self.bot_from(assets, tested.genome, str(folder if number == 1 else file)),
            side=tested.side,
            fitness=tested.fitness,
            objectives=dict(zip((one.text for one in plan.objectives), tested.objectives, strict=False)),
            strength=score_of(counts["win"]),
            frag_ratio=ratio_of(counts.get("frags", []), counts.get("opponent_frags", [])),
            statistics=means_of(tested.statistics),
            parts=self._parts(counts["win"]),
            yardsticks={name: score_of(by_match(one)["win"]) for name, one in tested.yardsticks.items()},
        )

    def save(self, run: RunResult) -> list[Finalist]:
        return save_bots(run)

    def file_text(self, bot: Bot) -> str:
        return bot_file_text(bot)

    def contents(self, assets: Assets) -> list[str]:
        return assets.contents(*assets.levels, *assets.bots)

    def test_conditions(self, assets: Assets) -> list[Any]:
        maps, bots = self.test_keys()
        match = [getattr(self.match, key) for key in self.conditions]
        return [self.par, self.skill, match, assets.contents(*maps, *bots)]

    def facts(self, assets: Assets) -> list[str]:
        maps = ", ".join(one.name for key in ("map", "match.more_maps") for one in assets.levels.get(key, ()))
        return [f"{self.activity} on {maps}", f"{assets.rules.name} rules"]

    @property
    def activity(self) -> str:
        """A word for what is played."""
        return str(self.mode)

    def shown_seeds(self, count: int) -> list[int]:
        """The seeds of the matches that a report shows, which are those of `play` with the run's seed."""
        return seeds_for(self.seed, Purpose.PLAYING, 0, count)

    def _parts(self, wins: list[float]) -> list[PartScore]:
        (first_seed,), tests = seeds_for(self.seed, Purpose.TESTING, 0, 1), self.tests
        rows: list[list[float]] = [[] for _ in tests]
        for trial, win in enumerate(wins):
            rows[fixture_of(first_seed, trial, len(tests))].append(win)
        return [PartScore(*one, len(row), score_of(row)) for one, row in zip(tests, rows, strict=True) if row]


def _refuse_judge(source: str, judge: GivenJudge) -> None:
    if judge is not None:
        raise InputError(
            f"{source}: is played in our arenas, and takes no judge. For a game of your own, start from "
            "own-tree, own-network or own-parameters."
        )
