"""Improving one rule list for one purpose, by the search that `evolve` uses: racing its rules."""

from collections.abc import Callable

import numpy as np

from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.playtest_map import PlaytestMap
from evoarena.playtesting.playtester import Playtester, Trial
from evoarena.search.optimisers import RuleSearch, SearchSettings
from evoarena.sim.bots.rule_list.language import rule_language
from evoarena.sim.bots.rule_list.outlines import outline
from evoarena.sim.bots.tree.definition import PLUGGED, WEAPON_TYPE
from evoarena.sim.engine.shapes import Floats
from evoarena.trees import Grower, Node
from evoarena.trees.rule_lists import MOVE, Rule, list_of, rules_of, to_text

_MATCHES_EACH = 2  # one on each side; every match bears on every rule
_MOST_NODES = 70
_FOOTWORK = "fight the enemy", "retreat", "take cover"  # the new moves of a list that keeps its plan
_UNUSED_GROUPS = "radio", "places", "magazines", "team", PLUGGED


def refined(
    playtester: Playtester,
    start: PlaytestBot,
    trial: Callable[[PlaytestBot], Trial],
    merit: Callable[[Floats], Floats],
    share: float,
    keeps_moves: bool = False,
) -> tuple[list[PlaytestBot], int]:
    """The most promising lists that the search finds, the best first, and how many it tried.

    With `keeps_moves` each ends with all the moves of `start`. No new move leads to a place.
    """
    bot = start.bot(playtester.map)
    assert isinstance(bot.brain, Node)
    grower = _grower(playtester.map, [*playtester.map.weapon_names, *bot.weapons], bot.spots, keeps_moves)

    def is_kept(rule: Rule) -> bool:
        return keeps_moves and grower.language.type_of(rule.order) == MOVE

    def player(rules: Node) -> PlaytestBot:
        text = to_text(list_of([*rules_of(rules), *filter(is_kept, rules_of(given))]), grower.language)
        return start.with_settings(tree=text, weapons=playtester.map.weapon_names)

    given, settings = (
        bot.brain,
        SearchSettings(population=playtester.round_size // _MATCHES_EACH, max_nodes=_MOST_NODES),
    )
    own = [rule for rule in rules_of(given) if not is_kept(rule)]
    orders = {rule.order.name for rule in own}
    usual = [
        rule
        for rule in rules_of(outline(grower, playtester.map.baked_map.rulebook))
        if grower.language.type_of(rule.order) != MOVE and rule.order.name not in orders
    ]
    seed = int(playtester.rng(trial(start).name).integers(2**32))
    search, tried = RuleSearch(grower, settings, seed, list_of(usual), [list_of(own)] * bool(own)), 0
    for done in playtester.rounds(share):
        trials, numbers = (
            [trial(player(one)) for one in search.ask()],
            range(done * _MATCHES_EACH, (done + 1) * _MATCHES_EACH),
        )
        search.tell(np.reshape(merit(playtester.total_counts(trials, numbers)), (-1, 1, 1)))
        tried += len(trials)
    return [player(one) for one in search.favourites()], tried


def _grower(playtest_map: PlaytestMap, weapons: list[str], spots: list[str], keeps_moves: bool) -> Grower:
    language, guns = rule_language(weapons, spots), [name.upper() for name in playtest_map.weapons]
    unused = _UNUSED_GROUPS if playtest_map.has_flags else (*_UNUSED_GROUPS, "flags")
    usable = [
        name
        for name, one in language.primitives.items()
        if one.phrase and one.group not in unused and (one.result != WEAPON_TYPE or name in guns)
        if one.result != MOVE or (name in _FOOTWORK if keeps_moves else not one.parameters)
    ]
    return Grower(language, usable)
