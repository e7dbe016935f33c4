"""Sentences on a playtest that the terminal and its page share."""

from evoarena.common.wording import counted, place_text
from evoarena.playtesting.measures import amount_text, is_share
from evoarena.playtesting.outcome import Change
from evoarena.playtesting.places import WHOLE_MAP
from evoarena.playtesting.results import Fate, Playtest, Suspicion
from evoarena.sim.maps.dialects.choosing import USUAL
from evoarena.sim.maps.level import LeftOut

VERDICTS = {"passed": "passed", "failed": "FAILED", "undecided": "undecided"}
LEFT_OUT = "These bear on play and are not simulated. 'map check' says where each is, and why:"
_FATES = {"gone": "Gone", "stays": "Still there", "undecided": "Too close to tell", "untested": "Not tested"}


def headline(result: Playtest) -> str:
    """The opening of the report. If part of the map was left out, it says that first."""
    count, played = len(result.findings), f"in {result.game_hours:,.0f} game-hours of play"
    if result.left_out:
        found = counted(count, "finding") if count else "no flaw"
        opening = f"Only part of {result.map} was tested. What was left showed {found}, {played}."
    else:
        opening = f"{counted(count, 'finding') if count else 'No findings'} on {result.map}, {played}."
    if result.reachable_items < result.items:
        opening += f" Bots reach {result.reachable_items} of {result.items} items."
    if result.dialect not in (None, USUAL):
        opening += f" The map was read in the {result.dialect} dialect."
    if result.problems:
        opening += f" The check of the map has {counted(len(result.problems), 'problem')}."
    return opening


def left_out_lines(left_out: list[LeftOut]) -> list[str]:
    return [f"{one.classname} ({one.count})" for one in left_out]


def where_text(one: Suspicion) -> str:
    return f"Place: {one.place}{'' if one.place == WHOLE_MAP else ', at ' + place_text(one.position)}."


def fate_text(one: Fate) -> str:
    where = f"on {one.place}" if one.place == WHOLE_MAP else f"at {one.place} {place_text(one.position)}"
    return f"{_FATES[one.fate]}, {where}. It was: {one.message}"


def change_text(change: Change) -> str:
    share = is_share(change.measure)
    before, after, low, high = (
        amount_text(x, share) for x in (change.before, change.after, change.low, change.high)
    )
    return f"{change.measure} went from {before} to {after} (the difference is between {low} and {high})."
