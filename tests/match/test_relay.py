from dataclasses import replace

import pytest

from evoarena.contests.maps import load_place
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import NativeBrain, parameters_from
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.playing import Entrant, MatchSpec, play_match
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.match.relay import Relay, RelayLane

NATIVE = Bot("native", NativeBrain())
LENGTH = 20_000  # ms


@pytest.fixture(scope="module")
def spec():
    entrants = tuple(Entrant(NATIVE, seat // 2, Skill()) for seat in range(4))
    return MatchSpec(bake_map(*load_place("duel", None), Mode.TEAM), entrants, 3, LENGTH / 1000)


@pytest.fixture(scope="module")
def end_of_life(spec):
    """When a seat is first dead from a time on, by the log of a plain match."""
    events = play_match(replace(spec, seconds=900, log_size=200_000)).events

    def end(seat, time):
        own = events[events["subject"] == seat]
        deaths, spawns = (own["time"][own["kind"] == kind] for kind in (EventKind.DEATH, EventKind.SPAWN))
        is_dead = (deaths <= time).sum() == (spawns <= time).sum()
        return time if is_dead else int(deaths[deaths > time][0])

    return end


def queue(labels, bot=NATIVE):
    return ((label, bot) for label in labels)


def lengths(stints):
    return {(stint.label, stint.seat): round(stint.result.seconds * 1000) for stint in stints}


def test_without_overtime_a_stint_is_a_plain_match(spec):
    (stint,) = Relay(spec, 0).play([RelayLane((1,), queue("a"))])
    assert (stint.result.seconds, stint.result.digest) == (20, play_match(spec).digest)


def test_each_member_plays_on_to_its_own_death_and_is_counted_until_then(spec, end_of_life):
    stints = list(Relay(spec, 500).play([RelayLane((0, 1), queue("a"))]))
    assert lengths(stints) == {("a", seat): end_of_life(seat, LENGTH) for seat in (0, 1)}
    assert stints[0].result.seconds < stints[1].result.seconds
    for stint in stints:
        plain = play_match(replace(spec, seconds=stint.result.seconds))
        assert stint.result.tallies.tobytes() == plain.tallies.tobytes()


def test_overtime_is_capped(spec, end_of_life):
    survivor = max(range(4), key=lambda seat: end_of_life(seat, LENGTH))
    assert end_of_life(survivor, LENGTH) > LENGTH + 500
    assert lengths(Relay(spec, 0.5).play([RelayLane((survivor,), queue("a"))])) == {
        ("a", survivor): LENGTH + 500
    }


def test_a_team_takes_its_next_bot_when_its_last_member_has_died(spec, end_of_life):
    handover = max(end_of_life(seat, LENGTH) for seat in (0, 1))
    played = lengths(Relay(spec, 500).play([RelayLane((0, 1), queue("ab"))]))
    assert [played["b", seat] for seat in (0, 1)] == [
        end_of_life(seat, handover + LENGTH) - handover for seat in (0, 1)
    ]


def test_of_seats_that_share_a_queue_the_first_to_die_takes_the_next_bot(spec, end_of_life):
    shared, first = queue("abc"), min((0, 1), key=lambda seat: end_of_life(seat, LENGTH))
    played = lengths(Relay(spec, 500).play([RelayLane((0,), shared), RelayLane((1,), shared)]))
    assert set(played) == {("a", 0), ("b", 1), ("c", first)}


def test_the_bot_that_takes_over_is_the_one_that_plays(spec):
    def second_stint(bot):
        turns = iter([("a", NATIVE), ("b", bot)])
        return list(Relay(spec, 0).play([RelayLane((0,), turns)]))[1].result.digest

    assert second_stint(NATIVE) != second_stint(Bot("other", NativeBrain((parameters_from([1] * 40),))))
