"""Why native bots changed state in a match, in words."""

from dataclasses import dataclass, replace

from evoarena.sim.bots.native.plan import Reason, State
from evoarena.sim.bots.native.wording import reason_text, state_text
from evoarena.sim.match.playing import Match, MatchSpec


@dataclass(frozen=True)
class StateChange:
    seconds: float
    player: int  # an index into the players
    state: str  # the new one
    reason: str


def state_changes(spec: MatchSpec) -> list[StateChange]:
    """The bots' changes of state, in order of time. Logging them does not change a match."""
    with spec.baked_map.borrow_routes(spec.variant) as routes:
        match = Match(replace(spec, keeps_state_logs=True), routes)
        match.finish()
    changes = [
        StateChange(time / 1000, who, state_text(State(state)), reason_text(Reason(reason)))
        for who in range(len(spec.entrants))
        for time, state, reason in match.state_log(who)[["time", "state", "reason"]].tolist()
        if reason != Reason.UNCHANGED
    ]
    return sorted(changes, key=lambda change: change.seconds)
