import csv
import statistics
from pathlib import Path

import pytest

import evoarena
from evoarena import InputError
from evoarena.evolving.changes import parse_change
from evoarena.evolving.experiment import read_experiment
from evoarena.evolving.grid import grid_of
from evoarena.evolving.kinds import KINDS
from evoarena.search.store.jobs import Interrupted

TINY = {"map": "duel", "population": 4, "generations": 2, "seconds": 20, "candidates": 2, "matches": 1}
TINY |= {"test_matches": 6, "method": "ga"}
SWEPT = {"sweep.mutation": [0, 1], "sweep.fitness": ["frags", "-deaths"], "sweep.seeds": 2}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def grid(text, changes=None, name="a.toml"):
    Path(name).write_text(f'extends = "team"\n{text}')
    return grid_of(read_experiment(name), changes or {})


@pytest.mark.slow
def test_each_run_is_the_one_that_its_settings_and_seed_give_alone_and_the_tables_sum_them_up():
    done = evoarena.sweep("team", out="s", changes=TINY | SWEPT | {"seed": 7}, report=False)
    alone = evoarena.evolve(
        "team", changes=TINY | {"mutation": 1, "fitness": "frags", "seed": 8}, report=False
    )
    assert done.combinations[2].settings == {"search.mutation": 1, "fitness": "frags"}
    assert done.combinations[2].runs[1].digest == alone.digest
    assert evoarena.load_bot("s/3-seed-8").brain == alone.champion.brain
    summary, runs = (
        list(csv.DictReader(Path("s", name).read_text().splitlines())) for name in ("summary.csv", "runs.csv")
    )
    assert [row["fitness"] for row in summary] == ["frags", "'-deaths"] * 2
    assert [row["run"] for row in runs[4:6]] == ["3-seed-7", "3-seed-8"]
    assert float(runs[5]["score"]) == alone.strength.score
    assert float(summary[2]["score"]) == statistics.fmean(float(row["score"]) for row in runs[4:6])


def stop_at_step(count):
    steps = iter(range(count))

    def watch(step):
        if next(steps, None) is None:
            raise KeyboardInterrupt

    return watch


@pytest.mark.slow
def test_a_stopped_sweep_resumes_without_its_files_and_keeps_a_new_total():
    Path("foe.bot").write_text('brain = "hunter"')
    changes = TINY | {"opponent": "foe.bot", "sweep.trials": [1, 2], "sweep.seeds": [5, 3]}
    unbroken = evoarena.sweep("team", out="whole", changes=changes | {"generations": 3}, report=False)
    with pytest.raises(Interrupted) as stop:
        evoarena.sweep("team", out="cut", changes=changes, progress=stop_at_step(5), report=False)
    assert stop.value.folder == Path("cut")
    Path("foe.bot").unlink()
    with pytest.raises(InputError, match="cannot end at 1 generations, with 2 done"):
        evoarena.resume_sweep("cut", generations=1, report=False)
    with pytest.raises(Interrupted):
        evoarena.resume_sweep("cut", generations=3, progress=stop_at_step(1), report=False)
    assert evoarena.resume_sweep("cut", report=False).digest == unbroken.digest
    with pytest.raises(InputError, match="is a sweep, not one run"):
        evoarena.load_bot("cut")


@pytest.mark.slow
def test_a_run_taken_further_by_itself_is_pointed_out_and_blocks_nothing(caplog):
    evoarena.sweep("team", out="s", changes=TINY | {"sweep.seeds": 2}, report=False)
    evoarena.resume_sweep("s", generations=3, report=False)
    evoarena.resume("s/1-seed-1", generations=4, report=False)
    assert [run.generations for run in evoarena.resume_sweep("s", report=False).combinations[0].runs] == [
        4,
        3,
    ]
    assert "1-seed-1 was taken further" in caplog.text


@pytest.mark.slow
def test_a_report_does_not_pool_a_run_that_was_taken_further_with_the_others():
    evoarena.sweep("team", out="s", changes=TINY | {"sweep.seeds": 2}, report=False)
    evoarena.resume("s/1-seed-1", generations=3, report=False)
    page = evoarena.report("s").report.read_text()
    assert "1: generations = 3" in page and "2: generations = 2" in page


def test_a_sweep_of_generations_takes_no_new_total():
    evoarena.sweep("team", out="s", changes=TINY | {"sweep.generations": [1, 2]}, report=False)
    with pytest.raises(InputError, match="compares numbers of generations"):
        evoarena.resume_sweep("s", generations=3, report=False)


def test_each_population_of_both_has_its_own_row_with_par():
    done = evoarena.sweep(
        "team", changes=TINY | {"teams": 4, "scheme": "both", "sweep.seeds": 1}, report=False
    )
    scores = {one.side: one.strength.score for one in done.combinations[0].runs[0].finalists}
    assert [(one.side, one.par, one.score.mean) for one in done.combinations] == [
        (side, 0.25, scores[side]) for side in ("cr-bot", "cr-team")
    ]


def test_the_runs_before_one_that_fails_are_in_the_tables():
    with pytest.raises(InputError, match="start a new one"):
        evoarena.sweep(
            "team", out="s", changes=TINY | {"sweep.fitness": ["lead", "1 / (0 * frags)"]}, report=False
        )
    assert [row[0] for row in csv.reader(Path("s/runs.csv").read_text().splitlines())] == ["run", "1-seed-1"]


def test_a_seed_from_the_options_moves_listed_seeds():
    assert grid("[sweep]\nseeds = [3, 8]", {"seed": 20}).seeds == [20, 21]


def test_setting_a_key_that_has_no_effect_gives_a_warning(caplog):
    evoarena.evolve("team", changes=TINY | {"report_delay": 1}, report=False)
    assert caplog.messages[-1:] == ["Warning: team.report_delay has no effect without communication = true."]


def test_a_combination_that_cannot_run_is_refused_before_anything_is_made():
    with pytest.raises(InputError, match="no map 'nowhere'"):
        evoarena.sweep("team", out="s", changes={"sweep.map": ["duel", "nowhere"]}, report=False)
    assert not Path("s").exists()


def test_a_file_may_name_keys_with_their_tables_and_options_override_it():
    text = "seed = 4\n[Sweep]\nseeds = 2\nsearch.spread = [0.1, 0.2]\ntrials = [1, 2]\nteams = [2, 3]"
    found = grid(text, {"trials": 5, "sweep.match.teams": [4]})
    assert found.seeds == [4, 5]
    assert [values for values, _ in found.cells] == [
        {"search.spread": s, "match.teams": 4} for s in (0.1, 0.2)
    ]
    assert {loaded.settings.match.trials for _, loaded in found.cells} == {5}


def test_a_swept_path_starts_where_it_was_written():
    Path("sub").mkdir()
    ((_, loaded),) = grid('[sweep]\nmap = ["a.sketch"]', {"sweep.opponent": ["a.bot"]}, "sub/a.toml").cells
    assert (loaded.base_of("map"), loaded.base_of("match.opponent")) == (Path("sub"), Path())


@pytest.mark.parametrize(
    ("assignment", "values"),
    [
        ("sweep.method=[ga, cmaes]", ["ga", "cmaes"]),
        ("sweep.fitness=[frags, frags / max(deaths, 1)]", ["frags", "frags / max(deaths, 1)"]),
        ("sweep.objectives=[[frags, -deaths], [lead, shots]]", [["frags", "-deaths"], ["lead", "shots"]]),
        ("sweep.communication=[true,false]", [True, False]),
    ],
)
def test_a_list_on_the_command_line_needs_no_quotes(assignment, values):
    assert parse_change(assignment, KINDS["native"])[1] == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[sweep]\nmutaton = [1]", "line 3.*Did you mean 'mutation'"),
        ("[sweep]\nmutation = 0.1", "line 3: sweep.mutation is 0.1. List its values"),
        ("[sweep]\nmutation = []", "line 3.*List its values"),
        ("[sweep]\nmutation = [0.1, 0.1]", "line 3.*twice"),
        ("[sweep]\nmutation = [0.1]\nsearch.mutation = [1]", "line 4.*twice"),
        ("[sweep]\nspread = [0.1, 2]", "with search.spread = 2.*range is 0.001 to 1"),
        ("[sweep]\nmutation = [0.1, 1]", 'line 3.*no effect without method = "ga"'),
        ('[search]\nmethod = "plugin"\n[sweep]\nspread = [0.1, 1]', "line 5.*without a method other than"),
        ('[search]\nmethod = "plugin"\n[sweep]\nstart = ["random"]', "line 5.*without a method other than"),
        ("[sweep]\nreport_delay = [0.1, 1]", "line 3.*no effect without communication"),
        ("[sweep]\nseeds = 0", "line 3.*Give how many"),
        ("[sweep]\nseeds = [1, true]", "line 3.*Give how many"),
        ("[sweep]\nseeds = 99999999999999", "over 10,000 runs"),
        ("[sweep]\nelite = [1]", 'line 3.*brain = "tree"'),
        ("sweep = 3", "line 2.*should be a table"),
    ],
)
def test_a_mistake_in_a_sweep_is_named_with_its_place(text, message):
    with pytest.raises(InputError, match=f"a.toml.*{message}"):
        grid(text)
