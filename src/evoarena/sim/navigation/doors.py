"""Giving each link through a door the switch that opens it, and dropping those that nobody can open."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.records import as_numpy, dtype_of, fill
from evoarena.compiled.vectors import Vec, length
from evoarena.sim.engine.arena import Arena, EffectKind, Mover, MoverKind, TriggerKind, Wire
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.engine.shapes import floats
from evoarena.sim.navigation.connectivity import link_matrix
from evoarena.sim.navigation.graph import Switch, Work
from evoarena.sim.navigation.jobs import Job, run
from evoarena.sim.navigation.survey import Survey
from evoarena.sim.navigation.switch_trials import FARTHEST_SHOT

_LONGEST_WAY_MS = 12_000  # to a switch, and again back
_SPARE_MS = 300  # that a door must stay open after the bot is expected at it
_SHOT_PRICE_MS = 1000  # for turning, changing weapons and firing
_LONGEST_CHAIN = 2  # of movers that start each other


@dataclass(frozen=True)
class _Opener:
    """What opens a door: a mover, which may be the door itself, or else a trigger."""

    work: Work
    mover: int
    trigger: int
    low: Vec  # of the box that a player must touch or hit
    high: Vec
    delay_ms: int = 0


def fit_switches(
    survey: Survey, nodes: NDArray[Any], links: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The links that can be used, and the switches that open the doors on them."""
    arena, switches, is_kept = survey.scene.arena, list[Switch](), np.ones(len(links), bool)
    movers = as_numpy(arena.movers)
    gated = np.flatnonzero(links["stop"] != NOBODY)
    gated = gated[movers["kind"][links["mover"][gated]] == MoverKind.DOOR]
    doors = movers["leader"][links["mover"][gated]]
    is_locked = (links["stop"][gated] == 1) & ~movers["has_field"][doors].astype(bool)
    for door in np.unique(doors).tolist():
        own = gated[doors == door]
        found = [(opener, _nodes_for(survey, nodes, opener)) for opener in _openers(arena, door)]
        starting = [node for one, usable in found if one.work == Work.STAND for node in usable.tolist()]
        is_kept[own] = (links["stop"][own] == 1) | ~np.isin(links["source"][own], starting)
        through = own[links["stop"][own] == 1]
        ways = _TravelCosts(len(nodes), np.delete(links, np.union1d(through, gated[is_locked])))
        reached_while_shut = set(np.delete(links["target"], through).tolist())
        for source in np.unique(links["source"][through]).tolist():
            is_within = run(survey, Job.WITHIN_DOOR, source)  # so it needs no switch, unless bots get there
            if source in reached_while_shut or not is_within:
                chosen = through[links["source"][through] == source]
                if best := _best_switch(arena.movers[door], found, ways, source):
                    links["switch"][chosen] = len(switches)
                    links["cost"][chosen] += best[0]
                    switches.append(best[1])
                is_kept[chosen] = is_within or best is not None
    return links[is_kept], np.array(list(map(astuple, switches)), dtype_of(Switch))


class _TravelCosts:
    def __init__(self, count: int, links: NDArray[Any]) -> None:
        _, single = np.unique(links["source"].astype(np.int64) * count + links["target"], return_index=True)
        ends = links["source"][single], links["target"][single]
        self._out = link_matrix(count, *ends, links["cost"][single])
        self._back = self._out.T.tocsr()

    def there_and_back(self, node: int) -> list[NDArray[np.float64]]:
        from scipy.sparse.csgraph import dijkstra

        return [dijkstra(way, indices=node, limit=_LONGEST_WAY_MS) for way in (self._out, self._back)]


def _best_switch(
    door: Mover, found: list[tuple[_Opener, NDArray[np.int32]]], ways: _TravelCosts, source: int
) -> tuple[int, Switch] | None:
    """The quickest switch to work, with its cost, of those that let a bot back before the door shuts."""
    (there, back), opening_ms, options = ways.there_and_back(source), _travel_ms(door), []
    for opener, usable in found:
        opens_ms = opener.delay_ms + opening_ms
        in_time = usable[back[usable] <= opens_ms + door.wait_ms - _SPARE_MS]
        costs = there[in_time] + np.maximum(back[in_time], opener.delay_ms)
        if np.isfinite(costs).any():
            node, price = int(in_time[costs.argmin()]), _SHOT_PRICE_MS * (opener.work == Work.SHOOT)
            patience_ms = int(max(back[node], opens_ms)) + _SPARE_MS
            switch = Switch(node, opener.work, (opener.low + opener.high) * 0.5, patience_ms)
            options.append((int(costs.min()) + price, switch))
    return min(options, key=lambda option: option[0], default=None)


def _travel_ms(mover: Mover) -> int:
    return int(1000 * length(mover.travel) / mover.speed)


def _openers(arena: Arena, started: int, depth: int = 0) -> Iterator[_Opener]:
    """Each way to start a door or a button, which is given by its leader."""
    movers = [arena.movers[index] for index in range(len(arena.movers))]
    for index, mover in enumerate(movers):
        if mover.leader == started and mover.has_field:
            work = Work.PUSH if mover.kind == MoverKind.BUTTON else Work.STAND
            yield _Opener(work, index, NOBODY, mover.field_low, mover.field_high)
        elif mover.leader == started and mover.answers_shots:
            yield _Opener(Work.SHOOT, index, NOBODY, mover.model.low, mover.model.high)
        elif depth < _LONGEST_CHAIN and (delay_ms := _delay(arena, mover.wire, started)) is not None:
            for one in _openers(arena, mover.leader, depth + 1):
                yield replace(one, delay_ms=one.delay_ms + _travel_ms(mover) + delay_ms)
    for index in range(len(arena.triggers)):
        trigger = arena.triggers[index]
        is_open_to_all = trigger.kind == TriggerKind.SWITCH and trigger.team == NOBODY
        if is_open_to_all and (delay_ms := _delay(arena, trigger.wire, started)) is not None:
            yield _Opener(Work.STAND, NOBODY, index, trigger.model.low, trigger.model.high, delay_ms)


def _delay(arena: Arena, wire: Wire, leader: int) -> int | None:
    """The milliseconds after which a wire is sure to start that mover, or None if it may not."""
    for effect in map(arena.effects.__getitem__, range(wire.first, wire.end)):
        is_sure = effect.team == NOBODY and effect.luck_to - effect.luck_from == 1
        if effect.kind == EffectKind.START_MOVER and is_sure and arena.movers[effect.index].leader == leader:
            return effect.delay_ms
    return None


def _nodes_for(survey: Survey, nodes: NDArray[Any], opener: _Opener) -> NDArray[np.int32]:
    reach = FARTHEST_SHOT if opener.work == Work.SHOOT else survey.scene.physics.height + survey.spacing
    low, high = (np.array(astuple(end)) for end in (opener.low, opener.high))
    positions = floats(nodes["position"])
    near = np.flatnonzero(((positions > low - reach) & (positions < high + reach)).all(axis=1))
    fill(survey.switch_trial, work=opener.work, mover=opener.mover, trigger=opener.trigger)
    survey.switch_trial.point = (opener.low + opener.high) * 0.5
    return np.array([node for node in near.tolist() if run(survey, Job.TRY_SWITCH, node)], np.int32)
