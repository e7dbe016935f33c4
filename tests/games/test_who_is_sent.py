"""Our rule of hearing against the real server's snapshots."""

import contextlib

import pytest
from sandbox import HUNTER, baked_map_of

from evoarena.compiled.native import native
from evoarena.games.openarena import numbers
from evoarena.games.openarena.joining import Party
from evoarena.games.openarena.pilot import OpenArenaPilot
from evoarena.games.openarena.server import Server
from evoarena.games.openarena.view import copy_body
from evoarena.games.quake3.connection import Connection
from evoarena.sim.bots.skill import Skill
from evoarena.sim.match.audibility import Acoustics, sound_reaches
from evoarena.sim.match.playing import Entrant

pytestmark = pytest.mark.openarena


def snapshots(baked_map, frames):
    """What the server sends to two hunters in each frame in which both live."""
    with Server(baked_map.level.name, {}, {}) as server, contextlib.ExitStack() as stack:
        party = Party(server)
        lines = [Connection(server.address, {"name": name}) for name in ("one", "other")]
        for seed, line in enumerate(lines):
            stack.callback(line.close)
            party.clients.append(
                OpenArenaPilot(line, Entrant(HUNTER, 0, Skill()), lambda *_: baked_map, seed)
            )
        party.step_until(lambda: all(line.session and line.session.snapshot for line in lines), "a join")
        for _ in range(frames):
            party.step()
            one, other = (line.session.snapshot for line in lines)
            if one.time == other.time and all(
                s.player.fields["pm_type"] == numbers.PLAYING for s in (one, other)
            ):
                yield one, other


@pytest.mark.slow
@pytest.mark.parametrize("name", ["oa_dm4", "aggressor"])
def test_the_table_predicts_whom_the_server_sends(name):
    baked_map, outcomes = baked_map_of(f"openarena:{name}"), []
    scene = baked_map.compiled_map.empty_scene(bodies=2)
    for pair in snapshots(baked_map, 1200):
        for who, snapshot in enumerate(pair):
            copy_body(snapshot.player, scene.bodies[who], scene.physics)
        for who in (0, 1):
            is_sent = pair[1 - who].player.fields["clientNum"] in pair[who].entities
            predicted = native(sound_reaches)(Acoustics(table=baked_map.sound_table), scene, 1 - who, who)
            outcomes.append((is_sent, bool(predicted)))
    assert 0.02 < sum(sent for sent, _ in outcomes) / len(outcomes) < 0.98, "a constant guess must fail"
    assert sum(sent != predicted for sent, predicted in outcomes) < 0.005 * len(outcomes)
