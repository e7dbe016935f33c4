"""Choosing among versions of a map or its rules by their matches, for `tune-rules` and `repair`."""

from collections.abc import Callable, Sequence

from evoarena.playtesting.playtester import Playtester
from evoarena.search.loop.choosing import rounds_for, winner_by_halving

Contestant = Callable[[int], float]  # plays the round of that number, and gives its loss over all so far


def least_loss_first(playtester: Playtester, contestants: Sequence[Contestant], share: float) -> list[int]:
    """The contestants' indexes, by successive halving. All play the same seeds, and even a lone one plays."""
    played, order = 0, list(range(len(contestants)))

    def ranked(left: list[int], _: int) -> list[int]:
        nonlocal played
        for _ in playtester.rounds(share / max(rounds_for(len(contestants)), 1)):
            losses, played = {at: contestants[at](played) for at in left}, played + 1
        order[: len(left)] = sorted(left, key=losses.__getitem__)
        return order[: len(left)]

    if len(order) > 1:
        winner_by_halving(order.copy(), ranked)
    elif order:
        ranked([0], 0)
    return order
