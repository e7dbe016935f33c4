"""Questions that any brain may ask of its percept and memory."""

from evoarena.bots.mind import ABSENT, FIRST_ITEM, Mind
from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import Vec, distance
from evoarena.engine.body import can_take, has_bit, is_loaded
from evoarena.engine.rulebook import ItemKind, ItemType
from evoarena.navigation.graph import NOWHERE, locate, nearest_items

_OUT_OF_SIGHT = 1e9  # u added to a distance, so that a player in sight always counts as nearer


@kernel
def position_of(mind: Mind, thing: int) -> Vec:
    if thing < FIRST_ITEM:
        return mind.memory.tracks[thing].position
    return mind.routes.graph.landmarks[thing - FIRST_ITEM].position


@kernel
def node_of(mind: Mind, thing: int) -> int:
    if thing < FIRST_ITEM:
        return mind.routes.graph.nodes[locate(mind.routes.graph, position_of(mind, thing))].hub
    return mind.routes.graph.landmarks[thing - FIRST_ITEM].node


@kernel
def range_to(mind: Mind, thing: int) -> float:
    return distance(position_of(mind, thing), mind.percept.body.position)


@kernel
def is_in_sight(mind: Mind, thing: int) -> bool:
    if thing < FIRST_ITEM:
        return thing != ABSENT and mind.percept.players[thing].seen
    return mind.memory.beliefs[thing - FIRST_ITEM].in_sight_at == mind.percept.time


@kernel
def closest_enemy(mind: Mind) -> int:
    """The nearest in sight; else the nearest that was heard or is remembered."""
    best, least = ABSENT, INFINITY
    for index in range(mind.percept.player_count):
        contact = mind.percept.players[index]
        if contact.is_enemy and mind.memory.tracks[index].known_until > mind.percept.time:
            remoteness = range_to(mind, index) + (0.0 if contact.seen else _OUT_OF_SIGHT)
            if remoteness < least:
                best, least = index, remoteness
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
def has_ammunition(mind: Mind) -> bool:
    """Whether any weapon but a hand-to-hand one can fire."""
    for weapon in range(len(mind.rules.weapons)):
        reaches = (
            mind.rules.weapons[weapon].ammo_per_shot > 0 or not mind.rules.weapons[weapon].fires_on_contact
        )
        if reaches and is_loaded(mind.rules, mind.percept.inventory, weapon):
            return True
    return False
