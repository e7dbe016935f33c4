"""Sentences on a playtest that the terminal and its page share."""

from evoarena.api.playtests.results import Fate, Playtest
from evoarena.common.wording import counted, place_text
from evoarena.playtesting.measures import amount_text, is_share
from evoarena.playtesting.outcome import Change

VERDICTS = {"passed": "passed", "failed": "FAILED", "undecided": "not enough matches to tell"}
_FATES = {"gone": "Gone", "stays": "Still there", "undecided": "Too close to tell"}


def headline(result: Playtest) -> str:
    count = len(result.findings)
    found = counted(count, "finding") if count else "No findings"
    also = f" The check of the map has {counted(len(result.problems), 'problem')}." if result.problems else ""
    return f"{found} on {result.map}, in {result.game_hours:,.0f} game-hours of play.{also}"


def fate_text(one: Fate) -> str:
    return f"{_FATES[one.fate]}, at {place_text(one.position)}. It was: {one.message}"


def change_text(change: Change) -> str:
    share = is_share(change.measure)
    before, after, low, high = (
        amount_text(x, share) for x in (change.before, change.after, change.low, change.high)
    )
    return f"{change.measure} went from {before} to {after} (the difference is between {low} and {high})."
