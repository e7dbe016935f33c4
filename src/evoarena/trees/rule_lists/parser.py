"""Text to a rule list. A rule ends with its line, or with a semicolon.

rule      = ["if" condition {"and" condition} ":" | "otherwise" ":"] order
condition = a condition's phrase | measure "is" ("under" | "over") number [unit]
"""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence

from evoarena.common.errors import InputError
from evoarena.trees.language import (
    LARGEST_NUMBER,
    MAX_NODES,
    NUMBER,
    Node,
    Primitive,
    TreeLanguage,
    Type,
    literal,
)
from evoarena.trees.rule_lists.grammar import (
    CONDITION,
    IF,
    MEASURE,
    MOST_RULES,
    NOT,
    ORDER,
    OVER,
    SETTING,
    UNDER,
    Rule,
    list_of,
)
from evoarena.trees.rule_lists.printer import OTHERWISE
from evoarena.trees.rule_lists.suggesting import offer
from evoarena.trees.tokens import Token, Tokens

_MOST_WORDS = 200  # in one rule
_MOST_COMPARED = 6  # words, with the phrases that an error could offer
_LONGEST_WORD = 40  # letters of each
_A_NUMBER = "a number"
_END = "the end of the rule"

_Parse = tuple[Node, int]  # what was read, and the place of the next word


def reads_like_rules(text: str, language: TreeLanguage) -> bool:
    """Whether a text begins as a rule list does, and not as an expression."""
    tokens = Tokens(text, "")
    first, second = tokens.take(), tokens.take()
    if first.text.lower() == IF or second.text == ":" or first.kind == second.kind == "name":
        return True
    orders = (one.phrase for one in language.primitives.values() if one.phrase and one.result.fits(ORDER))
    return second.text != "(" and language.aliases.get(word := first.text.lower(), word) in {
        _parts(phrase)[0] for phrase in orders
    }


def parse(text: str, language: TreeLanguage, source: str) -> Node:
    """The rule list in `text`, which came from the file named `source`."""
    tokens, rules, nodes = Tokens(text, source), list[Rule](), 1
    for words in _sentences(text, tokens):
        rules.append(_RuleReader(words, language, tokens).rule())
        nodes += rules[-1].node.size
        if len(rules) > MOST_RULES or nodes > MAX_NODES:
            too_many = f"{MOST_RULES} rules" if len(rules) > MOST_RULES else f"{MAX_NODES} nodes"
            raise tokens.error(words[0], f"the list has more than {too_many}. Make it shorter.")
    if not rules:
        raise tokens.error(tokens.ahead, "there is no rule here. Write one.")
    return list_of(rules)


def _sentences(text: str, tokens: Tokens) -> Iterator[list[Token]]:
    """The words of each rule, and then a token for its end."""
    while tokens.ahead.kind != "end":
        words, end = list[Token](), tokens.ahead.start
        while (
            tokens.ahead.kind != "end" and not tokens.skip(";") and "\n" not in text[end : tokens.ahead.start]
        ):
            words.append(tokens.take())
            end = words[-1].start + len(words[-1].text)
            if len(words) > _MOST_WORDS:
                raise tokens.error(
                    words[0], f"this rule has over {_MOST_WORDS} words. Put each on its own line."
                )
        if words:
            yield [*words, Token("end", "", end)]


@functools.cache
def _parts(phrase: str) -> tuple[str | int, ...]:
    """A phrase's words and signs, with the argument's number for each gap."""
    parts = re.findall(r"\{\d\}|\d+|\w+|\S", phrase.lower())
    return tuple(int(part[1]) if part[0] == "{" else part for part in parts)


class _RuleReader:
    """Tries every reading of one rule. If none fits, the error is at the farthest word that any came to."""

    def __init__(self, words: list[Token], language: TreeLanguage, tokens: Tokens) -> None:
        self._tokens, self._language, spellings = tokens, language, language.aliases
        spelt = [
            (word, text)
            for word in words
            for text in spellings.get(word.text.lower(), word.text.lower()).split(" ")
        ]
        self._words, self._texts = [word for word, _ in spelt], [text for _, text in spelt]
        self._farthest, self._wanted = 0, dict[str, None]()  # the phrases that would fit there

    def rule(self) -> Rule:
        for conditions, start in self._lead_ins():
            for order, end in self._expression(ORDER, start):
                end += self._texts[end] == "."
                if self._has("", end, _END):
                    self._check_range(order, start)
                    return Rule(conditions, order)
        raise self._error()

    def _lead_ins(self) -> Iterator[tuple[tuple[Node, ...], int]]:
        if self._has(IF, 0, "if ...:"):
            yield from self._conditions(1)
        elif self._has(OTHERWISE, 0, f"{OTHERWISE}:"):
            yield from [((), 2)] if self._has(":", 1, ":") else []
        else:
            yield (), 0

    def _conditions(self, start: int) -> Iterator[tuple[tuple[Node, ...], int]]:
        for condition, end in (*self._expression(CONDITION, start), *self._comparisons(start)):
            if self._has(":", end, ":"):
                yield (condition,), end + 1
            elif self._has("and", end, "and"):
                yield from (((condition, *others), last) for others, last in self._conditions(end + 1))

    def _comparisons(self, start: int) -> Iterator[_Parse]:
        for measure, middle in self._expression(MEASURE, start):
            unit = self._language.primitives[measure.name].unit
            for relation in (UNDER, OVER):
                for (number,), end in self._phrase(f"{relation} {{0}}", [NUMBER], middle):
                    yield Node(relation, (measure, number)), end + bool(unit and self._texts[end] == unit)

    def _expression(self, wanted: Type, start: int) -> Iterator[_Parse]:
        if wanted == NUMBER:
            yield from self._number(start)
            return
        for primitive in self._language.primitives.values():
            if primitive.phrase and primitive.result.fits(wanted):
                yield from self._uses_of(primitive, start)

    def _uses_of(self, primitive: Primitive, start: int) -> Iterator[_Parse]:
        for is_denied, phrase in enumerate(primitive.phrase.split("|")):
            for arguments, end in self._phrase(phrase, primitive.parameters, start):
                node = Node(primitive.name, arguments)
                yield Node(NOT, (node,)) if is_denied else node, end

    def _phrase(
        self, phrase: str, types: Sequence[Type], start: int, done: int = 0
    ) -> Iterator[tuple[tuple[Node, ...], int]]:
        """The arguments of each reading of a phrase from its part `done` on. Its gaps are in their order."""
        for at, part in enumerate(_parts(phrase)[done:], done + 1):
            if isinstance(part, int):
                for argument, middle in self._expression(types[part], start):
                    for others, end in self._phrase(phrase, types, middle, at):
                        yield (argument, *others), end
                return
            if not self._has(part, start, phrase):
                return
            start += 1
        yield (), start

    def _number(self, start: int) -> Iterator[_Parse]:
        is_negative = self._texts[start] == "-"
        word = self._words[start + is_negative]
        if word.kind != "number":
            self._has(_A_NUMBER, start + is_negative, _A_NUMBER)
        elif float(word.text) > LARGEST_NUMBER:
            raise self._tokens.error(word, f"a number must lie within +-{LARGEST_NUMBER:,.0f}.")
        else:
            yield (
                literal(0.0 - float(word.text) if is_negative else float(word.text)),
                start + is_negative + 1,
            )

    def _has(self, word: str, place: int, phrase: str) -> bool:
        """Whether that word is there. If it is not, the phrase is noted for the error."""
        if self._texts[place] == word:
            return True
        if place > self._farthest:
            self._farthest, self._wanted = place, {}
        if place == self._farthest:
            self._wanted[re.sub(r"\{\d\}", "...", phrase)] = None
        return False

    def _check_range(self, order: Node, start: int) -> None:
        primitive = self._language.primitives[order.name]
        if primitive.result == SETTING and (values := primitive.values):
            word = next(word for word in self._words[start:] if word.kind == "number")
            if not values[0] <= order.children[-1].value <= values[-1]:
                raise self._tokens.error(word, f"this number must be from {values[0]:g} to {values[-1]:g}.")

    def _error(self) -> InputError:
        word, rest = self._words[self._farthest], self._texts[self._farthest :]
        problem = "the rule ends too soon" if word.kind == "end" else f"{word} does not fit here"
        if word.text.lower() == "and" and _END in self._wanted:
            return self._tokens.error(
                word, f"{problem}. A rule has one order: write another, with the same conditions."
            )
        typed = [
            text[:_LONGEST_WORD] for text in itertools.takewhile(lambda text: text not in (":", "and"), rest)
        ]
        phrases = (phrase if phrase in (_A_NUMBER, _END) else f"'{phrase}'" for phrase in self._wanted)
        return self._tokens.error(word, f"{problem}. {offer(typed[:_MOST_COMPARED], phrases)}")
