"""Checking on resuming whether the stored scores still hold. If not, a new era begins."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from evoarena.common.wording import counted
from evoarena.search.store import Era, RunStore, Scorer

log = logging.getLogger(__name__)


def settle_era(
    store: RunStore, scorer: Scorer, checked_anyway: int, repeats: Callable[[Sequence[int]], bool]
) -> None:
    """Make `scorer` that of the run's last era, which is a new one unless it scores as the old one did.

    `repeats` plays the generations of these numbers again, and says whether all came out as stored. After a
    change it gets the whole era, since an edit may show in a single match. Otherwise it gets the last
    `checked_anyway`.
    """
    done, (*earlier, era) = store.generations_done(), store.eras()
    is_another = bool(scorer.changes_since(era.scorer))
    if is_another and earlier and era.first > done:  # it has no scores yet, so the one before may go on
        era = earlier.pop()
    change, numbers = scorer.changes_since(era.scorer), range(era.first, done + 1)
    if not change:
        numbers = numbers[max(len(numbers) - checked_anyway, 0) :]
    elif numbers:
        log.info(
            "Playing up to %s of %s again to see whether the scores still hold, because %s.",
            counted(len(numbers), "generation"),
            store.folder,
            change,
        )
    if numbers and not repeats(numbers):
        cause = change or unseen_change(scorer)
        store.replace_eras([*earlier, era, Era(done + 1, scorer, cause)])
        log.warning(
            "%s does not repeat its stored generations: %s. "
            "It goes on, and compares no score up to generation %d with a later one.",
            store.folder,
            cause,
            done,
        )
    elif is_another or scorer != era.scorer:
        store.replace_eras([*earlier, replace(era, scorer=scorer)])


def unseen_change(scorer: Scorer) -> str:
    """The cause of other results from the same scorer, as a clause."""
    if scorer.has_users_code:
        return f"something that {'the judge' if scorer.judge else 'a plugin'} depends on has changed"
    return "the machine or a library has changed"
