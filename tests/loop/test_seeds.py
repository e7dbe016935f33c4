from itertools import product

from evoarena.search.loop import Purpose, seeds_for


def test_no_seed_repeats_across_runs_purposes_and_generations():
    seeds = [seed for key in product([-1, 0, 10**30], Purpose, range(20)) for seed in seeds_for(*key, 50)]
    assert len(set(seeds)) == 3 * 4 * 20 * 50
    assert all(0 <= seed < 2**62 for seed in seeds)


def test_each_purpose_has_a_range_of_its_own():
    assert [{seed >> 60 for seed in seeds_for(1, purpose, 0, 99)} for purpose in Purpose] == [
        {0},
        {1},
        {2},
        {3},
    ]


def test_more_seeds_begin_with_the_same_ones():
    assert seeds_for(1, Purpose.TESTING, 0, 9)[:4] == seeds_for(1, Purpose.TESTING, 0, 4)
