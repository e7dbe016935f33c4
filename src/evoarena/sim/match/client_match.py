"""A match that follows a real game instead of playing itself, so that a bot can play there.

A client writes into the world what the game tells it. From there on the senses, brain and motor are
those of any match.
"""

from collections.abc import Iterable, Sequence

from evoarena.compiled.records import as_numpy, fill
from evoarena.compiled.vectors import Vec
from evoarena.sim.bots.mind import DECISION_MS
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.rulebook import NEVER, NOBODY, FlagState
from evoarena.sim.engine.world import MAX_MISSILES
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.match.senses import STEP_MS
from evoarena.sim.match.state import MOST_UNCONFIRMED

_FAR_OFF = Vec(0.0, 0.0, -1e6)  # where a flag lies that the game does not show


class ClientMatch:
    def __init__(
        self, baked_map: BakedMap, entrants: Sequence[Entrant], seed: int, strafe: bool = True
    ) -> None:
        """Set up a match in which one entrant has the bot, and the others have none."""
        self.baked_map = baked_map
        self.seat = next(seat for seat, entrant in enumerate(entrants) if entrant.bot)
        self._match = Match(MatchSpec(baked_map, tuple(entrants), seed, NEVER // 1000, strafe=strafe))
        self._match.advance(0)
        self.world, self.server_view = self._match.world, self._match.state.server_view
        fill(self.server_view, is_on=True, seat=self.seat)
        self.players = [self.world.players[seat] for seat in range(len(entrants))]
        self.bodies = [self.world.scene.bodies[seat] for seat in range(len(entrants))]
        self.player, self.body = self.players[self.seat], self.bodies[self.seat]
        self.mind, self.tally = self._match.state.seats[self.seat].mind, self.world.tallies[self.seat]
        self._item_returns = as_numpy(self.world.item_returns)
        self._time = 0
        self.show_score(0, NEVER)

    def begin(self, time: int) -> None:
        """Start the tick at that time. Items and missiles are gone until they are shown again."""
        if time // DECISION_MS != self._time // DECISION_MS:
            time -= time % DECISION_MS  # a tick that was lost must not cost a decision
        self._time = self.world.time = self.world.scene.time = time
        self._item_returns[:], self.world.missile_count = NEVER, 0

    def show_player(self, seat: int, soles: Vec, velocity: Vec, look: Vec) -> None:
        fill(self.bodies[seat], position=soles, velocity=velocity, look=look, solid=True)
        self.players[seat].alive = True

    def hide_player(self, seat: int, alive: bool) -> None:
        """Make a player one that can be neither seen nor heard."""
        self.players[seat].alive, self.bodies[seat].solid = alive, False

    def sound_step(self, seat: int) -> None:
        """Make a footstep of that player."""
        self._match.state.seats[seat].step_ends = self._time + STEP_MS

    def revive(self) -> None:
        """Begin the bot's next life. Until its first decision, it stands and looks as the game has put it."""
        idle = Command(self.body.look, 0.0, 0.0, 0.0, False, self.player.inventory.weapon, False, False)
        fill(self.player, alive=True, command=idle)

    def show_score(self, lead: int, left_ms: int) -> None:
        fill(self.mind.percept, lead=lead, left_ms=left_ms)

    def show_items(self, items: Iterable[int]) -> None:
        for item in items:
            self._item_returns[item] = 0

    def show_missile(self, weapon: int, owner: int, position: Vec, velocity: Vec, launched_at: int) -> None:
        if (count := self.world.missile_count) < MAX_MISSILES:
            expires = launched_at + self.world.rules.weapons[weapon].lifetime_ms
            values = {"weapon": weapon, "owner": owner, "position": position, "velocity": velocity}
            fill(self.world.missiles[count], expires=expires, **values)
            self.world.missile_count = count + 1

    def show_flag(self, team: int, state: FlagState, carrier: int | None, lies_at: Vec | None) -> None:
        """Set a flag's state. Until the carrier is known, it is taken to be any of the other team."""
        flag = self.world.flags[team]
        others = [seat for seat, player in enumerate(self.players) if player.team != team]
        state = FlagState.HOME if state == FlagState.HELD and not others else state
        if state != flag.state:
            flag.state, flag.changed_at = state, self._time
            flag.carrier = others[0] if state == FlagState.HELD else NOBODY
        if state == FlagState.HELD:
            flag.carrier = flag.carrier if carrier is None else carrier
            flag.position = self.bodies[flag.carrier].position
        else:
            unseen_at = self.world.scene.arena.bases[team] if state == FlagState.HOME else _FAR_OFF
            flag.position = lies_at or unseen_at

    def command(self, unconfirmed: Sequence[Command] = ()) -> Command:
        """The bot's command for this tick, to follow those that the game has not yet carried out."""
        latest = unconfirmed[-MOST_UNCONFIRMED:]
        fill(self.server_view, unconfirmed=latest, unconfirmed_count=len(latest))
        self._match.advance(1)
        return self.player.command
