"""What holding each major item is worth: in the next fight, and for the match."""

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.common.wording import capitalised
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Insight, Row, Table, Topic
from evoarena.playtesting.playtest_map import Mask
from evoarena.playtesting.playtester import MATCH_SECONDS
from evoarena.playtesting.study.matches import StudiedMatches, share_in, share_text, win_shares
from evoarena.sim.engine.shapes import Floats

_LASTING = 30.0  # s for which armour, health or a powerup counts as held; a weapon is held until death


def study(matches: StudiedMatches) -> Topic | None:
    playtest_map, log, wins = matches.map, matches.even, win_shares(matches.even)
    if not (majors := playtest_map.majors):
        return None
    fights = {
        item: _fights_won(log, item, MATCH_SECONDS if item in playtest_map.weapon_items else _LASTING)
        for item in majors
    }
    firsts = {item: _won_by_first_taker(log, item, wins) for item in majors}
    taken = {item: float((matches.ordinary.taken[:, item] > 0).mean()) for item in majors}
    ranked = sorted(majors, key=lambda item: -(one.low if (one := fights[item]) else -1))
    rows = [
        Row(
            [
                playtest_map.item_name(item),
                share_text(fights[item]),
                share_text(firsts[item]),
                f"{taken[item]:.0%}",
            ]
        )
        for item in ranked
    ]
    note = (
        f"The first two columns are from {len(log):,} matches between equal copies of native, so 50% means "
        "no advantage. A fight counts if only one of the two has taken the item in that life, and within "
        f"{_LASTING:g} s unless it is a weapon. The last is the share of ordinary matches in which it is "
        "taken."
    )
    table = Table(
        "", ["Item", "Its holder wins a fight", "Its first taker wins the match", "Taken"], rows, note
    )
    insights, figures = list[Insight](), dict[str, float]()
    if (best := fights[ranked[0]]) and best.low > 0.5:
        text = f"{capitalised(playtest_map.item_name(ranked[0]))} is the item to hold: "
        if (first := firsts[ranked[0]]) and first.low > 0.5:
            text += f"whoever takes it first wins {first.value:.0%} of the matches, and "
        insights.append(
            Insight(
                f"{text}its holder wins {best.value:.0%} of the fights against one without it.",
                1.3,
                figure="item_control",
            )
        )
        figures["item_control"] = best.value
    if taken[least := min(majors, key=taken.__getitem__)] < 0.5:
        text = f"Nobody takes {playtest_map.item_name(least)} in {1 - taken[least]:.0%} of the matches."
        insights.append(Insight(text, 1.1 - taken[least]))
    return Topic("Item control", insights, [table], figures)


def _fights_won(log: Log, item: int, lasting: float) -> Estimate | None:
    """The holder's share of the frags between a player who holds the item and one who does not."""

    def clock(matches: Floats, seats: Floats, times: Floats) -> Floats:
        """A time on which each seat of each match has a stretch of its own."""
        return np.asarray((matches * log.teams.shape[1] + seats) * 10 * MATCH_SECONDS + times)

    def latest(times: Floats, now: Floats) -> Floats:
        ordered = np.append(-np.inf, np.sort(times))
        return np.asarray(ordered[np.searchsorted(ordered, now) - 1])

    def holds(seats: Floats) -> Mask:
        now = clock(log.match, seats, log.time)
        since = latest(
            clock(log.pickup_match, log.pickup_seat, log.pickup_time)[log.pickup_item == item], now
        )
        return np.asarray(
            (now - since <= lasting)
            & (since > latest(clock(log.match, log.subject, log.time)[log.deaths], now))
        )

    killers, victims = holds(log.actor), holds(log.subject)
    is_uneven = log.frags & (killers != victims)
    return share_in(log, log.match[is_uneven], killers[is_uneven])


def _won_by_first_taker(log: Log, item: int, wins: Floats) -> Estimate | None:
    rows = np.flatnonzero(log.pickup_item == item)
    numbers, firsts = np.unique(log.pickup_match[rows].astype(int), return_index=True)
    return share_in(log, numbers, wins[numbers, log.pickup_seat[rows[firsts]].astype(int)])
