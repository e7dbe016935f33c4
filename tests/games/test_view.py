"""What a bot makes of snapshots. They are written here, with the numbers that the protocol gives events."""

import pytest
from pytest import approx
from sandbox import HALL, baked_map_of, tree_bot

from evoarena.games.openarena.view import OpenArenaView
from evoarena.games.quake3.session import Snapshot
from evoarena.games.quake3.states import NO_ENTITY, PlayerState
from evoarena.sim.bots.skill import Skill
from evoarena.sim.match.client_match import ClientMatch
from evoarena.sim.match.playing import Entrant

GAUNTLET, MACHINEGUN, PLASMA_GUN = 1, 2, 8
FOOTSTEP, STAIR, JUMP, FIRE, ARRIVAL = 1, 7, 14, 23, 42
FIGHTER = "attackPlayer(nearestEnemy(), 1)"


def own_state(yaw=0.0, health=100, weapon=MACHINEGUN):
    place = {"origin0": 800.0, "origin1": 224.0, "origin2": 24.125, "viewangles1": yaw}
    fields = PlayerState().fields | place | {"speed": 320, "weapon": weapon}
    return PlayerState(
        fields, stats=(health, 0, 0, 1 << weapon | 1 << MACHINEGUN, *[0] * 12), ammo=(50,) * 16
    )


def enemy(x, **fields):
    return NO_ENTITY | {"eType": 1, "pos.trBase0": x, "pos.trBase1": 224.0, "pos.trBase2": 24.0} | fields


class Client:
    def __init__(self, tree="stay(1)"):
        skill = Skill(aim=1, reaction=0, turn_rate=3600)
        entrants = [Entrant(tree_bot(tree), 0, skill), Entrant(None, 1, skill)]
        self.match = ClientMatch(baked_map_of(HALL), entrants, 1)
        self.view, self.last = OpenArenaView(self.match, [0, 1], 0), Snapshot(50, own_state(), {})

    def answer(self, state, entities):
        """The command for the next snapshot. The first is at a moment of decision, like every second one."""
        old, self.last = self.last, Snapshot(self.last.time + 50, state, entities)
        self.view.show(self.last.time, old, self.last, "", 0.0)
        return self.match.command()


@pytest.mark.parametrize(
    ("own_event", "beside", "is_heard"),
    [
        (0, {}, False),
        (FOOTSTEP, {}, True),
        (STAIR, {}, False),
        (JUMP, {}, True),
        (0, {"eType": 13 + FIRE, "eFlags": 16, "otherEntityNum": 1}, True),
        (0, {"eType": 13 + FIRE, "eFlags": 16, "otherEntityNum": 5}, False),
        (0, {"eType": 13 + ARRIVAL, "clientNum": 1}, True),
    ],
)
def test_an_enemy_behind_is_heard_by_the_events_that_have_a_sound(own_event, beside, is_heard):
    client = Client()
    for _ in range(2):
        client.answer(own_state(), {1: enemy(400.0)})
    client.answer(own_state(), {1: enemy(400.0, event=own_event), 100: NO_ENTITY | beside})
    assert client.match.mind.percept.players[1].heard == is_heard


def test_a_new_life_begins_with_the_look_that_the_game_gives():
    client = Client("runAwayFromPlayer(nearestEnemy(), 1)")
    for health in (100, 0, 0):
        client.answer(own_state(health=health), {1: enemy(1000.0)})
    command = client.answer(own_state(yaw=90.0), {})
    assert (command.look.y, command.forward, command.right) == (approx(1), 0, 0)


@pytest.mark.parametrize(
    ("weapon", "seconds_ahead"),
    [(MACHINEGUN, -0.05), (GAUNTLET, 0.05), (PLASMA_GUN, 0.05 + 400 / 2000 - 0.05)],
)
def test_only_a_bullet_is_aimed_at_where_the_enemy_was_a_frame_ago(weapon, seconds_ahead):
    command = Client(FIGHTER).answer(own_state(weapon=weapon), {1: enemy(1200.0, **{"pos.trDelta1": 300.0})})
    assert 400 * command.look.y / command.look.x == approx(300 * seconds_ahead, abs=1)
