"""Shots, hits and damage, which the server's log lacks, from one player's states in a row."""

from collections import Counter

from evoarena.games.openarena import numbers
from evoarena.games.openarena.numbers import GameEvent, Stat
from evoarena.games.quake3.states import PlayerState

_NORMAL = 100  # health or armour above this decays by a point at a time


def events_between(old: PlayerState, new: PlayerState) -> list[int]:
    """A player's events from one state to the next. The game keeps only the last two."""
    last = new.fields["eventSequence"]
    count = min((last - old.fields["eventSequence"]) & 0xFFFF, 2)
    return [new.fields[f"events{number & 1}"] & 255 for number in range(last - count, last)]


def loss_between(old: PlayerState, new: PlayerState) -> int:
    """The health and armour lost between two states. A pickup in the same frame hides what it gives."""
    if old.counters[numbers.Counter.SPAWNS] != new.counters[numbers.Counter.SPAWNS]:
        return 0
    pairs = [(max(old.stats[stat], 0), max(new.stats[stat], 0)) for stat in (Stat.HEALTH, Stat.ARMOUR)]
    return sum(was - now for was, now in pairs if was > now and not (was - now == 1 and was > _NORMAL))


class ShotCounter:
    """Counts one player's shots, hits and damage.

    The game counts a hit for each pellet, bullet or blast that hurts an enemy, but does not say of what
    weapon. It goes to the one that was fired last.
    """

    def __init__(self) -> None:
        self.shots: Counter[int] = Counter()  # by the game's number of the weapon
        self.hits: Counter[int] = Counter()
        self.damage_from: Counter[int] = Counter()  # by slot
        self.last_fired = 0
        self._state: PlayerState | None = None

    def note(self, state: PlayerState) -> None:
        old, self._state = self._state, state
        if old is None or old.fields["clientNum"] != state.fields["clientNum"]:
            return
        if fired := events_between(old, state).count(GameEvent.FIRE):
            self.last_fired = state.fields["weapon"]
            self.shots[self.last_fired] += fired
        if (hits := state.counters[numbers.Counter.HITS] - old.counters[numbers.Counter.HITS]) > 0:
            self.hits[self.last_fired] += hits
        if old.stats != state.stats:
            self.damage_from[state.counters[numbers.Counter.ATTACKER]] += loss_between(old, state)
