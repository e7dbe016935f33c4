"""From a tree and a network to a `Program`: what to ask, what to name, and in which order."""

import functools
import inspect
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from evoarena.common.errors import InputError
from evoarena.compiled.kernels import signature
from evoarena.exporting import attacks
from evoarena.exporting.naming import Namer, is_plain, snake_case
from evoarena.exporting.program import (
    Body,
    Keep,
    Kind,
    Let,
    Program,
    Question,
    Remark,
    Return,
    Statement,
    Term,
    When,
    arithmetic,
    number,
)
from evoarena.exporting.rule_planning import actions_of, rule_statements, style_fields
from evoarena.exporting.translating import InexpressibleError, Library, kind_of
from evoarena.networks import Network, tables_of
from evoarena.networks.running import squash
from evoarena.sim.bots.dodging.models import HEADING, MEANINGS, Sense
from evoarena.sim.bots.mind import Mind, NodeState
from evoarena.sim.bots.tree import spots_in
from evoarena.sim.bots.tree.bounds import WEIGHTER, bounds
from evoarena.sim.bots.tree.definition import BEHAVIOUR, DEFINITIONS, LOCATION
from evoarena.sim.bots.tree.primitives import basic
from evoarena.trees import ADD, COMPLEMENT, LARGEST_NUMBER, LITERAL, MULTIPLY, Node
from evoarena.trees.rule_lists import is_rule_list

ATTACKS = {"attackPlayer": attacks.attack, "attackWith": attacks.attack_using}
ARMED = Node("hasLoadedWeapon")
CLOCK = Node("time")
SPIKE = "spike"
IS_ENEMY = Question(
    "isEnemy",
    "is_enemy",
    (("player", Kind.THING),),
    Kind.NUMBER,
    "1 if the player is an enemy; 0 if it is a mate or absent.",
)
NAMED = Question(
    "named", "named", (("spot", Kind.NAME),), Kind.THING, "The map's item or place that has this name."
)

_WIDEST = 56  # letters of an expression, beyond which it gets a line and a name of its own
_WIDEST_URGE = 38  # the same for a suitability, which shares its line with the action
_SPIKE_FROM = 0.5


def is_sense(node: Node) -> bool:
    """Whether the game is asked for its value."""
    if node.name not in DEFINITIONS or DEFINITIONS[node.name].primitive.result == BEHAVIOUR:
        return False
    parameters = signature(DEFINITIONS[node.name].body)[0]
    return Mind in parameters and NodeState not in parameters


def is_spot(node: Node) -> bool:
    return node.name not in DEFINITIONS and spots_in(node.name) == [node.name]


def plan(tree: Node | None, network: Network | None, source: str, shunned: Collection[str]) -> Program:
    """A bot's program. `source` names the bot in a refusal, and helpers replace the `shunned` forms."""
    planner = _Planner(source, shunned)
    rule_list = tree if tree and is_rule_list(tree) else None
    decide = planner.following(rule_list) if rule_list else planner.deciding(tree) if tree else ()
    dodge = planner.dodging(network) if network else ()
    library, questions = planner.library, tuple(planner.questions.values())
    helpers, actions = tuple(library.helpers.values()), tuple(sorted(library.actions))
    style = tuple(style_fields(rule_list)) if rule_list else ()
    rates = network is not None and network.outputs != HEADING
    return Program(questions, helpers, tuple(planner.memory), actions, decide, dodge, style, rates)


class _Planner:
    def __init__(self, source: str, shunned: Collection[str]) -> None:
        self._source, self._namer, self._question_namer = source, Namer("decide", "dodge"), Namer()
        self.library = Library(self._namer, shunned)
        self.questions: dict[str, Question] = {}
        self.memory: list[str] = []
        self._terms: dict[Node, Term] = {}  # equal branches have equal values, so each is worked out once
        self._uses = Counter[Node]()
        self._sensing: list[Statement] = []
        self._thinking: list[Statement] = []

    def deciding(self, tree: Node) -> Body:
        self._uses.update(child for node in set(tree.walk()) for child in node.children)
        self._term(tree)
        *earlier, root = self._thinking
        assert isinstance(root, Let)
        return (*self._sensing, *earlier, Return(root.term))

    def following(self, rule_list: Node) -> Body:
        self.library.actions |= actions_of(rule_list)
        rules = list(rule_statements(rule_list, self._term, self._namer.fresh))
        return (*self._sensing, *rules)

    def dodging(self, network: Network) -> Body:
        sensing: list[Statement] = []
        terms, thinking = dict[str, Term](), list[Statement]()
        for neuron, weights in tables_of(network).items():
            for source in weights:
                if source not in terms and source != "bias":
                    meaning = f"{MEANINGS[Sense[source.upper()]]}."
                    question = Question(source, source, (), Kind.NUMBER, meaning)
                    terms[source] = self._let(sensing, source, self._asked(question, ()))
            total = _weighted_sum([(weight, terms.get(source)) for source, weight in weights.items()])
            terms[neuron] = self._let(thinking, neuron, self.library.call(squash, [total]))
        result = terms[network.outputs[0]]
        if network.outputs == HEADING:
            result = arithmetic("-", arithmetic("*", number(360), result), number(180))
        return (*sensing, Remark("The neurons, each after those that feed it."), *thinking, Return(result))

    def _let(self, statements: list[Statement], wanted: str, term: Term) -> Term:
        name = self._namer.fresh(wanted)
        statements.append(Let(name, term))
        return Term("variable", term.kind, name=name)

    def _term(self, node: Node) -> Term:
        if node not in self._terms:
            try:
                self._terms[node] = self._new_term(node)
            except InexpressibleError as error:
                raise InputError(
                    f"{self._source}: the node {node.name!r} cannot be written as code, since {error}. "
                    "Replace it in the tree, or export to json, dot or svg."
                ) from None
        return self._terms[node]

    def _new_term(self, node: Node) -> Term:
        if node.name == LITERAL:
            return number(node.value)
        definition = DEFINITIONS.get(node.name)
        if not is_plain(node.name) and node.name not in (ADD, MULTIPLY, COMPLEMENT):
            raise InexpressibleError("a name may have only ASCII letters, digits and underscores")
        if is_sense(node):
            asked = self._asked(_question_of(node.name), list(map(self._term, node.children)))
            is_early = all(is_sense(one) or not one.children for one in node.walk())
            return self._let(self._sensing if is_early else self._thinking, label_of(node), asked)
        if is_spot(node):
            asked = self._asked(NAMED, [Term("text", Kind.NAME, name=node.name)])
            return self._let(self._sensing, snake_case(node.name), asked)
        if definition is None or definition.primitive.is_constant:
            if definition and kind_of(signature(definition.body)[1]) == Kind.NUMBER:
                return number(definition.body())
            return Term("text", Kind.NAME, name=node.name)
        if definition.primitive.result == BEHAVIOUR:
            return self._behaviour(node)
        return self._spike(node) if node.name == SPIKE else self._calculation(node)

    def _asked(self, question: Question, arguments: Sequence[Term]) -> Term:
        if question.key not in self.questions:
            name = self._question_namer.fresh(question.name)
            self.questions[question.key] = replace(question, name=name)
        if self.questions[question.key].meaning != question.meaning:
            raise InputError(
                f"{self._source}: its code would have two different senses called '{question.key}'. "
                "Rename your own."
            )
        return Term("ask", question.result, tuple(arguments), self.questions[question.key].name)

    def _calculation(self, node: Node) -> Term:
        """The term for some arithmetic, guarded against overflow only if it can overflow."""
        parts = list(map(self._term, node.children))
        if node.name in (ADD, MULTIPLY, COMPLEMENT) and max(map(abs, bounds(node))) < LARGEST_NUMBER:
            form, parts = ("-", [number(1), *parts]) if node.name == COMPLEMENT else (node.name, parts)
            term = arithmetic(form, *parts)
        else:
            term = self.library.call(DEFINITIONS[node.name].body, parts)
        is_named = self._uses[node] > 1 or term.width > _WIDEST
        return self._let(self._thinking, label_of(node), term) if is_named else term

    def _spike(self, node: Node) -> Term:
        low, high = bounds(node)
        if low == high:
            return number(low)  # a compiler would warn of a condition that never changes
        level, now = self._term(node.children[0]), self._milliseconds
        name = self._namer.fresh(label_of(node))
        self.memory.append(self._namer.fresh(f"{name}_ends"))
        ends, length = Term("memory", Kind.NUMBER, name=self.memory[-1]), number(basic._SPIKE_MS)
        left = self.library.call(max, [arithmetic("-", ends, now), number(0)])
        self._thinking += [
            Remark(f"A spike: {DEFINITIONS[SPIKE].primitive.meaning}"),
            When(
                Term(">", Kind.TRUTH, (level, number(_SPIKE_FROM))),
                (Keep(ends.name, arithmetic("+", now, length)),),
            ),
            Let(name, arithmetic("/", left, length)),
        ]
        return Term("variable", Kind.NUMBER, name=name)

    @functools.cached_property
    def _milliseconds(self) -> Term:
        """A time in whole milliseconds, as the simulator counts them."""
        exact = arithmetic("+", arithmetic("*", self._term(CLOCK), number(1000)), number(0.5))
        return self._let(self._sensing, "now_ms", arithmetic("floor", exact))

    def _behaviour(self, node: Node) -> Term:
        definition = DEFINITIONS[node.name]
        options = [child for child in node.children if _is_behaviour(child)]
        for option in options:
            self._term(option)
        if options and self._ends_with_an_action():
            self._thinking.append(Remark(""))
        start = len(self._thinking)
        parts = list(map(self._term, node.children))
        if parts and parts[-1].kind == Kind.NUMBER and parts[-1].parts and parts[-1].width > _WIDEST_URGE:
            parts[-1] = self._let(
                self._thinking, "weight" if options else f"{label_of(node)}_urge", parts[-1]
            )
        if node.name in ATTACKS:
            parts.insert(1, self._can_fight(node.children[0]))
        term = self.library.call(ATTACKS.get(node.name, definition.body), parts)
        if not options:
            remark = Remark(f"It {_phrase(node)}." if definition.says else definition.primitive.meaning)
            has_paragraphs = any(isinstance(one, Remark) for one in self._thinking[start:])
            self._thinking.insert(len(self._thinking) if has_paragraphs else start, remark)
        return self._let(self._thinking, label_of(node), term)

    def _ends_with_an_action(self) -> bool:
        last = self._thinking[-1]
        return isinstance(last, Let) and all(part.kind != Kind.DECISION for part in last.term.parts)

    def _can_fight(self, player: Node) -> Term:
        if player.name == "nearestEnemy":
            return self._term(ARMED)
        return arithmetic("*", self._term(ARMED), self._asked(IS_ENEMY, [self._term(player)]))


def _is_behaviour(node: Node) -> bool:
    return node.name in DEFINITIONS and DEFINITIONS[node.name].primitive.result == BEHAVIOUR


def _question_of(name: str) -> Question:
    definition, namer = DEFINITIONS[name], Namer()
    hints, result = signature(definition.body)
    named = zip(inspect.signature(definition.body).parameters, hints, strict=True)
    parameters = tuple(
        (namer.fresh(snake_case(one) if is_plain(one) else "value"), kind_of(hint))
        for one, hint in named
        if hint is not Mind
    )
    if any(kind == Kind.DECISION for _, kind in parameters):
        raise InexpressibleError("it is a sense that takes a behaviour")
    meaning = definition.primitive.meaning
    if definition.only_in_rules:
        phrase = definition.says.partition("|")[0].format(*(f"the {one}" for one, _ in parameters))
        meaning = f"{f'1 if {phrase}' if definition.is_switch else phrase.capitalize()}. {meaning}"
    return Question(name, snake_case(name), parameters, kind_of(result), meaning)


def label_of(node: Node) -> str:
    """What a node's value is called."""
    objects = [label_of(child) for child in node.children if is_sense(child) or is_constant(child)]
    if _is_behaviour(node):
        if any(map(_is_behaviour, node.children)):
            return "weighted" if node.name == WEIGHTER else "choice"
        is_bound_somewhere = DEFINITIONS[node.name].primitive.parameters[:1] == (LOCATION,)
        return "_".join([snake_case(node.name), *objects[:is_bound_somewhere]])
    if node.name == COMPLEMENT and objects:
        return f"not_{objects[0]}"
    if node.name == SPIKE:
        return "_".join([*objects, "spike"])
    if is_sense(node) or is_constant(node):
        return "_".join([snake_case(node.name), *objects])
    return {ADD: "total", MULTIPLY: "product", "min": "least", "max": "most", "sin": "wave"}.get(
        node.name, "level"
    )


def is_constant(node: Node) -> bool:
    """Whether it is written as a bare name."""
    return node.name != LITERAL and (
        node.name not in DEFINITIONS or DEFINITIONS[node.name].primitive.is_constant
    )


def _phrase(node: Node) -> str:
    """An action or a thing, in words."""
    if node.name not in DEFINITIONS:
        return node.name if is_spot(node) else f"the {node.name.lower().replace('_', ' ')}"
    says = DEFINITIONS[node.name].says or node.name
    return re.sub(r"\{(\d)\}", lambda place: _phrase(node.children[int(place[1])]), says)


def _weighted_sum(links: Sequence[tuple[float, Term | None]]) -> Term:
    """A neuron's sum. A link without a source is the bias."""

    def product(weight: float, source: Term | None) -> Term:
        return arithmetic("*", number(weight), source) if source else number(weight)

    total = product(*links[0]) if links else number(0)
    for weight, source in links[1:]:
        total = arithmetic("-" if weight < 0 else "+", total, product(abs(weight), source))
    return total
