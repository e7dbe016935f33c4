"""A run as three saved phases: search, choose the finalists, and test them.

Each phase begins from what the store holds and from nothing else, so starting and resuming are the same.
"""

import time
from collections.abc import Callable, Sequence
from typing import Generic

from evoarena.common.errors import InputError
from evoarena.evolution.optimiser import Genome, Optimiser, species_in
from evoarena.evolution.populations import side_of
from evoarena.experiments.choosing import Contender, best_first, last_standing, pareto_front, rounds_for
from evoarena.experiments.judge import Judge, Judges
from evoarena.experiments.plan import Plan
from evoarena.experiments.pruning import pruned
from evoarena.experiments.results import Outcome, PhaseName, Progress, chained, read_outcome
from evoarena.experiments.seeds import Purpose, seeds_for
from evoarena.experiments.shortlist import shortlist
from evoarena.experiments.stopping import Tally, check_total
from evoarena.experiments.trials import Entrant, Entrants, Trials, hold_trials, mean
from evoarena.store import Generation, Phase, RunStore, Summary
from evoarena.store.records import array_bytes, best_of

_SAMPLE = 16  # genomes


def evolve(
    store: RunStore,
    plan: Plan,
    optimiser: Optimiser[Genome],
    judges: Judges[Genome],
    *,
    total: int | None = None,
    canonical: Callable[[Genome], Genome] | None = None,
    progress: Callable[[Progress[Genome]], object] | None = None,
) -> Outcome[Genome]:
    """Take the run in `store` to its end, from wherever it stands.

    The plan, optimiser and judges must be made the same way each time. `total` takes the place of
    `plan.stop.generations` from now on. `canonical` gives a genome's simplest form that behaves the same.
    The search ends early if `progress` returns True.
    """
    run = _Run(store, plan, optimiser, judges, Entrants(optimiser, canonical), progress)
    run.head_for(total)
    if store.is_from_another_release and not store.phase("test") and run.plays_differently():
        store.warn_of_another_engine()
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
        judges: Judges[Genome],
        entrants: Entrants[Genome],
        progress: Callable[[Progress[Genome]], object] | None,
    ) -> None:
        self._store = store
        self._plan = plan
        self._optimiser = optimiser
        self._judges = judges
        self._entrants = entrants
        self._progress = progress
        self._total = store.total() or plan.stop.generations
        self._tally = Tally()
        for summary in store.summaries():
            self._tally.add(summary)
        for generation in store.generations() if plan.stop.training_matches else ():
            self._count_matches(generation)

    def head_for(self, total: int | None) -> None:
        """Settle the total of generations. A search that has ended reopens only if it would now go on."""
        total = self._total if total is None else total
        check_total(self._store.folder, total, self._tally.generations)
        stays_ended = self._store.phase("search") and self._tally.fired(self._plan.stop, total)
        if total != self._store.total() and not stays_ended:
            state = self._store.optimiser_state()
            self._store.open_search(total, self._optimiser.state() if state is None else state)
            self._total = total

    def plays_differently(self) -> bool:
        """Whether some of the first generation's matches now end otherwise."""
        judge = self._judges.search
        if not (self._tally.generations and judge.repeatable) or judge.remembers:
            return False
        first, sample = self._store.generation(1), slice(None if judge.together else _SAMPLE)
        entrants = list(map(self._entrants.stored, first.canonical[sample]))
        now = self._hold(judge, entrants, Purpose.TRAINING, 1, self._plan.trials).statistics
        shared = now.keys() & first.statistics.keys()
        return any(now[name].tobytes() != first.statistics[name][sample].tobytes() for name in shared)

    def search(self) -> Phase:
        self._optimiser.restore(self._store.optimiser_state())
        self._store.note_release()
        if self._judges.search.remembers and not self._tally.fired(self._plan.stop, self._total):
            self._remind_the_judge()
        for generation in self._store.generations() if self._judges.honour else ():
            self._honour(generation)
        while not (rule := self._tally.fired(self._plan.stop, self._total)):
            self._play_generation(self._tally.generations + 1)
        result = {"generations": self._tally.generations, "stopped_by": rule}
        return self._saved(Phase("search", result, {}, self._tally.digest))

    def choose(self, searched: Phase) -> Phase:
        """The finalists are each population's best or, with several objectives, its Pareto front."""
        matches, parsimony, digest = self._plan.champion.matches, self._optimiser.parsimony, searched.digest

        def play(entrants: Sequence[Entrant[Genome]], round_number: int, count: int) -> Trials:
            nonlocal digest
            trials = self._hold(self._judges.choose, entrants, Purpose.CHOOSING, round_number, count)
            digest = chained(digest, [entrant.data for entrant in entrants], trials.statistics)
            self._report("choose", entrants, trials)
            return trials

        self._optimiser.restore(self._store.optimiser_state())
        sides = [self._contenders(side) for side in dict.fromkeys(map(side_of, self._optimiser.ask()))]
        if self._plan.objectives:
            chosen = [one for side in sides for one in pareto_front(side, play, matches)]
        else:
            chosen = [last_standing(side, play, matches, parsimony) for side in sides]
        next_round = rounds_for(max(map(len, sides)))
        finalists = [
            {
                "genome": self._pruned(one.entrant, next_round).data,
                "side": side_of(one.entrant.genome),
                "born": one.born,
            }
            for one in best_first(chosen, parsimony)
        ]
        result = {"finalists": finalists, "candidates": [one.record() for side in sides for one in side]}
        return self._saved(Phase("choose", result, {}, digest))

    def test(self, chosen: Phase) -> None:
        finalists = [self._entrants.stored(one["genome"]) for one in chosen.result["finalists"]]
        trials = self._hold(
            self._judges.test, finalists, Purpose.TESTING, 0, self._plan.champion.test_matches
        )
        digest = chained(chosen.digest, [finalist.data for finalist in finalists], trials.statistics)
        for name, judge in self._judges.yardsticks.items():
            if not self._store.phase(f"yardstick {name}"):
                measured = self._hold(judge, finalists, Purpose.TESTING, 0, self._plan.champion.test_matches)
                self._saved(
                    Phase(f"yardstick {name}", {"fitness": measured.fitness}, measured.statistics, digest)
                )
        result = {
            "fitness": trials.fitness,
            "objectives": trials.mean_objectives(),
            "yardsticks": list(self._judges.yardsticks),
        }
        self._saved(Phase("test", result, trials.statistics, digest))
        self._report("test", finalists, trials)

    def _remind_the_judge(self) -> None:
        """Playing the saved generations again brings it to where it was."""
        for generation in self._store.generations():
            number, entrants = (
                generation.summary.number,
                list(map(self._entrants.stored, generation.canonical)),
            )
            trials = self._hold(self._judges.search, entrants, Purpose.TRAINING, number, self._plan.trials)
            if array_bytes(trials.statistics) != array_bytes(generation.statistics):
                raise InputError(
                    f"{self._store.folder}: generation {number} now plays differently, so the search cannot "
                    f"go on. Use evoarena {self._store.versions()['evoarena']}, which began it, "
                    f"or end it here with --generations {self._tally.generations}."
                )

    def _contenders(self, side: str) -> list[Contender[Genome]]:
        """A front needs the whole spread of the optimiser's favourites, which the fitness would not pick."""
        optimiser, count = self._optimiser, self._plan.champion.candidates
        reserved = count if self._plan.objectives else (count + 1) // 2
        candidates = shortlist(
            self._store.generations(),
            count,
            optimiser.parsimony,
            reserved=reserved if optimiser.learns else 0,
            favourites=[self._entrants.of(genome).data for genome in optimiser.favourites()],
            eligible=lambda data: not side or side_of(optimiser.decode(data)) == side,
        )
        return [Contender(self._entrants.stored(candidate.data), candidate.born) for candidate in candidates]

    def _pruned(self, finalist: Entrant[Genome], round_number: int) -> Entrant[Genome]:
        def play(entrants: Sequence[Entrant[Genome]], count: int) -> Trials:
            return self._hold(self._judges.choose, entrants, Purpose.CHOOSING, round_number, count)

        matches = self._plan.pruning_matches if self._judges.choose.repeatable else 0
        return pruned(finalist, self._entrants.cuts_of, play, matches) if matches else finalist

    def _play_generation(self, number: int) -> None:
        start = time.perf_counter()
        genomes = self._optimiser.ask()
        data = [self._optimiser.encode(genome) for genome in genomes]
        entrants = self._entrants.of_generation(genomes, data)
        trials = self._hold(self._judges.search, entrants, Purpose.TRAINING, number, self._plan.trials)
        self._optimiser.tell(trials.objectives)
        digest = chained(self._tally.digest, data, trials.statistics)
        canonical, sizes = [entrant.data for entrant in entrants], [entrant.size for entrant in entrants]
        yardsticks = self._measured(entrants[best_of(trials.fitness, sizes)], number)
        summary = Summary(
            number, max(trials.fitness), mean(trials.fitness), time.perf_counter() - start, digest
        )
        species = list(species_in(self._optimiser).values())
        generation = Generation(
            summary, data, canonical, sizes, trials.fitness, trials.statistics, yardsticks, species
        )
        self._store.add_generation(generation, self._optimiser.state())
        self._tally.add(summary)
        self._count_matches(generation)
        self._honour(generation)
        if self._report("search", entrants, trials, yardsticks) is True:
            self.head_for(number)

    def _measured(self, best: Entrant[Genome], number: int) -> dict[str, dict[str, float]]:
        """On seeds that no generation trains on."""
        held = {
            name: self._hold(judge, [best], Purpose.TRAINING, -number, self._plan.yardstick_matches)
            for name, judge in self._judges.yardsticks.items()
        }
        return {
            name: trials.mean_statistics(0) | {"fitness": trials.fitness[0]} for name, trials in held.items()
        }

    def _count_matches(self, generation: Generation) -> None:
        if self._plan.stop.training_matches:
            self._tally.matches += self._plan.matches_for(generation.canonical)

    def _honour(self, generation: Generation) -> None:
        if self._judges.honour:
            self._judges.honour(self._optimiser.decode(generation.canonical[generation.best]))

    def _hold(
        self,
        judge: Judge[Genome],
        entrants: Sequence[Entrant[Genome]],
        purpose: Purpose,
        index: int,
        count: int,
    ) -> Trials:
        seeds = seeds_for(self._plan.seed, purpose, index, count)
        return hold_trials(judge, self._plan, entrants, seeds)

    def _saved(self, phase: Phase) -> Phase:
        self._store.add_phase(phase)
        return phase

    def _report(
        self,
        phase: PhaseName,
        entrants: Sequence[Entrant[Genome]],
        trials: Trials,
        yardsticks: dict[str, dict[str, float]] | None = None,
    ) -> object:
        if self._progress is None:
            return None
        best = best_of(trials.fitness, [entrant.size for entrant in entrants])
        return self._progress(
            Progress(
                phase=phase,
                generation=self._tally.generations,
                total=self._total,
                best_fitness=trials.fitness[best],
                mean_fitness=mean(trials.fitness),
                best=entrants[best].genome,
                best_size=entrants[best].size,
                best_statistics=trials.mean_statistics(best),
                yardsticks=yardsticks or {},
            )
        )
