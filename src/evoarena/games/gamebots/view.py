"""Writing the server's batches into a client's match, which has no walls, as sight is the server's."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from evoarena.compiled.records import as_numpy, fill
from evoarena.compiled.vectors import ZERO, Vec, distance, raised
from evoarena.games.gamebots.classes import MISSILES, PICKUPS, WEAPONS, bare
from evoarena.games.gamebots.messages import Message
from evoarena.sim.bots.mind import RAY_LENGTH
from evoarena.sim.engine.rulebook import FlagState
from evoarena.sim.match.client_match import ClientMatch
from evoarena.sim.navigation.graph import MOST_IN_SIGHT
from evoarena.sim.rules import Rules

_FLAG_STATES = {"held": FlagState.HELD, "dropped": FlagState.DROPPED}
_OWN_SHOT = 100.0  # u between a missile's shooter and the bot


@dataclass
class Belongings:
    """What the bot has in this life.

    The server tells only the held weapon's ammunition; the rest is summed.
    """

    rules: Rules
    ids: dict[str, str] = field(default_factory=dict)  # by our name of the weapon
    ammo: dict[str, int] = field(default_factory=dict)
    held: str = ""
    boosted_until: int = 0

    def note(self, message: Message, time: int) -> None:
        if message.kind == "AIN" and (weapon := WEAPONS.get(bare(message.text("type")))):
            self.ids[weapon] = message.text("id")
        elif message.kind == "IPK" and (name := PICKUPS.get(bare(message.text("type")))):
            item = self.rules.items[name]
            if item.kind in ("weapon", "ammo"):
                self.ammo[item.of] = self.ammo.get(item.of, 0) + int(message.number("amount"))
            elif item.kind == "powerup":
                self.boosted_until = time + 1000 * item.amount
        elif message.kind == "SLF":
            self.held = next(
                (name for name, known in self.ids.items() if known == message.text("weapon")), ""
            )
            self.ammo[self.held] = int(message.number("primaryammo"))


class GameBotsView:
    def __init__(self, client_match: ClientMatch, players: Sequence[str], item_points: Sequence[str]) -> None:
        self.client_match, rules = client_match, client_match.baked_map.rules
        self._seats = {name: seat for seat, name in enumerate(players)}
        self._items = {name: item for item, name in enumerate(item_points)}
        self.weapons, self._to_soles = list(rules.weapons), -rules.movement.height / 2
        self._sightlines = client_match.baked_map.navigation.sightlines
        self._dead_until: dict[int, int] = {}
        self._launches: dict[str, int] = {}
        client_match.server_view.has_rays = True
        as_numpy(client_match.mind.percept.rays)[:] = RAY_LENGTH

    def show(self, time: int, batch: Sequence[Message], belongings: Belongings) -> None:
        """Write a batch into the world. It begins with the bot's own state."""
        client_match = self.client_match
        client_match.begin(time)
        for seat in self._seats.values():
            client_match.hide_player(seat, alive=time > self._dead_until.get(seat, -1))
        for message in batch:
            if message.kind == "SLF":
                self._show_self(time, message, belongings)
            elif message.kind == "PLR" and message.text("id") in self._seats:
                self._show_player(self._seats[message.text("id")], message)
            elif (
                message.kind == "FLG"
                and message.text("team") in ("0", "1")
                and client_match.world.rules.has_flags
            ):
                state = _FLAG_STATES.get(message.text("state").lower(), FlagState.HOME)
                carrier = self._seats.get(message.text("holder"))
                client_match.show_flag(int(message.text("team")), state, carrier, message.vector("location"))
        self._show_items([one for one in batch if one.kind == "NAV" and one.text("id") in self._items])
        self._show_missiles(time, [one for one in batch if one.kind == "PRJ"])

    def hear(self, time: int, message: Message) -> None:
        """Take in a message that comes between batches."""
        client_match = self.client_match
        if message.kind == "KIL" and (seat := self._seats.get(message.text("id"))) is not None:
            self._dead_until[seat] = time + client_match.world.rules.combat.respawn_delay_ms
        elif message.kind == "DIE":
            client_match.hide_player(client_match.seat, alive=False)
            client_match.command()
        elif message.kind == "DAM":
            fill(
                client_match.player, hurt_at=time, hurt_from=ZERO - client_match.body.look
            )  # all that it says is "not ahead"
        elif message.kind == "HIT" and self._seats.get(message.text("id")) != client_match.seat:
            client_match.tally.damage_dealt += int(message.number("damage"))
        elif message.kind == "IPK":
            client_match.player.picked_up_at = time
        elif message.kind == "TRC" and message.text("id") in ("0", "1", "2"):
            start, hit = message.vector("from"), message.vector("hitlocation")
            free = distance(start, hit) if start and hit and message.is_true("result") else RAY_LENGTH
            client_match.mind.percept.rays[int(message.text("id"))] = free

    def _show_player(self, seat: int, message: Message) -> None:
        if place := message.vector("location"):
            velocity, player = message.vector("velocity") or ZERO, self.client_match.players[seat]
            self.client_match.show_player(
                seat, raised(place, self._to_soles), velocity, message.look("rotation")
            )
            if weapon := WEAPONS.get(bare(message.text("weapon"))):
                player.inventory.weapon = self.weapons.index(weapon)
            if message.number("firing"):
                player.fired_at = player.noise_at = self.client_match.world.time

    def _show_self(self, time: int, message: Message, belongings: Belongings) -> None:
        client_match, inventory = self.client_match, self.client_match.player.inventory
        self._show_player(client_match.seat, message)
        client_match.server_view.on_ground = abs(client_match.body.velocity.z) < 1
        owned = sum(1 << self.weapons.index(name) for name in belongings.ids)
        fill(
            inventory, health=int(message.number("health")), armour=int(message.number("armor")), owned=owned
        )
        inventory.powered, inventory.powerup_ends[0] = (
            int(time < belongings.boosted_until),
            belongings.boosted_until,
        )
        for weapon, name in enumerate(self.weapons):
            inventory.ammo[weapon] = belongings.ammo.get(name, 0)
            inventory.weapon = weapon if name == belongings.held else inventory.weapon

    def _show_items(self, spots: list[Message]) -> None:
        """Write in the items that the server says are in sight, whatever node the bot is at."""
        seen = {self._items[one.text("id")]: one.is_true("itemspawned") for one in spots[:MOST_IN_SIGHT]}
        as_numpy(self._sightlines.nodes)["end"] = len(seen)
        as_numpy(self._sightlines.items)[: len(seen)] = list(seen)
        self.client_match.show_items(filter(seen.get, seen))

    def _show_missiles(self, time: int, missiles: list[Message]) -> None:
        """Write in the missiles. The server does not say whose each is, only where its shooter stands."""
        client_match = self.client_match
        self._launches = {one.text("id"): self._launches.get(one.text("id"), time) for one in missiles}
        enemy = next(
            (seat for seat, one in enumerate(client_match.players) if one.team != client_match.player.team),
            None,
        )
        middle: Vec = raised(client_match.body.position, -self._to_soles)
        for one in missiles:
            weapon = next(
                (ours for start, ours in MISSILES.items() if bare(one.text("type")).startswith(start)), None
            )
            place, velocity, origin = (one.vector(name) for name in ("location", "velocity", "origin"))
            if (
                weapon
                and place
                and velocity
                and enemy is not None
                and not (origin and distance(origin, middle) < _OWN_SHOT)
            ):
                client_match.show_missile(
                    self.weapons.index(weapon), enemy, place, velocity, self._launches[one.text("id")]
                )
