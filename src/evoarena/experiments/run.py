"""A run as three saved phases: search, choose a champion, and test it.

Each phase begins from what the store holds and from nothing else, so starting and resuming are the same.
"""

import time
from collections.abc import Callable, Sequence
from typing import Generic

from evoarena.common.errors import InputError
from evoarena.evolution.optimiser import Genome, Optimiser
from evoarena.experiments.judge import Judge
from evoarena.experiments.plan import Plan
from evoarena.experiments.pruning import pruned
from evoarena.experiments.results import Outcome, PhaseName, Progress, chained, read_outcome
from evoarena.experiments.seeds import Purpose, seeds_for
from evoarena.experiments.shortlist import merit, shortlist
from evoarena.experiments.stopping import MAX_GENERATIONS, Tally
from evoarena.experiments.trials import Entrant, Entrants, Trials, hold_trials, mean
from evoarena.store import Generation, Phase, RunStore, Summary


def evolve(
    store: RunStore,
    plan: Plan,
    optimiser: Optimiser[Genome],
    judge: Judge[Genome],
    *,
    total: int | None = None,
    canonical: Callable[[Genome], Genome] | None = None,
    progress: Callable[[Progress[Genome]], None] | None = None,
) -> Outcome[Genome]:
    """Take the run in `store` to its end, from wherever it stands.

    The plan, optimiser and judge must be made the same way each time. `total` takes the place of
    `plan.stop.generations` from now on. `canonical` gives a genome's simplest form that behaves the same.
    """
    run = _Run(store, plan, optimiser, judge, Entrants(optimiser, canonical), progress)
    run.head_for(total)
    searched = store.phase("search") or run.search()
    chosen = store.phase("choose") or run.choose(searched)
    if not store.phase("test"):
        run.test(chosen)
    outcome = read_outcome(store, optimiser.decode)
    assert outcome is not None
    return outcome


class _Run(Generic[Genome]):
    def __init__(
        self,
        store: RunStore,
        plan: Plan,
        optimiser: Optimiser[Genome],
        judge: Judge[Genome],
        entrants: Entrants[Genome],
        progress: Callable[[Progress[Genome]], None] | None,
    ) -> None:
        self._store = store
        self._plan = plan
        self._optimiser = optimiser
        self._judge = judge
        self._entrants = entrants
        self._progress = progress
        self._total = store.total() or plan.stop.generations
        self._tally = Tally()
        for summary in store.summaries():
            self._tally.add(summary)

    def head_for(self, total: int | None) -> None:
        """Settle the total of generations. A search that has ended reopens only if it would now go on."""
        total = self._total if total is None else total
        done = self._tally.generations
        if not max(done, 1) <= total <= MAX_GENERATIONS:
            raise InputError(
                f"{self._store.folder}: cannot end at {total} generations, with {done} done. "
                f"Give a total from {max(done, 1)} to {MAX_GENERATIONS:,}, which includes those done."
            )
        stays_ended = self._store.phase("search") and self._tally.fired(self._plan.stop, total)
        if total != self._store.total() and not stays_ended:
            state = self._store.optimiser_state()
            self._store.open_search(total, self._optimiser.state() if state is None else state)
            self._total = total

    def search(self) -> Phase:
        self._optimiser.restore(self._store.optimiser_state())
        while not (rule := self._tally.fired(self._plan.stop, self._total)):
            self._play_generation(self._tally.generations + 1)
        result = {"generations": self._tally.generations, "stopped_by": rule}
        return self._saved(Phase("search", result, {}, self._tally.digest))

    def choose(self, searched: Phase) -> Phase:
        """Successive halving: each round drops the worse half, judged on all its fresh matches so far."""
        settings, parsimony = self._plan.champion, self._optimiser.parsimony
        history = self._store.generations()
        self._optimiser.restore(self._store.optimiser_state())
        favourites = [self._entrants.of(genome).data for genome in self._optimiser.favourites()]
        learns = self._optimiser.learns
        candidates = shortlist(history, settings.candidates, parsimony, learns=learns, favourites=favourites)
        entrants = [self._entrants.stored(candidate.data) for candidate in candidates]
        scores: list[list[float]] = [[] for _ in entrants]
        left, digest, round_number = list(range(len(entrants))), searched.digest, 0
        while len(left) > 1:
            playing = [entrants[index] for index in left]
            trials = self._hold(playing, Purpose.CHOOSING, round_number, settings.matches * 2**round_number)
            digest = chained(digest, [entrant.data for entrant in playing], trials.statistics)
            for index, new_scores in zip(left, trials.scores.tolist(), strict=True):
                scores[index] += new_scores
            self._report("choose", playing, trials)
            left.sort(key=lambda one: merit(mean(scores[one]), entrants[one].size, parsimony), reverse=True)
            left = left[: (len(left) + 1) // 2]
            round_number += 1
        table = [
            {"genome": entrant.data, "matches": len(played), "fitness": mean(played) if played else None}
            for entrant, played in zip(entrants, scores, strict=True)
        ]
        champion = self._pruned(entrants[left[0]], round_number)
        result = {"champion": champion.data, "born": candidates[left[0]].born, "candidates": table}
        return self._saved(Phase("choose", result, {}, digest))

    def _pruned(self, champion: Entrant[Genome], round_number: int) -> Entrant[Genome]:
        def play(entrants: Sequence[Entrant[Genome]], count: int) -> Trials:
            return self._hold(entrants, Purpose.CHOOSING, round_number, count)

        matches = self._plan.champion.pruning_matches if self._judge.repeatable else 0
        return pruned(champion, self._entrants.cuts_of, play, matches) if matches else champion

    def test(self, chosen: Phase) -> None:
        champion = self._entrants.stored(chosen.result["champion"])
        trials = self._hold([champion], Purpose.TESTING, 0, self._plan.champion.test_matches)
        statistics = {name: values[0] for name, values in trials.statistics.items()}
        digest = chained(chosen.digest, [champion.data], trials.statistics)
        self._saved(Phase("test", {"fitness": trials.fitness[0]}, statistics, digest))
        self._report("test", [champion], trials)

    def _play_generation(self, number: int) -> None:
        start = time.perf_counter()
        genomes = self._optimiser.ask()
        data = [self._optimiser.encode(genome) for genome in genomes]
        entrants = self._entrants.of_generation(genomes, data)
        trials = self._hold(entrants, Purpose.TRAINING, number, self._plan.trials)
        self._optimiser.tell(trials.scores[:, :, None])
        digest = chained(self._tally.digest, data, trials.statistics)
        summary = Summary(
            number, max(trials.fitness), mean(trials.fitness), time.perf_counter() - start, digest
        )
        canonical, sizes = [entrant.data for entrant in entrants], [entrant.size for entrant in entrants]
        generation = Generation(summary, data, canonical, sizes, trials.fitness, trials.statistics)
        self._store.add_generation(generation, self._optimiser.state())
        self._tally.add(summary)
        self._report("search", entrants, trials)

    def _hold(self, entrants: Sequence[Entrant[Genome]], purpose: Purpose, index: int, count: int) -> Trials:
        seeds = seeds_for(self._plan.seed, purpose, index, count)
        return hold_trials(self._judge, self._plan.fitness, entrants, seeds)

    def _saved(self, phase: Phase) -> Phase:
        self._store.add_phase(phase)
        return phase

    def _report(self, phase: PhaseName, entrants: Sequence[Entrant[Genome]], trials: Trials) -> None:
        if self._progress is None:
            return
        best = max(range(len(entrants)), key=lambda index: (trials.fitness[index], -entrants[index].size))
        self._progress(
            Progress(
                phase=phase,
                generation=self._tally.generations,
                total=self._total,
                best_fitness=trials.fitness[best],
                mean_fitness=mean(trials.fitness),
                best=entrants[best].genome,
                best_statistics=trials.mean_statistics(best),
            )
        )
