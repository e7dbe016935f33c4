"""`reproduce`, cut down further than its quick form."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import evoarena
from evoarena.cli import app
from evoarena.common.statistics import Estimate
from evoarena.evolving.experiment import load_experiment, presets, read_experiment
from evoarena.evolving.grid import grid_of
from evoarena.evolving.repeating import keyed
from evoarena.papers import looks, measures, reproducing, studies, verdicts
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
        evoarena.reproduce(out="papers", quick=True, progress=interrupt, workers=1)
    assert stop.value.folder == Path("papers")
    with pytest.raises(evoarena.InputError, match="holds the quick form"):
        evoarena.reproduce(out="papers")
    done = json.loads(
        CliRunner()
        .invoke(app, ["resume", "papers", "--json", "--workers", "1"], catch_exceptions=False)
        .stdout
    )

    level = next(one for one in done["claims"] if one["measure"] == "Score against flag-runner")
    for key, number in (("ours", 1), ("random_search", 2)):
        runs = [evoarena.open_run(f"papers/ctf/{number}-seed-{seed}") for seed in (1, 2)]
        assert runs[0].settings["search.method"] == ("gp", "random")[number - 1]
        assert level[key]["mean"] == sum(run.tests["win"].mean() for run in runs) / 2
    page = Path(done["report"]).read_text()
    assert "<th>Claim</th>" in page
    assert page.count("<tr>") == 2 + len(done["claims"]) + 11 and "say nothing about the papers" in page


def judged_at(values, **claim):
    claim = PaperClaim("", "", "", "", len, **{"studies": ("cr-bot",), "above": 0} | claim)
    return claim, verdicts.tested(claim, values, values, len(looks.LOOKS))


def test_looking_again_and_again_calls_a_true_borderline_claim_no_more_than_once_in_twenty():
    runs = np.random.default_rng(1).normal(size=(300, looks.LOOKS[-1]))
    settled = [any(not judged_at(run[:seeds])[1].is_open for seeds in looks.LOOKS) for run in runs]
    assert 0 < np.mean(settled) <= 0.05


def test_the_cheapest_open_claim_gets_twice_the_seeds_until_few_are_open(monkeypatch):
    monkeypatch.setattr(looks, "MAY_STAY_OPEN", 1)
    noise, seeds = np.array([-1, 1] * 5), {"cr-bot": 20, "cr-team": 10, "ctf": 10, "both": 10}
    dear, settled = judged_at(noise + 0.8, studies=("ctf",)), judged_at(noise + 9, studies=("both",))
    near, far = judged_at(noise + 1, studies=("cr-bot", "cr-team")), judged_at(noise, studies=("both",))
    assert looks.next_look(dict([dear, far, near]), seeds, looks.LOOKS) == {"cr-team": 20}
    assert looks.next_look(dict([dear, far]), seeds, looks.LOOKS) == {"both": 20}
    assert looks.next_look(dict([dear, far]), seeds | {"both": 640}, looks.LOOKS) == {"ctf": 20}
    assert looks.next_look(dict([dear, far]), seeds | {"both": 640, "ctf": 640}, looks.LOOKS) == {}
    assert looks.next_look(dict([dear, settled]), seeds, looks.LOOKS) == {}


def test_an_open_claim_alone_gets_new_seeds_without_a_control(tmp_path, monkeypatch):
    tiny = {"population": 4, "seconds": 3, "trials": 1, "candidates": 1, "test_matches": 2}
    chosen = {name: replace(studies.STUDIES[name], changes=tiny) for name in ("dodge-1", "dodge-2")}
    never, sure = (
        PaperClaim("", "", "", "", lambda run: int(run.folder.name[-1]) % 2, (name,), above=above)
        for name, above in (("dodge-1", 0.5), ("dodge-2", -99))
    )
    monkeypatch.setattr(reproducing, "STUDIES", chosen)
    monkeypatch.setattr(reproducing, "CLAIMS", [never, sure])
    monkeypatch.setattr(reproducing, "QUICK_LOOKS", (2, 3))
    monkeypatch.setattr(looks, "MAY_STAY_OPEN", 0)
    done = evoarena.reproduce(out=tmp_path / "papers", quick=True, workers=1)
    assert [(one.seeds, one.verdict) for one in done.claims] == [(3, "cannot tell"), (2, "holds")]
    assert (done.claims[0].ours.mean, done.claims[0].random_search.mean) == (2 / 3, 1 / 2)
    assert [path.parent.name for path in tmp_path.glob("papers/*-to-3/*/run.sqlite")] == ["1-seed-3"]
    assert evoarena.reproduce(out=tmp_path / "papers", quick=True).claims == done.claims
