import socket

import pytest
from games.stand_in import StandIn, serving
from hypothesis import given, settings
from hypothesis import strategies as st
from sandbox import HUNTER, LANE, baked_map_of, tree_bot

import evoarena
from evoarena.compiled.vectors import Vec
from evoarena.games.gamebots.messages import line_of, parse
from evoarena.sim.engine.rulebook import Mode

IDLER = tree_bot("stay(1)")
ROOM = "\n".join(["S.R........R.S", *["." * 14, "....##..##...."] * 2, "." * 14, "S.h........h.S"])


def visit(stand_in, bot, **options):
    with serving(stand_in) as address:
        return evoarena.connect([bot], game="gamebots", server=address, **options)


@pytest.mark.slow
def test_a_bot_finds_its_way_by_nav_points_and_frags_as_the_server_counts():
    server = StandIn(baked_map_of("training", "ut2004"), HUNTER, 120)
    found, tally = visit(server, "native"), server.world.tallies[0]
    assert (found.frags, found.deaths) == (tally.frags, tally.deaths) and found.frags >= 2
    assert sum(tally.pickups[kind] for kind in range(32)) >= 8 and found.players[0].stuck_seconds < 10
    assert found.game_seconds == pytest.approx(120, abs=3 + found.deaths * 1.1)
    assert ("INIT", {"Name": "[BOT] native", "Team": "255"}) in server.heard


@pytest.mark.slow
def test_a_flag_runner_captures():
    server = StandIn(baked_map_of(LANE, "ut2004", Mode.CTF), IDLER, 40)
    visit(server, "flag-runner", team="red")
    assert server.world.tallies[0].captures >= 1


@pytest.mark.slow
def test_a_dodger_asks_the_server_for_its_rays():
    server = StandIn(
        baked_map_of(ROOM, "ut2004"), tree_bot("attackWith(nearestEnemy(), ROCKET_LAUNCHER, 1, 1)"), 30
    )
    inventory, rockets = server.world.players[1].inventory, 7
    inventory.owned, inventory.ammo[rockets], inventory.health = 1 << rockets, 30, 10_000
    visit(server, "hunter+sidestep")
    assert {values["Id"] for kind, values in server.heard if kind == "TRACE"} == {"0", "1", "2"}


def test_the_password_lets_it_in():
    server = StandIn(baked_map_of(ROOM, "ut2004"), IDLER, 5, password="open up")
    assert visit(server, "hunter", password="open up", seconds=1).game_seconds == 1


@pytest.mark.parametrize(
    ("options", "password", "message"),
    [
        ({"password": "a"}, "", "--password"),
        ({"password": "a"}, "b", "--password"),
        ({"greeting": "HELLO_BOT {ServerFull True}"}, "", "is full"),
        ({"greeting": "HELLO_CONTROL_SERVER"}, "", "control port"),
        ({"ending": ""}, "", "hung up"),
    ],
)
def test_a_server_that_refuses_or_goes_says_so(options, password, message):
    with pytest.raises(evoarena.InputError, match=message):
        visit(StandIn(baked_map_of(ROOM, "ut2004"), IDLER, 1, **options), "hunter", password=password)


def test_no_server_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(evoarena.InputError, match="no GameBots server answers"):
            evoarena.connect(["hunter"], game="gamebots", server=f"127.0.0.1:{closed.getsockname()[1]}")


def test_the_games_y_is_to_the_right_and_its_pitch_wraps():
    message = parse("slf {Location 1.5,2,-3} {Rotation 57344,16384,0} {Name a b} {Health nan}\r")
    look = message.look("rotation")
    assert (message.kind, message.vector("location"), message.text("name")) == (
        "SLF",
        Vec(1.5, -2, -3),
        "a b",
    )
    assert (look.x, look.y, look.z) == pytest.approx((0, -(0.5**0.5), -(0.5**0.5))) and message.number(
        "health"
    ) == 0


@pytest.mark.slow
@settings(derandomize=True, deadline=None)
@given(st.text())
def test_no_name_adds_an_attribute_or_a_command(name):
    text = line_of("INIT", Name=name)
    assert list(parse(text).attributes) == ["name"] and len(text.encode("ascii").splitlines()) == 1
