"""How strong rule lists are: the `deathmatch` and `ctf` presets beside their controls, and `veteran`.

The language, the search and `veteran` were made on other maps than `MAPS`.
"""

import itertools
import statistics

from tables import estimate, heading, parser_for, row, runs_of, score_text, scores

import evoarena
from evoarena.evolving.experiment import load_experiment

NAMES = "dm4ish oa_dm3 oa_dm5 oa_dm6 kaos2 am_galmevish czest1tourney oacmpdm4 oa_minia czest1dm"
MAPS = [f"openarena:{name}" for name in NAMES.split()]
REAL_MAPS = [f"openarena:{name}" for name in ("oa_dm1", "oa_dm4", "aggressor", "oa_dm3", "oa_dm5", "kaos2")]
FLAG_MAPS = ["openarena:oa_ctf4ish", "openarena:oa_ctf2"]
MATCHES = 200  # of each champion against each control


def tuned_natives(options, name):
    """By CMA-ES, with the preset's fitness and at least as many matches."""
    preset = load_experiment("deathmatch", {}).settings
    budget = preset.population * preset.trials * preset.stop.generations
    same = {key: getattr(preset.champion, key) for key in ("candidates", "matches")}
    same |= {"mode": "deathmatch", "team_size": 1, "fitness": preset.fitness}
    generations = -(-budget // load_experiment("team", {}).settings.population)
    return runs_of(options, "team", options.controls, map=name, generations=generations, **same)


def against(runs, controls):
    """Each champion's score against one of the controls, which take turns."""
    pairs = zip(runs, itertools.cycle(controls))
    return [evoarena.compare(one.champion, other.champion, matches=MATCHES).score for one, other in pairs]


def frag_shares(runs, name):
    """The frags of both sides in each champion's matches against `native`, over those of two `native`s."""

    def frags(bot):
        return sum(one.frags for one in evoarena.play([bot, "native"], map=name, matches=MATCHES).players)

    usual = frags("native")
    return [frags(run.champion) / usual for run in runs]


def duels(options):
    heading("Map", "`native`", "Lowest", "Tuned `native`", "Random search", "Frags", "Nodes")
    columns, controls = [], []
    for name in MAPS:
        runs, tuned = runs_of(options, "deathmatch", map=name), tuned_natives(options, name)
        drawn = runs_of(options, "deathmatch", options.controls, map=name, method="random")
        found = scores(runs), against(runs, tuned), against(runs, drawn), frag_shares(runs, name)
        columns.append([statistics.mean(one) for one in found])
        controls.append([statistics.mean(scores(one)) for one in (tuned, drawn)])
        first, *others = (f"{mean:.2f}" for mean in columns[-1])
        sizes = [run.champion.nodes for run in runs]
        row(name.partition(":")[2], first, f"{min(found[0]):.2f}", *others, f"{min(sizes)}-{max(sizes)}")
    first, *others = (estimate(column, 2) for column in zip(*columns, strict=True))
    row("All", first, "", *others, "")
    tuned, drawn = (estimate(column, 2) for column in zip(*controls, strict=True))
    print(f"\nAgainst `native`, the tuned ones score {tuned} and those of random search {drawn}.")


def veteran(options):
    heading("Map", "Score of `veteran` against `native`")
    found = [evoarena.compare("veteran", "native", map=name, matches=1000) for name in MAPS]
    for name, one in zip(MAPS, found, strict=True):
        row(name.partition(":")[2], score_text(one))
    row("All", estimate([one.score for one in found]))


def real(options):
    """In the real game, against its own bot at the highest skill."""
    heading("Map", "Frags of `veteran`", "Frags of the game's bot")
    played = [evoarena.verify(["veteran", "openarena:Beret@5"], map=name, matches=4) for name in REAL_MAPS]
    for name, one in zip(REAL_MAPS, played, strict=True):
        row(name.partition(":")[2], *(player.frags for player in one.players))
    row("All", *(sum(one.players[seat].frags for one in played) for seat in (0, 1)))
    heading("Weapon", "Hit rate of `veteran`", "Hit rate of the game's bot")
    for weapon in sorted({weapon for one in played for weapon in one.accuracy[0]}):
        counts = (
            [one.accuracy[seat][weapon] for one in played if weapon in one.accuracy[seat]] for seat in (0, 1)
        )
        sums = [
            (sum(one.hit_rate * one.shots for one in own), sum(one.shots for one in own)) for own in counts
        ]
        row(weapon, *(f"{hits / max(shots, 1):.2f} of {shots:,}" for hits, shots in sums))


def flags(options):
    heading("Map", "Mean score against three `native`s", "Lowest", "Nodes")
    for name in FLAG_MAPS:
        runs = runs_of(options, "ctf", options.controls, map=name, team_size=3, yardsticks=[])
        sizes = [run.champion.nodes for run in runs]
        row(
            name.partition(":")[2],
            f"{statistics.mean(scores(runs)):.3f}",
            f"{min(scores(runs)):.3f}",
            f"{min(sizes)}-{max(sizes)}",
        )


def main() -> None:
    parts = {part.__name__: part for part in (duels, veteran, real, flags)}
    parser = parser_for(__doc__, parts, "evolution")
    parser.add_argument(
        "--controls", type=int, default=2, help="runs on a map, but for the champions of duels"
    )
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
