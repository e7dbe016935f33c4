"""A small language with subtypes, constants, an alias and a type that nothing gives."""

from evoarena.trees import ADD, COMPLEMENT, LITERAL, MULTIPLY, NUMBER, Node, Primitive, TreeLanguage, Type

ACTION = Type("Action")
PLACE = Type("Place")
PLAYER = Type("Player", (PLACE,))
FOOD = Type("Food", (PLACE,))
SIDE = Type("Side")
KEY = Type("Key")

_SIGNATURES = {
    "best": ((ACTION, ACTION), ACTION),
    "stay": ((NUMBER,), ACTION),
    "goTo": ((PLACE, NUMBER), ACTION),
    "eat": ((FOOD, NUMBER), ACTION),
    "attack": ((PLAYER, NUMBER), ACTION),
    "unlock": ((KEY, NUMBER), ACTION),
    "nearestEnemy": ((), PLAYER),
    "nearestFood": ((), FOOD),
    "base": ((SIDE,), PLACE),
    "MINE": ((), SIDE),
    "ENEMY": ((), SIDE),
    "health": ((), NUMBER),
    "distanceTo": ((PLACE,), NUMBER),
    "max": ((NUMBER, NUMBER), NUMBER),
    ADD: ((NUMBER, NUMBER), NUMBER),
    MULTIPLY: ((NUMBER, NUMBER), NUMBER),
    COMPLEMENT: ((NUMBER,), NUMBER),
}
TOY = TreeLanguage(
    ACTION,
    {name: Primitive(name, *types, "", is_constant=name.isupper()) for name, types in _SIGNATURES.items()},
    aliases={"enemy": "nearestEnemy"},
)


def is_well_typed(node: Node, wanted: Type = ACTION) -> bool:
    parameters, result = ((), NUMBER) if node.name == LITERAL else _SIGNATURES[node.name]
    arguments = zip(node.children, parameters, strict=True)
    return wanted in (result, *result.parents) and all(is_well_typed(*argument) for argument in arguments)
