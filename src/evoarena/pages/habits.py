"""What a bot does over many matches: where it goes, kills and dies, and what decides it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evoarena.pages.branches import acting, acting_rules, is_idle
from evoarena.sim.bots.native import NativeBrain
from evoarena.sim.bots.native.plan import State
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.playing import MatchSpec
from evoarena.sim.match.recording import Recording, record
from evoarena.trees import Node
from evoarena.trees.rule_lists import is_rule_list

_STRIDE = 6  # ticks between looks


@dataclass(frozen=True)
class Habits:
    matches: int
    visits: Floats  # positions, at even steps of time
    kills: Floats  # where the bot stood when it last fired before each
    deaths: Floats
    shares: list[float]  # of its time alive: of each place of its flat tree, of each rule, or of each state
    idle: float  # the share in which the winning branch had nothing to act on


def habits_in(specs: Iterable[MatchSpec]) -> Habits:
    """The habits of the bot that plays all seats of the first team."""
    visits, kills, deaths, choices, matches = [], [], [], [], 0
    for spec in specs:
        recording, matches = record(spec, _STRIDE), matches + 1
        for who in (who for who, entrant in enumerate(spec.entrants) if entrant.team == 0):
            events = recording.result.events
            visits.append(recording.world["position"][recording.world["alive"][:, who], who])
            deaths.append(
                floats(events["position"][(events["kind"] == EventKind.DEATH) & (events["subject"] == who)])
            )
            kills.append(_kills(recording, who))
            choices.append(_choices(recording, who)[recording.minds["awake"][:, who]])
    *shares, idle = (np.concatenate(choices).sum(axis=0) / max(sum(map(len, choices)), 1)).tolist()
    return Habits(
        matches, np.concatenate(visits), np.concatenate(kills), np.concatenate(deaths), shares, idle
    )


def _kills(recording: Recording, who: int) -> Floats:
    events, teams = recording.result.events, np.array([one.team for one in recording.spec.entrants])
    is_own = events["actor"] == who
    kills = np.flatnonzero(is_own & (events["kind"] == EventKind.DEATH) & (teams[events["subject"]] != 0))
    marks = np.flatnonzero(is_own & np.isin(events["kind"], (EventKind.SPAWN, EventKind.SHOT)))
    return floats(events["position"][marks[np.searchsorted(marks, kills) - 1]])


def _choices(recording: Recording, who: int) -> NDArray[np.bool_]:
    """What a bot chose, indexed [decision, option]. The last option stands for being idle."""
    bot = recording.spec.entrants[who].bot
    assert bot is not None and isinstance(bot.brain, Node | NativeBrain)
    if isinstance(bot.brain, NativeBrain):
        chosen, options = recording.minds["state"][:, who], len(State)
    elif is_rule_list(bot.brain):
        return np.pad(acting_rules(bot.brain, recording, who), ((0, 0), (0, 1)))
    else:
        winner, options = acting(bot.brain, recording, who), bot.brain.size
        chosen = np.where(is_idle(bot.brain, recording, who, winner), options, winner)
    return np.asarray(chosen[:, None] == np.arange(options + 1))
