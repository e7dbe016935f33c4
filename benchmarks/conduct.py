"""Statistics of how native bots behaved in one match, from their decisions and the match's events.

Times and counts are for one player. A statistic that has nothing to go on in a match is NaN.
"""

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.sim.bots.mind import ABSENT, DECISION_MS
from evoarena.sim.bots.native.plan import State, Task
from evoarena.sim.bots.native.wording import state_text
from evoarena.sim.engine.shapes import floats
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.playing import Match, MatchSpec
from evoarena.sim.match.recording import TICKS_A_DECISION


def mean(values):
    return values.mean() if values.size else np.nan


def decisions_in(match: Match):
    """Play the match, and yield what each player knew and chose at each decision."""
    seats = as_numpy(match.state.seats)
    plan, mind, everyone = seats["plan"], seats["mind"], np.arange(len(seats))
    enemy = mind["memory"]["enemy"]
    bodies, players = as_numpy(match.world.scene.bodies), as_numpy(match.world.players)
    match.advance(0)
    while match.world.time < match.state.ends_at:
        before = {
            "alive": players["alive"][everyone],
            "health": players["inventory"]["health"][everyone],
            **{name: bodies[name][everyone] for name in ("position", "velocity")},
        }
        match.advance(TICKS_A_DECISION)
        yield before | {
            **{name: plan[name].copy() for name in ("state", "task", "watched")},
            "enemy": enemy.copy(),
            "item_goal": np.where(plan["task"] == Task.FETCHING, mind["memory"]["fetching"]["item"], ABSENT),
            "sees_enemy": (enemy != ABSENT) & mind["percept"]["players"]["seen"][everyone, enemy],
            "fires": mind["memory"]["intent"]["fire"].copy(),
        }


class Conduct:
    """Plays a match. Arrays are indexed [player, decision]. Teams are of two neighbouring seats."""

    def __init__(self, spec: MatchSpec, match: Match) -> None:
        self.count, self.rules = len(spec.entrants), spec.baked_map.rules
        rows = list(decisions_in(match))
        self.at = {name: np.stack([row[name] for row in rows], axis=1) for name in rows[0]}
        self.alive, decisions = self.at.pop("alive"), len(rows)
        for table in self.at.values():
            table[~self.alive] = 0
        self.landmarks = as_numpy(spec.baked_map.navigation.graph.landmarks)
        self.events = match.result().events
        self.position, self.velocity = floats(self.at["position"]), floats(self.at["velocity"])
        self.sees = self.alive & self.at["sees_enemy"]
        self.has_enemy = self.alive & (self.at["enemy"] != ABSENT)
        self.to_enemy = self.position[self.at["enemy"], np.arange(decisions)] - self.position
        self.enemy_distance = np.linalg.norm(self.to_enemy, axis=2)
        self.mates = np.arange(self.count) ^ 1
        self.with_mate = self.alive & self.alive[self.mates]
        self.mate_distance = np.linalg.norm(self.position[self.mates] - self.position, axis=2)

    def within(self, *states):
        return self.alive & np.isin(self.at["state"], states)

    def doing(self, task):
        return self.alive & (self.at["task"] == task)

    def seconds(self, mask):
        return mask.sum() * DECISION_MS / 1000 / self.count

    def happenings(self, kind, mask=True, details=None):
        """Events of a kind, by a player for whom `mask` held at its last decision."""
        events = self.events[self.events["kind"] == kind]
        events = events if details is None else events[np.isin(events["detail"], details)]
        held = np.broadcast_to(mask, self.alive.shape)
        return held[events["actor"], np.maximum(events["time"] - 1, 0) // DECISION_MS].sum() / self.count

    def pickups(self, mask=True):
        return self.happenings(EventKind.PICKUP, mask)

    def missile_weapons(self):
        return [index for index, weapon in enumerate(self.rules.weapons.values()) if weapon.speed]

    def damage_per_rocket(self):
        rockets = [list(self.rules.weapons).index("rocket_launcher")]
        hits = self.events[self.events["kind"] == EventKind.DAMAGE]
        by_rocket = np.isin(hits["detail"], rockets) & (hits["actor"] != hits["subject"])
        fired = self.happenings(EventKind.SHOT, details=rockets) * self.count
        return hits["amount"][by_rocket].sum() / fired if fired else np.nan

    def sideways_speed(self):
        """Signed, across the line to the enemy."""
        line, velocity = self.to_enemy, self.velocity
        across = line[..., 0] * velocity[..., 1] - line[..., 1] * velocity[..., 0]
        return across / np.maximum(np.hypot(line[..., 0], line[..., 1]), 1)

    def changes(self, values, before, after):
        """How often `values` changes from one decision to the next, where the two masks hold."""
        return (before[:, :-1] & after[:, 1:] & (values[:, :-1] != values[:, 1:])).sum() / self.count

    def target_changes(self, mask=True):
        """Away from an enemy who is still alive."""
        lives_on = np.roll(self.alive, -1, axis=1)[self.at["enemy"], np.arange(self.alive.shape[1])]
        return self.changes(self.at["enemy"], self.sees & lives_on, self.sees & mask)


def _taking_its_health(c, within):
    items = c.landmarks[c.at["item_goal"]]
    is_health = np.array([item.kind == "health" for item in c.rules.items.values()])[items["type"]]
    is_near = np.linalg.norm(floats(items["position"]) - c.position[c.mates], axis=2) < within
    is_weaker = c.at["health"][c.mates] < np.minimum(c.at["health"], c.rules.health.normal)
    return c.seconds(c.doing(Task.FETCHING) & c.with_mate & is_health & is_near & is_weaker)


def _fleeing_the_unaware(c):
    enemy_s_target = c.at["enemy"][c.at["enemy"], np.arange(c.alive.shape[1])]
    is_unaware = enemy_s_target != np.arange(c.count)[:, None]
    return c.seconds(c.within(State.RETREATING) & c.sees & is_unaware)


def _turns(c):
    strafing = c.doing(Task.STRAFING) & c.sees
    return c.changes(c.sideways_speed() > 0, strafing, strafing) / c.seconds(strafing)


def _watched_distance(c):
    distances = np.linalg.norm(floats(c.at["watched"]) - c.position, axis=2)
    return mean(distances[c.within(State.STAKE_OUT)])


def _watch_changes(c):
    waiting = c.within(State.STAKE_OUT)
    return c.changes(c.at["watched"], waiting, waiting)


STATISTICS = {
    **{
        f"seconds in {state_text(state)}": lambda c, state=state: c.seconds(c.within(state))
        for state in State
    },
    "seconds helping a mate": lambda c: c.seconds(c.doing(Task.HELPING)),
    "distance from the mate": lambda c: mean(c.mate_distance[c.with_mate]),
    "seconds fetching health within 1000 units of a weaker mate": lambda c: _taking_its_health(c, 1000),
    "seconds fetching health within 400 units of a weaker mate": lambda c: _taking_its_health(c, 400),
    "seconds retreating from an enemy with another target": _fleeing_the_unaware,
    "pickups": lambda c: c.pickups(),
    "pickups in Retreating": lambda c: c.pickups(c.within(State.RETREATING)),
    "pickups in TacticalMove": lambda c: c.pickups(c.within(State.TACTICAL_MOVE)),
    "pickups in Hunting": lambda c: c.pickups(c.within(State.HUNTING)),
    "distance from the enemy in Retreating": lambda c: mean(
        c.enemy_distance[c.within(State.RETREATING) & c.sees]
    ),
    "distance from the enemy in TacticalMove": lambda c: mean(
        c.enemy_distance[c.within(State.TACTICAL_MOVE) & c.sees]
    ),
    "distance from the enemy when firing": lambda c: mean(c.enemy_distance[c.sees & c.at["fires"]]),
    "changes of target": lambda c: c.target_changes(),
    "changes of target in Falling": lambda c: c.target_changes(c.within(State.FALLING)),
    "shots in Retreating": lambda c: c.happenings(EventKind.SHOT, c.within(State.RETREATING)),
    "shots at an enemy out of sight": lambda c: c.happenings(EventKind.SHOT, c.has_enemy & ~c.sees),
    "missiles fired": lambda c: c.happenings(EventKind.SHOT, details=c.missile_weapons()),
    "damage taken for each rocket fired": lambda c: c.damage_per_rocket(),
    "seconds closing in on an enemy in sight": lambda c: c.seconds(c.within(State.HUNTING) & c.sees),
    "sideways speed in TacticalMove": lambda c: mean(
        abs(c.sideways_speed()[c.within(State.TACTICAL_MOVE) & c.sees])
    ),
    "sideways speed in Retreating": lambda c: mean(
        abs(c.sideways_speed()[c.within(State.RETREATING) & c.sees])
    ),
    "turns in a second of strafing": _turns,
    "jumps": lambda c: c.happenings(EventKind.JUMP),
    "distance of the watched point": _watched_distance,
    "changes of the watched point": _watch_changes,
}
