"""Questions that any brain may ask of its percept and memory."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import Vec, distance, dot
from evoarena.sim.bots.mind import ABSENT, FIRST_FLAG, FIRST_ITEM, FIRST_PLACE, Mind, Percept
from evoarena.sim.engine.body import can_take, has_bit, is_loaded
from evoarena.sim.engine.rulebook import FlagState, ItemKind, ItemType
from evoarena.sim.navigation.graph import KIND_COUNT, NEAREST_KEPT, NOWHERE, Nearest, locate

_OUT_OF_SIGHT = 1e9  # u added to a distance, so that a player in sight always counts as nearer
_CLOSE_CHASE = 500.0  # u within which a bot heads for a player itself, and not for its district
_STARTLED_MS = 500  # after a hit, for which a bot turns toward it
_LAPSE_MS = 10_000  # for which a forgetful player overlooks the same items
_IN_MIND_MS = 30_000  # for which a forgetful player thinks of an item that it has seen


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
def _node_to_chase(mind: Mind, position: Vec) -> int:
    """The goal for something that moves. It is only as exact as the distance calls for."""
    nodes = mind.routes.graph.nodes
    node = nodes[locate(mind.routes.graph, position)]
    is_near = distance(position, mind.percept.body.position) < _CLOSE_CHASE
    return node.hub if is_near or node.district == nodes[mind.percept.node].district else node.district


@kernel
def _node_of_flag(mind: Mind, team: int) -> int:
    graph, belief, state = mind.routes.graph, mind.memory.flags[team], mind.percept.flags[team].state
    if state == FlagState.HOME or not belief.is_located:
        return graph.places[team if belief.is_located else 1 - team].node
    return (
        _node_to_chase(mind, belief.position) if state == FlagState.HELD else locate(graph, belief.position)
    )


@kernel
def node_of(mind: Mind, thing: int) -> int:
    graph = mind.routes.graph
    if thing < FIRST_ITEM:
        return _node_to_chase(mind, position_of(mind, thing))
    if thing < FIRST_FLAG:
        return graph.landmarks[thing - FIRST_ITEM].node
    if thing < FIRST_PLACE:
        return _node_of_flag(mind, thing - FIRST_FLAG)
    return graph.places[thing - FIRST_PLACE].node


@kernel
def position_of_node(mind: Mind, node: int) -> Vec:
    return mind.routes.graph.nodes[node].position


@kernel
def is_at_node(mind: Mind, node: int) -> bool:
    return node == mind.percept.node


@kernel
def nearest_of(mind: Mind, kind: int) -> Nearest:
    """The items of a kind that the bot can reach soonest."""
    return mind.routes.graph.nearest[mind.percept.node * KIND_COUNT + kind]


@kernel
def is_known(mind: Mind, player: int) -> bool:
    """Whether the bot still has an idea of where the player is."""
    return mind.memory.tracks[player].known_until > mind.percept.time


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
def can_shoot_at(mind: Mind, player: int) -> bool:
    """Whether a player is in sight, and not behind glass or a grate."""
    return is_in_sight(mind, player) and not mind.percept.players[player].is_shielded


@kernel
def carries_a_flag(mind: Mind, player: int) -> bool:
    red, blue = mind.percept.flags[0], mind.percept.flags[1]
    return mind.rules.has_flags and player != ABSENT and player in (red.carrier, blue.carrier)


@kernel
def has_defenders_role(mind: Mind) -> bool:
    """Every third player of a team is a defender."""
    return mind.percept.rank % 3 == 2


@kernel
def closest_player(mind: Mind, is_enemy: bool, passed_over: int) -> int:
    """The nearest enemy or mate in sight, else the nearest known, of those with no bit in `passed_over`."""
    percept, best, least = mind.percept, ABSENT, INFINITY
    for index in range(percept.player_count):
        contact = percept.players[index]
        if contact.is_enemy == is_enemy and is_known(mind, index) and not has_bit(passed_over, index):
            remoteness = range_to(mind, index) + (0.0 if can_shoot_at(mind, index) else _OUT_OF_SIGHT)
            if remoteness < least:
                best, least = index, remoteness
    return best


@kernel
def closest_enemy(mind: Mind) -> int:
    return closest_player(mind, True, 0)


@kernel
def is_startled(percept: Percept) -> bool:
    """Whether the bot was just hurt, and from a direction that it could turn to."""
    return percept.time - percept.hurt_at < _STARTLED_MS and dot(percept.hurt_from, percept.hurt_from) > 0.0


@kernel
def is_known_mate(mind: Mind, player: int) -> bool:
    return not mind.percept.players[player].is_enemy and is_known(mind, player)


@kernel
def closest_mate(mind: Mind) -> int:
    best, least = ABSENT, INFINITY
    for index in range(mind.percept.player_count):
        if is_known_mate(mind, index) and range_to(mind, index) < least:
            best, least = index, range_to(mind, index)
    return best


@kernel
def type_of(mind: Mind, item: int) -> ItemType:
    return mind.rules.item_types[mind.routes.graph.landmarks[item].type]


@kernel
def is_in_mind(mind: Mind, item: int) -> bool:
    return mind.percept.time - mind.memory.beliefs[item].in_sight_at < _IN_MIND_MS


@kernel
def has_forgotten(mind: Mind, item: int) -> bool:
    """A forgetful player overlooks a share of the items that it has not seen lately, others now and then."""
    if mind.reflexes.forgetfulness == 0.0 or is_in_mind(mind, item):
        return False
    return (37 * item + 61 * int(mind.percept.time / _LAPSE_MS)) % 100 < 100 * mind.reflexes.forgetfulness


@kernel
def is_worth_fetching(mind: Mind, item: int) -> bool:
    """Whether the item is believed to be there, can be reached, and is of use now."""
    is_away = mind.memory.beliefs[item].back_at > mind.percept.time
    if is_away or mind.routes.graph.landmarks[item].node == NOWHERE or has_forgotten(mind, item):
        return False
    kind, inventory = type_of(mind, item), mind.percept.inventory
    is_owned = has_bit(inventory.owned, kind.of)
    if kind.kind == ItemKind.AMMO and not is_owned:
        return False
    if kind.kind == ItemKind.WEAPON and is_owned and 2 * inventory.ammo[kind.of] >= kind.amount:
        return False
    return can_take(mind.rules, inventory, kind)


@kernel
def closest_item(mind: Mind, kind: ItemKind) -> int:
    """The soonest reached item of that kind that is worth fetching, as a thing; or ABSENT."""
    items = nearest_of(mind, kind).items
    for rank in range(NEAREST_KEPT):
        if items[rank] == NOWHERE:
            break
        if is_worth_fetching(mind, items[rank]):
            return FIRST_ITEM + items[rank]
    return ABSENT


@kernel
def greatest_item(mind: Mind, kind: ItemKind) -> int:
    """The item of that kind that gives most, there or not; of equals, that which can be had soonest."""
    nearest = nearest_of(mind, kind)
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
    for index in range(len(mind.rules.weapons)):
        weapon = mind.rules.weapons[index]
        reaches = weapon.ammo_per_shot > 0 or not weapon.fires_on_contact
        if reaches and is_loaded(mind.rules, mind.percept.inventory, index):
            return True
    return False
