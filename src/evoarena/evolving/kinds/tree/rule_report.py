"""The report on a rule list: how often each rule acts, and what the list loses without it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evoarena.common.statistics import mean_of
from evoarena.evolving.kinds.fixtures import FixtureJudge
from evoarena.pages.document import Section, Table
from evoarena.pages.sentences import percent
from evoarena.search.loop import Purpose, seeds_for
from evoarena.sim.bots.bot import Bot, language_of
from evoarena.trees import Node
from evoarena.trees.rule_lists import to_lines

_PLAYED = 240_000  # s of all players together, in all the matches with and without each rule


def rules_section(
    bot: Bot, shares: Sequence[float], judge: FixtureJudge[Bot], seed: int, most: int
) -> Section:
    """Play the bot without each rule in turn, in at most so many matches each."""
    tree, match = bot.brain, judge.referee.settings
    assert isinstance(tree, Node)
    lines, rules = to_lines(tree, language_of(tree)), tree.children
    lesser = [replace(bot, brain=Node(tree.name, rules[:at] + rules[at + 1 :])) for at in range(len(rules))]
    each = match.seconds * (match.opponents + 1) * match.team_size * (len(rules) + 1)
    count = max(min(2 * round(_PLAYED / each / 2), most), 2)
    played = judge.judge([bot, *lesser], seeds_for(seed, Purpose.PLAYING, 1, count))
    wins, leads = (played[name].reshape(len(rules) + 1, count, -1)[:, :, 0] for name in ("win", "lead"))
    rows = []
    for at, (line, share) in enumerate(zip(lines, shares, strict=True), 1):
        cost, low, high = mean_of(leads[0] - leads[at])
        rows.append(
            [line, percent(share), f"{np.mean(wins[at]):.2f}", f"{cost:z.1f} ({low:z.1f} to {high:z.1f})"]
        )
    text = (
        "A rule acts while it is the first on its subject that applies. With all its rules, the bot scores "
        f"{np.mean(wins[0]):.2f} and leads by {np.mean(leads[0]):.1f} in {count:,} further simulated "
        "matches. It played those again without each rule. Where the interval includes 0, they do not show "
        "that the rule helps."
    )
    heading = ["Rule", "Acts, of its time alive", "Score without it", "Lead lost without it (95% interval)"]
    return Section("What each rule does", text, table=Table(heading, rows))
