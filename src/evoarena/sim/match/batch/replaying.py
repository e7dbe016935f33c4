"""Recording a match of a policy, by playing its actions again."""

import itertools
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from evoarena.sim.match.batch.arenas import Arenas
from evoarena.sim.match.playing import MatchSpec
from evoarena.sim.match.recording import USUAL_EVENTS, Recording, watch


def replayed(spec: MatchSpec, actions: NDArray[Any]) -> Recording:
    """The match as far as the actions go. They have the rows of every seat without a bot, for each step."""
    room = max(spec.log_size, round(USUAL_EVENTS * len(spec.entrants) * spec.seconds))
    arenas = Arenas(replace(spec, log_size=room, keeps_state_logs=True), 1)
    arenas.schedule(0, spec.seed)
    arenas.start()
    (match,) = arenas.matches
    recording = watch(match, spec, itertools.chain([None], *map(arenas.ticks, actions)))
    if match.world.event_count > room:
        return replayed(replace(spec, log_size=match.world.event_count), actions)
    return recording
