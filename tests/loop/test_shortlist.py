from evoarena.search.loop.shortlist import shortlist
from evoarena.search.store import Generation, Summary


def listed(history, count, parsimony=0, reserved=0, **options):
    """Each generation maps its genomes to their fitness. A genome's size is its length."""
    generations = [
        Generation(Summary(number, 0, 0, 0, ""), [], list(one), list(map(len, one)), list(one.values()), {})
        for number, one in enumerate(history, start=1)
    ]
    return [
        (one.data, one.born) for one in shortlist(generations, count, parsimony, reserved=reserved, **options)
    ]


HISTORY = [{"a": 9, "b": 8, "c": 7, "d": 6}, {"a": 9.5, "e": 1}, {"f": 3, "g": 2, "h": 1}]


def test_the_reserved_places_go_to_the_last_generation():
    assert listed(HISTORY, 4, reserved=2) == [("f", 3), ("g", 3), ("a", 2), ("b", 1)]


def test_a_favourite_is_a_candidate_even_if_it_has_never_played():
    assert listed(HISTORY, 3, reserved=2, favourites=["z"]) == [("z", 3), ("f", 3), ("a", 2)]


def test_random_search_gets_its_best_whenever_they_appeared():
    assert listed(HISTORY, 4) == [("a", 2), ("b", 1), ("c", 1), ("d", 1)]


def test_eras_take_turns_whatever_their_scores():
    for old in (1e9, -1e9):
        history = [{"a": old + 1, "b": old + 2, "c": old}, {"d": 1, "e": 3}, {"f": 2}]
        assert listed(history, 4, era_starts={2}) == [("e", 2), ("b", 1), ("f", 3), ("a", 1)]


def test_a_genome_is_listed_once():
    assert listed([{"a": 1}, {"a": 2}], 4, reserved=2) == [("a", 2)]


def test_size_breaks_ties_and_parsimony_outweighs_a_small_lead():
    assert listed([{"long": 5, "s": 5}], 1) == [("s", 1)]
    assert listed([{"long": 7, "s": 5}], 1, parsimony=0.5) == [("long", 1)]
    assert listed([{"long": 7, "s": 5}], 1, parsimony=1) == [("s", 1)]
