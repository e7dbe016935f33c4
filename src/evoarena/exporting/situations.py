"""What a bot sensed and decided in real matches, as the text that a port is checked against."""

import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.compiled.records import as_numpy
from evoarena.exporting.planning import ARMED, ATTACKS, CLOCK, IS_ENEMY, NAMED, SPIKE, is_sense, is_spot
from evoarena.exporting.rule_planning import style_fields
from evoarena.exporting.translating import constants_of
from evoarena.networks import Network
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.dodging.models import HEADING, Sense
from evoarena.sim.bots.mind import ABSENT, FIRST_FLAG, FIRST_ITEM, FIRST_PLACE, Action
from evoarena.sim.bots.rule_list.interpreter import senses_of, slot_of
from evoarena.sim.bots.tree.bounds import HIGHEST, SEQUENTIAL, WEIGHTER
from evoarena.sim.bots.tree.definition import DEFINITIONS, WEAPON_TYPE
from evoarena.sim.bots.tree.interpreter import assemble_branches, assemble_tree
from evoarena.sim.match.playing import Match, MatchSpec
from evoarena.sim.match.recording import TICKS_A_DECISION
from evoarena.trees import LITERAL, MAX_NODES, NUMBER, Node, literal
from evoarena.trees.rule_lists import is_rule_list

HEADER = "evoarena situations 1"
TOLERANCE = 1e-6  # of a number, or of 1 if that is more: a target's own sine differs from ours a little
NEW_MATCH = "match"

_NONE = "-"
_THINGS = (("place", FIRST_PLACE), ("flag", FIRST_FLAG), ("item", FIRST_ITEM), ("player", 0))
_DECISIONS_A_DODGE = 10  # that are recorded, if the bot has both a tree and a network


@dataclass(frozen=True)
class Tape:
    """The first seat's decisions in one match. The arrays are indexed by decision."""

    weapons: tuple[str, ...]
    steps: dict[Node, int]
    values: NDArray[Any]  # a `Behaviour` for each step
    decisions: NDArray[Any]  # a `Behaviour`
    styles: NDArray[np.float64]  # the numbers that a rule list adds to that
    times: NDArray[np.int64]  # ms
    enemies: NDArray[np.bool_]  # indexed by player instead
    dodges: NDArray[np.float64]  # only where it dodged: each `Sense`, and then the output


def carrying(driver: Node, passengers: Sequence[Node]) -> Node:
    """A tree that plays as the driver does. The interpreter works out losing branches too, and keeps them."""
    if any(node.name in ATTACKS for tree in (driver, *passengers) for node in tree.walk()):
        passengers = [*passengers, Node("stay", (ARMED,))]
    if not passengers:
        return driver
    load = functools.reduce(lambda one, other: Node(HIGHEST, (one, other)), passengers)
    return Node(SEQUENTIAL, (driver, Node(WEIGHTER, (load, literal(0.0)))))


def has_room(spec: MatchSpec, tree: Node) -> bool:
    return len(assemble_tree(tree, spec.baked_map.constants_for(spec.entrants[0].bot))) <= MAX_NODES


def watch(spec: MatchSpec, bot: Bot) -> Tape:
    """Play the match with the bot in its first seat."""
    tree = bot.brain if isinstance(bot.brain, Node) else None
    if tree and not is_rule_list(tree) and not has_room(spec, tree):
        raise InputError(
            f"{bot.name}: is a few nodes too large to be recorded. "
            "Make it smaller with 'show --simplify', or export it without situations."
        )
    constants = spec.baked_map.constants_for(bot)
    steps = assemble_branches(_branches(tree) if tree else [], constants)[1]
    fields = style_fields(tree).values() if tree and is_rule_list(tree) else ()
    slots = [slot_of(rules[0].order, dict(constants)) for rules in fields]
    spec = replace(spec, entrants=(replace(spec.entrants[0], bot=bot), *spec.entrants[1:]))
    values, decisions, styles, times, dodges = [], [], [], [], []
    with spec.baked_map.borrow_routes(spec.variant) as routes:
        match = Match(spec, routes)
        match.advance(0)
        seat, world, player = match.state.seats[0], match.world, match.world.players[0]
        nodes = as_numpy(seat.mind.memory.nodes)["value"][: max(steps.values(), default=0) + 1]
        memory = as_numpy(match.state.seats)[0]["mind"]["memory"]
        while True:
            time, is_deciding = world.time, player.alive
            if not match.advance(TICKS_A_DECISION):
                break
            if is_deciding:
                values.append(nodes.copy())
                decisions.append(memory["behaviour"].copy())
                styles.append(memory["style"][slots])
                times.append(time)
                if seat.mind.memory.is_dodging:
                    dodges.append(as_numpy(seat.steering.values)[: len(Sense) + 1].copy())
    enemies = as_numpy(seat.mind.percept.players)["is_enemy"].copy()
    weapons = tuple(name.upper() for name in spec.baked_map.rules.weapons)
    noted = np.stack(values), np.array(decisions), np.array(styles), np.array(times)
    return Tape(weapons, steps, *noted, enemies, np.array(dodges))


def _branches(tree: Node) -> list[Node]:
    """The expressions that the interpreter works out for a tree."""
    return senses_of(tree) if is_rule_list(tree) else [tree]


def recorded(bot: Bot, matches: Iterable[MatchSpec], count: int) -> str:
    """`count` decisions of its tree and some of its network, or as many as the matches hold."""
    tree = bot.brain if isinstance(bot.brain, Node) else None
    network = bot.dodger if isinstance(bot.dodger, Network) else None
    decisions_left = count if tree else 0
    dodges_left = 0 if not network else math.ceil(count / _DECISIONS_A_DODGE) if tree else count
    playing, lines = replace(bot, brain=carrying(tree, ())) if tree else bot, list[str]()
    for spec in matches:
        tape = watch(spec, playing)
        decisions = decision_lines(tree, tape)[:decisions_left] if tree and decisions_left else []
        dodges = dodge_lines(network, tape)[:dodges_left] if network else []
        lines += [NEW_MATCH, *decisions, *dodges] if decisions or dodges else []
        decisions_left, dodges_left = decisions_left - len(decisions), dodges_left - len(dodges)
        if not (decisions_left or dodges_left):
            break
    if network and not any(line.startswith("dodge") for line in lines):
        raise InputError(
            f"{bot.name}: never had a missile to dodge, so its network cannot be checked. "
            "Give a map that has a rocket launcher."
        )
    return text_of(lines)


def text_of(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in (HEADER, *lines))


def dodge_lines(network: Network, tape: Tape) -> list[str]:
    senses = [Sense[name.upper()] for name in network.inputs if name != "bias"]
    return [
        f"dodge {_decimal(360 * row[-1] - 180 if network.outputs == HEADING else row[-1])} "
        + " ".join(f"{sense.name.lower()}()={_decimal(row[sense])}" for sense in senses)
        for row in tape.dodges.tolist()
    ]


def decision_lines(tree: Node, tape: Tape) -> list[str]:
    """A line for each decision of a tree, which must be part of the one that the tape is of."""
    decisions = tape.decisions if is_rule_list(tree) else tape.values[:, tape.steps[tree]]
    return [
        " ".join([_decision(tape, *decision), *map(_decimal, style), *dict.fromkeys(answers)])
        for decision, style, *answers in zip(
            decisions.tolist(), tape.styles.tolist(), *_answers(tree, tape), strict=True
        )
    ]


def _decision(tape: Tape, action: int, target: int, suitability: float, weapon: int, distance: int) -> str:
    """One decision as text. The wishes of an attack that came to nothing are never read."""
    is_attack = action == Action.ATTACK
    wishes = f"{tape.weapons[weapon]} {distance}" if is_attack and weapon != ABSENT else f"{_NONE} 0"
    return f"decide {Action(action).name} {_thing(target)} {_decimal(suitability)} {wishes}"


def _answers(tree: Node, tape: Tape) -> Iterator[list[str]]:
    """A column for each question that the exported tree asks."""
    for node in dict.fromkeys(node for branch in _branches(tree) for node in branch.walk()):
        if is_sense(node):
            arguments = [_column(child, tape, is_argument=True) for child in node.children]
            rows = zip(_column(node, tape), *arguments, strict=True)
            yield [f"{node.name}({','.join(given)})={answer}" for answer, *given in rows]
        elif is_spot(node):
            yield [f"{NAMED.key}({node.name})={thing}" for thing in _column(node, tape)]
        elif node.name == SPIKE:
            yield [f"{CLOCK.name}()={_decimal(time / 1000)}" for time in tape.times.tolist()]
        elif node.name in ATTACKS:
            yield [f"{ARMED.name}()={answer}" for answer in _column(ARMED, tape)]
            players = tape.values["target"][:, tape.steps[node.children[0]]].tolist()
            is_enemy = [one != ABSENT and tape.enemies[one] for one in players]
            pairs = zip(players, is_enemy, strict=True)
            yield [f"{IS_ENEMY.key}({_thing(one)})={int(answer)}" for one, answer in pairs]


def _column(node: Node, tape: Tape, is_argument: bool = False) -> list[str]:
    """A question's answers. A number within a question is in millionths, which all languages print alike."""
    values, definition = tape.values[:, tape.steps[node]], DEFINITIONS.get(node.name)
    kind = definition.primitive.result if definition else None
    if node.name == LITERAL or kind == NUMBER:
        numbers = values["suitability"].tolist()
        return [str(math.floor(x * 1e6 + 0.5)) if is_argument else _decimal(x) for x in numbers]
    if kind is None and not is_spot(node):
        return [node.name] * len(values)
    names = dict(enumerate(tape.weapons)) if kind == WEAPON_TYPE else constants_of(kind) if kind else {}
    return [names.get(one) or _thing(one) for one in values["target"].tolist()]


@functools.cache
def _thing(thing: int) -> str:
    return next((f"{word}{thing - first}" for word, first in _THINGS if thing >= first), _NONE)


def _decimal(number: float) -> str:
    """The fewest digits that give the same number back, and no exponent."""
    text = repr(number + 0.0)
    return np.format_float_positional(number, trim="-") if "e" in text else text.removesuffix(".0")
