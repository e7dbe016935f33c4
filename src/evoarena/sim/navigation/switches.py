"""A bot's task of opening a door: go to its switch, work that, and come back."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Record
from evoarena.compiled.vectors import Vec, flat, unit
from evoarena.sim.engine.body import Body, MoverView
from evoarena.sim.navigation.graph import NOWHERE, Link, Switch, Work
from evoarena.sim.navigation.steering import WORK_MS, Wish, is_open

_SHOOTING_MS = 1200  # enough to turn, change weapons and fire


class SwitchTask(Record):
    switch: int  # or NOWHERE
    works_until: int  # 0 until the bot is at the switch
    expects_until: int  # the door to open, after it last worked a switch


@kernel
def must_go_to_switch(switch_task: SwitchTask, link: Link, view: MoverView, time: int) -> bool:
    is_coming = view.is_opening or time < switch_task.expects_until
    return link.switch != NOWHERE and not is_open(link, view) and not is_coming


@kernel
def begin_work(switch_task: SwitchTask, switch: Switch, time: int) -> None:
    needed = _SHOOTING_MS if switch.work == Work.SHOOT else WORK_MS
    switch_task.works_until = time + needed


@kernel
def work(switch_task: SwitchTask, switch: Switch, body: Body, to_spot: Vec, time: int) -> Wish:
    """One tick of working a switch.

    The bot keeps to the spot, as a trigger or a shot was proven only there.
    """
    if time >= switch_task.works_until:
        switch_task.switch, switch_task.works_until = NOWHERE, 0
        switch_task.expects_until = time + switch.patience_ms
    direction = unit(flat(switch.point - body.position)) if switch.work == Work.PUSH else to_spot
    return Wish(direction, False, False)
