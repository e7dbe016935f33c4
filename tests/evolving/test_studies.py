"""Comparing the runs of a sweep, and repeating a run."""

import csv
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli.command_line import call
from scipy import stats

import evoarena
from evoarena.evolving.contrasts import Contrast, contrast, corrected

ROOT = Path(__file__).parents[2]
TINY = {"population": 6, "generations": 2, "seconds": 30, "candidates": 2, "matches": 1, "test_matches": 20}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("seed", range(5))
def test_a_contrast_is_welch_s_test(seed):
    rng = np.random.default_rng(seed)
    ones, others = rng.normal(1, 2, 4), rng.normal(0, 1, 9)
    found, expected = contrast("a", "b", ones, others), stats.ttest_ind(ones, others, equal_var=False)
    assert (found.p, found.low, found.high) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval())
    )


def test_the_effect_is_hedges_g_and_groups_without_spread_have_no_test():
    assert contrast("a", "b", [3, 4, 5], [1, 2, 3]).effect_size == pytest.approx(2 * 0.8)
    assert np.isnan(contrast("a", "b", [1, 1], [0, 0]).p)


def test_holm_s_correction_steps_down_and_never_falls():
    found = corrected([Contrast("a", "b", 0, 0, 0, 0, p, p) for p in (0.04, np.nan, 0.01, 0.03, 0.005)])
    assert [one.p_corrected for one in found] == pytest.approx([0.02, 0.03, 0.06, 0.06, np.nan], nan_ok=True)


@pytest.mark.slow
def test_a_sweep_opens_as_tables_that_agree_with_its_report_and_only_like_tests_are_compared():
    swept = {"sweep.method": ["gp", "random"], "sweep.opponent": ["hunter", "native"], "sweep.seeds": 3}
    done = evoarena.sweep("deathmatch", out="study", changes=TINY | swept)
    runs, pairs = (
        pd.DataFrame(evoarena.open_run("study").runs),
        pd.DataFrame(evoarena.open_run(done).comparisons),
    )
    assert list(runs["strength"]) == [run.strength.score for one in done.combinations for run in one.runs]
    assert list(runs["search.method"]) == ["gp"] * 6 + ["random"] * 6 and "mean_frags" in runs
    groups = runs.groupby("group")
    means, opponents = groups["strength"].mean(), groups["match.opponent"].first()
    assert len(pairs) == 2 and list(opponents[pairs["first"]]) == list(opponents[pairs["second"]])
    assert list(pairs["difference"]) == pytest.approx(
        means[pairs["first"]].values - means[pairs["second"]].values
    )
    assert pairs["p_corrected"][0] == min(2 * pairs["p"][0], 1)
    written = list(csv.DictReader(Path("study/report-files/comparisons.csv").read_text().splitlines()))
    assert [float(one["p"]) for one in written] == pytest.approx(list(pairs["p"]), abs=1e-3)
    assert "How they differ" in done.report.read_text("utf-8")


@pytest.mark.slow
def test_a_run_is_repeated_from_its_folder_after_its_files_are_gone():
    Path("own").mkdir()
    shutil.copy(next((ROOT / "src/evoarena/sim/maps/bundled").glob("duel.*")), "own")
    Path("own/rules.toml").write_text('extends = "openarena"\nweapons.shotgun.damage = 4')
    Path("own/rival.bot").write_text("fetch the best item")
    own = {
        "map": str(next(Path("own").glob("duel.*"))),
        "rules": "own/rules.toml",
        "opponent": "own/rival.bot",
    }
    evoarena.evolve(out="first", changes=TINY | own, report=False)
    first = evoarena.resume("first", generations=3, report=False)
    shutil.rmtree("own")
    assert "It has the digest of first" in call("repeat", "first", "--out", "again", "--no-report").stderr
    assert evoarena.open_run("again").result.digest == first.digest


@pytest.mark.slow
def test_a_run_of_another_engine_is_repeated_with_a_word_on_its_digest():
    shutil.copytree(ROOT / "tests/formats/version-1/deathmatch", "old")
    assert "Its digest differs" in call("repeat", "old", "--no-report", code=1).stderr


def test_the_citation_is_of_this_release():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
