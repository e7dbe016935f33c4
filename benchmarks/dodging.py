"""The `dodge` preset in the corridor, and dodgers in whole matches."""

import functools
from pathlib import Path

import numpy as np
from openarena_ranges import arenas
from tables import difference, estimate, heading, means, parser_for, row, runs_of, scores

import evoarena
from evoarena.compiled.records import as_numpy
from evoarena.contests.maps import load_place
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.probes import cast_rays
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.shapes import floats

ROCKETEER = str(Path(__file__).with_name("rocketeer.bot").absolute())
ROCKET_RULES = str(Path(__file__).with_name("rocket-rules.toml").absolute())
TRAINING_MAPS = [f"openarena:{name}" for name in ("oa_shine", "czest1dm", "am_galmevish", "oa_dm7")]
JOINT_MAP = TRAINING_MAPS[0]


def corridor(options):
    groups = {
        "`dodge`": runs_of(options, "dodge"),
        "Random search": runs_of(options, "dodge", method="random"),
    }
    heading("", "Reaches the goal", "Damage", "Best run", "Hidden neurons")
    for name in ("straight", "sidestep"):
        found = [run.baselines[name] for run in groups["`dodge`"]]
        row(
            name, estimate([one["win"] for one in found]), estimate([one["damage_taken"] for one in found], 1)
        )
    for title, runs in groups.items():
        best = min(runs, key=lambda run: run.statistics["damage_taken"] - 100 * run.strength.score)
        hidden = np.median([run.champion.dodger.hidden for run in runs])
        cells = estimate(scores(runs)), estimate(means(runs, "damage_taken"), 1)
        row(title, *cells, f"{best.strength.score:.2f}, {best.statistics['damage_taken']:.0f}", f"{hidden:g}")


def personality(options):
    cautious = runs_of(options, "dodge", fitness="4 * progress + pace + 4 * health_left * progress")
    rushing = runs_of(options, "dodge", fitness="4 * progress + 4 * pace + health_left * progress / 4")
    heading("", "Cautious", "Rushing", "Difference")
    for name, digits in (("pace", 2), ("damage_taken", 1), ("win", 2)):
        one, other = means(cautious, name), means(rushing, name)
        row(f"`{name}`", estimate(one, digits), estimate(other, digits), difference(one, other, digits))


def openness(name):
    """The share of the pairs of a map's items that see each other; 0 if it has no rocket launcher."""
    level, rules = load_place(name, None)
    if not any(one.classname == "weapon_rocketlauncher" for one in level.entities):
        return 0.0
    compiled_map = compile_map(level, rules, Mode.DEATHMATCH)
    eyes = floats(as_numpy(compiled_map.arena.items)["position"]) + np.array([0, 0, 32])
    ones, others = np.triu_indices(len(eyes), 1)
    return cast_rays(compiled_map.empty_scene(), eyes[ones], eyes[others]).is_clear.mean()


@functools.cache
def open_maps():
    """The most open of the game's own deathmatch maps, but for those of training and their variants."""
    names = [f"openarena:{name}" for name, (has_flags, _) in arenas().items() if not has_flags]
    return sorted((name for name in names if not name.startswith(tuple(TRAINING_MAPS))), key=openness)[:-7:-1]


def unseen(options):
    """Dodgers for the rocketeer, in matches against the rocketeer without one."""
    given = {
        "map": TRAINING_MAPS[0],
        "more_maps": TRAINING_MAPS[1:],
        "opponent": ROCKETEER,
        "start_from": [ROCKETEER],
    }
    given |= {"tree_turns": 0, "pruning_matches": 0, "test_matches": 100}
    searches = {
        "NEAT, 90 generations": {"generations": 90},
        "NEAT, 30 generations": {"generations": 30},
        "Random search, 30 generations": {"generations": 30, "neat.method": "random"},
    }
    dodgers = {"`sidestep`": ["sidestep"] * options.runs}
    for title, search in searches.items():
        dodgers[title] = [run.folder for run in runs_of(options, "deathmatch-joint", **given, **search)]
    heading("Dodger", *open_maps(), "All", "Gain over `sidestep`")
    means = {}
    for title, names in dodgers.items():
        bots = [f"{ROCKETEER}+{one}" for one in names]
        table = np.array([against(ROCKETEER, bots, map=name) for name in open_maps()])
        means[title] = table.mean(axis=0)
        gain = "" if title == "`sidestep`" else difference(means[title], means["`sidestep`"])
        row(title, *(f"{one:.2f}" for one in table.mean(axis=1)), estimate(means[title]), gain)


def against(opponent, bots, matches=200, **options):
    """Each on seeds of its own."""
    return [
        evoarena.compare(bot, opponent, seed=1000 + number, matches=matches, **options).score
        for number, bot in enumerate(bots)
    ]


def joint(options):
    """Champions of `deathmatch-joint`, with their dodgers and without."""
    heading("Tree", "Rules", "With its dodger", "Without", "Gain")
    for tree, rules, changes in (
        ("Expression", "Rockets alone", {"functions": ["basic"], "rules": ROCKET_RULES}),
        ("Expression", "`openarena`", {"functions": ["basic"]}),
        ("Rule list", "`openarena`", {}),
    ):
        runs = runs_of(options, "deathmatch-joint", map=JOINT_MAP, **changes)
        bots = ([f"{run.folder}{end}" for run in runs] for end in ("", "+none"))
        both, alone = (against("native", names, 2000) for names in bots)
        row(tree, rules, estimate(both), estimate(alone), estimate(np.subtract(both, alone)))


def main() -> None:
    parts = {part.__name__: part for part in (corridor, personality, unseen, joint)}
    options = parser_for(__doc__, parts, "dodging").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
