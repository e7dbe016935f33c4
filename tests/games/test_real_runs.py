"""Experiments whose matches are played on the real server."""

import zipfile

import pytest

import evoarena
from evoarena.games.openarena.joining import Party
from evoarena.games.openarena.server import Server
from evoarena.sim.bots.bot import Bot, bot_file_text, parse_bot
from evoarena.sim.bots.game_bot import DECISIONS, UNTUNED_GENES, tuned

pytestmark = pytest.mark.openarena

DM4 = "openarena:oa_dm4"
TINY = {"map": DM4, "population": 3, "generations": 1, "trials": 1, "candidates": 1, "test_matches": 2}


@pytest.mark.slow
def test_a_tuned_bot_comes_as_an_archive_that_the_game_adds(tmp_path):
    run = evoarena.evolve(
        "openarena-bot", out=tmp_path / "run", changes=TINY | {"seconds": 120, "name": "Ada"}
    )
    assert run.statistics["frags"] + run.statistics["deaths"] > 0 and "addbot Ada 4" in run.report.read_text()
    with Server("oa_dm4", {}, {"ada.pk3": run.archive}) as server:
        server.step("addbot Ada 4")
        said = server.output()
    assert "loaded bots/evoarena_ada_w.c" in said and "ClientBegin: 0" in said
    with zipfile.ZipFile(run.archive) as archive:
        character = archive.read("botfiles/bots/evoarena_ada_c.c").decode()
    assert not any(word in character for word in ("AIM", "VIEW", "REACTION", "ALERT"))
    assert evoarena.load_bot(run.folder).brain == evoarena.load_bot(run.folder / "champion.bot").brain
    assert evoarena.resume(run.folder, generations=2, report=False).generations == 2


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "matches", "members"), [("cr-team", 4, 2), ("cr-bot", 2, 1)])
def test_the_game_s_bots_are_tuned_in_teams(scheme, matches, members, tmp_path):
    changes = TINY | {"population": 4, "seconds": 60, "scheme": scheme}
    run = evoarena.evolve("mora-openarena", out=tmp_path / "run", changes=changes)
    played = evoarena.open_run(run).matches
    assert (run.training_matches, len(played["frags"])) == (matches, 4 * members)
    assert played["opponent_frags"].sum() > 0 and "damage_dealt" not in played
    assert evoarena.load_bot(run.folder).brain == run.champion.brain and run.archive.is_file()


@pytest.mark.slow
def test_decisions_reach_the_game(tmp_path):
    (path := tmp_path / "a.bot").write_text(
        'brain = "openarena"\n[decisions]\nuse_machinegun = 1000\nuse_rocket_launcher = 30\n'
    )
    changed, usual = evoarena.verify([path, "openarena:Beret"], map=DM4, seconds=200, matches=1).accuracy

    def rockets(accuracy):
        return accuracy["rocket_launcher"].shots if "rocket_launcher" in accuracy else 0

    assert rockets(changed) < rockets(usual) / 2


def test_the_untuned_genes_are_the_untuned_values_and_a_file_keeps_them():
    brain = tuned(UNTUNED_GENES, "Ada", 5)
    assert brain.values == {name: one.untuned for name, one in DECISIONS.items()} and brain.changes == []
    assert parse_bot(bot_file_text(Bot("a", brain)), "a", "a").brain == brain


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('brain = "openarena"\ncharacter = "a;quit"', "line 2"),
        ('brain = "openarena"\n[decisions]\njumping = 2', "line 3"),
        ('brain = "openarena"\n[decisions]\naim = 1', "aim"),
        ('brain = "openarena"\n[skill]\naim = 1', "has no 'skill'"),
        ('brain = "hunter"\nlevel = 5', "alone has 'level'"),
    ],
)
def test_a_bad_file_of_a_games_bot_is_refused(text, message):
    with pytest.raises(evoarena.InputError, match=message):
        parse_bot(text, "a", "a.bot")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("polish", {"start_from": ["flag-runner"], "elite": 1}),
        ("team", {"game": "openarena", "method": "ga", "opponent": "openarena:Tony"}),
    ],
)
def test_trees_and_teams_can_be_judged_by_real_matches(preset, changes, tmp_path, monkeypatch):
    restarts, step = [], Party.step
    monkeypatch.setattr(
        Party, "step", lambda party, command="": (restarts.append(command), step(party, command))
    )
    run = evoarena.evolve(preset, out=tmp_path / "run", changes=TINY | {"seconds": 15} | changes)
    assert restarts.count("map_restart 0") == run.training_matches + run.test_matches == 5
    assert run.statistics["seconds"] == 15 and "never plays the same twice" in run.report.read_text()


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("deathmatch", {"opponent": "openarena:Beret"}, "cannot play in the simulator"),
        ("polish", {"map": "duel"}, "needs an installed map"),
        ("polish", {"rules": "ut2004"}, "has its own rules"),
        ("polish", {"fitness": "guarding_seconds"}, "guarding_seconds"),
        ("openarena-bot", {"fitness": "damage_dealt"}, "damage_dealt"),
        ("mora-openarena", {"mode": "deathmatch", "team_size": 1}, "tunes teams on one map"),
        ("mora-cr-team", {"game": "openarena"}, "two teams for a fixed time"),
    ],
)
def test_what_the_real_game_cannot_judge_is_refused_before_a_folder_is_made(
    preset, changes, message, tmp_path
):
    with pytest.raises(evoarena.InputError, match=message):
        evoarena.evolve(preset, out=tmp_path / "run", changes=changes)
    assert not (tmp_path / "run").exists()
