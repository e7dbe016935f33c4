"""Keeping the memory up to date with the percept."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import seed_rng
from evoarena.compiled.vectors import ZERO, Vec, distance
from evoarena.sim.bots.appraisal import forget_foes
from evoarena.sim.bots.knowledge import is_known, range_to, type_of
from evoarena.sim.bots.mind import ABSENT, DECISION_MS, Mind
from evoarena.sim.engine.rulebook import NEVER, FlagState
from evoarena.sim.navigation.following import start_afresh
from evoarena.sim.navigation.graph import NOWHERE

_MEMORY_MS = 7500  # of a player who is neither seen nor heard
_VAGUE_MS = 1000  # the area that the team display names is as good as a sighting this old
_SEARCHED = 100.0  # u from where a player was last known to be
_GUESSED_WAIT = 0.5  # of the respawn time, for an item that is found missing


@kernel
def open_mind(mind: Mind, seed: int, seat: int) -> None:
    """Set the memory up for a new match."""
    seed_rng(mind.memory.rng, seed, seat)
    expect_items(mind)


@kernel
def expect_items(mind: Mind) -> None:
    """The rules say when each item first appears."""
    for index in range(len(mind.routes.graph.landmarks)):
        belief = mind.memory.beliefs[index]
        belief.back_at, belief.in_sight_at = type_of(mind, index).first_spawn_ms, -NEVER
    mind.memory.tour, mind.memory.taken_item = 1, ABSENT


@kernel
def begin_life(mind: Mind, time: int) -> None:
    """Forget plans and enemies at the start of a life. What is known of the items is kept."""
    memory = mind.memory
    for index in range(len(memory.tracks)):
        memory.tracks[index].known_until = 0
    memory.health, memory.tour_goal, memory.item_goal = 0, NOWHERE, ABSENT
    memory.spawned_at, memory.cover = time, NOWHERE
    memory.fetching.item, memory.fetching.rethink_at, memory.footwork.dodge_until = ABSENT, 0, 0
    forget_foes(mind)
    start_afresh(memory.follower, time)


@kernel
def _track_players(mind: Mind) -> None:
    percept = mind.percept
    for index in range(percept.player_count):
        contact, track = percept.players[index], mind.memory.tracks[index]
        if contact.seen or contact.heard:
            track.position, track.velocity = contact.position, contact.velocity if contact.seen else ZERO
            track.noted_at, track.known_until = percept.time, percept.time + _MEMORY_MS
        elif is_known(mind, index) and (not contact.alive or range_to(mind, index) < _SEARCHED):
            track.known_until = 0


@kernel
def hear_of(mind: Mind, player: int, position: Vec, time: int) -> None:
    """Take a report of where a player was, unless the bot knows better."""
    track = mind.memory.tracks[player]
    if mind.percept.players[player].alive and time > track.noted_at:
        track.position, track.velocity = position, ZERO
        track.noted_at, track.known_until = time, time + _MEMORY_MS


@kernel
def _track_items(mind: Mind) -> None:
    """Update when items are expected back. That is exact for one that vanished in plain sight."""
    percept = mind.percept
    for index in range(percept.glimpse_count):
        glimpse = percept.glimpses[index]
        belief = mind.memory.beliefs[glimpse.item]
        if glimpse.is_there:
            belief.back_at, belief.in_sight_at = 0, percept.time
        elif belief.back_at <= percept.time:
            respawn_ms = mind.routes.graph.landmarks[glimpse.item].respawn_ms
            witnessed = percept.time - belief.in_sight_at <= 2 * DECISION_MS
            belief.back_at = percept.time + (respawn_ms if witnessed else int(respawn_ms * _GUESSED_WAIT))
            if witnessed:
                mind.memory.taken_item = glimpse.item


@kernel
def _read_team_display(mind: Mind) -> None:
    percept = mind.percept
    for mate in range(percept.player_count):
        contact = percept.players[mate]
        if mate != percept.seat and not contact.is_enemy and contact.whereabouts != ABSENT:
            area = mind.routes.graph.landmarks[contact.whereabouts].position
            hear_of(mind, mate, area, percept.time - _VAGUE_MS)


@kernel
def _track_flag(mind: Mind, team: int) -> None:
    """Update where a flag is believed to be: where it is seen, or where its carrier was last known."""
    percept, places = mind.percept, mind.routes.graph.places
    view, belief = percept.flags[team], mind.memory.flags[team]
    if view.state == FlagState.HOME or view.seen:
        belief.position, belief.is_located = view.position if view.seen else places[team].position, True
    elif view.state == FlagState.HELD:
        if belief.is_located and belief.changed_at != view.changed_at:
            hear_of(mind, view.carrier, belief.position, view.changed_at)
        track = mind.memory.tracks[view.carrier]
        belief.position, belief.is_located = track.position, track.known_until > percept.time
    elif distance(belief.position, percept.body.position) < _SEARCHED / 2:
        belief.is_located = False
    belief.changed_at = view.changed_at
    if not belief.is_located:
        belief.position = places[1 - team].position


@kernel
def remember(mind: Mind) -> None:
    memory, health = mind.memory, mind.percept.inventory.health
    memory.pain, memory.health = max(memory.health - health, 0), health
    _track_players(mind)
    _track_items(mind)
    if mind.percept.team_size > 1:
        _read_team_display(mind)
    for team in range(2 if mind.rules.has_flags else 0):
        _track_flag(mind, team)
