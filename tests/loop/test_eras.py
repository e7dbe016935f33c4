"""Another release takes over a run, in which only a part of what decides a score has changed."""

from dataclasses import replace

import numpy as np
import pytest

from evoarena.search.loop import ChampionSettings, Formula, Judges, RunPlan, StopSettings, evolve
from evoarena.search.optimisers import VectorSettings, vector_optimiser
from evoarena.search.store import RunStore

PLAN = RunPlan(1, 1, Formula("x", ["x"]), StopSettings(generations=3), ChampionSettings(test_matches=2))


class Sums:
    """A genome's x is the sum of its genes and a bonus, less the genes of all in the hall of fame."""

    statistics, repeatable, together = ("x",), True, False

    def __init__(self, bonus=0):
        self.bonus, self.hall = bonus, []

    def judge(self, genomes, seeds):
        return {"x": np.array([[sum(one) + self.bonus - np.sum(self.hall)] * len(seeds) for one in genomes])}


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run_as(release, judges, total, name="run", method="ga", start=0.1):
        for module in ("eras", "run"):
            monkeypatch.setattr(f"evoarena.search.store.{module}.release", lambda: release)
        folder = tmp_path / name
        settings = VectorSettings(
            method=method, population=8, start="defaults", spread=0.01, objectives=["x", "-x"]
        )
        with RunStore.open(folder, write=True) if folder.exists() else RunStore.create(folder, {}) as store:
            outcome = evolve(store, PLAN, vector_optimiser(settings, 1, (start,) * 4), judges, total=total)
            return outcome, [era.first for era in store.eras()]

    return run_as


def test_a_change_that_only_a_yardstick_shows_begins_an_era(run):
    run("1", replace(Judges.only(Sums()), yardsticks={"foe": Sums(100)}), 3)
    outcome, eras = run("2", replace(Judges.only(Sums()), yardsticks={"foe": Sums(0)}), 5)
    assert eras == [1, 4]
    assert outcome.finalists[0].yardsticks["foe"]["x"].max() < 4


@pytest.mark.parametrize(("bonus", "eras"), [(0, [1]), (1, [1, 4])])
def test_each_generation_is_checked_with_the_hall_of_fame_that_it_had(run, bonus, eras):
    def with_hall(judge):
        return Judges(judge, Sums(), Sums(), note_best=judge.hall.append)

    run("1", with_hall(Sums()), 3)
    outcome, found = run("2", with_hall(judge := Sums(bonus)), 5)
    assert (found, len(judge.hall)) == (eras, 4)
    assert (outcome.digest == run("2", with_hall(Sums()), 5, "whole")[0].digest) == (bonus == 0)


@pytest.mark.parametrize("method", ["cmaes", "nsga2"])
def test_a_library_s_search_goes_on_from_its_last_generation_if_the_default_genes_have_changed(run, method):
    digests = set()
    for name, totals in {"at once": [6], "in steps": [4, 6]}.items():
        run("1", Judges.only(Sums()), 3, name, method)
        outcome, eras = [run("2", Judges.only(Sums()), total, name, method, 0.9) for total in totals][-1]
        assert eras == [1, 4]
        assert 0.1 < np.mean(outcome.champion) < 0.4
        digests.add(outcome.digest)
    assert len(digests) == 1
