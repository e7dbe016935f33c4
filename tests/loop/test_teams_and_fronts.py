"""The loop with members, several objectives or populations, and judges that differ. The games are toys."""

from dataclasses import replace

import numpy as np

from evoarena.search.loop import ChampionSettings, Formula, Judges, RunPlan, StopSettings, evolve
from evoarena.search.optimisers.populations import Populations
from evoarena.search.store import RunStore

NAMES = ("x", "y")
PLAN = RunPlan(1, 2, Formula("x + y", NAMES), StopSettings(generations=2), ChampionSettings(test_matches=2))


class Fixed:
    """An optimiser whose genomes are the same points (x, y) in every generation."""

    learns, parsimony = True, 0.0
    encode, decode = list, tuple

    def __init__(self, *points, favourites=()):
        self.ask, self.favourites, self.told = lambda: points, lambda: favourites, []
        self.tell, self.size = self.told.append, lambda genome: 0
        self.state, self.restore = dict, lambda state: None
        self.carry_over = lambda state, best_first: None


class Points:
    """Each member's statistics are the genome's own x and y, times that member's weight."""

    statistics, repeatable, together = NAMES, True, False

    def __init__(self, weights=(1,)):
        self.weights, self.calls = weights, []

    def judge(self, genomes, seeds):
        self.calls.append(list(genomes))
        points = np.array([getattr(genome, "genome", genome) for genome in genomes])
        table = points[:, None, None, :] * np.ones((len(seeds), 1, 1)) * np.array(self.weights)[:, None]
        return {"x": table[..., 0], "y": table[..., 1]}


def run(folder, optimiser, judges, plan=PLAN, **options):
    exists = (folder / "run.sqlite").exists()
    with RunStore.open(folder, write=True) if exists else RunStore.create(folder, {}) as store:
        return evolve(store, plan, optimiser, judges, **options)


def test_a_team_s_fitness_is_the_sum_of_the_formula_over_its_members(tmp_path):
    optimiser, plan = Fixed((1, 3), (2, 1)), replace(PLAN, fitness=Formula("x * y", NAMES))
    outcome = run(tmp_path, optimiser, Judges.only(Points(weights=(1, 2))), plan)
    assert optimiser.told[0].tolist() == [[[3 + 12]] * 2, [[2 + 8]] * 2]
    assert outcome.finalists[0].fitness == 15


def test_twins_that_play_together_are_not_merged(tmp_path):
    search, examiner = Points(), Points()
    search.together = True
    run(tmp_path, Fixed((1, 1), (1, 1), (0, 0)), Judges(search, examiner, examiner))
    assert [len(genomes) for genomes in search.calls] == [3, 3]
    assert [len(genomes) for genomes in examiner.calls] == [2, 1]


def test_a_favourite_that_never_trained_can_become_the_champion(tmp_path):
    assert run(tmp_path, Fixed((1, 1), (2, 2), favourites=[(3, 3)]), Judges.only(Points())).champion == (3, 3)


def test_the_front_is_decided_by_fresh_matches_and_led_by_the_fittest(tmp_path):
    optimiser = Fixed((0, 5), (1, 1), (4, 2), (4, 1), (3, 4))
    plan = replace(PLAN, objectives=(Formula("x", NAMES), Formula("y", NAMES)))
    misleading, examiner = Points(weights=(-1,)), Points()
    outcome = run(tmp_path, optimiser, Judges(misleading, examiner, examiner), plan)
    assert optimiser.told[0][:, 0].tolist() == [[0, -5], [-1, -1], [-4, -2], [-4, -1], [-3, -4]]
    assert [finalist.objectives for finalist in outcome.finalists] == [[3, 4], [4, 2], [0, 5]]


def test_each_population_hears_its_own_scores_and_has_its_own_champion(tmp_path):
    weak, strong, chooser, tester = Fixed((1, 0), (2, 0)), Fixed((9, 0), (8, 0)), Points(), Points()
    outcome = run(tmp_path, Populations({"weak": weak, "strong": strong}), Judges(Points(), chooser, tester))
    assert (weak.told[0][:, 0, 0].tolist(), strong.told[0][:, 0, 0].tolist()) == ([1, 2], [9, 8])
    assert [(one.side, one.fitness) for one in outcome.finalists] == [("strong", 9), ("weak", 2)]
    assert [{genome.side for genome in call} for call in chooser.calls] == [{"weak"}, {"strong"}]
    assert [len(call) for call in tester.calls] == [2]


class Tiring(Points):
    together = True

    def forget(self):
        self.calls.clear()

    def judge(self, genomes, seeds):
        return {name: values / len(self.calls) for name, values in super().judge(genomes, seeds).items()}


def with_memory(folder, total, weight=1):
    return run(folder, Fixed((1, 2), (3, 4)), Judges(Tiring((weight,)), Points(), Points()), total=total)


def test_a_judge_with_memory_is_brought_back_to_where_it_was(tmp_path):
    with_memory(tmp_path / "broken", 2)
    assert with_memory(tmp_path / "broken", 4).digest == with_memory(tmp_path / "unbroken", 4).digest


def test_a_judge_with_memory_that_no_longer_repeats_itself_begins_afresh_and_then_resumes_exactly(tmp_path):
    digests = set()
    for name, totals in {"at once": [5], "in steps": [3, 4, 5]}.items():
        with_memory(tmp_path / name, 2)
        digests.add([with_memory(tmp_path / name, total, weight=6) for total in totals][-1].digest)
        with RunStore.open(tmp_path / name) as store:
            assert [one.best_fitness for one in store.summaries()] == [7, 7 / 2, 42, 42 / 2, 42 / 3]
            assert [era.first for era in store.eras()] == [1, 3]
    assert len(digests) == 1
