import gc
import shutil
import sqlite3
import zlib
from dataclasses import replace

import numpy as np
import pytest
from trees.toy_language import TOY

from evoarena.common.errors import InputError
from evoarena.search.loop import (
    ChampionSettings,
    Formula,
    Judges,
    RunPlan,
    StopSettings,
    evolve,
    read_outcome,
)
from evoarena.search.optimisers import SearchSettings, tree_optimiser
from evoarena.search.store import RunStore
from evoarena.trees import LITERAL, Node, literal, parse, to_line

PLAN = RunPlan(
    seed=7,
    trials=2,
    fitness=Formula("meals + luck", ["meals", "luck"]),
    stop=StopSettings(generations=3),
    champion=ChampionSettings(candidates=4, matches=3, test_matches=10),
)


def meals(tree):
    return sum(node.name == "eat" for node in tree.walk())


def without_numbers(tree):
    """A canonical form, since the toy judge is blind to what numbers are."""
    return literal(0) if tree.name == LITERAL else Node(tree.name, tuple(map(without_numbers, tree.children)))


class ToyJudge:
    """Counts `eat` nodes, and adds luck in [0, 1) that depends on the tree and the seed."""

    statistics = ("meals", "luck")
    together = False

    def __init__(self, repeatable=True):
        self.repeatable = repeatable
        self.calls = []

    def judge(self, genomes, seeds):
        self.calls.append((list(genomes), list(seeds)))
        return {
            "meals": np.array([[meals(tree)] * len(seeds) for tree in genomes]),
            "luck": np.array([[self.luck(tree, seed) for seed in seeds] for tree in genomes]),
        }

    def luck(self, tree, seed):
        return zlib.crc32(f"{to_line(without_numbers(tree), TOY)} {seed}".encode()) / 2**32


def run(folder, plan=PLAN, judge=None, search=None, first_trees=None, **options):
    """Start the run in `folder`, or resume it."""
    optimiser = tree_optimiser(TOY, SearchSettings(**{"population": 12, **(search or {})}), plan.seed)
    if first_trees:
        optimiser.restore({"generation": 1, "population": first_trees})
    exists = (folder / "run.sqlite").exists()
    with RunStore.open(folder, write=True) if exists else RunStore.create(folder, {"map": b"flat"}) as store:
        return evolve(store, plan, optimiser, Judges.only(judge or ToyJudge()), **options)


def ending(outcome):
    return outcome.digest, outcome.champion, outcome.generations, outcome.stopped_by


def stopping(**settings):
    return replace(PLAN, stop=StopSettings(**settings))


def interrupt(*_):
    raise KeyboardInterrupt


def test_evolution_beats_random_search_with_the_same_matches(tmp_path):
    evolved, drawn = (
        run(tmp_path / method, stopping(generations=15), search={"method": method, "population": 30})
        for method in ("gp", "random")
    )
    assert meals(evolved.champion) > meals(drawn.champion) > 0


def test_generations_rounds_and_the_test_each_play_seeds_of_their_own(tmp_path):
    judge = ToyJudge(repeatable=False)
    run(tmp_path, judge=judge)
    shapes = [(len(genomes), len(seeds)) for genomes, seeds in judge.calls]
    assert shapes == [(12, 2), (12, 2), (12, 2), (4, 3), (2, 6), (1, 10)]
    assert len({seed for _, seeds in judge.calls for seed in seeds}) == 3 * 2 + 3 + 6 + 10


def test_the_outcome_holds_the_champions_test_and_can_be_read_again(tmp_path):
    judge = ToyJudge()
    outcome = run(tmp_path, judge=judge)
    luck = [judge.luck(outcome.champion, seed) for seed in judge.calls[-1][1]]
    assert outcome.finalists[0].statistics["luck"].tolist() == luck
    assert outcome.finalists[0].fitness == pytest.approx(meals(outcome.champion) + sum(luck) / 10)
    with RunStore.open(tmp_path) as store:
        assert ending(read_outcome(store, lambda text: parse(text, TOY, "run"))) == ending(outcome)


def test_progress_follows_each_step_and_agrees_with_the_store(tmp_path):
    steps = []
    run(tmp_path, progress=steps.append)
    assert [step.phase for step in steps] == ["search"] * 3 + ["choose"] * 2 + ["test"]
    assert [(step.generation, step.total) for step in steps] == [(1, 3), (2, 3)] + [(3, 3)] * 4
    with RunStore.open(tmp_path) as store:
        for step, generation in zip(steps, store.generations(), strict=False):
            fitness = (generation.statistics["meals"] + generation.statistics["luck"]).mean(axis=1)
            assert (step.best_fitness, step.mean_fitness) == pytest.approx((fitness.max(), fitness.mean()))
            assert step.best_statistics["meals"] == meals(step.best)


def test_fresh_matches_overrule_luck_in_training(tmp_path):
    class FlatteringJudge(ToyJudge):
        def luck(self, tree, seed):
            return 50.0 if len(self.calls) == 1 and tree.name == "stay" else 0.0

    trees = ["stay(1)", "eat(nearestFood(), 1)"] * 6
    outcome = run(tmp_path, stopping(generations=1), FlatteringJudge(), first_trees=trees)
    assert outcome.champion.name == "eat"


def test_choosing_weighs_the_size_of_the_canonical_form(tmp_path):
    def pruned(tree):
        return Node("eat", (tree.children[0], literal(0))) if tree.name == "eat" else tree

    # Canonical sizes 3 and 7, so 1 - 0.9 beats 2 - 2.1. At its own size of 7 the first would lose.
    trees = ["eat(nearestFood(), 1 + 1 + 1)", "best(eat(nearestFood(), 1), eat(nearestFood(), 1))"] * 6
    plan = replace(stopping(generations=1), fitness=Formula("meals", ToyJudge.statistics))
    outcome = run(tmp_path, plan, search={"parsimony": 0.3}, first_trees=trees, canonical=pruned)
    assert to_line(outcome.champion, TOY) == "eat(nearestFood(), 0)"


def test_a_repeatable_judge_meets_each_canonical_form_once_and_the_history_is_the_same(tmp_path):
    trees = [f"stay({number})" for number in range(11)] + ["eat(nearestFood(), 1)"]
    once, each = ToyJudge(), ToyJudge(repeatable=False)
    outcomes = [
        run(tmp_path / name, judge=judge, first_trees=trees, canonical=without_numbers)
        for name, judge in [("once", once), ("each", each)]
    ]
    assert (len(once.calls[0][0]), len(each.calls[0][0])) == (2, 12)
    assert ending(outcomes[0]) == ending(outcomes[1])


def test_a_judge_that_leaves_out_a_statistic_is_named_as_the_cause(tmp_path):
    judge = ToyJudge()
    judge.statistics = ("meals", "luck", "naps")
    with pytest.raises(ValueError, match="The judge must return 'naps'"):
        run(tmp_path, judge=judge)


def test_the_digest_covers_even_statistics_that_the_fitness_ignores(tmp_path):
    plan, unlucky = replace(PLAN, fitness=Formula("meals", ToyJudge.statistics)), ToyJudge()
    unlucky.luck = lambda tree, seed: 0.0 if len(unlucky.calls) == 1 else ToyJudge().luck(tree, seed)
    one, other = run(tmp_path / "one", plan), run(tmp_path / "other", plan, unlucky)
    assert one.champion == other.champion
    assert one.digest != other.digest


def test_the_digest_is_the_same_on_every_machine(tmp_path):
    assert run(tmp_path).digest == "7810ea85338a8e123c119bc5acb2715f71bbd7ce0e4020d2a939dc9a4dc0308d"


@pytest.mark.parametrize("method", ["gp", "random"])
def test_a_run_interrupted_in_any_matches_resumes_to_the_same_end(tmp_path, method):
    class InterruptedJudge(ToyJudge):
        def judge(self, genomes, seeds):
            return interrupt() if len(self.calls) == calls else super().judge(genomes, seeds)

    options = {"search": {"method": method}, "canonical": without_numbers}
    unbroken = ending(run(tmp_path / "unbroken", **options))
    for calls in range(6):
        with pytest.raises(KeyboardInterrupt):
            run(tmp_path / str(calls), judge=InterruptedJudge(), **options)
        with RunStore.open(tmp_path / str(calls)) as store:
            assert read_outcome(store, str) is None
        assert ending(run(tmp_path / str(calls), **options)) == unbroken


def test_a_run_killed_at_any_sql_statement_resumes_to_the_same_end(tmp_path, monkeypatch):
    """A copy of the folder, taken while the process works, is what kill -9 would leave."""
    copies = []

    def copy_folder(statement):
        if not statement.startswith("SELECT"):
            copies.append(shutil.copytree(tmp_path / "unbroken", tmp_path / str(len(copies))))

    def connect_and_watch(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(copy_folder)
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect_and_watch)
        unbroken = ending(run(tmp_path / "unbroken"))
    assert {".evoarena.draft", "run.sqlite-journal"} <= {
        path.name for copy in copies for path in copy.iterdir()
    }
    assert {ending(run(copy)) for copy in copies} == {unbroken}


def test_a_finished_run_goes_on_to_a_higher_total_and_remembers_it(tmp_path):
    run(tmp_path / "extended")
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "extended", total=6, progress=interrupt)
    assert ending(run(tmp_path / "extended")) == ending(run(tmp_path / "unbroken", stopping(generations=6)))


def test_an_unfinished_run_can_end_where_it_stands(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "cut", progress=interrupt)
    assert ending(run(tmp_path / "cut", total=1)) == ending(run(tmp_path / "short", stopping(generations=1)))


@pytest.mark.parametrize(
    ("settings", "total", "rule"),
    [
        ({"generations": 3}, None, "generations"),
        ({"generations": 3}, 3, "generations"),
        ({"target_fitness": 1}, 500, "target_fitness"),
        ({"stagnation": 1}, 500, "stagnation"),
        ({"minutes": 1e-9}, 500, "minutes"),
    ],
)
def test_resuming_a_run_whose_rule_still_holds_changes_nothing(tmp_path, settings, total, rule):
    outcome, judge = run(tmp_path, stopping(**settings)), ToyJudge()
    before = (tmp_path / "run.sqlite").read_bytes()
    assert outcome.stopped_by == rule
    assert ending(run(tmp_path, stopping(**settings), judge, total=total)) == ending(outcome)
    assert ((tmp_path / "run.sqlite").read_bytes(), judge.calls) == (before, [])


def test_stagnation_is_counted_across_resumes(tmp_path):
    plan = replace(stopping(stagnation=3), fitness=Formula("1", []))
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            run(tmp_path, plan, progress=interrupt)
    assert run(tmp_path, plan).generations == 4


def test_a_total_below_what_is_done_is_refused(tmp_path):
    run(tmp_path)
    with pytest.raises(InputError, match="cannot end at 2 generations, with 3 done"):
        run(tmp_path, total=2)


def test_memory_does_not_grow_with_generations(tmp_path):
    judge, objects = ToyJudge(), []

    def count_objects(step):
        judge.calls.clear()
        if step.phase == "search" and step.generation in (10, 60):
            gc.collect()
            objects.append(len(gc.get_objects()))

    run(tmp_path, stopping(generations=60), judge, {"method": "random"}, progress=count_objects)
    assert objects[1] - objects[0] < 500  # the trees in between would be over 3,000


def test_pruning_cuts_what_changes_no_match_and_keeps_the_rest(tmp_path):
    class SteadyJudge(ToyJudge):
        def luck(self, tree, seed):
            return any(node.name == "attack" for node in tree.walk()) and seed % 7 == 0

    text = (
        "best(best(eat(nearestFood(), health() * 0.5), stay(0.3)), best(stay(1), attack(enemy(), health())))"
    )
    champion = ChampionSettings(candidates=1, test_matches=2)
    plan = replace(stopping(generations=1), champion=champion, pruning_matches=60)
    outcome = run(tmp_path, plan, SteadyJudge(), first_trees=[text] * 12)
    assert to_line(outcome.champion, TOY) == "best(eat(nearestFood(), 1), attack(nearestEnemy(), 1))"
