import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from sandbox import HUNTER, baked_map_of, spec_of

import evoarena
from evoarena.games.openarena import matches
from evoarena.games.openarena.joining import Party
from evoarena.games.openarena.log import tallies_in
from evoarena.games.openarena.pilot import OpenArenaPilot
from evoarena.games.openarena.server import Server
from evoarena.sim.maps.installed import locate_maps
from evoarena.sim.rules import load_rules

pytestmark = pytest.mark.openarena

DM4 = "openarena:oa_dm4"


@pytest.mark.slow
def test_the_command_prints_real_results_in_the_order_of_the_bots(tmp_path):
    (idler := tmp_path / "idler.bot").write_text("stay(1)")
    bots = ["native", str(idler), "openarena:Beret@4"]
    command = [sys.executable, "-m", "evoarena", "verify", *bots, "--map", DM4, "--seconds", "90", "--json"]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    native, idle, beret = found["players"]
    assert [one["bot"] for one in found["players"]] == bots and found["game_seconds"] == 270
    assert (
        idle["frags"] == idle["damage_dealt"] == 0 < idle["deaths"]
        and min(native["frags"], beret["frags"]) > 2
    )
    assert sum(found["kills_by_weapon"].values()) == native["frags"] + beret["frags"]
    assert 50 * native["frags"] < native["damage_dealt"] < 400 * native["frags"]
    assert found["accuracy"][1] == {} and all(found["accuracy"][seat] for seat in (0, 2))
    assert found["on_time"] > 0.99 and found["pickups"]["weapon_rocketlauncher"] > 0
    assert (
        found["simulated"]["players"][2]["bot"] == bots[2] and found["simulated"]["players"][1]["frags"] == 0
    )


@pytest.mark.slow
def test_flags_are_captured_for_real(tmp_path):
    (idler := tmp_path / "idler.bot").write_text("stay(1)")
    found = evoarena.verify([idler, "flag-runner"], map="openarena:oa_ctf4ish", mode="ctf", seconds=60)
    assert [one.captures > 1 for one in found.players] == [False, True]


@pytest.mark.slow
def test_a_rule_list_knows_the_score_and_the_clock_of_a_real_match(monkeypatch):
    noted, answer = {0: [], 1: []}, OpenArenaPilot.answer

    def spy(pilot, session, old, new):
        move = answer(pilot, session, old, new)
        if pilot.is_playing:
            client = pilot._view.client_match
            noted[client.seat].append((client.mind.percept.lead, client.mind.percept.left_ms))
        return move

    monkeypatch.setattr(OpenArenaPilot, "answer", spy)
    bots = [evoarena.load_bot("veteran"), evoarena.parse_bot("take cover; tour the map; hold fire")]
    spec = spec_of(baked_map_of(DM4), bots, seconds=60)
    scores = matches.play_real_match(spec, locate_maps()[0]["oa_dm4"]).tallies["score"]
    (lead, left_ms), (other_lead, _) = noted[0][-1], noted[1][-1]
    assert lead == -other_lead == pytest.approx(scores[0] - scores[1], abs=1) and lead > 1
    assert left_ms < 500 and noted[0][-600][1] == pytest.approx(30_000, abs=1500)


@pytest.mark.slow
def test_a_bot_does_not_see_all_that_the_server_sends(monkeypatch):

    sent, seen, answer = [], [], OpenArenaPilot.answer

    def spy(pilot, session, old, new):
        move = answer(pilot, session, old, new)
        if (
            pilot.is_playing
            and (client_match := pilot._view.client_match).player.alive
            and len(client_match.bodies) == 2
        ):
            contact, body = (
                client_match.mind.percept.players[1 - client_match.seat],
                client_match.bodies[1 - client_match.seat],
            )
            sent.append(body.solid)
            seen.append(contact.seen)
        return move

    monkeypatch.setattr(OpenArenaPilot, "answer", spy)
    matches.play_real_match(spec_of(baked_map_of(DM4), [HUNTER] * 2, seconds=90), locate_maps()[0]["oa_dm4"])
    assert 0 < sum(seen) < 0.7 * sum(sent)


@pytest.mark.slow
def test_a_map_from_a_file_plays_and_the_games_bots_need_its_aas(tmp_path):
    with zipfile.ZipFile(locate_maps()[0]["oa_dm4"]) as archive:
        (path := tmp_path / "Mine.bsp").write_bytes(archive.read("maps/oa_dm4.bsp"))
    assert sum(evoarena.verify(["hunter"], map=path, seconds=20).pickups.values()) > 0
    with pytest.raises(evoarena.InputError, match=r"openarena:Beret@4: the server could not add it.*\.aas"):
        evoarena.verify(["openarena:Beret@4"], map=path, seconds=20)


@pytest.mark.parametrize(
    ("bot", "place", "message"),
    [
        ("openarena:Bereet@4", DM4, "no such bot. Did you mean 'Beret'"),
        ("openarena:Beret;quit@4", DM4, "NAME@SKILL"),
        ("openarena:Beret@6", DM4, "from 1 to 5"),
        ("hunter", "duel", "only a compiled map"),
    ],
)
def test_what_the_game_cannot_play_is_refused(bot, place, message):
    with pytest.raises(evoarena.InputError, match=message):
        evoarena.verify([bot], map=place, seconds=5)


def test_the_games_bots_stay_out_of_the_simulator():
    with pytest.raises(evoarena.InputError, match="cannot play in the simulator"):
        evoarena.play(["openarena:Beret", "hunter"])


def test_a_server_that_dies_in_mid_match_gives_no_result(monkeypatch):
    step, steps = Party.step, []

    def fatal(party, command=""):
        steps.append(command)
        if "map_restart 0" in steps[:-20]:
            party.server.process.kill()
        step(party, command)

    monkeypatch.setattr(Party, "step", fatal)
    with pytest.raises(evoarena.InputError, match="ended in mid-match"):
        evoarena.verify(["hunter"], map=DM4, seconds=60)


def test_a_map_that_the_server_lacks_is_named():
    with pytest.raises(evoarena.InputError, match="cannot load the map nowhere"):
        Server("nowhere", {}, {})


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_server_ends_with_us(ending, tmp_path):
    code = "from evoarena.games.openarena.server import Server\n"
    code += "with Server('oa_dm4', {}, {}) as server:\n print(server.process.pid, flush=True)\n input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        [sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes
    ) as owner:
        pid = int(owner.stdout.readline())
        assert is_running(pid)
        owner.send_signal(ending)
    for _ in range(200):
        time.sleep(0.05 * is_running(pid))
    assert not is_running(pid)


def test_the_log_is_read_by_slot_and_names_in_it_mean_nothing():
    lines = [
        "Kill: 3 0 7: Kill: 0 3 6: killed b by MOD_ROCKET_SPLASH",
        "Kill: 1022 3 22: <world> killed a by MOD_TRIGGER_HURT",
        "Kill: 0 0 7: b killed b by MOD_ROCKET_SPLASH",
        'broadcast: print "Kill: 0 3 6: x"',
        "PlayerScore: 0 -1: b now has -1 points",
        "CTF: 3 2 1: a captured the BLUE flag!",
        "Item: 9 item_quad",
    ]
    tallies = tallies_in(lines, {3: 0, 0: 1}, rules := load_rules("openarena"))
    counts = tallies[["frags", "deaths", "suicides", "score", "captures"]].tolist()
    assert counts == [(1, 1, 1, 0, 1), (0, 2, 1, -1, 0)] and not tallies["pickups"].any()
    assert tallies["kills"][0, list(rules.weapons).index("rocket_launcher")] == 1
