"""MAP-Elites: the strongest style that was found for each manner of play."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evoarena.playtesting.lineup import NATIVE
from evoarena.playtesting.match_counts import Count, strength, traits
from evoarena.playtesting.outcome import TRAITS, Elite
from evoarena.playtesting.playtester import Playtester, Trial
from evoarena.playtesting.styles import Repertoire, StyleGene
from evoarena.sim.engine.shapes import Floats

MATCHES_EACH = 4  # that a new style plays

_FIRST_ROUNDS = 4  # in which all styles are random
_NEWCOMERS = 0.25  # of the styles of later rounds, that are random
_RETRYING = 0.25  # of the work, to measure the elites again
_REDRAWN = 0.18  # the chance that a child's gene is drawn anew: about two genes of twelve
_NUDGE = 0.06  # the standard deviation of the change in its other amounts


@dataclass(frozen=True)
class Explored:
    """What the search for styles has tried, and the best of it."""

    repertoire: Repertoire
    genes: Floats  # of every style that was tried
    counts: Floats  # of its matches against `native`
    elites: list[Elite]  # the strongest first


def explore(playtester: Playtester, share: float) -> Explored:
    """Fill the archive with styles that play against `native`, within a share of the budget."""
    repertoire, archive = Repertoire.of(playtester.map), _new_archive(playtester)
    rng, size = playtester.rng("exploring"), playtester.round_size // MATCHES_EACH
    tried, results, waiting = [], [], repertoire.planned()
    for done in playtester.rounds(share * (1 - _RETRYING)):
        genes, fresh = random_genes(rng, size), round(_NEWCOMERS * size)
        if done >= _FIRST_ROUNDS:
            rivals = archive.sample_elites(2 * (size - fresh))
            winners = rivals["objective"].reshape(-1, 2).argmax(axis=1) + 2 * np.arange(size - fresh)
            genes[fresh:] = varied(rng, rivals["solution"][winners])
        planned, waiting = np.split(waiting, [size // 2])  # chance alone would miss many a post
        genes[: len(planned)] = planned
        counts = _against_native(playtester, repertoire, genes, "searching for styles", done, MATCHES_EACH)
        archive.add(genes, strength(playtester.map, counts), traits(counts))
        tried.append(genes)
        results.append(counts)
    elites = _retried(playtester, repertoire, archive.data("solution"), share * _RETRYING)
    return Explored(repertoire, np.concatenate(tried), np.concatenate(results), elites)


def random_genes(rng: np.random.Generator, count: int) -> Floats:
    return rng.random((count, len(StyleGene)))


def varied(rng: np.random.Generator, parents: Floats) -> Floats:
    """A child of each parent. Most genes are choices, for which a small step means nothing."""
    is_amount = np.arange(len(StyleGene)) <= StyleGene.REACH
    nudged = np.clip(parents + is_amount * rng.normal(0, _NUDGE, parents.shape), 0, 1)
    return np.where(rng.random(parents.shape) < _REDRAWN, rng.random(parents.shape), nudged)


def _retried(playtester: Playtester, repertoire: Repertoire, genes: Floats, share: float) -> list[Elite]:
    """The elites after fresh matches, which decide their cells anew, as each won partly by luck."""
    rounds = (
        _against_native(playtester, repertoire, genes, "measuring styles", done, 2)
        for done in playtester.rounds(share)
    )
    counts, archive = np.sum(list(rounds), axis=0), _new_archive(playtester)
    strengths, manners = strength(playtester.map, counts), traits(counts)
    cells, elites = archive.int_to_grid_index(archive.index_of(manners)).tolist(), dict[object, Elite]()
    for index in np.argsort(-strengths, kind="stable"):
        style, (*amounts, weapon), own = repertoire.style(genes[index]), cells[index], counts[index]
        elite = Elite(
            player=style.player,
            summary=style.summary,
            cell=tuple(amounts),
            weapon=playtester.map.weapon_names[weapon],
            traits=tuple(manners[index, : len(TRAITS)].tolist()),
            strength=float(strengths[index]),
            matches=int(own[Count.MATCHES]),
        )
        elites.setdefault((elite.cell, elite.weapon), elite)
    return list(elites.values())


def _against_native(
    playtester: Playtester, repertoire: Repertoire, genes: Floats, name: str, done: int, each: int
) -> Floats:
    trials = [Trial(name, (repertoire.style(one).player,), (NATIVE,)) for one in genes]
    return playtester.total_counts(trials, range(done * each, (done + 1) * each))


def _new_archive(playtester: Playtester) -> Any:
    from ribs.archives import GridArchive  # slow to import

    weapons = len(playtester.map.weapon_names)
    return GridArchive(
        solution_dim=len(StyleGene),
        dims=[*(len(trait.bands) for trait in TRAITS), weapons],
        ranges=[*((trait.low, trait.high) for trait in TRAITS), (-0.5, weapons - 0.5)],
        seed=playtester.seed,
    )
