"""Telling a designer which entities do nothing here, and what was likely meant."""

from collections import Counter

from evoarena.common.errors import CLOSE, nearest
from evoarena.sim.engine import entities as quake
from evoarena.sim.engine.builder import ArenaBuilder
from evoarena.sim.engine.mover_entities import MOVERS
from evoarena.sim.engine.wiring import TARGETS, TRIGGERS
from evoarena.sim.maps.classnames import DESTINATION, FAMILIAR_CLASSES, TARGET
from evoarena.sim.maps.dialects.choosing import bundled_dialects
from evoarena.sim.maps.level import Entity, LeftOut

_MECHANISMS = {"func_static", "func_wall", *MOVERS, *TRIGGERS, *TARGETS}
_POINTS = {DESTINATION, TARGET, "target_location", "target_push", "target_teleporter", "path_corner"}
_FIRING = ("func_button", "func_door", "func_train", "trigger_multiple", *TARGETS, "path_corner")


def list_what_is_left_out(builder: ArenaBuilder) -> None:
    simulated = _MECHANISMS | builder.rules.items.keys()
    known = simulated | FAMILIAR_CLASSES | _POINTS
    for name, count in Counter(entity.classname for entity in builder.entities).items():
        first = builder.of_class(name)[0]
        left_out = LeftOut(name[:60], count, quake.is_item(first))
        if name not in known and (meant := _slip_for(name, known)):
            message = f"There is no class {name[:60]} ({count} in the map). Did you mean {meant}?"
            builder.report("unknown-class", "warning", first, message, left_out)
        elif name not in simulated and quake.has_effect(first):
            _report_class(builder, first, left_out)
    for entity in builder.of_class(*_FIRING):
        if sentence := builder.loose_target(entity):
            builder.report(
                "no-target", "warning", entity, f"A {entity.classname} sets nothing off. {sentence}"
            )


def _slip_for(name: str, known: set[str]) -> str | None:
    """The class that differs from this one by a slip. One with a further word is another class."""
    meant = nearest(name, known, CLOSE)
    return meant if meant and abs(len(meant) - len(name)) <= 2 and name != "misc_teleporter" else None


def _report_class(builder: ArenaBuilder, first: Entity, left_out: LeftOut) -> None:
    name, rules = left_out.classname, builder.rules
    subject = f"{name} ({left_out.count} in the map)"
    if quake.is_still(first):
        message = f"Taken to be solid and to stand still: {subject}."
    elif left_out.are_items and rules.items:
        subject = f'{name} = "{_likeliest_item(name, list(rules.items))}" ({left_out.count} in the map)'
        message = (
            f"A pickup that the {rules.name} rules do not know is left out. To play it, say what it stands "
            f"for under [classes] in a rule file, such as: {subject}."
        )
    else:
        message = f"Not simulated under the {rules.name} rules: {subject}."
    builder.report("not-simulated", "note", first, message, left_out, subject=subject)


def _likeliest_item(name: str, items: list[str]) -> str | None:
    """What some dialect makes of a class, or else the item that shares most words or letters with it."""
    meant = (dialect.conversion(name).becomes for dialect in bundled_dialects().values())
    shared = {item: len(set(item.split("_")) & set(name.split("_"))) for item in items}
    kin = [item for item in items if shared[item] == max(shared.values())]
    return next((item for item in meant if item in items), None) or nearest(name, kin, 0)
