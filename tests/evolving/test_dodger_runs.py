from pathlib import Path

import pytest
from cli.command_line import as_json, call

import evoarena
from evoarena import InputError
from evoarena.evolving.experiment import load_experiment
from evoarena.search.store import RunStore
from evoarena.search.store.jobs import Interrupted
from evoarena.sim.bots.dodging import model_of

SHORT = {"population": 12, "generations": 5, "trials": 2, "candidates": 3, "matches": 1, "test_matches": 8}
JOINT = SHORT | {"seconds": 20, "neat.population": 8, "tree_turns": 1, "pruning_matches": 2, "yardsticks": []}
JOINT |= {"fight_matches": 2}
GROWING = {"add_neuron": 0.5, "add_link": 0.5}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def interrupt_after_three(step):
    if step.generation == 3:
        raise KeyboardInterrupt


def last_state(run):
    with RunStore.open(run.folder) as store:
        return store.optimiser_state()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("dodge", SHORT | GROWING),
        ("kadlec-dodge-1", SHORT | GROWING),
        ("kadlec-dodge-5", SHORT | {"method": "random"}),
        ("deathmatch-joint", JOINT | GROWING),
        ("ctf-joint", JOINT | {"coevolve": True, "sample": 2, "hall_of_fame": 1, "population": 8}),
    ],
)
def test_a_stopped_run_resumes_to_the_same_digest_innovations_and_species(preset, changes):
    unbroken = evoarena.evolve(preset, changes=changes, workers=1, report=False)
    with pytest.raises(Interrupted):
        evoarena.evolve(
            preset, out="cut", changes=changes, workers=3, progress=interrupt_after_three, report=False
        )
    resumed = evoarena.resume("cut", workers=2, report=False)
    assert (resumed.digest, last_state(resumed)) == (unbroken.digest, last_state(unbroken))
    for name in ("cut", "cut/champion.bot"):
        bot = evoarena.load_bot(name)
        assert (bot.brain, bot.dodger) == (unbroken.champion.brain, unbroken.champion.dodger)


@pytest.mark.slow
def test_a_dodger_is_reported_beside_the_baselines_and_then_plays_in_another_bot():
    text = call("evolve", "dodge", "--population", 30, "--generations", 8, "--out", "legs").stdout
    found = as_json("resume", "legs")
    assert found["baselines"]["straight"]["win"] == 0 < found["baselines"]["sidestep"]["win"]
    assert found["statistics"]["progress"] > 0.6
    assert "heading = squash(" in text and f"{found['baselines']['sidestep']['damage_taken']:.2f}" in text
    Path("both.bot").write_text(call("show", "flag-runner+legs", "--toml").stdout)
    digests = [
        as_json("play", bot, "native", "--map", "joust", "--matches", 9)["digest"]
        for bot in ("both.bot", "flag-runner+legs", "flag-runner")
    ]
    assert digests[0] == digests[1] != digests[2]


def test_without_turns_for_trees_the_user_s_own_gets_a_dodger_that_starts_from_theirs():
    given = evoarena.evolve("kadlec-dodge-2", out="legs", changes=SHORT, report=False).champion.dodger
    Path("mine.bot").write_text("attackPlayer(nearestEnemy(), 1)")
    changes, seen = JOINT | {"tree_turns": 0, "start_from": ["mine.bot+legs"]}, []
    run = evoarena.evolve(
        "deathmatch-joint", changes=changes | {"pruning_matches": 0}, progress=seen.append, report=False
    )
    assert {step.best.brain for step in seen} == {run.champion.brain} == {evoarena.load_bot("mine.bot").brain}
    assert model_of(run.champion.dodger) == 2
    with RunStore.open(run.folder) as store:
        assert next(iter(store.generations())).genomes[0][1] == list(map(list, given.links))
    with pytest.raises(InputError, match=r"mine\.bot\+legs, whose dodger is of model 2"):
        evoarena.evolve("deathmatch-joint", changes=changes | {"model": 1}, report=False)


@pytest.mark.slow
def test_a_dodger_from_short_fights_wins_whole_matches():
    Path("mine.bot").write_text(
        "value the rocket launcher at 1000%; dodge 0% of the missiles\nfight the enemy; tour the map"
    )
    Path("rockets.toml").write_text('extends = "openarena"\nweapons.rocket_launcher.spawn_ammo = 100')
    changes = {
        "map": "foundry",
        "rules": "rockets.toml",
        "opponent": "mine.bot",
        "start_from": ["mine.bot"],
        "tree_turns": 0,
    }
    changes |= {
        "generations": 6,
        "neat.population": 20,
        "candidates": 4,
        "pruning_matches": 0,
        "test_matches": 400,
    }
    assert evoarena.evolve("deathmatch-joint", changes=changes, report=False).strength.low > 0.5


def test_trees_can_coevolve_beside_networks_of_another_number():
    changes = JOINT | {"coevolve": True, "sample": 2, "generations": 2}
    run = evoarena.evolve("deathmatch-joint", changes=changes, report=False)
    with RunStore.open(run.folder) as store:
        assert [len(one.fitness) for one in store.generations()] == [12, 8]


def test_a_name_that_two_tables_have_means_the_search_s():
    settings = load_experiment("ctf-joint", {"population": 7, "neat.population": 9}).settings
    assert (settings.search.population, settings.neat.population) == (7, 9)


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("dodge", {"map": "duel"}, "must see each other"),
        ("dodge", {"opponent": "native"}, "key of experiments with brain"),
        ("dodge", {"first_hidden": 40}, "more than max_hidden"),
        ("dodge", {"fitness": "frags"}, "unknown statistic 'frags'"),
        ("deathmatch-joint", {"tree_turns": 0}, "Name yours in search.start_from"),
    ],
)
def test_what_cannot_run_is_refused_before_a_folder_is_made(preset, changes, message):
    with pytest.raises(InputError, match=message):
        evoarena.evolve(preset, out="run", changes=changes, report=False)
    assert not Path("run").exists()
