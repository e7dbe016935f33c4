"""Questions that any brain may ask of its percept and memory."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import Vec, distance, dot
from evoarena.sim.bots.mind import ABSENT, FIRST_FLAG, FIRST_ITEM, FIRST_PLACE, Mind, Percept
from evoarena.sim.engine.body import can_take, has_bit, is_loaded
from evoarena.sim.engine.rulebook import FlagState, ItemKind, ItemType
from evoarena.sim.navigation.graph import KIND_COUNT, NEAREST_KEPT, NOWHERE, locate, nearest_items

_OUT_OF_SIGHT = 1e9  # u added to a distance, so that a player in sight always counts as nearer
_STARTLED_MS = 500


@kernel
def position_of(mind: Mind, thing: int) -> Vec:
    if thing < FIRST_ITEM:
        return mind.memory.tracks[thing].position
    if thing < FIRST_FLAG:
        return mind.routes.graph.landmarks[thing - FIRST_ITEM].position
    if thing < FIRST_PLACE:
        return mind.memory.flags[thing - FIRST_FLAG].position
    return mind.routes.graph.places[thing - FIRST_PLACE].position


@kernel
def _node_of_flag(mind: Mind, team: int) -> int:
    graph, belief, state = mind.routes.graph, mind.memory.flags[team], mind.percept.flags[team].state
    if state == FlagState.HOME or not belief.is_located:
        return graph.places[team if belief.is_located else 1 - team].node
    node = locate(graph, belief.position)
    return graph.nodes[node].hub if state == FlagState.HELD else node


@kernel
def node_of(mind: Mind, thing: int) -> int:
    graph = mind.routes.graph
    if thing < FIRST_ITEM:
        return graph.nodes[locate(graph, position_of(mind, thing))].hub
    if thing < FIRST_FLAG:
        return graph.landmarks[thing - FIRST_ITEM].node
    return (
        _node_of_flag(mind, thing - FIRST_FLAG)
        if thing < FIRST_PLACE
        else graph.places[thing - FIRST_PLACE].node
    )


@kernel
def range_to(mind: Mind, thing: int) -> float:
    return distance(position_of(mind, thing), mind.percept.body.position)


@kernel
def is_in_sight(mind: Mind, thing: int) -> bool:
    if thing < FIRST_ITEM:
        return thing != ABSENT and mind.percept.players[thing].seen
    if thing < FIRST_FLAG:
        return mind.memory.beliefs[thing - FIRST_ITEM].in_sight_at == mind.percept.time
    if thing < FIRST_PLACE:
        return mind.percept.flags[thing - FIRST_FLAG].seen
    return mind.percept.flags[thing - FIRST_PLACE].is_stand_seen  # no other place can be asked about


@kernel
def carries_a_flag(mind: Mind, player: int) -> bool:
    flags = mind.percept.flags
    return (
        mind.rules.has_flags
        and player != ABSENT
        and (flags[0].carrier == player or flags[1].carrier == player)
    )


@kernel
def closest_player(mind: Mind, is_enemy: bool, passed_over: int) -> int:
    """Of those with no bit in `passed_over`: the nearest in sight, else the nearest heard or remembered."""
    percept, best, least = mind.percept, ABSENT, INFINITY
    for index in range(percept.player_count):
        contact, is_known = percept.players[index], mind.memory.tracks[index].known_until > percept.time
        if contact.is_enemy == is_enemy and is_known and not has_bit(passed_over, index):
            remoteness = range_to(mind, index) + (0.0 if contact.seen else _OUT_OF_SIGHT)
            if remoteness < least:
                best, least = index, remoteness
    return best


@kernel
def closest_enemy(mind: Mind) -> int:
    return closest_player(mind, True, 0)


@kernel
def is_startled(percept: Percept) -> bool:
    """Just hurt, and from a direction that it could turn to."""
    return percept.time - percept.hurt_at < _STARTLED_MS and dot(percept.hurt_from, percept.hurt_from) > 0.0


@kernel
def closest_mate(mind: Mind) -> int:
    best, least = ABSENT, INFINITY
    for index in range(mind.percept.player_count):
        is_known = mind.memory.tracks[index].known_until > mind.percept.time
        if is_known and not mind.percept.players[index].is_enemy and range_to(mind, index) < least:
            best, least = index, range_to(mind, index)
    return best


@kernel
def type_of(mind: Mind, item: int) -> ItemType:
    return mind.rules.item_types[mind.routes.graph.landmarks[item].type]


@kernel
def is_worth_fetching(mind: Mind, item: int) -> bool:
    """Believed to be there, within reach, and of use now."""
    if (
        mind.memory.beliefs[item].back_at > mind.percept.time
        or mind.routes.graph.landmarks[item].node == NOWHERE
    ):
        return False
    kind, inventory = type_of(mind, item), mind.percept.inventory
    if kind.kind == ItemKind.AMMO and not has_bit(inventory.owned, kind.of):
        return False
    if (
        kind.kind == ItemKind.WEAPON
        and has_bit(inventory.owned, kind.of)
        and 2 * inventory.ammo[kind.of] >= kind.amount
    ):
        return False
    return can_take(mind.rules, inventory, kind)


@kernel
def closest_item(mind: Mind, kind: ItemKind) -> int:
    """The thing worth fetching that is soonest reached."""
    items = nearest_items(mind.routes.graph, mind.percept.node, kind)
    for rank in range(len(items)):
        if items[rank] == NOWHERE:
            break
        if is_worth_fetching(mind, items[rank]):
            return FIRST_ITEM + items[rank]
    return ABSENT


@kernel
def greatest_item(mind: Mind, kind: ItemKind) -> int:
    """The thing that gives most, whether or not it is there; of equals, that which can be had soonest."""
    nearest = mind.routes.graph.nearest[mind.percept.node * KIND_COUNT + kind]
    best, most, soonest = ABSENT, -1, 0
    for rank in range(NEAREST_KEPT):
        item = nearest.items[rank]
        if item == NOWHERE:
            break
        amount = type_of(mind, item).amount
        wait = max(nearest.costs[rank], mind.memory.beliefs[item].back_at - mind.percept.time)
        if amount > most or (amount == most and wait < soonest):
            best, most, soonest = FIRST_ITEM + item, amount, wait
    return best


@kernel
def has_ammunition(mind: Mind) -> bool:
    """Whether any weapon but a hand-to-hand one can fire."""
    for weapon in range(len(mind.rules.weapons)):
        reaches = (
            mind.rules.weapons[weapon].ammo_per_shot > 0 or not mind.rules.weapons[weapon].fires_on_contact
        )
        if reaches and is_loaded(mind.rules, mind.percept.inventory, weapon):
            return True
    return False
