"""How strong a champion is, in words."""

from collections.abc import Sequence

from evoarena.common.statistics import Estimate, mean_of
from evoarena.common.wording import score_text
from evoarena.evolving.results import Finalist, Run
from evoarena.search.own_game import OwnBot
from evoarena.sim.bots.game_bot import GameBot


def verdict(run: Run) -> list[str]:
    if isinstance(run.champion, OwnBot):
        found, means_of = run.strength, ", ".join(f"{k} {v:.4g}" for k, v in run.statistics.items())
        return [
            f"Its mean fitness in {run.test_matches:,} fresh trials is {found.score:.4g}, "
            f"95% interval {found.low:.4g} to {found.high:.4g}.",
            *([f"On average: {means_of}."] if len(run.statistics) > 1 else []),
        ]
    if run.baselines:
        damage = run.baselines.get("champion", run.statistics)["damage_taken"]
        straight = run.baselines["straight"]["damage_taken"]
        return [
            f"It reaches the goal in {run.strength.score:.0%} of {run.test_matches:,} fresh trials, "
            f"95% interval {run.strength.low:.0%} to {run.strength.high:.0%}.",
            f"It takes {damage:.0f} damage in each, where running straight takes {straight:.0f}.",
        ]
    strength, means, ratio = run.strength, run.statistics, run.frag_ratio
    is_better, is_worse = strength.low > run.par, strength.high < run.par
    matches = f"{run.test_matches:,} fresh matches"
    if run.par == 0.5:
        verb = "beats" if is_better else "loses to" if is_worse else "is not clearly better or worse than"
        meaning = f"That is its share of wins in {matches}, a draw being half."
    else:
        clear = f"comes first {'more' if is_better else 'less'} often than"
        verb = clear if is_better or is_worse else "does not clearly come first more or less often than"
        meaning = f"That is its share of first places in {matches}, a tie being half. Par is {run.par:.3f}."
    lines = [
        f"It {verb} {run.opponent}: {score_text(*strength)}.",
        meaning,
        f"It averages {means['frags']:.1f} frags and {means['deaths']:.1f} deaths in {means['seconds']:g} s.",
    ]
    if means["captures"] or means["captures_against"]:
        lines.append(
            f"Captures for a player: {means['captures']:.2f}, and against: {means['captures_against']:.2f}."
        )
    if run.brain == "joint" and run.champion.dodger is None:
        lines.append("It has no dodger: in fresh matches, this tree did best without one.")
    if ratio:
        lines.append(
            f"A player makes {ratio.ratio:.3f} times the frags of an opponent, "
            f"95% interval {ratio.low:.3f} to {ratio.high:.3f}."
        )
    return lines


def mean_score(champions: Sequence[Finalist]) -> Estimate:
    """A share of wins has ends, and a fitness in a user's own game has none."""
    scores = [one.strength.score for one in champions]
    return mean_of(scores) if isinstance(champions[0].bot, OwnBot) else mean_of(scores).within(0, 1)


def how_to_add(run: Run) -> list[str]:
    if not isinstance(brain := getattr(run.champion, "brain", None), GameBot):
        return []
    command = f"addbot {brain.character} {brain.level}"
    return [f"Copy {run.archive} into the game's baseoa folder, and type in its console: {command}"]


def interval_text(estimate: Estimate) -> str:
    value, low, high = estimate
    return f"{value:.3f}" if not estimate.has_interval else f"{value:.3f} ({low:.3f} to {high:.3f})"
