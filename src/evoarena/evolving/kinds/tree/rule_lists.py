"""Setting up the search for a rule list: which phrases are of use on these maps, and where it starts."""

import re
from collections.abc import Mapping, Sequence

from evoarena.common.errors import InputError, suggestion
from evoarena.search.optimisers import RuleSearch, SearchSettings
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.rule_list.language import rule_language
from evoarena.sim.bots.rule_list.outlines import outline
from evoarena.sim.bots.tree.definition import DEFINITIONS, PLUGGED, RULES, WEAPON_TYPE
from evoarena.sim.engine.body import has_bit
from evoarena.sim.match.baked_map import BakedMap
from evoarena.trees import Grower, Node, Primitive, TreeLanguage
from evoarena.trees.rule_lists import MOVE

_ON_REQUEST = (
    "places",
    "radio",
    PLUGGED,
)  # groups that are used only if `functions` names them or their members


def evolves_rules(search: SearchSettings) -> bool:
    return RULES in map(str.lower, search.functions)


def rule_search(
    search: SearchSettings,
    seed: int,
    baked_maps: Sequence[BakedMap],
    groups: Mapping[str, bool],
    spots: Sequence[str],
    given: Sequence[Bot],
) -> RuleSearch:
    """The search on these maps. `groups` says which groups of phrases are of use in the match's mode."""
    rules, rulebook = baked_maps[0].rules, baked_maps[0].rulebook
    language = rule_language([*rules.weapons, *(name for bot in given for name in bot.weapons)], spots)
    guns = {
        name.upper(): rulebook.weapons[at]
        for at, name in enumerate(rules.weapons)
        if any(has_bit(one.weapon_table.available, at) for one in baked_maps)
        and not rulebook.weapons[at].fires_on_contact
    }
    groups = {**groups, "magazines": any(gun.magazine for gun in guns.values())}
    wanted, unwanted = (
        _named("functions", search.functions, language),
        _named("leave_out", search.leave_out, language),
    )
    usable = [
        name
        for name, one in language.primitives.items()
        if one.phrase and name not in unwanted and (name in guns or one.result != WEAPON_TYPE)
        if (name in wanted if one.group in _ON_REQUEST else groups.get(one.group, True))
    ]
    grower = Grower(language, usable)
    if not any(one.result == MOVE and not one.parameters for one in grower.usable.values()):
        raise InputError("leave_out leaves a rule list no move to begin with. Leave out less.")
    start = [bot.brain for bot in given if isinstance(bot.brain, Node)]
    return RuleSearch(grower, search, seed, outline(grower, rulebook), start)


def _named(key: str, entries: Sequence[str], language: TreeLanguage) -> set[str]:
    """The phrases that a key names: by a group, by a function, or by some of their words."""
    found, of_trees = (
        set[str](),
        {text.lower() for name, one in DEFINITIONS.items() for text in (name, one.primitive.group)},
    )
    for entry in map(str.lower, entries):
        fitting = {
            name
            for name, one in language.primitives.items()
            if _fits(language.aliases.get(entry, entry), one)
        }
        if not fitting and entry not in (*of_trees, *_ON_REQUEST):
            phrases = [
                re.sub(r"\s*\{\d\}%?", "", one.phrase) for one in language.primitives.values() if one.phrase
            ]
            raise InputError(f"{key} names '{entry}', which no rule has. {suggestion(entry, phrases)}")
        found |= fitting
    return found


def _fits(entry: str, primitive: Primitive) -> bool:
    is_in_phrase = re.search(rf"\b{re.escape(entry)}\b", primitive.phrase.lower()) is not None
    return entry in (primitive.name.lower(), primitive.group) or is_in_phrase
