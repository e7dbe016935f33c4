"""What mates tell each other: enemies, when items return, and calls for help."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import ZERO
from evoarena.sim.bots.knowledge import is_known_mate, position_of, range_to
from evoarena.sim.bots.mind import ABSENT, NO_REPORT, MateReport, Mind
from evoarena.sim.bots.remembering import hear_of
from evoarena.sim.bots.style import Style

USUAL_DELAY = 0.5  # s from sending a report to hearing it
CALL_MS = 1500  # for how long a mate that has met an enemy is taken to be fighting


@kernel
def report_of(mind: Mind, claim: int) -> MateReport:
    """The bot's report. One that names an enemy is also a call for help."""
    percept, memory = mind.percept, mind.memory
    enemy = memory.enemy if memory.enemy != ABSENT and percept.players[memory.enemy].seen else ABSENT
    place = ZERO if enemy == ABSENT else position_of(mind, enemy)
    back_at = 0 if memory.taken_item == ABSENT else memory.beliefs[memory.taken_item].back_at
    return MateReport(
        True, percept.time, percept.body.position, enemy, place, claim, memory.taken_item, back_at
    )


@kernel
def report_by_rules(mind: Mind) -> MateReport:
    """The report of a rule list, which talks while a rule says so."""
    return (
        report_of(mind, mind.memory.fetching.item) if mind.memory.style[Style.SILENCE] == 0.0 else NO_REPORT
    )


@kernel
def take_in_reports(mind: Mind) -> None:
    percept, memory = mind.percept, mind.memory
    for mate in range(percept.player_count):
        report = percept.reports[mate]
        if report.is_sent:
            hear_of(mind, mate, report.position, report.time)
            if report.enemy != ABSENT:
                hear_of(mind, report.enemy, report.enemy_position, report.time)
                memory.calls_end[mate] = percept.time + CALL_MS
            if report.item != ABSENT and report.item_back_at > percept.time:
                memory.beliefs[report.item].back_at = report.item_back_at


@kernel
def nearest_caller(mind: Mind) -> int:
    """The nearest mate who calls for help, or ABSENT."""
    best, least = ABSENT, INFINITY
    for mate in range(mind.percept.player_count):
        is_calling = mind.memory.calls_end[mate] > mind.percept.time and is_known_mate(mind, mate)
        if is_calling and range_to(mind, mate) < least:
            best, least = mate, range_to(mind, mate)
    return best
