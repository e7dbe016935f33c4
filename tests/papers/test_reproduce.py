"""`reproduce`, cut down further than its quick form."""

import json
import math
from pathlib import Path

import pytest
from typer.testing import CliRunner

import evoarena
from evoarena.cli import app
from evoarena.common.statistics import Estimate
from evoarena.evolving.experiment import load_experiment, presets, read_experiment
from evoarena.evolving.grid import grid_of
from evoarena.evolving.repeating import keyed
from evoarena.papers import measures, reproducing, studies
from evoarena.papers.claims import PaperClaim
from evoarena.papers.verdicts import figure, verdict_on
from evoarena.search.store.jobs import Interrupted


def test_every_simulated_preset_of_the_papers_is_studied():
    assert {one.preset for one in studies.STUDIES.values()} == {
        name for name in presets() if name.startswith(("kadlec", "mora-cr"))
    }


@pytest.mark.parametrize("name", studies.STUDIES)
def test_a_study_runs_its_preset_unchanged_on_ten_seeds_beside_random_search(name):
    study = studies.STUDIES[name]
    grid = grid_of(read_experiment(study.preset), study.sweep(range(1, 11), quick=False))
    evolved, control = (keyed(loaded.settings) for _, loaded in grid.cells)
    variant = {"both": {"team.scheme": "both"}, "cr-team-of-4": {"match.team_size": 4}}.get(name, {})
    assert evolved == keyed(load_experiment(study.preset, {}).settings) | variant
    assert evolved != control == evolved | {"search.method": "random"}
    assert len(set(grid.seeds)) == 10


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.41, 0.59, "holds"),
        (0.3, 0.5, "cannot tell"),
        (0.3, 0.7, "cannot tell"),
        (0.1, 0.39, "does not hold"),
        (0.61, 0.9, "does not hold"),
        (math.nan, math.nan, "cannot tell"),
    ],
)
def test_a_verdict_takes_the_whole_interval(low, high, verdict):
    assert (
        verdict_on(PaperClaim("", "", "", "", len, (), above=0.4, below=0.6), Estimate(0.5, low, high))
        == verdict
    )


def test_a_figure_has_the_digits_that_its_size_needs_and_no_negative_zero():
    assert figure(Estimate(-0.4, -17, 16)) == "0 (-17 to 16)"
    assert figure(Estimate(-0.001, -0.2, 0.2)) == "0.00 (-0.20 to 0.20)"
    assert figure(Estimate(0.012, 0.004, 0.02)) == "0.012 (0.004 to 0.020)"


def test_a_span_is_the_papers_generations_and_never_empty():
    assert list(measures._part(range(1, 28), (1 / 27, 7 / 27))) == [2, 3, 4, 5, 6, 7]
    assert list(measures._part(range(1, 201), (25 / 200, 35 / 200))) == list(range(26, 36))
    assert list(measures._part(range(1, 5), (0, 5 / 200))) == [1]


def test_it_resumes_where_it_was_stopped_and_reports_each_claim(tmp_path, monkeypatch):
    tiny = {"population": 4, "seconds": 10, "candidates": 1, "test_matches": 4, "generations": 2}
    whole = studies.Study.sweep

    def sweep(study, seeds, quick):
        more = {"yardstick_matches": 2} if "ctf" in study.preset else {}
        return whole(study, seeds, quick) | tiny | more | ({"overtime": 0} if "mora" in study.preset else {})

    def interrupt(step):
        if Path("papers/dodge-1").exists():
            raise KeyboardInterrupt

    monkeypatch.setattr(studies.Study, "sweep", sweep)
    monkeypatch.setattr(reproducing, "QUICK_LOOKS", (2,))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Interrupted) as stop:
        evoarena.reproduce(out="papers", quick=True, progress=interrupt)
    assert stop.value.folder == Path("papers")
    with pytest.raises(evoarena.InputError, match="holds the quick form"):
        evoarena.reproduce(out="papers")
    done = json.loads(CliRunner().invoke(app, ["resume", "papers", "--json"], catch_exceptions=False).stdout)

    level = next(one for one in done["claims"] if one["measure"] == "Score against flag-runner")
    for key, number in (("ours", 1), ("random_search", 2)):
        runs = [evoarena.open_run(f"papers/ctf/{number}-seed-{seed}") for seed in (1, 2)]
        assert runs[0].settings["search.method"] == ("gp", "random")[number - 1]
        assert level[key]["mean"] == sum(run.tests["win"].mean() for run in runs) / 2
    page = Path(done["report"]).read_text()
    assert "<th>Claim</th>" in page
    assert page.count("<tr>") == 2 + len(done["claims"]) + 11 and "say nothing about the papers" in page
