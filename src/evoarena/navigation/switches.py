"""The errand of opening a door: go to its switch, work that, and come back."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Record
from evoarena.compiled.vectors import Vec, flat, unit
from evoarena.engine.body import Body, MoverView
from evoarena.navigation.graph import NOWHERE, Link, Switch, Work
from evoarena.navigation.steering import WORK_MS, Wish, is_open

_SHOOTING_MS = 1200  # enough to turn, change weapons and fire


class Errand(Record):
    switch: int  # or NOWHERE
    works_until: int  # 0 until the bot is at the switch
    expects_until: int  # the door to open, after the last errand


@kernel
def must_fetch(errand: Errand, link: Link, view: MoverView, time: int) -> bool:
    is_coming = view.is_opening or time < errand.expects_until
    return link.switch != NOWHERE and not is_open(link, view) and not is_coming


@kernel
def begin_work(errand: Errand, switch: Switch, time: int) -> None:
    needed = _SHOOTING_MS if switch.work == Work.SHOOT else WORK_MS
    errand.works_until = time + needed


@kernel
def work(errand: Errand, switch: Switch, body: Body, to_spot: Vec, time: int) -> Wish:
    """A trigger or a line of fire was proven only on the very spot."""
    if time >= errand.works_until:
        errand.switch, errand.works_until, errand.expects_until = NOWHERE, 0, time + switch.patience_ms
    return Wish(
        unit(flat(switch.point - body.position)) if switch.work == Work.PUSH else to_spot, False, False
    )
