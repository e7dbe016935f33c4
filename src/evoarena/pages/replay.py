"""A recorded match as the data that the viewer reads."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.records import as_numpy
from evoarena.networks import Network
from evoarena.pages.branches import acting, acting_rules, flattened, is_behaviour
from evoarena.pages.packing import packed
from evoarena.pages.scenery import PLACE_STEPS, scenery_of
from evoarena.sim.bots.bot import language_of
from evoarena.sim.bots.dodging import SIDESTEP
from evoarena.sim.bots.dodging.models import Sense
from evoarena.sim.bots.human.traits import HumanBrain
from evoarena.sim.bots.mind import DECISION_MS, FIRST_FLAG, FIRST_ITEM, FIRST_PLACE, Action
from evoarena.sim.bots.native import NativeBrain
from evoarena.sim.bots.native.plan import Reason, State, Task
from evoarena.sim.bots.native.wording import reason_text, state_text
from evoarena.sim.bots.tree.definition import DEFINITIONS
from evoarena.sim.bots.tree.interpreter import steps_of_nodes
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.probes import cast_rays
from evoarena.sim.engine.rulebook import TICK, TICK_MS, ItemKind
from evoarena.sim.engine.shapes import floats
from evoarena.sim.engine.world import Cause, EventKind
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.recording import Recording
from evoarena.sim.match.replay_geometry import routes_between
from evoarena.sim.navigation.graph import NOWHERE
from evoarena.trees import COMPLEMENT, LITERAL, NUMBER, Node
from evoarena.trees.rule_lists import MOVE, is_rule_list, rules_of, to_lines

VERSION = 1

# A table, and the steps to a unit in which the page keeps it.
_Tables = dict[str, tuple[NDArray[Any], int]]
_DIRECTION = 4096  # steps to the length of a unit vector
_NUMBER = 100  # steps to 1, for any other number

_TOLD = (EventKind.DEATH, EventKind.FLAG_TAKE, EventKind.FLAG_RETURN, EventKind.CAPTURE)
_ITEMS_A_WORD = 24  # bits that a float32 holds exactly


def replay_data(recording: Recording, has_brains: bool = True) -> dict[str, Any]:
    """All that the viewer needs of a match. Without `has_brains`, as in the corridor, only dodgers decide."""
    spec, compiled_map = recording.spec, recording.spec.baked_map.compiled_map
    physics, weapons = compiled_map.rulebook.physics, as_numpy(compiled_map.rulebook.weapons)
    tables = {
        name: (table, PLACE_STEPS if table.dtype == float else 1)
        for name, table in scenery_of(spec.baked_map).items()
    }
    tables |= _world(recording) | _missiles(recording) | _shots(recording) | _minds(recording)
    return {
        "version": VERSION,
        "subject": None,
        "map": compiled_map.level.name,
        "mode": str(compiled_map.mode) if has_brains else "dodging",
        "digest": recording.result.digest.hex(),
        "tick": TICK,
        "decision": DECISION_MS / 1000,
        "body": {"radius": physics.radius, "height": physics.height, "eye": physics.eye_height},
        "crouching": physics.crouch_height / physics.height,
        "players": [_player(recording, who, has_brains) for who in range(len(spec.entrants))],
        "weapons": [
            {"name": _words(name), "splash": float(weapons[number]["splash_radius"])}
            for number, name in enumerate(compiled_map.rules.weapons)
        ],
        "itemKinds": [
            ItemKind(kind).name.lower() for kind in as_numpy(compiled_map.rulebook.item_types)["kind"]
        ],
        "things": _thing_names(spec.baked_map),
        "firstItem": FIRST_ITEM,
        "itemsAWord": _ITEMS_A_WORD,
        "actions": [_words(action.name) for action in Action],
        "states": list(map(state_text, State)),
        "tasks": ["" if task is Task.OTHER else _words(task.name) for task in Task],
        "events": _events(recording),
        **packed(tables),
    }


def _words(name: str) -> str:
    return name.lower().replace("_", " ")


def _thing_names(baked_map: BakedMap) -> dict[int, str]:
    names = {thing: name for name, thing in baked_map.spots.items()}
    for team in range(len(baked_map.arena.bases)):
        names |= {FIRST_FLAG + team: f"{TEAMS[team]} flag", FIRST_PLACE + team: f"{TEAMS[team]} base"}
    return names


def _player(recording: Recording, who: int, has_brains: bool) -> dict[str, Any]:
    entrant = recording.spec.entrants[who]
    about: dict[str, Any] = {"team": entrant.team, "view": entrant.skill.field_of_view}
    if (bot := entrant.bot) is None:
        return about | {"name": entrant.name, "brain": "none"}
    about |= {"name": bot.name, "brain": "hunter" if has_brains else "none"}
    if isinstance(bot.dodger, Network):
        about["inputs"] = [{"name": name, "sense": Sense[name.upper()]} for name in bot.dodger.inputs]
    elif bot.dodger == SIDESTEP:
        about["inputs"] = []
    if isinstance(bot.brain, Node) and is_rule_list(bot.brain):
        about |= {"brain": "rules", "rules": _rules(bot.brain)}
    elif isinstance(bot.brain, Node):
        about |= {"brain": "tree", "nodes": _nodes(bot.brain, recording.spec.baked_map.constants_for(bot))}
    elif isinstance(bot.brain, NativeBrain | HumanBrain):
        changes = [
            [time / 1000, state, reason_text(Reason(reason))]
            for time, state, reason in recording.state_logs[who][["time", "state", "reason"]].tolist()
            if reason != Reason.UNCHANGED
        ]
        about |= {"brain": "native", "changes": changes}
    return about


def _kind_of(node: Node) -> str:
    if node.name not in DEFINITIONS or DEFINITIONS[node.name].primitive.is_constant:
        return "constant"
    if is_behaviour(node):
        return "behaviour"
    return "number" if DEFINITIONS[node.name].primitive.result == NUMBER else "thing"


def _rules(rule_list: Node) -> list[dict[str, Any]]:
    """A setting without a condition is not lit, since it would hide the rules that come and go."""
    language = language_of(rule_list)
    return [
        {"text": line, "isStanding": not conditions and language.type_of(order) != MOVE}
        for line, (conditions, order) in zip(to_lines(rule_list, language), rules_of(rule_list), strict=True)
    ]


def _nodes(tree: Node, constants: Sequence[tuple[str, int]]) -> list[dict[str, Any]]:
    return [
        {
            "name": {LITERAL: f"{one.node.value:g}", COMPLEMENT: "1 - x"}.get(one.node.name, one.node.name),
            "kind": _kind_of(one.node),
            "meaning": DEFINITIONS[one.node.name].primitive.meaning if one.node.name in DEFINITIONS else "",
            "parent": one.parent,
            "step": step,
        }
        for one, step in zip(flattened(tree), steps_of_nodes(tree, constants), strict=True)
    ]


def _events(recording: Recording) -> list[dict[str, Any]]:
    causes = dict(enumerate(recording.spec.baked_map.rules.weapons)) | {int(c): c.name for c in Cause}
    events = recording.result.events
    told = events[np.isin(events["kind"], _TOLD)][["kind", "time", "actor", "subject", "detail"]].tolist()
    return [
        {
            "kind": EventKind(kind).name.lower(),
            "time": time / 1000,
            "actor": actor,
            "subject": subject,
            "what": _words(causes[detail]) if kind == EventKind.DEATH else f"{TEAMS[detail]} flag",
        }
        for kind, time, actor, subject, detail in told
    ]


def _world(recording: Recording) -> _Tables:
    world, baked_map = recording.world, recording.spec.baked_map
    times, items = np.arange(len(world["alive"]))[:, None] * TICK_MS, as_numpy(baked_map.arena.items)
    whole = (
        "alive",
        "crouched",
        "health",
        "armour",
        "weapon",
        "score",
        "frags",
        "deaths",
        "captures",
        "flag_carrier",
    )
    return {
        **{name: (world[name], 1) for name in whole},
        **{name: (world[name], PLACE_STEPS) for name in ("position", "flag_position", "mover_offset")},
        "look": (world["look"], _DIRECTION),
        "item_position": (floats(items["position"]), PLACE_STEPS),
        "item_type": (items["type"], 1),
        "item_mover": (items["mover"], 1),
        "item_there": (world["item_returns"] <= times, 1),
        "drop_position": (world["drop_position"], 1),
        "drop_type": (np.where(world["drop_expires"] > times, world["drop_type"], -1), 1),
        "bases": (floats(as_numpy(baked_map.arena.bases)), PLACE_STEPS),
        "floor": (floats(as_numpy(recording.spec.navigation.graph.nodes)["position"]), 1),
    }


def _missiles(recording: Recording) -> _Tables:
    """The tables of flights: each missile's places frame by frame. Its owner and its end identify it."""
    missiles = np.concatenate(recording.missiles)
    frames = np.repeat(np.arange(len(recording.missiles)), list(map(len, recording.missiles)))
    keys = missiles[["owner", "weapon", "expires"]].tolist()
    flights: dict[tuple[int, ...], list[int]] = {}
    for _, in_frame in itertools.groupby(range(len(frames)), frames.__getitem__):
        twins = dict[tuple[int, ...], int]()  # pellets of one shot
        for row in in_frame:
            twins[keys[row]] = twins.get(keys[row], 0) + 1
            flights.setdefault((*keys[row], twins[keys[row]]), []).append(row)
    rows = [row for flight in flights.values() for row in flight]
    listed = [[frames[flight[0]], len(flight), *key[:2]] for key, flight in flights.items()]
    return {
        "flights": (np.array(listed).reshape(-1, 4), 1),  # the first frame, frames, owner and weapon
        "flight_position": (floats(missiles["position"])[rows], 1),
    }


def _shots(recording: Recording) -> _Tables:
    """The tables of instant shots, along the line of sight: up to whom they hurt, or else to the map."""
    compiled_map, world, events = (
        recording.spec.baked_map.compiled_map,
        recording.world,
        recording.result.events,
    )
    weapons, shots = as_numpy(compiled_map.rulebook.weapons), events[events["kind"] == EventKind.SHOT]
    shots = shots[weapons["speed"][shots["detail"]] == 0]
    frames, eye = shots["time"] // TICK_MS, np.array([0, 0, compiled_map.rulebook.physics.eye_height])
    starts, looks = floats(shots["position"]) + eye, world["look"][frames, shots["actor"]]
    reach = weapons["range"][shots["detail"]]
    hits, key = events[events["kind"] == EventKind.DAMAGE], ["time", "actor", "detail"]
    struck = dict(zip(hits[key].tolist(), floats(hits["position"]), strict=True))
    for row, shot in enumerate(shots[key].tolist()):
        if shot in struck:
            reach[row] = (struck[shot] + eye - starts[row]) @ looks[row]
    ways = looks * reach[:, None]
    free = cast_rays(compiled_map.empty_scene(), starts, starts + ways, meets_movers=False).fraction
    ends = starts + ways * free[:, None]
    return {"shots": (np.column_stack([frames, shots["actor"], starts, ends]), 1)}


def _minds(recording: Recording) -> _Tables:
    minds, baked_map = recording.minds, recording.spec.baked_map
    goals = np.where(minds["awake"], minds["goal"], NOWHERE)
    first_hops, hops = routes_between(recording.spec, minds["place"], goals)
    whole = ("awake", "action", "target", "state", "task", "seen", "heard", "threatened", "dodging")
    tables = {name: (minds[name], 1) for name in (*whole, "threat_position")}
    tables |= {name: (minds[name], _NUMBER) for name in ("dodge", "lane", "senses")}
    tables |= {"route": (first_hops, 1), "hops": (hops, 1), "items_seen": (_items_seen(recording), 1)}
    for who, entrant in enumerate(recording.spec.entrants):
        if not (entrant.bot and isinstance(tree := entrant.bot.brain, Node)):
            continue
        if is_rule_list(tree):
            tables[f"acting_{who}"] = acting_rules(tree, recording, who), 1
        else:
            kinds = {
                node["step"]: node["kind"] for node in _nodes(tree, baked_map.constants_for(entrant.bot))
            }
            is_thing = np.array([kinds[step] == "thing" for step in range(len(kinds))])
            things, numbers = (minds[name][:, who, : len(kinds)] for name in ("node_thing", "node_number"))
            tables[f"values_{who}"] = np.where(is_thing, things, numbers), _NUMBER
            tables[f"acting_{who}"] = acting(tree, recording, who), 1
    return tables


def _items_seen(recording: Recording) -> NDArray[np.int64]:
    """The items that each player saw, as bits indexed [decision, player, word]."""
    minds, count = recording.minds, len(recording.spec.baked_map.arena.items)
    is_listed = np.arange(minds["glimpses"].shape[2]) < minds["glimpse_count"][..., None]
    decisions, players, _ = places = np.nonzero(is_listed & minds["glimpsed_there"])
    words, bits = np.divmod(minds["glimpses"][places].astype(np.int64), _ITEMS_A_WORD)
    seen = np.zeros((*minds["awake"].shape, count // _ITEMS_A_WORD + 1), np.int64)
    np.bitwise_or.at(seen, (decisions, players, words), 1 << bits)
    return seen
