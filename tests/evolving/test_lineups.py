from collections import Counter

import pytest

from evoarena.evolving.kinds.native.lineups import Formation, line_ups


def matches(formation, count, seed=1, trial=0):
    sides = ["cr-team"] * count + ["cr-bot"] * count if formation.scheme == "both" else [""] * count
    return line_ups(formation.rotations(sides, seed, trial))


def mates(played):
    return [[placing.genome for placing in match] for match in played]


@pytest.mark.parametrize("scheme", ["cr-team", "mixed"])
def test_a_whole_team_plays_one_genome_and_moves_on_with_each_trial(scheme):
    formation = Formation(scheme, teams=3, team_size=2)
    assert mates(matches(formation, 3)) == [[0], [1], [2]]
    seats = [matches(formation, 3, trial=trial)[0][0].seats for trial in range(4)]
    assert seats == [(0, 1), (2, 3), (4, 5), (0, 1)]


def test_in_cr_bot_every_chromosome_counts_once_and_another_fills_the_odd_place():
    played = matches(Formation("cr-bot", teams=4, team_size=2), 5)
    assert [[placing.seats for placing in match] for match in played] == [[(0,), (1,)]] * 3
    assert sorted(one.genome for match in played for one in match if one.counts) == [0, 1, 2, 3, 4]
    last, filler = played[-1]
    assert (last.counts, filler.counts) == (True, False)
    assert last.genome != filler.genome


def test_the_seed_decides_who_are_mates():
    formation = Formation("cr-bot", teams=2, team_size=2)
    assert (
        mates(matches(formation, 20, 1))
        == mates(matches(formation, 20, 1))
        != mates(matches(formation, 20, 2))
    )


@pytest.mark.parametrize(("scheme", "count"), [("cr-team", 3), ("mixed", 3), ("cr-bot", 2)])
def test_in_coevolution_the_population_fills_every_seat(scheme, count):
    played = matches(Formation(scheme, teams=3, team_size=2, coevolve=True), 7)
    assert len(played) == count
    assert all(sorted(seat for one in match for seat in one.seats) == list(range(6)) for match in played)
    assert sorted(one.genome for match in played for one in match if one.counts) == list(range(7))


def test_in_both_a_team_of_each_population_meets_and_a_cr_bot_chromosome_plays_once_in_each_seat():
    played = matches(Formation("both", teams=4, team_size=3), 4, trial=3)
    assert sorted((match[0].genome, match[0].seats) for match in played) == [
        (g, (9, 10, 11)) for g in range(4)
    ]
    turns = Counter((one.genome, one.seats, one.member) for match in played for one in match[1:])
    assert turns == {(genome, (seat,), seat): 1 for genome in range(4, 8) for seat in range(3)}
    assert all(len(set(genomes)) == 4 for genomes in mates(played))
