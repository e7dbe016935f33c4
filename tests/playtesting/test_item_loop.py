"""The finding `item-loop`, from a plain looper on. To evolve that one would take a far larger budget."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from evoarena.contests.maps import load_place
from evoarena.playtesting.archive import Explored, random_genes
from evoarena.playtesting.exploits import suspected_exploits
from evoarena.playtesting.findings import item_loop
from evoarena.playtesting.lineup import NATIVE
from evoarena.playtesting.playtester import Journal, Playtester, Trial
from evoarena.playtesting.setup import Options
from evoarena.playtesting.styles import Repertoire, StyleGene
from evoarena.playtesting.verdicts import verdicts_on
from evoarena.search.workers import Threads

# The small items draw away any bot that goes for the nearest health or armour.
SKETCH = """
cell = 80
Y = item_health_mega wait=1
Z = item_armor_body wait=1
y = item_health_small wait=1
z = item_armor_shard wait=1

###############
#S.y.z.S.y.z.S#
#.............#
#.............#
#.............#
#.............#
#.............#
#.............#
#.............#
#.............#
#.............#
#.............#
#.............#
#.............#
#.............#
#.............#
#.z.........z.#
#.y.........y.#
#.............#
#.............#
######...######
######...######
######...######
######Y.Z######
###############
"""
RULES = """
extends = "openarena"
items.item_health_mega.cap = 900
items.item_armor_body.cap = 900
weapons.railgun.spawn_ammo = 200
"""


def loop_tested(sketch, rules):
    Path("a.sketch").write_text(sketch)
    Path("a.toml").write_text(rules)
    options = Options.checked("deathmatch", 2, aim=0.5, seed=1, minutes=1, game_hours=12)
    playtest_map = options.playtest_map(*load_place("a.sketch", "a.toml"))
    repertoire, genes = Repertoire.of(playtest_map), random_genes(np.random.default_rng(1), 16)
    genes[:, StyleGene.PLAN] = 0  # the others roam
    genes[0] = repertoire.looper(repertoire.supplies, None)
    with Threads() as workers:
        playtester = Playtester(playtest_map, Journal(None, *options.budget, None), workers, 1, options.aim)
        trials = [Trial("exploring", (repertoire.style(one).player,), (NATIVE,)) for one in genes]
        explored = Explored(repertoire, genes, playtester.total_counts(trials, range(2)), [])
        (loop,) = suspected_exploits(playtester, [item_loop.KIND], explored, [], 0.5)
        fresh = replace(playtester.afresh(), journal=Journal(None, *options.budget, None))
        return verdicts_on(fresh, [loop], {loop.trial: fresh.log(loop.trial, 1)}, 0)[0]


def test_a_loop_between_items_that_return_at_once_is_suspected_at_one_of_them():
    """A strong counter goes for the same items, so the looper's lead is too small to prove in a test."""
    found = loop_tested(SKETCH, RULES)
    assert (found.kind, found.position[:2]) == ("item-loop", (520, 120))
    assert found.verdict != "passed" and found.size.value > 0.5
    assert "loops between the mega health and the heavy armour" in found.sentence
    assert "counters" in found.sentence
    assert "each is back within 1 s" in found.cause


@pytest.mark.slow
def test_a_loop_between_ordinary_items_is_no_finding():
    assert loop_tested(SKETCH.replace(" wait=1", ""), 'extends = "openarena"').verdict != "failed"
