"""Writing a snapshot into a client's match.

A snapshot tells more than a player may know, such as who is behind a wall or behind one's back. It goes only
into that match's world, which no brain can read, and the senses then filter it as in any match.
"""

from collections.abc import Sequence

from evoarena.compiled.records import fill
from evoarena.compiled.vectors import ZERO, Vec, distance
from evoarena.games.openarena import numbers
from evoarena.games.openarena.geometry import look_of, motion_of, vector
from evoarena.games.openarena.numbers import EntityKind, GameEvent, Stat
from evoarena.games.openarena.shot_counter import events_between, loss_between
from evoarena.games.quake3.session import Snapshot, whole
from evoarena.games.quake3.states import NO_ENTITY, Fields, PlayerState
from evoarena.sim.engine.body import Body, Timer
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS, FlagState, Physics
from evoarena.sim.maps.level import ORIGIN_HEIGHT
from evoarena.sim.match.client_match import ClientMatch

_TO_SOLES = Vec(0.0, 0.0, -ORIGIN_HEIGHT)
_SAME_SPOT = 24.0  # u
_REWIND_MS = 2 * TICK_MS  # a bullet that answers a snapshot meets the others as they were a frame before it
_FROM_NOWHERE = 255  # the direction of damage that the map did
_TIMERS = (
    (numbers.WATER_JUMP, Timer.WATER_JUMP),
    (numbers.SLIPPING, Timer.SLIP),
    (numbers.LANDING, Timer.LANDING),
)
_SCORE_FIELDS = 15  # for each player in the score board's command
_FIRST_SCORE = 5  # the word at which those begin
_POWERUPS_FIELD = 5
_MATE_FIELDS = 6  # for each mate in the team display's command
_FIRST_MATE = 2  # the word at which those begin


def events_that_appear(old: Snapshot, new: Snapshot) -> list[tuple[int, Fields]]:
    """Each event that is an entity of its own, with that entity. It lingers, and counts when it appears."""
    first = EntityKind.FIRST_EVENT
    return [
        (entity["eType"] - first, entity)
        for number, entity in new.entities.items()
        if entity["eType"] > first and old.entities.get(number) != entity
    ]


def obituaries_among(events: Sequence[tuple[int, Fields]]) -> list[tuple[int, int]]:
    """The slots of each killer and victim."""
    return [
        (one["otherEntityNum2"], one["otherEntityNum"])
        for event, one in events
        if event == GameEvent.OBITUARY
    ]


def copy_body(state: PlayerState, body: Body, physics: Physics) -> None:
    fields, flags = state.fields, state.fields["pm_flags"]
    fill(body, position=vector(fields, "origin") + _TO_SOLES, velocity=vector(fields, "velocity"), solid=True)
    fill(body, look=look_of(fields["viewangles0"], fields["viewangles1"]), displaced=True)
    fill(
        body,
        timer=next((timer for bit, timer in _TIMERS if flags & bit), Timer.NONE),
        timer_ms=fields["pm_time"],
    )
    fill(body, crouched=bool(flags & numbers.CROUCHED), jump_held=bool(flags & numbers.JUMP_HELD))
    body.haste = max(fields["speed"], 1) / physics.speed


class OpenArenaView:
    def __init__(self, client_match: ClientMatch, slots: Sequence[int], start: int) -> None:
        """`slots` are the server's numbers for the seats, and `start` is its time when the level began."""
        self.client_match, self._start = client_match, start
        client_match.mind.rewind_ms = _REWIND_MS
        self._seats = {slot: seat for seat, slot in enumerate(slots)}
        compiled_map = client_match.baked_map.compiled_map
        weapons, powerups = list(compiled_map.rules.weapons), list(compiled_map.rules.powerups)
        self.weapons = {number: weapons.index(name) for number, name in numbers.WEAPONS.items()}
        self._powerups = {number: powerups.index(name) for number, name in numbers.POWERUPS.items()}
        self._respawn_ms = compiled_map.rulebook.combat.respawn_delay_ms
        self._movers = {
            compiled_map.arena.movers[index].model.index: index
            for index in range(len(compiled_map.arena.movers))
        }
        spots = [compiled_map.arena.items[index] for index in range(len(compiled_map.arena.items))]
        self._spots = [(spot.position, spot.mover) for spot in spots]
        self._spot_of: dict[tuple[float, ...], int | None] = {}
        self._items: list[Fields] = []  # in the last snapshot
        self._filled_spots: list[int] = []  # by those
        self._belongings: object = None  # what the inventory was last written from
        self._dead_until: dict[int, int] = {}
        self._carriers: list[int | None] = [None, None]

    def show(self, time: int, old: Snapshot, new: Snapshot, flags: str, lead: float) -> None:
        """Write a snapshot into the world.

        `lead` is for how many seconds the others will have moved on when the bot's next command arrives.
        """
        self.client_match.begin(time)
        self._show_self(time, old.player, new.player)
        self._note_events(time, events_that_appear(old, new))
        for slot, seat in self._seats.items():
            if seat != self.client_match.seat:
                self._show_player(time, slot, old.entities.get(slot), new.entities.get(slot), lead)
        self._show_movers(new)
        self._show_things(new)
        for team in range(len(self.client_match.baked_map.arena.bases)):
            self._show_flag(team, min(whole(flags[team : team + 1]), FlagState.DROPPED), new)

    def read(self, words: list[str]) -> None:
        """Read the team display for how the mates are, and the score board for who has a flag."""
        if words[0] == "tinfo":
            for slot, _, health, armour, weapon, _ in _rows(words[_FIRST_MATE:], _MATE_FIELDS):
                if (seat := self._seats.get(slot, self.client_match.seat)) != self.client_match.seat:
                    inventory = self.client_match.players[seat].inventory
                    fill(inventory, health=health, armour=armour, weapon=self.weapons.get(weapon, 0))
        elif words[0] == "scores":
            for row in _rows(words[_FIRST_SCORE:], _SCORE_FIELDS):
                self._note_carrier(self._seats.get(row[0]), row[_POWERUPS_FIELD])

    def _show_self(self, time: int, old: PlayerState, new: PlayerState) -> None:
        client_match, fields = self.client_match, new.fields
        if fields["pm_type"] != numbers.PLAYING or new.stats[Stat.HEALTH] <= 0:
            client_match.hide_player(client_match.seat, alive=False)
            return
        copy_body(new, client_match.body, client_match.world.rules.physics)
        client_match.server_view.on_ground = fields["groundEntityNum"] != numbers.NO_GROUND
        if (fields["eFlags"] ^ old.fields["eFlags"]) & numbers.TELEPORTED:
            client_match.body.teleported = True
        if (belongings := (new.stats, new.ammo, new.powerups, fields["weapon"])) != self._belongings:
            self._belongings = belongings
            self._show_inventory(new)
        self._note_carrier(
            client_match.seat, sum(1 << bit for bit in numbers.FLAG_POWERUPS if new.powerups[bit])
        )
        if not client_match.player.alive:
            client_match.revive()
        if loss_between(old, new):
            client_match.player.hurt_at, client_match.player.hurt_from = time, _source_of_pain(fields)
        if GameEvent.PICKUP in (
            *events_between(old, new),
            _changed_event(old.fields, fields, "externalEvent"),
        ):
            client_match.player.picked_up_at = time
        if (hits := new.counters[numbers.Counter.HITS] - old.counters[numbers.Counter.HITS]) > 0:
            client_match.tally.damage_dealt += (
                hits * client_match.world.rules.weapons[client_match.player.inventory.weapon].damage
            )

    def _show_inventory(self, state: PlayerState) -> None:
        inventory, stats = self.client_match.player.inventory, state.stats
        owned = sum(1 << ours for theirs, ours in self.weapons.items() if stats[Stat.WEAPONS] >> theirs & 1)
        held = self.weapons.get(state.fields["weapon"], 0)
        fill(
            inventory,
            health=stats[Stat.HEALTH],
            armour=stats[Stat.ARMOUR],
            owned=owned,
            weapon=held,
            powered=0,
        )
        ammo = inventory.ammo
        for theirs, ours in self.weapons.items():
            ammo[ours] = max(state.ammo[theirs], 0)
        for theirs, ours in self._powerups.items():
            if state.powerups[theirs]:
                inventory.powered |= 1 << ours
                inventory.powerup_ends[ours] = state.powerups[theirs] - self._start

    def _show_player(self, time: int, slot: int, old: Fields | None, new: Fields | None, lead: float) -> None:
        client_match, seat = self.client_match, self._seats[slot]
        if new is None or new["eType"] != EntityKind.PLAYER or new["eFlags"] & numbers.IS_DEAD:
            client_match.hide_player(seat, alive=new is None and time > self._dead_until.get(slot, -1))
            return
        velocity, player = vector(new, "pos.trDelta"), client_match.players[seat]
        soles = vector(new, "pos.trBase") + _TO_SOLES + velocity * lead
        client_match.show_player(seat, soles, velocity, look_of(new["apos.trBase0"], new["apos.trBase1"]))
        client_match.bodies[seat].on_ground = new["groundEntityNum"] != numbers.NO_GROUND
        powered = sum(1 << ours for theirs, ours in self._powerups.items() if new["powerups"] >> theirs & 1)
        fill(player.inventory, weapon=self.weapons.get(new["weapon"], 0), powered=powered)
        self._note_carrier(seat, new["powerups"])
        self._sound(time, slot, _changed_event(old or NO_ENTITY, new, "event"))

    def _note_events(self, time: int, events: Sequence[tuple[int, Fields]]) -> None:
        for _, victim in obituaries_among(events):
            self._dead_until[victim] = time + self._respawn_ms
        for event, entity in events:
            if entity["eFlags"] & numbers.PLAYERS_EVENT:
                self._sound(time, entity["otherEntityNum"], event)
            elif event == GameEvent.ARRIVAL:
                self._sound(time, entity["clientNum"], event)

    def _sound(self, time: int, slot: int, event: int) -> None:
        """Make the sound of a player's event, if it has one."""
        if not event or (seat := self._seats.get(slot)) is None:
            return
        if event <= GameEvent.LAST_STEP:
            self.client_match.sound_step(seat)
        elif event > GameEvent.LAST_STAIR:
            player = self.client_match.players[seat]
            fill(player, noise_at=time, fired_at=time if event == GameEvent.FIRE else player.fired_at)

    def _note_carrier(self, seat: int | None, powerups: int) -> None:
        for team, bit in enumerate(numbers.FLAG_POWERUPS):
            if powerups >> bit & 1:
                self._carriers[team] = seat

    def _show_movers(self, snapshot: Snapshot) -> None:
        if not self._movers:
            return
        seen = {
            one["modelindex"]: one for one in snapshot.entities.values() if one["eType"] == EntityKind.MOVER
        }
        for model, index in self._movers.items():
            mover = self.client_match.server_view.movers[index]
            mover.is_seen = model in seen
            if model in seen:
                position, mover.velocity = motion_of(seen[model], snapshot.time)
                mover.offset = position - self.client_match.baked_map.compiled_map.first_stops[index]

    def _show_things(self, snapshot: Snapshot) -> None:
        """Write in the items and the missiles."""
        item, missile = EntityKind.ITEM, EntityKind.MISSILE
        items = [one for one in snapshot.entities.values() if one["eType"] == item]
        if items != self._items:
            spots = (self._spot_for(one) for one in items if not one["eFlags"] & numbers.NOT_DRAWN)
            self._items, self._filled_spots = items, [spot for spot in spots if spot is not None]
        self.client_match.show_items(self._filled_spots)
        for entity in snapshot.entities.values():
            if entity["eType"] == missile:
                self._show_missile(entity, snapshot.time)

    def _spot_for(self, entity: Fields) -> int | None:
        """An item's spot, found by its place. What the dead drop is at no spot, and no brain seeks it."""
        key = entity["pos.trBase0"], entity["pos.trBase1"], entity["pos.trBase2"]
        if key not in self._spot_of:
            movers, place = self.client_match.world.scene.movers, Vec(*key)
            gaps = [distance(place, at if on == NOBODY else at + movers[on].offset) for at, on in self._spots]
            is_spot = not entity["modelindex2"] and min(gaps, default=_SAME_SPOT) < _SAME_SPOT
            self._spot_of[key] = gaps.index(min(gaps)) if is_spot else None
        return self._spot_of[key]

    def _show_missile(self, entity: Fields, time: int) -> None:
        owner, weapon = self._seats.get(entity["otherEntityNum"]), self.weapons.get(entity["weapon"])
        if owner is not None and weapon is not None:
            head_start = round(1000 * self.client_match.world.rules.weapons[weapon].head_start)
            launched_at = entity["pos.trTime"] + head_start - self._start
            self.client_match.show_missile(weapon, owner, *motion_of(entity, time), launched_at)

    def _show_flag(self, team: int, state: int, snapshot: Snapshot) -> None:
        if state != FlagState.HELD:
            self._carriers[team] = None
        dropped = [
            motion_of(one, snapshot.time)[0]
            for one in (snapshot.entities.values() if state == FlagState.DROPPED else ())
            if (one["eType"], one["modelindex"]) == (EntityKind.ITEM, numbers.FLAG_ITEMS[team])
            and one["modelindex2"]
        ]
        self.client_match.show_flag(
            team, FlagState(max(state, 0)), self._carriers[team], dropped[0] if dropped else None
        )


def _rows(words: list[str], width: int) -> list[list[int]]:
    return [list(map(whole, words[at : at + width])) for at in range(0, len(words) - width + 1, width)]


def _changed_event(old: Fields, new: Fields, name: str) -> int:
    """The event, if it is new. The upper bits are a counter, so that an event can follow its like."""
    return int(new[name] & 255) if new[name] != old[name] else 0


def _source_of_pain(fields: Fields) -> Vec:
    pitch, yaw = fields["damagePitch"], fields["damageYaw"]
    return ZERO if pitch == yaw == _FROM_NOWHERE else ZERO - look_of(pitch * 360 / 256, yaw * 360 / 256)
