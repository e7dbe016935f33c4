"""A run as its store shows it, finished or not."""

import html
import itertools
from dataclasses import dataclass, field
from pathlib import Path

from evoarena.common.ledger import latest
from evoarena.common.wording import command_line
from evoarena.evolving.finalists import RunResult, means_of
from evoarena.evolving.history import history_of
from evoarena.evolving.inputs import Inputs, inputs_in
from evoarena.evolving.kinds.base import Experiment
from evoarena.pages.document import Section
from evoarena.pages.frame import data_address
from evoarena.search.loop import Purpose, read_outcome, seeds_for
from evoarena.search.store import RunStore, Scorer


@dataclass(frozen=True)
class Run(RunResult):
    """A finished run."""

    experiment: Experiment = field(repr=False, compare=False)
    report: Path | None = None  # its page, if one was asked for

    @property
    def champion_file(self) -> Path:
        """The champion's file. It has a number if the usual one was edited before the run went on."""
        return latest(self.folder / self.experiment.champion_file)

    @property
    def archive(self) -> Path | None:
        """The file to drop into the game, if the champion is one of the game's own bots."""
        return self.experiment.archive(self)

    def _repr_html_(self) -> str:
        return RunSnapshot(self.folder).html()


def run_in(store: RunStore, inputs: Inputs) -> Run | None:
    """The finished run in a store, or None if it has not ended."""
    if (outcome := read_outcome(store, lambda data: data)) is None:
        return None
    settings, plan, assets = inputs.settings, inputs.plan, inputs.assets
    numbered = enumerate(outcome.finalists, start=1)
    finalists = [settings.finalist(assets, plan, store.folder, number, one) for number, one in numbered]
    matches, history = 0, dict[str, list[float]]()
    for generation in store.generations():
        matches += settings.matches_for(generation.canonical)
        for name, means in generation.yardsticks.items():
            history.setdefault(name, []).append(means["win"])
    seeds = seeds_for(plan.seed, Purpose.TESTING, 0, plan.champion.test_matches)
    retested = finalists[0].bot if store.tested_by() != Scorer.present() else None
    return Run(
        folder=store.folder,
        brain=settings.brain,
        generations=outcome.generations,
        stopped_by=outcome.stopped_by,
        opponent=settings.tested_against,
        par=settings.par,
        finalists=finalists,
        training_matches=matches,
        test_matches=settings.champion.test_matches,
        yardstick_history=history,
        baselines={name: means_of(one) for name, one in settings.baselines(assets, seeds, retested).items()},
        digest=outcome.digest,
        versions=store.versions(),
        experiment=settings,
    )


class RunSnapshot:
    """A run as it stood at one moment. Another process may be taking it further."""

    def __init__(self, folder: Path) -> None:
        with RunStore.open(folder) as store:
            self.folder, self.inputs = folder, inputs_in(store)
            self.settings = self.inputs.settings
            self.versions, self.eras, self.tested_by = store.versions(), store.eras(), store.tested_by()
            self.run = run = run_in(store, self.inputs)  # None until it has ended
            done = run.generations if run else store.generations_done()
            self.history = history_of(itertools.islice(store.generations(), done), self.settings, self.eras)
            self.best = run.champion if run else None  # or else the best of the last generation
            if done and not run:
                last = store.generation(done)
                self.best = self.inputs.bot_from(last.canonical[last.best], "")
            self.limit = store.total() or self.settings.stop.generations  # a stopping rule may end it sooner
            self.total = done if run else self.limit
            test = store.phase("test")
            # What had changed, if a sweep tested the champion again and got other results.
            self.retested_because: str = test.result.get("cause", "") if test else ""

    @property
    def breaks(self) -> list[str]:
        """A sentence for each place at which its scores stop being comparable."""
        found = [
            f"Scores up to generation {era.first - 1} cannot be compared with later ones: {era.cause}."
            for era in self.eras[1:]
        ]
        if self.retested_because:
            found.append(
                f"The champion was tested again, and that score cannot be compared with those of its "
                f"training: {self.retested_because}."
            )
        return found

    @property
    def answer(self) -> str:
        """The verdict on the champion, or else how far the run has come."""
        if self.run:
            return " ".join(self.settings.verdict(self.run))
        resume = f"If no process is working on it, go on with: {command_line('resume', self.folder)}"
        if not self.best:
            return f"This run has not finished a generation, so there is nothing to show yet. {resume}"
        return (
            f"This run has not ended, so it has no tested champion. Below is the best of generation "
            f"{len(self.history)}, which may have been lucky. {resume}"
        )

    def search_section(self) -> Section:
        """The curves of the search so far."""
        from evoarena.evolving.curves import of_run  # Matplotlib is slow to import

        settings, run = self.settings, self.run
        plots = list(of_run(self.history, settings, run.strength if run and settings.scores_wins else None))
        pooled = "The lines are over both populations. " if run and run.finalists[0].side else ""
        return Section(
            "How it evolved", f"{pooled}The fitness is {settings.fitness}", self.breaks, plots=plots
        )

    def html(self) -> str:
        """The answer, the best bot and the curves, for a notebook."""
        from evoarena.pages.plots.canvas import styled  # Matplotlib is slow to import

        with styled():
            plots = self.search_section().plots if self.best else []
        drawing = getattr(self.best, "_repr_svg_", lambda: None)()
        text = html.escape(self.best.text if self.best else "")
        heading = f"<p><b>{html.escape(str(self.folder))}</b>: {html.escape(self.answer)}</p>"
        bot = f"<p>{_picture(drawing.encode())}</p>" if drawing else f"<pre>{text}</pre>"
        return "\n".join([heading, bot, *(_picture(plot.svg) for plot in plots)])


def _picture(svg: bytes) -> str:
    return f'<img style="display:inline;background:white" src="{data_address("image/svg+xml", svg)}">'
