from pathlib import Path

import numpy as np
import pytest

import evoarena
from evoarena import InputError
from evoarena.evolving.experiment import load_experiment
from evoarena.evolving.kinds.tree.coevolution import CoevolutionJudge
from evoarena.evolving.template import write_experiment
from evoarena.search.store import RunStore
from evoarena.search.store.jobs import Interrupted

TINY = {"population": 6, "generations": 4, "seconds": 20, "candidates": 2, "matches": 1, "test_matches": 8}
TINY |= {"pruning_matches": 0, "trials": 1}
CTF = TINY | {"yardstick_matches": 2}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def interrupt_after_two(step):
    if step.generation == 2:
        raise KeyboardInterrupt


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"sample": 2, "hall_of_fame": 3, "start_from": ["flag-runner"], "population": 7},
        {"species": True, "operators": ["swap", "cross", "nudge", "branch"], "spare_dead_code": True},
        {"team_size": 3, "functions": ["basic", "flags", "tactics", "team", "places"], "hall_of_fame": 1},
        {
            "coevolve": False,
            "more_maps": ["ramparts"],
            "more_opponents": ["native"],
            "test_opponents": ["hunter"],
        },
    ],
    ids=str,
)
def test_a_stopped_run_resumes_to_the_end_of_an_unbroken_one_with_any_workers(changes):
    unbroken = evoarena.evolve("kadlec-ctf", changes=CTF | changes, workers=1, report=False)
    with pytest.raises(Interrupted):
        evoarena.evolve(
            "kadlec-ctf",
            out="cut",
            changes=CTF | changes,
            workers=3,
            progress=interrupt_after_two,
            report=False,
        )
    resumed = evoarena.resume("cut", workers=2, report=False)
    assert (resumed.digest, resumed.champion.brain) == (unbroken.digest, unbroken.champion.brain)
    assert resumed.yardstick_history == unbroken.yardstick_history


def test_the_hall_of_fame_is_each_generation_s_best_also_after_resuming(monkeypatch):
    changes, honoured, bests = CTF | {"hall_of_fame": 1}, [], []
    evoarena.evolve(
        "kadlec-ctf",
        out="run",
        changes=changes,
        progress=lambda s: s.phase == "search" and bests.append(s.best.brain),
        report=False,
    )
    monkeypatch.setattr(CoevolutionJudge, "add_to_hall_of_fame", lambda _, best: honoured.append(best))
    evoarena.resume("run", generations=5, report=False)
    assert honoured == bests


def test_the_thesis_s_round_robin_has_its_game_seconds():
    settings = load_experiment("kadlec-ctf", {}).settings
    matches = settings.matches_for(["tree"] * settings.search.population) * settings.stop.generations
    assert (settings.trials, matches * settings.match.seconds) == (19, 4_560_000)
    assert settings.match.yardstick_matches * settings.match.seconds == 40 * 60


def test_yardsticks_measure_each_generation_s_best_and_the_champion():
    Path("idle.bot").write_text("stay(1)")
    changes = {"yardsticks": ["idle.bot", "native"], "start_from": ["flag-runner"], "map": "ramparts"}
    changes |= {"seconds": 60, "generations": 2, "opponent": "idle.bot"}
    run = evoarena.evolve("ctf", out="run", changes=CTF | changes, report=False)
    assert run.yardstick_history["idle.bot"] == [1, 1]
    scores = run.finalists[0].yardsticks
    assert scores["idle.bot"] == run.strength and scores["native"].score < run.strength.score == 1
    assert Path("run/yardsticks.csv").read_text().splitlines()[0] == "generation,idle.bot,native"


def test_a_user_s_tree_leads_the_first_generation_even_with_functions_that_are_not_chosen():
    text = "holdPlace(ARMOR_BODY_1, hasWeapon(LASER))"
    Path("mine.bot").write_text(f'weapons = ["laser"]\ntree = "{text}"')
    evoarena.evolve(out="run", changes=TINY | {"start_from": ["mine.bot"], "map": "foundry"}, report=False)
    Path("mine.bot").unlink()
    evoarena.resume("run", generations=6, report=False)
    with RunStore.open(Path("run")) as store:
        assert store.generation(1).genomes[0] == text


def test_a_champion_that_names_a_place_carries_its_map():
    changes = {"functions": ["goTo", "places"], "elite": 1}
    run = evoarena.evolve(out="run", changes=TINY | changes, report=False)
    assert (
        run.champion.map
        == evoarena.load_bot("run").map
        == evoarena.load_bot("run/champion.bot").map
        == "duel"
    )
    with pytest.raises(InputError, match="of the map duel, and cannot play on training"):
        evoarena.play(["run"], map="training")


def test_the_test_is_told_apart_by_map_and_opponent():
    Path("idle.bot").write_text("stay(1)")
    Path("mine.bot").write_text("highestActivation(attackPlayer(enemy(), 1), wanderAround(0.5))")
    changes = {
        "test_maps": ["training", "duel"],
        "test_opponents": ["idle.bot", "native"],
        "test_matches": 24,
    }
    changes |= {"start_from": ["mine.bot"], "functions": ["stay"], "generations": 1, "seconds": 90}
    changes |= {"opponent": "idle.bot"}
    parts = evoarena.evolve(changes=TINY | changes, report=False).finalists[0].parts
    assert [(one.map, one.opponent, one.matches, one.strength.score > 0.5) for one in parts] == [
        (name, opponent, 6, opponent == "idle.bot")
        for name in ("training", "duel")
        for opponent in ("idle.bot", "native")
    ]


def test_the_parameters_of_native_can_be_evolved_for_flags():
    changes = {"mode": "ctf", "map": "joust", "fitness": "lead", "seconds": 60, "generations": 1}
    run = evoarena.evolve(
        "team", changes={"population": 4, "candidates": 1, "test_matches": 6} | changes, report=False
    )
    assert run.statistics["flag_takes"] > 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"mode": "ctf"}, "duel: has no red flag"),
        ({"team_size": 2}, "no teams"),
        ({"mode": "team", "opponents": 2}, "two teams"),
        ({"coevolve": True, "opponents": 2}, "two sides"),
        ({"coevolve": True, "population": 5000}, "set a sample"),
        ({"functions": ["basic", "places"], "test_maps": ["training"]}, "places of one map"),
        ({"functions": ["tactic"]}, "Did you mean 'tactics'"),
        ({"functions": ["flags"]}, "allow more functions"),
        ({"operators": ["nuge"], "functions": ["basic"]}, "Did you mean 'nudge'"),
        ({"start_from": ["native"]}, "not a tree"),
        ({"start_from": ["flag-runner"], "max_nodes": 32}, "Raise max_nodes"),
        ({"test_maps": ["duel", "training"], "test_matches": 2}, "test_matches to at least 4"),
        ({"more_maps": ["nowhere"]}, "no map 'nowhere'"),
    ],
    ids=str,
)
def test_the_impossible_is_refused_before_a_run_is_made(changes, message):
    with pytest.raises(InputError, match=message):
        evoarena.evolve(changes=changes, report=False)
    assert not Path("runs").exists()


BRAWLER = {"win": 1, "lead": 4, "frags": 16, "deaths": 12, "damage_dealt": 2000, "damage_taken": 1600}
COLLECTOR = {"win": 1, "lead": 6, "frags": 7, "deaths": 1, "damage_dealt": 800, "item_pickups": 40}
SNIPER = {"win": 1, "lead": 2, "frags": 2, "damage_dealt": 250}
HIDER = {"lead": -1, "deaths": 1, "damage_taken": 100}
GUARD = {"win": 0.5, "guarding_seconds": 80}
RAIDER = {"win": 1, "captures": 3, "captures_against": 2, "flag_takes": 4, "guarding_seconds": 5}


def ranked(experiment, *matches):
    """These matches by the experiment's fitness, the best first."""
    loaded = load_experiment(experiment, {})
    counts = {name: np.array([one.get(name, 0) for one in matches]) for name in loaded.settings.counted}
    return [matches[at] for at in np.argsort(-loaded.plan.fitness(counts))]


@pytest.mark.parametrize(
    ("style", "preset", "in_style", "usual"),
    [
        ("cautious", "deathmatch", SNIPER, BRAWLER),
        ("Aggressive", "deathmatch", BRAWLER, COLLECTOR),
        ("defender", "ctf", GUARD, RAIDER),
    ],
)
def test_a_style_prefers_a_match_that_its_preset_ranks_lower_but_never_hiding(style, preset, in_style, usual):
    write_experiment(Path("a.toml"), None, None, style)
    assert ranked(preset, HIDER, in_style, usual) == [usual, in_style, HIDER]
    assert ranked("a.toml", HIDER, in_style, usual)[0] == in_style
    assert ranked("a.toml", HIDER, SNIPER, BRAWLER)[-1] == HIDER
    assert load_experiment("a.toml", {}).settings.match == load_experiment(preset, {}).settings.match


def test_a_budget_of_matches_ends_the_search_in_the_generation_that_spends_it_also_after_resuming():
    changes = CTF | {"generations": 99, "training_matches": 50}  # a round robin of six has 15
    with pytest.raises(Interrupted):
        evoarena.evolve("kadlec-ctf", out="cut", changes=changes, progress=interrupt_after_two, report=False)
    run = evoarena.resume("cut", report=False)
    assert (run.generations, run.training_matches, run.stopped_by) == (4, 60, "training_matches")
