import random
from collections import Counter

import pytest
from sandbox import tree_bot

from evoarena.search.optimisers import Domain, SearchSettings
from evoarena.search.optimisers.breeding import Breeder, grower_for
from evoarena.sim.bots.tree import bot_language, simplify
from evoarena.sim.bots.tree.operators import OPERATORS, branch, cross, nudge, swap
from evoarena.trees import Grower, Limits, parse, to_line
from evoarena.trees.variation import graft, mutate

LANGUAGE = bot_language(["railgun"], [f"HEALTH_{number}" for number in range(1, 60)])
GROWER, WIDE = Grower(LANGUAGE), Limits()
GROUPS = dict.fromkeys(("basic", "flags", "tactics", "team", "places"), True)


def tree(text):
    return tree_bot(text).brain


def outcomes(operator, text, count=200):
    return {
        to_line(operator(GROWER, random.Random(seed), tree(text), WIDE), LANGUAGE) for seed in range(count)
    }


def test_every_operator_keeps_trees_well_typed_and_within_their_limits():
    rng, limits, made = random.Random(1), Limits(6, 20), Counter()
    for _ in range(300):
        mother, father = (GROWER.grow(rng, LANGUAGE.root, 6, 20) for _ in range(2))
        children = {name: [vary(GROWER, rng, mother, limits)] for name, vary in OPERATORS.mutations.items()}
        children["cross"] = cross(LANGUAGE, rng, mother, father, limits) or []
        for name, child in ((name, child) for name, row in children.items() for child in row if child):
            made[name] += child != mother
            assert child.size <= 20 and child.depth <= 6
            assert parse(to_line(child, LANGUAGE), LANGUAGE, "") == child
    assert min(made.values()) > 60 and len(made) == 4


def test_a_given_tree_can_be_varied_whatever_functions_are_allowed():
    rng, limits, changed = random.Random(1), Limits(6, 20), 0
    for _ in range(300):
        given, few = GROWER.grow(rng, LANGUAGE.root, 6, 20), rng.sample(sorted(LANGUAGE.primitives), 12)
        grower = Grower(LANGUAGE, ["stay", *few])
        children = [vary(grower, rng, given, limits) for vary in OPERATORS.mutations.values()]
        for child in filter(
            None, children + [vary(grower, rng, given, limits, 4) for vary in (mutate, graft)]
        ):
            changed += child != given
            assert child.size <= 20 and child.depth <= 6
    assert changed > 300


@pytest.mark.slow
def test_swap_keeps_the_suitability_and_an_object_that_fits():
    found = outcomes(swap, "attackPlayer(nearestEnemy(), pain())")
    assert "runAwayFromPlayer(nearestEnemy(), pain())" in found
    assert {line.partition("(nearestEnemy(), ")[0] for line in found} == {"runAwayFromPlayer", "attackWith"}
    assert all(line.endswith("pain())") for line in found)


@pytest.mark.slow
def test_nudge_moves_a_constant_a_little_either_way():
    values = {float(line[5:-1]) for line in outcomes(nudge, "stay(0.5)")}
    assert 0.3 <= min(values) < 0.35 and 0.65 < max(values) <= 0.7 and 0.5 not in values
    assert nudge(GROWER, random.Random(1), tree("stay(pain())"), WIDE) is None


@pytest.mark.slow
def test_branch_drops_either_side_or_adds_one_and_keeps_the_rest():
    found = outcomes(branch, "highestActivation(stay(pain()), turnLeft(ammo()))")
    grown = found - {"stay(pain())", "turnLeft(ammo())"}
    assert len(grown) == len(found) - 2 > 20
    assert all("stay(pain())" in line and "turnLeft(ammo())" in line for line in grown)


def test_cross_swaps_suitabilities_only_between_like_behaviours():
    mother = tree("highestActivation(stay(0.1), pickHealth(nearestHealth(), 0.2))")
    father = tree("highestActivation(pickAmmo(nearestAmmo(), pain()), attackPlayer(enemy(), 0.4))")
    for seed in range(10):
        assert cross(LANGUAGE, random.Random(seed), mother, father, WIDE) == (
            tree("highestActivation(stay(0.1), pickHealth(nearestHealth(), pain()))"),
            tree("highestActivation(pickAmmo(nearestAmmo(), 0.2), attackPlayer(enemy(), 0.4))"),
        )


@pytest.mark.parametrize(("spare", "least", "most"), [(False, 0.3, 0.9), (True, 0, 0.03)])
def test_changes_in_dead_code_can_be_spared(spare, least, most):
    parent = tree(
        "sequentialArbiter(wanderAround(1), highestActivation(stay(pain()), turnLeft(ammo() * 0.3)))"
    )
    settings = SearchSettings(crossover=0, mutation=1, spare_dead_code=spare)
    children = Breeder(GROWER, settings, Domain(simplify)).children([parent] * 200, random.Random(1))
    assert least <= sum(simplify(child) == simplify(parent) for child in children) / 200 <= most


def names_used(groups=GROUPS, **settings):
    settings, rng = SearchSettings(mutation=1, operators=["swap", "branch"], **settings), random.Random(1)
    grower = grower_for(LANGUAGE, settings, groups)
    parents = [grower.grow(rng, LANGUAGE.root, 4) for _ in range(500)]
    children = Breeder(grower, settings, Domain(operators=OPERATORS)).children(parents, rng)
    return Counter(node.name for child in children for node in child.walk())


def test_trees_use_only_the_chosen_groups_and_functions():
    used = names_used(functions=["Basic", "holdplace"], leave_out=["goTo"])
    assert {LANGUAGE.primitives[name].group for name in used.keys() - {"number", "holdPlace"}} == {"basic"}
    assert used["holdPlace"] > used["goTo"] == 0
    assert names_used()["flag"] > names_used(GROUPS | {"flags": False})["flag"] == 0


def test_all_the_places_together_are_drawn_as_often_as_one_sense():
    used = names_used(functions=["basic", "places"])
    named = [count for name, count in used.items() if name.startswith("HEALTH_")]
    assert len(named) > 20
    assert sum(named) == pytest.approx(used["nearestHealth"], rel=0.4)
