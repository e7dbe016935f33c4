"""Evolving a rule list by racing its rules.

A few matches say little, so no list is judged alone. The search keeps a pool of rules, and draws each list
from it. Every match then bears on every rule, by its presence or its absence, and on every number.
"""

import functools
import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from evoarena.common.errors import InputError
from evoarena.search.optimisers import selection
from evoarena.search.optimisers.optimiser import Scores, check_scores, generator_for
from evoarena.search.optimisers.rule_pool import PooledRule
from evoarena.search.optimisers.selection import Standings
from evoarena.search.optimisers.settings import SearchSettings
from evoarena.trees import Grower, Node, rule_lists
from evoarena.trees.chance import below, gaussian, pick
from evoarena.trees.rule_lists import MOVE, Rule, list_of, rules_of
from evoarena.trees.rule_lists.grammar import ROOT, rule_in
from evoarena.trees.rule_lists.growth import random_condition, random_rule

# The effects that rules are expected to have.
_TUNED = 0.45  # a rule of a list to start from
_GIVEN = 0.3  # a move of the outline
_USUAL = 0.2  # a setting of the outline
_NEW = -0.15

_HOPELESS = -1.3  # the standing below which a rule leaves the pool
_USES_A_STEP = 100  # of a new rule, in which that bar rises by 1
_PROMISING = 0.5  # the highest that it rises to
_PROVEN = 1.0  # the standing from which a rule is no longer on trial
_MOST_ON_TRIAL = 15  # new rules, of which `mutation` is the share
_PARENTS_EACH = 8  # chosen for each list, so that the luck of selection adds little noise
_STRICTNESS = (2.0, 1.5, 2.5, 1.0, 3.0, 0.5)  # for each favourite, the least standing of its rules

Offsets = dict[int, list[float]]  # of the numbers of each pooled rule that a list has


class RuleSearch:
    """With `method = "random"` it never learns, and draws every list from a fresh first pool."""

    def __init__(
        self, grower: Grower, settings: SearchSettings, seed: int, outline: Node, start: Sequence[Node] = ()
    ) -> None:
        """The `start` lists lead the first generation. Their moves take the place of the outline's."""
        self._grower, self._language, self._settings, self._seed = grower, grower.language, settings, seed
        self.learns, self.parsimony = settings.method != "random", settings.parsimony
        self._outline, self._start, self._generation = outline.children, start, 1
        self._given = {rule for one in (outline, *start) for rule in one.children}
        self._line = functools.lru_cache(maxsize=4096)(self._text_of)
        self._pool = self._first_pool(generator_for(seed, 0))
        if not any(one.rule.size < settings.max_nodes for one in self._pool):
            raise InputError(f"max_nodes is {settings.max_nodes}, which has room for no rule. Raise it.")
        self._draw_generation()

    def ask(self) -> Sequence[Node]:
        return tuple(self._lists)

    def tell(self, scores: Scores) -> None:
        check_scores(scores, len(self._lists))
        if self.learns:
            rng = generator_for(self._seed, -self._generation)
            drawn = list(zip(self._offsets, self._successes(scores, rng), strict=True))
            for at, one in enumerate(self._pool):
                one.learn([(offsets[at], success) for offsets, success in drawn if at in offsets], len(drawn))
            self._pool = self._survivors()
            self._top_up(self._pool, rng)
        self._generation += 1
        self._draw_generation()

    def state(self) -> Any:
        pool = [
            [self._line(one.rule), list(one.places), one.gain, one.weight, one.uses] for one in self._pool
        ]
        return {"generation": self._generation, "pool": pool}

    def restore(self, state: Any) -> None:
        self._generation = state["generation"]
        self._pool = [
            PooledRule(self.decode(text).children[0], self._language, list(places), *evidence)
            for text, places, *evidence in state["pool"]
        ]
        self._draw_generation()

    def carry_over(self, state: Any, best_first: Sequence[Node]) -> None:
        """Scores are compared only within a generation, so all that it has learnt is kept."""
        self.restore(state)

    def favourites(self) -> Sequence[Node]:
        """Lists of the rules that are clearly of use, with their numbers at their best; and those given."""
        if not self.learns or self._generation == 1:
            return []
        pool = self._pool
        standings = [one.standing for one in pool]
        if moves := [at for at, one in enumerate(pool) if self._is_move(one.rule)]:
            standings[max(moves, key=standings.__getitem__)] = math.inf  # or the bot might stand still
        choices = (self._fitted(pool, [one - least for one in standings]) for least in _STRICTNESS)
        best, *others = (Node(ROOT, tuple(pool[at].moved() for at in chosen)) for chosen in choices)
        return list(dict.fromkeys([best, *self._start, *others]))

    def encode(self, genome: Node) -> str:
        return "; ".join(map(self._line, genome.children))

    def decode(self, data: str) -> Node:
        return rule_lists.parse(data, self._language, "a stored rule list")

    def size(self, genome: Node) -> int:
        return genome.size

    def cuts(self, genome: Node) -> Iterable[Node]:
        rules = rules_of(genome)
        for at, (conditions, order) in enumerate(rules):
            fewer = [[Rule(tuple(one for one in conditions if one != cut), order)] for cut in conditions]
            for stand_in in [list[Rule]()] * (len(rules) > 1) + fewer:
                yield list_of([*rules[:at], *stand_in, *rules[at + 1 :]])

    def _text_of(self, rule: Node) -> str:
        return rule_lists.to_text(Node(ROOT, (rule,)), self._language)

    def _is_move(self, rule: Node) -> bool:
        return self._language.type_of(rule_in(rule).order) == MOVE

    def _first_pool(self, rng: Random) -> list[PooledRule]:
        """The moves, and then the settings."""
        given = dict.fromkeys(rule for one in self._start for rule in one.children)
        pool = [PooledRule.new(rule, self._language, _TUNED, is_tuned=True) for rule in given]
        has_moves = any(map(self._is_move, given))
        for rule in self._outline:
            if not (has_moves and self._is_move(rule)):
                pool.append(PooledRule.new(rule, self._language, _GIVEN if self._is_move(rule) else _USUAL))
        pool.sort(key=lambda one: not self._is_move(one.rule))
        self._top_up(pool, rng)
        return pool

    def _survivors(self) -> list[PooledRule]:
        """The pool without hopeless rules and twins of a proven one, which would share its credit."""
        best = {one.shape: one for one in sorted(self._pool, key=lambda one: one.standing)}
        kept = (
            one
            for one in self._pool
            if best[one.shape] is one
            or best[one.shape].standing < _PROVEN
            or any(one.rule in given.children for given in self._start)
        )
        return [one for one in kept if one.standing > self._bar_for(one)] or self._pool

    def _bar_for(self, pooled: PooledRule) -> float:
        """The standing that a rule needs to stay. A new one must show a gain in time, or make way."""
        is_new = pooled.rule not in self._given
        return min(_HOPELESS + is_new * pooled.uses / _USES_A_STEP, _PROMISING)

    def _top_up(self, pool: list[PooledRule], rng: Random) -> None:
        """Put new rules on trial. A move goes anywhere before the last, and a setting before all settings."""
        on_trial = sum(one.standing < _PROVEN and one.rule not in self._given for one in pool)
        moves = sum(self._is_move(one.rule) for one in pool)
        for _ in range(round(_MOST_ON_TRIAL * self._settings.mutation) - on_trial):
            rule = self._new_rule(pool, rng).node
            pool.insert(
                below(rng, moves) if self._is_move(rule) else moves,
                PooledRule.new(rule, self._language, _NEW),
            )
            moves += self._is_move(rule)

    def _new_rule(self, pool: list[PooledRule], rng: Random) -> Rule:
        """A random rule; or by crossover, its order under a condition of a proven rule and a new one."""
        new = random_rule(self._grower, rng)
        proven = [one for one in pool if one.standing >= _PROVEN and rule_in(one.rule).conditions]
        if not proven or rng.random() >= self._settings.crossover:
            return new
        conditions = (
            pick(rng, rule_in(pick(rng, proven).moved()).conditions),
            random_condition(self._grower, rng),
        )
        return Rule(tuple(dict.fromkeys(filter(None, conditions))), new.order)

    def _fitted(self, pool: list[PooledRule], merits: list[float]) -> list[int]:
        """The rules with a merit over 0, the best first as far as `max_nodes` has room; at the least, one."""
        chosen, room = list[int](), self._settings.max_nodes - 1
        for at in sorted(range(len(pool)), key=merits.__getitem__, reverse=True):
            if (merits[at] > 0 or not chosen) and pool[at].rule.size <= room:
                chosen.append(at)
                room -= pool[at].rule.size
        return sorted(chosen[: rule_lists.MOST_RULES])

    def _draw_generation(self) -> None:
        """Draw lists that have each rule with the chance that it is of use, which is Thompson sampling."""
        rng, start = generator_for(self._seed, self._generation), self._start if self._generation == 1 else ()
        self._lists: list[Node] = list(start)
        self._offsets: list[Offsets] = [
            {at: [0.0] * len(one.places) for at, one in enumerate(self._pool) if one.rule in given.children}
            for given in start
        ]
        while len(self._lists) < self._settings.population:
            pool = self._pool if self.learns else self._first_pool(rng)
            chosen = self._fitted(pool, [one.standing + gaussian(rng) for one in pool])
            offsets = {at: [pool[at].spread * gaussian(rng) for _ in pool[at].places] for at in chosen}
            self._lists.append(Node(ROOT, tuple(pool[at].moved(offsets[at]) for at in chosen)))
            self._offsets.append(offsets)

    def _successes(self, scores: Scores, rng: Random) -> list[float]:
        sizes = [one.size for one in self._lists]
        trials = (scores[:, :, 0] - [[self.parsimony * size] for size in sizes]).tolist()
        parents = selection.select(self._settings, Standings(trials, sizes), _PARENTS_EACH * len(sizes), rng)
        counts = Counter(dict.fromkeys(range(len(sizes)), 0))
        counts.update(parents)
        deviation = statistics.pstdev(counts.values()) or 1.0
        return [(count - _PARENTS_EACH) / deviation for count in counts.values()]
