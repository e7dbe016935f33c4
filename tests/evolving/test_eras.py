"""Resuming after play has changed. The game is a toy whose judge can be swapped, or a plugin is edited."""

import csv
import random
import shutil
from pathlib import Path

import pytest
from cli.command_line import as_json, call

import evoarena
from evoarena.search.store import RunStore

TOY = {"parameters": ["lever: 0 to 1"], "population": 6, "generations": 3, "candidates": 4, "matches": 1}
TOY |= {"test_matches": 4, "mutation": 0.5, "trials": 1}

PLUGIN = """
import random
from evoarena.extend import optimiser, statistic
@statistic
def merit(counts):
    return counts.statistics["frags"] + 1000
@optimiser
class Hoarder:
    def __init__(self, start, population, seed):
        self.best, self.population, self.chance = (-1e9, start), population, random.Random(seed)
    def ask(self):
        self.asked = [[self.chance.gauss(x, 0.01) for x in self.best[1]] for _ in range(self.population)]
        return self.asked
    def tell(self, fitness):
        print(self.best[0], file=open("kept", "a"))
        self.best = max(self.best, *zip(fitness, self.asked))
"""
TEAM = """
brain = "native"
map = "duel"
fitness = "merit"
match = { own_statistics = ["merit"], seconds = 10 }
search = { method = "plugin", optimiser = "Hoarder", population = 3 }
stop = { generations = 2 }
champion = { candidates = 1, test_matches = 2 }
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def worth(offset, slope=1):
    return lambda bot, seed: offset + slope * bot.data["lever"]


def evolved(judge, out="run", progress=None, **changes):
    return evoarena.evolve(
        "own-parameters", out=out, changes=TOY | changes, judge=judge, progress=progress, report=False
    )


def resumed(judge, generations=None, run="run", **options):
    return evoarena.resume(run, generations=generations, judge=judge, report=False, **options)


def eras(run="run"):
    with RunStore.open(Path(run)) as store:
        return [(era.first, era.cause) for era in store.eras()[1:]]


def stop_in(phase, generation):
    def watch(step):
        if (step.phase, step.generation) == (phase, generation):
            raise KeyboardInterrupt

    return watch


@pytest.mark.parametrize("method", ["ga", "random", "cmaes"])
def test_how_high_the_old_scores_were_changes_nothing_that_follows(method):
    ends = []
    for name, offset in {"high": 1024, "low": -1024}.items():
        evolved(worth(offset), name, method=method)
        run = resumed(worth(0, slope=-1), 8, name)
        with RunStore.open(run.folder) as store:
            assert round(store.generation(1).summary.mean_fitness / offset) == 1
            ends.append(([one.genomes for one in store.generations()], store.phase("choose").result))
    assert ends[0] == ends[1]


def test_each_change_begins_an_era_and_resuming_without_one_does_not():
    evolved(worth(0))
    for generations, offset in [(4, 1), (5, 1), (6, 2), (7, 0)]:
        resumed(worth(offset), generations)
    assert eras() == [(first, "the judge has changed") for first in (4, 6, 7)]
    assert evoarena.open_run("run").generations["era"].tolist() == [1, 1, 1, 2, 2, 3, 4]


def test_a_change_that_shows_in_one_match_of_one_generation_is_found():
    evolved(worth(0), method="random", population=40)
    odd = evoarena.open_run("run").bot(2, 39).data["lever"]
    resumed(lambda bot, seed: 5 if bot.data["lever"] == odd else bot.data["lever"], 4)
    assert [first for first, _ in eras()] == [4]


def test_another_judge_that_scores_alike_ends_as_an_unbroken_run_and_is_checked_only_once():
    def alike(bot, seed):
        calls.append(seed)
        return bot.data["lever"]

    calls = []
    evolved(worth(0))
    resumed(alike, 4)
    first, calls[:] = len(calls), []
    assert resumed(alike, 5).digest == evolved(worth(0), "whole", generations=5).digest
    assert (eras(), first - len(calls)) == ([], 3 * 6)


def test_a_judge_that_never_repeats_goes_on_in_its_era_until_it_changes():
    def noisy(offset):
        return lambda bot, seed: offset + random.random()

    evolved(noisy(0))
    resumed(noisy(0), 4)
    resumed(noisy(1), 5)
    assert eras() == [(5, "the judge has changed")]


def test_a_repeatable_judge_whose_data_has_changed_begins_an_era():
    def reading(bot, seed):
        return bot.data["lever"] + len(Path("level").read_text())

    Path("level").write_text("a")
    evolved(reading, repeatable=True)
    Path("level").write_text("ab")
    resumed(reading, 4)
    assert eras() == [(4, "something that the judge depends on has changed")]


def test_a_change_that_is_undone_before_it_scored_a_generation_leaves_no_trace():
    def failing_in_time(bot, seed):
        calls.append(seed)
        return 9 if len(calls) <= 6 else None

    calls = []
    evolved(worth(0))
    with pytest.raises(evoarena.InputError):
        resumed(failing_in_time, 5)
    assert len(eras()) == 1
    assert resumed(worth(0)).digest == evolved(worth(0), "whole", generations=5).digest
    assert eras() == []


def test_stagnation_is_counted_from_the_change():
    evolved(worth(100, slope=0), stagnation=3)
    run = resumed(worth(0, slope=0), 20)
    assert (run.generations, run.stopped_by) == (3 + 1 + 3, "stagnation")


def test_a_target_that_only_old_scores_met_does_not_end_an_unfinished_run():
    with pytest.raises(KeyboardInterrupt):
        evolved(worth(100), target_fitness=50, progress=stop_in("choose", 1))
    run = resumed(worth(0))
    assert (run.generations, run.stopped_by) == (3, "generations")


def test_a_champion_that_old_scores_chose_is_chosen_again_before_its_test():
    def failing_in_the_test(bot, seed):
        calls.append(seed)
        return bot.data["lever"] if len(calls) <= 6 + 6 + 3 * 2 + 2 * 4 else None

    calls = []
    with pytest.raises(evoarena.InputError):
        evolved(failing_in_the_test, generations=1, candidates=6)
    with RunStore.open(Path("run")) as store:
        assert store.phase("choose") and not store.phase("test")
        lowest = min(store.generation(1).genomes)
    assert resumed(worth(0, slope=-1)).champion.data == {"lever": lowest[0]}


def test_a_finished_run_stays_as_it_is():
    run = evolved(worth(100), target_fitness=50)
    assert resumed(worth(0), 9).digest == run.digest
    assert eras() == []


def swept(judge, **options):
    changes = TOY | {"sweep.trials": [1, 2], "sweep.seeds": 2}
    return evoarena.sweep("own-parameters", changes=changes, judge=judge, report=False, **options)


def scores_in(sweep):
    return [
        int(float(row["score"])) for row in csv.DictReader(Path(sweep, "runs.csv").read_text().splitlines())
    ]


@pytest.mark.slow
def test_a_sweep_s_table_holds_only_scores_of_the_judge_that_finished_it():
    with pytest.raises(KeyboardInterrupt):
        swept(worth(100, 0.5), out="cut", progress=stop_in("test", 3))
    champion = evoarena.open_run("cut/1-seed-1").result.champion
    shutil.copytree("cut", "alike")
    evoarena.resume_sweep("cut", judge=worth(0, 0.5), report=False)
    assert scores_in("cut") == [0] * 4
    assert evoarena.open_run("cut/1-seed-1").result.champion == champion
    page = evoarena.report("cut").report.read_text()
    assert "1-seed-1: The champion was tested again" in page and "2 groups" in page

    alike = evoarena.resume_sweep("alike", judge=lambda bot, _: 100 + bot.data["lever"] / 2, report=False)
    assert alike.digest == swept(worth(100, 0.5), out="whole").digest


def test_a_finished_sweep_is_tested_again_only_if_its_runs_had_different_judges():
    swept(worth(100, 0.5), out="s")
    evoarena.resume_sweep("s", judge=worth(0, 0.5), report=False)
    assert scores_in("s") == [100] * 4
    resumed(worth(0, 0.5), 4, "s/1-seed-1")
    evoarena.resume_sweep("s", judge=worth(0, 0.5), report=False)
    assert scores_in("s") == [0] * 4


@pytest.mark.slow
def test_a_report_neither_pools_nor_ranks_runs_of_different_judges():
    runs = [evolved(worth(seed), f"run-{seed}", seed=seed).folder for seed in (1, 2)]
    page = evoarena.report(runs, out="both.html").report.read_text()
    assert "2 groups" in page and "do not rank them" in page


@pytest.mark.slow
def test_the_plugin_that_was_edited_or_is_missing_is_named_and_its_optimiser_keeps_no_old_score():
    Path("team.toml").write_text(TEAM)
    Path("mine.py").write_text(PLUGIN)
    Path("other.py").write_text("from evoarena.extend import statistic\n@statistic\ndef one(_): return 1")
    as_json("--plugin", "mine.py", "evolve", "team.toml", "--out", "run", "--no-report")
    resume = "resume", "run", "--no-report", "--generations"
    refusal = " ".join(call("--plugin", "other.py", *resume, 3, code=2).stderr.split())
    assert "the plugin mine is missing and the plugin other was added" in refusal

    Path("mine.py").write_text(PLUGIN.replace(" + 1000", ""))
    Path("kept").unlink(missing_ok=True)
    shutil.copytree("run", "in steps")
    whole = as_json("--plugin", "mine.py", *resume, 4)
    assert eras() == [(3, "the plugin mine was edited")]
    assert -1e9 < float(Path("kept").read_text().split()[-1]) < 1000
    for total in (3, 4):
        in_steps = as_json("--plugin", "mine.py", "resume", "in steps", *resume[2:], total)
    assert (in_steps["digest"], eras("in steps")) == (whole["digest"], eras())
