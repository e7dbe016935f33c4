"""What each addition to the thesis's genetic programming is worth, at a tenth of its matches."""

from pathlib import Path

from tables import difference, estimate, heading, parser_for, row, runs_of, scores

SHORT = {"strafe": True, "candidates": 8, "matches": 8, "test_matches": 200}
CTF = SHORT | {"generations": 20, "yardsticks": []}
DEATHMATCH = SHORT | {
    "generations": 400,
    "training_matches": 1200,
    "map": "openarena:oa_dm1",
    "rules": "openarena",
}
UNSEEN = ["openarena:oa_dm3", "openarena:aggressor"]
OPERATORS = ["swap", "cross", "nudge", "branch"]

ADDITIONS = {
    "Random search": {"method": "random"},
    "`species`": {"species": True},
    **{f"`{name}`": {"operators": [name]} for name in OPERATORS},
    "All four operators": {"operators": OPERATORS},
    "`spare_dead_code`": {"spare_dead_code": True},
    "`leave_out` `time` and `sin`": {"leave_out": ["time", "sin"]},
    "`tactics`": {"functions": ["basic", "flags", "tactics"]},
    "`places`": {"functions": ["basic", "flags", "places"]},
}


def table(options, preset, plain, additions):
    heading("", "Score", "Gain", "Matches played")
    before = scores(runs_of(options, preset, **plain))
    for title, changes in ({"Plain": {}} | additions).items():
        runs = runs_of(options, preset, **plain | changes)
        played = sum(run.training_matches for run in runs) / len(runs)
        row(
            title,
            estimate(scores(runs)),
            difference(scores(runs), before) if changes else "",
            f"{played:,.0f}",
        )


def ctf(options):
    opponents = {
        "`sample` of 2, among 100 trees": {"population": 100, "generations": 38, "sample": 2},
        "`hall_of_fame` of 3": {"hall_of_fame": 3, "generations": 15},
        "100 trees against `flag-runner`": {
            "population": 100,
            "generations": 400,
            "training_matches": 3800,
            "coevolve": False,
        },
    }
    table(
        options, "kadlec-ctf", CTF, opponents | ADDITIONS | {"`start_from`": {"start_from": ["flag-runner"]}}
    )


def deathmatch(options):
    given = {"`start_from`": {"start_from": [str(Path(__file__).with_name("kadlec.bot").absolute())]}}
    table(options, "kadlec-deathmatch", DEATHMATCH, ADDITIONS | given)


def teams(options):
    senses = {"`team`": {"functions": ["basic", "flags", "team"]}}
    table(options, "kadlec-ctf", CTF | {"team_size": 2}, senses)


def elsewhere(options):
    """Tested on maps that no run trains on, against both opponents."""
    plain = DEATHMATCH | {"test_maps": UNSEEN, "test_opponents": ["hunter", "native"]}
    more = {
        "`more_maps`": {"more_maps": ["duel", "foundry"]},
        "`more_opponents`": {"more_opponents": ["native"]},
    }
    table(options, "kadlec-deathmatch", plain, more)


def main() -> None:
    parts = {part.__name__: part for part in (ctf, teams, deathmatch, elsewhere)}
    options = parser_for(__doc__, parts, "additions").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
