"""What is seen through glass, and what bots do about an enemy behind it."""

import pytest
from maps.editor_support import box, entity, patch, world
from sandbox import HUNTER, REST, WEST, Sandbox, native_bot, tree_bot

from evoarena.compiled.native import native
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.extra_senses import perceive_missiles

GLASS, WALL = "{glass", "base/wall"
HERE, THERE = Vec(-300, 0, REST), (Vec(40, 0, REST), WEST)


def yard(texture):
    """A floor with a screen across x = 0, which ends 200 units to each side."""
    things = {"info_player_deathmatch": "-300 0 24", "team_ctf_redflag": "-400 99 24"}
    things |= {"item_armor_body": "200 -30 24", "team_ctf_blueflag": "200 30 24"}
    shapes = box((-512, -384, -16), (512, 384, 0)), box((-4, -200, 0), (4, 200, 256), texture)
    return world(*shapes) + "".join(entity(name, origin=at) for name, at in things.items())


@pytest.mark.parametrize(("texture", "seen"), [(GLASS, True), (WALL, False)])
def test_players_items_and_flags_are_seen_through_glass(texture, seen):
    idler = tree_bot("stay(1)")
    percept = Sandbox(yard(texture), HERE, THERE, mode=Mode.CTF, bots=[idler, None]).percept()
    assert (percept.players[1].seen, percept.players[1].is_shielded) == (seen, seen)
    assert (percept.glimpse_count == 1, percept.flags[1].seen) == (seen, seen)


@pytest.mark.parametrize("facing", [1, -1])
@pytest.mark.parametrize(("texture", "seen"), [(GLASS, True), (WALL, False)])
def test_a_curved_patch_is_the_same_to_the_eyes_on_both_its_sides(facing, texture, seen):
    rows = [[(0, y, z) for y in (-128, 0, 128)] for z in (0, 64, 128)][::facing]
    place = world(box((-512, -128, -16), (512, 128, 0)), patch(rows, texture))
    game = Sandbox(place + entity("info_player_deathmatch", origin="-300 0 24"), HERE, THERE)
    for contact in (game.percept(0).players[1], game.percept(1).players[0]):
        assert (contact.seen, contact.is_shielded) == (seen, seen)


def test_an_enemy_beside_the_glass_is_not_shielded():
    contact = Sandbox(yard(GLASS), Vec(-300, 300, REST), Vec(40, 300, REST)).percept().players[1]
    assert (contact.seen, contact.is_shielded) == (True, False)


@pytest.mark.parametrize(("texture", "seen"), [(GLASS, True), (WALL, False)])
def test_a_missile_is_seen_through_glass(texture, seen):
    game = Sandbox(yard(texture), Vec(-100, 0, REST), (Vec(500, 0, REST), WEST))
    game.arm("rocket_launcher", who=1)
    game.shoot(Vec(-100, 0, 40), who=1, wait=7)
    native(perceive_missiles)(game.world, game.state.seats[0].mind, 0)
    assert game.percept().threat.is_seen == seen


@pytest.mark.parametrize("weapon", ["railgun", "rocket_launcher"])
def test_glass_stops_shots_and_splash(weapon):
    game = Sandbox(yard(GLASS), HERE, THERE)
    game.arm(weapon)
    game.shoot(Vec(40, 0, 30), wait=20)
    assert (len(game.events(EventKind.SHOT)), game.damage_to(1)) == (1, [])


@pytest.mark.parametrize("bot", [HUNTER, native_bot(), tree_bot("attackPlayer(enemy(), 1)")])
def test_a_bot_holds_its_fire_at_glass_and_goes_round(bot):
    game = Sandbox(yard(GLASS), HERE, THERE, bots=[bot, None], settle=False)
    game.advance(100)
    first = game.events(EventKind.SHOT)[0]["position"]
    assert first["x"] > -60 and abs(first["y"]) > 150
    assert game.damage_to(1)
