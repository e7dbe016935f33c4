"""A run as three saved phases: search, choose the finalists, and test them.

Each phase begins from what the store holds and from nothing else, so starting and resuming are the same.
"""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import Generic

from evoarena.search.loop.choosing import Contender, best_first, last_standing, pareto_front, rounds_for
from evoarena.search.loop.eras import settle_era, unseen_change
from evoarena.search.loop.judge import Judge, Judges, Remembering
from evoarena.search.loop.plan import RunPlan
from evoarena.search.loop.pruning import pruned
from evoarena.search.loop.results import PhaseName, Progress, RunOutcome, chained, is_final, read_outcome
from evoarena.search.loop.seeds import Purpose, seeds_for
from evoarena.search.loop.shortlist import shortlist
from evoarena.search.loop.stopping import SearchTally, check_total
from evoarena.search.loop.training import Training, are_alike
from evoarena.search.loop.trials import CanonicalForms, CanonicalGenome, Trials, hold_trials
from evoarena.search.optimisers.optimiser import Genome, Optimiser, species_in
from evoarena.search.optimisers.populations import side_of
from evoarena.search.store import Generation, Phase, RunStore, Scorer, Summary
from evoarena.search.store.records import best_of

log = logging.getLogger(__name__)


def evolve(
    store: RunStore,
    plan: RunPlan,
    optimiser: Optimiser[Genome],
    judges: Judges[Genome],
    *,
    total: int | None = None,
    canonical: Callable[[Genome], Genome] | None = None,
    progress: Callable[[Progress[Genome]], object] | None = None,
) -> RunOutcome[Genome]:
    """Take the run in `store` to its end, from wherever it stands.

    The plan, optimiser and judges must be made the same way each time. `total` takes the place of
    `plan.stop.generations` from now on. `canonical` gives a genome's simplest form that behaves the same.
    The search ends early if `progress` returns True.
    """
    if total is not None:
        check_total(store.folder, total, store.generations_done())
    if not is_final(store, total):
        run = _Run(store, plan, judges, CanonicalForms(optimiser, canonical), progress)
        run.check_stored_scores(total)
        run.set_total(total)
        searched = store.phase("search") or run.search()
        run.test(store.phase("choose") or run.choose(searched))
    outcome = read_outcome(store, optimiser.decode)
    assert outcome is not None
    return outcome


def retest(store: RunStore, plan: RunPlan, optimiser: Optimiser[Genome], judges: Judges[Genome]) -> None:
    """Measure a finished run's finalists again, unless the present scorer is sure to be the one that did."""
    _Run(store, plan, judges, CanonicalForms(optimiser, None), None).retest()


@dataclass
class _Run(Generic[Genome]):
    _store: RunStore
    _plan: RunPlan
    _judges: Judges[Genome]
    _forms: CanonicalForms[Genome]
    _progress: Callable[[Progress[Genome]], object] | None

    def __post_init__(self) -> None:
        self._optimiser = self._forms.optimiser
        self._total = self._store.total() or self._plan.stop.generations
        self._scorer = Scorer.present(self._judges.fingerprint)
        self._training = Training(self._store, self._plan, self._judges, self._forms)
        self._tally_history()

    def check_stored_scores(self, total: int | None) -> None:
        """Check the stored scores as far as there is a doubt, which also brings the judge to where it was."""
        judge, checked = self._judges.search, 0
        if isinstance(judge, Remembering):
            has_ended = self._tally.fired(self._plan.stop, total or self._total)
            checked = 0 if has_ended else self._tally.generations
        elif self._may_change_unseen(judge):
            checked = 1
        settle_era(self._store, self._scorer, checked, self._training.repeats)
        self._tally_history()

    def set_total(self, total: int | None) -> None:
        """Settle the total of generations. A search that has ended reopens only if it would now go on."""
        total = self._total if total is None else total
        stays_ended = self._store.phase("search") and self._tally.fired(self._plan.stop, total)
        if total != self._store.total() and not stays_ended:
            state = self._store.optimiser_state()
            self._store.open_search(total, self._optimiser.state() if state is None else state)
            self._total = total

    def search(self) -> Phase:
        self._restore_optimiser()
        while not (rule := self._tally.fired(self._plan.stop, self._total)):
            self._play_generation(self._tally.generations + 1)
        result = {"generations": self._tally.generations, "stopped_by": rule}
        return self._saved(Phase("search", result, {}, self._tally.digest))

    def choose(self, searched: Phase) -> Phase:
        """Choose the finalists: each population's best or, with several objectives, its Pareto front."""
        matches, parsimony, digest = self._plan.champion.matches, self._optimiser.parsimony, searched.digest

        def play(entrants: Sequence[CanonicalGenome[Genome]], round_number: int, count: int) -> Trials:
            nonlocal digest
            trials = self._hold(self._judges.choose, entrants, Purpose.CHOOSING, round_number, count)
            digest = chained(digest, [entrant.data for entrant in entrants], trials.statistics)
            self._report("choose", entrants, trials)
            return trials

        self._restore_optimiser()
        sides = [self._contenders(side) for side in dict.fromkeys(map(side_of, self._optimiser.ask()))]
        if self._plan.objectives:
            chosen = [one for side in sides for one in pareto_front(side, play, matches)]
        else:
            chosen = [last_standing(side, play, matches, parsimony) for side in sides]
        next_round = rounds_for(max(map(len, sides)))
        finalists = []
        for one in best_first(chosen, parsimony):
            genome = self._pruned(one.entrant, next_round).data
            finalists.append({"genome": genome, "side": side_of(one.entrant.genome), "born": one.born})
        result = {"finalists": finalists, "candidates": [one.record() for side in sides for one in side]}
        return self._saved(Phase("choose", result, {}, digest))

    def test(self, chosen: Phase) -> None:
        finalists = self._finalists(chosen)
        trials, phases = self._tested(finalists, chosen.digest)
        self._store.add_phase(*phases)
        self._report("test", finalists, trials)

    def retest(self) -> None:
        """Test the finalists again. The test then names its own scorer, and under `cause` what changed."""
        chosen, stored = self._store.phase("choose"), self._store.phase("test")
        assert chosen and stored
        if not (self._scorer != self._store.tested_by() or self._may_change_unseen(self._judges.test)):
            return
        _, (test, *yardsticks) = self._tested(self._finalists(chosen), chosen.digest)
        result = test.result | {"scorer": asdict(self._scorer), "cause": stored.result.get("cause", "")}
        if not are_alike(test.statistics, stored.statistics):
            change = self._scorer.changes_since(self._store.tested_by())
            result["cause"] = change or unseen_change(self._scorer)
            log.warning("The champion of %s was tested again: %s.", self._store.folder, result["cause"])
        self._store.add_phase(replace(test, result=result), *yardsticks)

    def _finalists(self, chosen: Phase) -> list[CanonicalGenome[Genome]]:
        return [self._forms.stored(one["genome"]) for one in chosen.result["finalists"]]

    def _tested(self, finalists: list[CanonicalGenome[Genome]], digest: str) -> tuple[Trials, list[Phase]]:
        """Play the test. Gives its trials, and its phase followed by one for each yardstick."""
        matches = self._plan.champion.test_matches
        trials = self._hold(self._judges.test, finalists, Purpose.TESTING, 0, matches)
        digest = chained(digest, [finalist.data for finalist in finalists], trials.statistics)
        names = list(self._judges.yardsticks)
        result = {"fitness": trials.fitness, "objectives": trials.mean_objectives(), "yardsticks": names}
        phases = [Phase("test", result, trials.statistics, digest)]
        for name, judge in self._judges.yardsticks.items():
            held = self._hold(judge, finalists, Purpose.TESTING, 0, matches)
            phases.append(Phase(f"yardstick {name}", {"fitness": held.fitness}, held.statistics, digest))
        return trials, phases

    def _tally_history(self) -> None:
        self._tally, starts = SearchTally(), self._era_starts()
        for summary in self._store.summaries():
            self._tally.add(summary)
            if summary.number + 1 in starts:
                self._tally.begin_era()
        for generation in self._store.generations() if self._plan.stop.training_matches else ():
            self._count_matches(generation)

    def _era_starts(self) -> set[int]:
        """The generations whose scores cannot be compared with those of the one before."""
        return {era.first for era in self._store.eras()[1:]}

    def _may_change_unseen(self, judge: Judge[Genome]) -> bool:
        """Whether playing again could show a change in something that no hash covers, such as a data file."""
        return self._scorer.has_users_code and judge.repeatable

    def _restore_optimiser(self) -> None:
        state, done = self._store.optimiser_state(), self._tally.generations
        if done + 1 in self._era_starts():
            last = self._store.generation(done)
            order = sorted(range(len(last.fitness)), key=last.fitness.__getitem__, reverse=True)
            self._optimiser.carry_over(state, [self._optimiser.decode(last.genomes[at]) for at in order])
        elif done:
            self._optimiser.restore(state)

    def _contenders(self, side: str) -> list[Contender[Genome]]:
        """The candidates of one population. For a front, all may be favourites of the optimiser."""
        optimiser, count = self._optimiser, self._plan.champion.candidates
        reserved = count if self._plan.objectives else (count + 1) // 2
        candidates = shortlist(
            self._store.generations(),
            count,
            optimiser.parsimony,
            reserved=reserved if optimiser.learns else 0,
            favourites=[self._forms.of(genome).data for genome in optimiser.favourites()],
            eligible=lambda data: not side or side_of(optimiser.decode(data)) == side,
            era_starts=self._era_starts(),
        )
        return [Contender(self._forms.stored(candidate.data), candidate.born) for candidate in candidates]

    def _pruned(self, finalist: CanonicalGenome[Genome], round_number: int) -> CanonicalGenome[Genome]:
        def play(entrants: Sequence[CanonicalGenome[Genome]], count: int) -> Trials:
            return self._hold(self._judges.choose, entrants, Purpose.CHOOSING, round_number, count)

        matches = self._plan.pruning_matches if self._judges.choose.repeatable else 0
        return pruned(finalist, self._forms.cuts_of, play, matches) if matches else finalist

    def _play_generation(self, number: int) -> None:
        start = time.perf_counter()
        genomes = self._optimiser.ask()
        data = [self._optimiser.encode(genome) for genome in genomes]
        entrants = self._forms.of_generation(genomes, data)
        trials = self._training.trials(entrants, number)
        self._optimiser.tell(trials.objectives)
        digest = chained(self._tally.digest, data, trials.statistics)
        canonical, sizes = [entrant.data for entrant in entrants], [entrant.size for entrant in entrants]
        yardsticks = self._training.yardsticks(entrants[best_of(trials.fitness, sizes)], number)
        seconds = time.perf_counter() - start
        summary = Summary(number, max(trials.fitness), fmean(trials.fitness), seconds, digest)
        species = list(species_in(self._optimiser).values())
        generation = Generation(
            summary, data, canonical, sizes, trials.fitness, trials.statistics, yardsticks, species
        )
        self._store.add_generation(generation, self._optimiser.state())
        self._tally.add(summary)
        self._count_matches(generation)
        if self._report("search", entrants, trials, yardsticks) is True:
            self.set_total(number)

    def _count_matches(self, generation: Generation) -> None:
        if self._plan.stop.training_matches:
            self._tally.matches += self._plan.matches_for(generation.canonical)

    def _hold(
        self,
        judge: Judge[Genome],
        entrants: Sequence[CanonicalGenome[Genome]],
        purpose: Purpose,
        index: int,
        count: int,
    ) -> Trials:
        return hold_trials(judge, self._plan, entrants, seeds_for(self._plan.seed, purpose, index, count))

    def _saved(self, phase: Phase) -> Phase:
        self._store.add_phase(phase)
        return phase

    def _report(
        self,
        phase: PhaseName,
        entrants: Sequence[CanonicalGenome[Genome]],
        trials: Trials,
        yardsticks: dict[str, dict[str, float]] | None = None,
    ) -> object:
        if self._progress is None:
            return None
        sizes = [entrant.size for entrant in entrants]
        best = best_of(trials.fitness, sizes)
        return self._progress(
            Progress(
                phase=phase,
                generation=self._tally.generations,
                total=self._total,
                best_fitness=trials.fitness[best],
                mean_fitness=fmean(trials.fitness),
                best=entrants[best].genome,
                best_size=sizes[best] if any(sizes) else None,
                best_statistics=trials.mean_statistics(best),
                yardsticks=yardsticks or {},
            )
        )
