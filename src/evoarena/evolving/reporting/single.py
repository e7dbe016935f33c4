"""The report of one run."""

from evoarena.common.wording import command_line, counted
from evoarena.evolving.grid import value_text
from evoarena.evolving.repeating import arguments_for, keyed
from evoarena.evolving.results import RunSnapshot
from evoarena.pages.document import Document, Section


def document(snapshot: RunSnapshot) -> Document:
    settings, assets, best, run = snapshot.settings, snapshot.inputs.assets, snapshot.best, snapshot.run
    done, facts = len(snapshot.history), [*settings.facts(assets), f"seed {settings.seed}"]
    facts += [counted(done, "generation") if run else f"{done} of {snapshot.total} generations"]
    facts += [f"{run.training_matches:,} matches in training"] if run else []
    sections = settings.sections(assets, best, run, snapshot.search_section()) if best else []
    title = snapshot.folder.resolve().name
    return Document(title, " · ".join(facts), snapshot.answer, [*sections, _repeating(snapshot)])


def _repeating(snapshot: RunSnapshot) -> Section:
    text = (
        f"With evoarena {snapshot.versions['evoarena']}. Any file that this command names must be as it was,"
    )
    text += f""" whereas "{command_line("repeat", "RUN")}" needs only the run's folder."""
    if snapshot.breaks:
        text += " Play changed on the way, so the result will differ."
    elif expected := snapshot.settings.on_repeating(snapshot.run):
        text += f" {expected}"
    listed = [
        f"{key} = {value_text(value)}" for key, value in keyed(snapshot.settings).items() if value is not None
    ]
    command = command_line(*arguments_for(snapshot.settings, snapshot.total))
    return Section("To repeat this run", text, code=command, folded={"All settings": "\n".join(listed)})
