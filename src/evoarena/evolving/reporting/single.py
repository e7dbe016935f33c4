"""The report of one run."""

from collections.abc import Iterator
from dataclasses import replace

from evoarena.common.wording import command_line, counted
from evoarena.evolving.experiment import load_experiment
from evoarena.evolving.grid import value_text
from evoarena.evolving.inputs import Inputs
from evoarena.evolving.judges import Corridor
from evoarena.evolving.kinds import Contest, DodgerExperiment, OwnExperiment
from evoarena.evolving.repeating import arguments_for, keyed
from evoarena.evolving.reporting import curves, dodging
from evoarena.evolving.reporting.reading import RunSnapshot
from evoarena.evolving.results import Run
from evoarena.evolving.verdicts import how_to_add, interval_text, verdict
from evoarena.networks import Network
from evoarena.pages import sentences
from evoarena.pages.document import Document, Section, Table
from evoarena.pages.habits import habits_in
from evoarena.pages.plots import brains, heat
from evoarena.pages.plots.canvas import Plot
from evoarena.pages.replay import replay_data
from evoarena.search.loop import Purpose, seeds_for
from evoarena.search.own_game import OwnBot, OwnNetwork
from evoarena.sim.bots.bot import Bot, bot_file_text
from evoarena.sim.bots.game_bot import GameBot
from evoarena.sim.bots.native import NativeBrain
from evoarena.sim.match.playing import MatchSpec
from evoarena.sim.match.recording import record
from evoarena.trees import Node

_LONGEST_MATCH = 300.0  # s
_WATCHED = 10_000  # seconds of all players together, in the matches that habits are taken from
_MOST_MATCHES = 50
_PATHS = 16


def document(snapshot: RunSnapshot) -> Document:
    run, done, inputs = snapshot.run, len(snapshot.history), snapshot.inputs
    facts = [
        *(_setting(inputs) if isinstance(inputs, Inputs) else ["your own game"]),
        f"seed {inputs.plan.seed}",
    ]
    facts += [counted(done, "generation") if run else f"{done} of {snapshot.total} generations"]
    facts += [f"{run.training_matches:,} matches in training"] if run else []
    sections = [*_about_the_best(snapshot), _repeating(snapshot)]
    return Document(snapshot.folder.resolve().name, " · ".join(facts), answer(snapshot), sections)


def _setting(inputs: Inputs) -> list[str]:
    settings, levels = inputs.settings, inputs.assets.levels
    maps = ", ".join(level.name for level in [*levels["map"], *levels.get("match.more_maps", ())])
    game = settings.mode if isinstance(settings, Contest) else "dodging"
    return [f"{game} on {maps}", f"{inputs.assets.rules.name} rules"]


def _about_the_best(snapshot: RunSnapshot) -> list[Section]:
    best, run, inputs = snapshot.best, snapshot.run, snapshot.inputs
    if best is None:
        return []
    if isinstance(best, OwnBot):
        plots = [brains.of_network(best.network)] if isinstance(best, OwnNetwork) else []
        return [Section("What evolved", plots=plots, code=best.text), search_section(snapshot)]
    assert isinstance(inputs, Inputs)
    bot = replace(best, name="champion" if run else "best so far")
    portrait, *more = (_in_matches if isinstance(inputs.settings, Contest) else _in_corridor)(
        snapshot, inputs, bot
    )
    return [portrait, *([_strength(run)] if run else []), search_section(snapshot), *more]


def answer(snapshot: RunSnapshot) -> str:
    if snapshot.run:
        return " ".join(verdict(snapshot.run))
    resume = f"If no process is working on it, go on with: {command_line('resume', snapshot.folder)}"
    if not snapshot.best:
        return f"This run has not finished a generation, so there is nothing to show yet. {resume}"
    return (
        f"This run has not ended, so it has no tested champion. Below is the best of generation "
        f"{len(snapshot.history)}, which may have been lucky. {resume}"
    )


def _seeds(snapshot: RunSnapshot, count: int) -> list[int]:
    """Those of `play` with the run's seed."""
    return seeds_for(snapshot.settings.seed, Purpose.PLAYING, 0, count)


def _in_matches(snapshot: RunSnapshot, inputs: Inputs, bot: Bot) -> Iterator[Section]:
    settings = snapshot.settings
    assert isinstance(settings, Contest)
    if isinstance(bot.brain, GameBot):
        text = " ".join(
            ["The largest changes come first.", *(how_to_add(snapshot.run) if snapshot.run else [])]
        )
        yield Section("What evolved", text, points=bot.brain.changes, folded={"Its file": bot_file_text(bot)})
        return
    first = settings.exhibition(inputs.assets, bot, _seeds(snapshot, 1)[0])
    first = replace(first, seconds=min(first.seconds, _LONGEST_MATCH))
    count = min(max(round(_WATCHED / (first.seconds * len(first.entrants))), 2), _MOST_MATCHES)
    habits = habits_in(replace(first, seed=seed) for seed in _seeds(snapshot, count))
    opponent, kind = first.entrants[-1].bot, "simulated" if settings.is_real else "further"
    watched = f"{count} {kind} matches of {first.seconds:g} s against {opponent and opponent.name}"
    watched += f" on {snapshot.inputs.map_name}"
    if isinstance(bot.brain, Node):
        points = sentences.of_tree(bot.brain, habits.shares, habits.idle)
        plots = [brains.of_tree(bot.brain, habits.shares)]
    else:
        assert isinstance(bot.brain, NativeBrain)
        points, plots = (
            list(sentences.of_team(bot.brain)),
            [brains.of_parameters(bot.brain), brains.of_states(habits.shares)],
        )
    points += [sentences.of_network(bot.dodger)] if isinstance(bot.dodger, Network) else []
    if snapshot.run and (side := snapshot.run.finalists[0].side):
        points.append(f"It comes from the {side} population.")
    yield Section("What evolved", points=points)
    if snapshot.run and snapshot.run.finalists[0].objectives:
        plots += brains.of_front([one.objectives for one in snapshot.run.finalists])
    folded = {"Its file": bot_file_text(bot)}
    yield Section(f"The {bot.name}", f"Shares of time are from {watched}.", plots=plots, folded=folded)
    yield _places(first, list(heat.of_habits(first.baked_map, habits)), watched)
    if isinstance(bot.dodger, Network):
        text = "It steers only near a missile. The arrows show how it would in the corridor."
        yield Section("How it dodges", text, plots=_steering(_usual_corridor(), bot.dodger))
    yield Section("A match", "The first of those, as it came.", replay=replay_data(record(first)))


def _places(spec: MatchSpec, plots: list[Plot], watched: str) -> Section:
    text = f"In {watched}. Darker is more often; grey is where a player can go on that floor."
    sides = " It plays for red, whose flag stands at R." if len(spec.baked_map.arena.bases) else ""
    return Section("Where it plays", text + sides, plots=plots)


def _usual_corridor() -> Corridor:
    inputs = Inputs.found_for(load_experiment(DodgerExperiment.preset, {}))
    assert isinstance(inputs.settings, DodgerExperiment)
    return inputs.settings.corridor(inputs.assets)


def _in_corridor(snapshot: RunSnapshot, inputs: Inputs, bot: Bot) -> Iterator[Section]:
    assert isinstance(snapshot.settings, DodgerExperiment) and isinstance(bot.dodger, Network)
    corridor = snapshot.settings.corridor(inputs.assets)
    yield Section("What evolved", sentences.of_network(bot.dodger), folded={"Its file": bot_file_text(bot)})
    paths = dodging.of_paths(corridor, bot.dodger, _seeds(snapshot, _PATHS))
    yield Section("How it dodges", plots=[*_steering(corridor, bot.dodger), paths])
    recording = corridor.recording(bot.dodger, _seeds(snapshot, 1)[0])
    yield Section("A trial", "The first of those paths.", replay=replay_data(recording, has_brains=False))


def _steering(corridor: Corridor, network: Network) -> list[Plot]:
    return [brains.of_network(network), *dodging.of_headings(corridor, network)]


def _strength(run: Run) -> Section:
    champion, text = run.finalists[0], "On seeds that took no part in training or in choosing the champion."
    if run.baselines:
        columns = {"Reaches the goal": "win", "Damage": "damage_taken", "Seconds": "seconds"}
        runners = {"champion": run.statistics} | run.baselines
        rows = [[name, *(f"{means[key]:.2f}" for key in columns.values())] for name, means in runners.items()]
        return Section("How strong it is", text, table=Table(["", *columns], rows))
    rows = [[one.opponent, one.map, interval_text(one.strength)] for one in champion.parts]
    tested = [row[0] for row in rows]
    rows += [
        [name, "as in training", interval_text(one)]
        for name, one in champion.yardsticks.items()
        if name not in tested
    ]
    rows += [
        [f"{run.opponent}, by the best of {one.side}", "as in training", interval_text(one.strength)]
        for one in run.finalists[1:]
        if one.side
    ]
    return Section("How strong it is", text, table=Table(["Against", "Map", "Score (95% interval)"], rows))


def search_section(snapshot: RunSnapshot) -> Section:
    settings, bot = snapshot.settings, snapshot.best
    is_network = isinstance(settings, DodgerExperiment) or isinstance(bot, OwnNetwork)
    unit = "links" if is_network else "nodes" if bot and bot.nodes else ""
    opponent = " and ".join(dict.fromkeys(name for _, name in settings.tests))
    strength = snapshot.run.strength if snapshot.run and not isinstance(bot, OwnBot) else None
    plots = curves.of_run(snapshot.history, settings.trained_against, opponent, settings.par, strength, unit)
    has_sides = snapshot.run and snapshot.run.finalists[0].side
    pooled = "The lines are over both populations. " if has_sides else ""
    return Section(
        "How it evolved",
        f"{pooled}The fitness is {settings.fitness}",
        points=snapshot.breaks,
        plots=list(plots),
    )


def _repeating(snapshot: RunSnapshot) -> Section:
    text = f"With evoarena {snapshot.versions['evoarena']}. Any file that it names must be as it was."
    if snapshot.breaks:
        text += " Play changed on the way, so the result will differ."
    elif snapshot.settings.is_real:
        text += " The real game never plays the same twice, so the result will differ."
    elif isinstance(settings := snapshot.settings, OwnExperiment):
        text += "" if settings.game.command else " Its judge was given from Python, and must be given again."
    elif snapshot.run:
        text += f" The digest should be {snapshot.run.digest}."
    listed = [
        f"{key} = {value_text(value)}" for key, value in keyed(snapshot.settings).items() if value is not None
    ]
    command = command_line(*arguments_for(snapshot.settings, snapshot.total))
    return Section("To repeat this run", text, code=command, folded={"All settings": "\n".join(listed)})
