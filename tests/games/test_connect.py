import socket
import threading
import zipfile

import pytest
from games.hosting import bad_line, hosted

import evoarena
from evoarena.games.quake3 import connection
from evoarena.sim.maps.installed import locate_maps

pytestmark = pytest.mark.openarena

WEAK = [f"addbot {name} 1" for name in ("Sarge", "Beret", "Tony")]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connection, "PATIENCE", 1.0)


def kills_in(host, name):
    entries = [line.rpartition(" by ")[0].split(": ")[-1] for line in host.said if line.startswith("Kill:")]
    pairs = [entry.split(" killed ") for entry in entries]
    return sum(killer == name != victim for killer, victim in pairs), sum(
        victim == name for _, victim in pairs
    )


@pytest.mark.slow
@pytest.mark.parametrize("legacy", [71, 0], ids=["scrambled", "checksummed"])
def test_a_bot_frags_under_both_variants_and_counts_as_the_server_does(legacy):
    with hosted(commands=WEAK, com_legacyprotocol=legacy) as host:
        visit = evoarena.connect(["native"], server=host.address, seconds=60)
    frags, deaths = kills_in(host, "[BOT] native")
    assert visit.frags >= 2 and visit.game_seconds == pytest.approx(60, abs=1)
    assert abs(visit.frags - frags) <= 1 and abs(visit.deaths - deaths) <= 1  # one may fall as it leaves


@pytest.mark.slow
def test_several_bots_follow_a_restart_and_a_change_of_map_and_mode():
    script = {100: "map_restart 0", 300: "g_gametype 4; map oa_ctf4ish"}
    with hosted(script=script) as host:
        visit = evoarena.connect(
            ["flag-runner", "hunter+sidestep"], server=host.address, seconds=70, team="blue"
        )
    assert [one.name for one in visit.players] == ["[BOT] flag-runner 1", "[BOT] hunter+sidestep 2"]
    assert any("flag-runner 1 captured the RED flag" in line for line in host.said)


@pytest.mark.slow
def test_a_bot_plays_on_over_a_bad_line():
    with hosted(commands=WEAK) as host, bad_line(host) as (address, deeds):
        visit = evoarena.connect(["native"], server=address, seconds=60)
    assert deeds[0] > 200 and visit.frags >= 2


def test_a_bots_name_is_no_command(tmp_path):
    (path := tmp_path / 'a";quit;\\name\\x%s.bot').write_text('brain = "hunter"')
    with hosted() as host:
        visit = evoarena.connect([path], server=host.address, seconds=2)
        assert host.server.process.poll() is None
    assert visit.players[0].name == "[BOT] a_quit_name_x_s"
    assert any(" n\\[BOT] a_quit_name_x_s\\t\\0" in line for line in host.said)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sv_pure": 1}, "is pure.*sv_pure 0"),
        ({"g_password": "secret"}, "--password"),
        (
            {"sv_maxclients": 1, "commands": WEAK[:1], "sv_privateClients": 1, "sv_privatePassword": "x"},
            "is full",
        ),
        ({"g_gametype": 8}, "g_gametype 8"),
        ({"script": {60: "kick all"}}, "dropped the bot"),
    ],
)
def test_a_server_that_will_not_have_the_bot_says_why(options, message):
    with hosted(**options) as host, pytest.raises(evoarena.InputError, match=message):
        evoarena.connect(["hunter"], server=host.address, seconds=60)


def test_the_password_lets_it_in():
    with hosted(g_password='"a b/c"') as host:
        assert (
            evoarena.connect(["hunter"], server=host.address, seconds=1, password="a b/c").game_seconds >= 1
        )


def test_a_map_that_is_not_installed_must_be_given(tmp_path):
    with zipfile.ZipFile(locate_maps()[0]["oa_dm4"]) as archive:
        (path := tmp_path / "private.bsp").write_bytes(archive.read("maps/oa_dm4.bsp"))
    with hosted("private", files={"maps/private.bsp": path}) as host:
        with pytest.raises(evoarena.InputError, match=r"'private', which is not installed.*--map"):
            evoarena.connect(["hunter"], server=host.address, seconds=1)
        assert evoarena.connect(["hunter"], server=host.address, seconds=1, map=path).game_seconds >= 1


def test_no_server_is_no_hang(impatient):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(evoarena.InputError, match="no OpenArena server answers"):
            evoarena.connect(["hunter"], server=f"127.0.0.1:{silent.getsockname()[1]}")


def test_a_server_that_dies_gives_no_score(impatient):
    with hosted() as host:
        evoarena.connect(["hunter"], server=host.address, seconds=1)
        (timer := threading.Timer(1.5, host.server.process.kill)).start()
        with pytest.raises(evoarena.InputError, match=r"has been silent|no OpenArena server"):
            evoarena.connect(["hunter"], server=host.address)
        timer.join()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"server": "127.0.0.1:99999"}, "HOST:PORT"),
        ({"game": "openarna"}, "Did you mean 'openarena'"),
        ({"team": "green"}, "no team 'green'"),
        ({"password": 'a"b'}, "password cannot hold"),
        ({"bots": ["openarena:Beret@4"]}, "addbot"),
    ],
)
def test_bad_arguments_are_refused_before_any_packet(options, message, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    with pytest.raises(evoarena.InputError, match=message):
        evoarena.connect(**{"bots": ["hunter"], "server": "127.0.0.1:1"} | options)
