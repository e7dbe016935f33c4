"""A server that speaks GameBots2004 over TCP from our engine, to one bot, who meets an idler or a `hunter`.

It shares no code with the client. It cuts its lines anywhere, and adds messages that no client knows.
"""

import contextlib
import itertools
import math
import random
import re
import socket
import threading
from dataclasses import astuple

from evoarena.compiled.vectors import Vec, distance, dot, flat, length, raised, unit
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.body import eye
from evoarena.sim.engine.clipping import point_at
from evoarena.sim.engine.collision import is_clear, player_sweep, ray, trace_map
from evoarena.sim.engine.rulebook import FlagState
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.navigation.graph import locate
from evoarena.sim.navigation.steering import Wish, to_command

AMMO = {"AssaultRifle": "Assault", "BioRifle": "Bio", "ShockRifle": "Shock", "LinkGun": "Link"}
AMMO |= {"Minigun": "Minigun", "FlakCannon": "Flak", "RocketLauncher": "Rocket", "SniperRifle": "Sniper"}
AMMO |= {"ClassicSniperRifle": "ClassicSniper"}
WEAPONS = ["ShieldGun", *AMMO]  # in the order of our rules
OTHERS = {
    "item_health_small": "MiniHealthPack",
    "item_health_mega": "SuperHealthPack",
    "item_quad": "UDamagePack",
}
OTHERS |= {"item_armor_combat": "ShieldPack", "item_armor_body": "SuperShieldPack"}
IDS = ["DM-Test.RemoteBot0", "DM-Test.xBot1"]
HALF_HEIGHT, GRID, LONGEST_LINK, WIDTH = 44, 192, 420, 60


def written(vector):
    return f"{vector.x:.2f},{-vector.y:.2f},{vector.z:.2f}"


def read(text):
    x, y, z = map(float, text.split(","))
    return Vec(x, -y, z)


def line(kind, **values):
    shown = {name: written(value) if isinstance(value, Vec) else value for name, value in values.items()}
    return kind + "".join(f" {{{name} {value}}}" for name, value in shown.items()) + "\r\n"


class StandIn:
    def __init__(self, baked_map, opponent, seconds, password=None, greeting="HELLO_BOT", ending="FIN\r\n"):
        self.baked_map, self.seconds, self.password, self.greeting, self.ending = (
            baked_map,
            seconds,
            password,
            greeting,
            ending,
        )
        entrants = Entrant(None, 0, Skill()), Entrant(opponent, 1, Skill())
        self.match = Match(MatchSpec(baked_map, entrants, 1, seconds + 1, log_size=100_000))
        self.match.advance(0)
        self.world, self.heard, self._rng = self.match.world, [], random.Random(1)
        self._unread, self._events, self._owned, self._out = "", 0, 0, []
        self._goal, self._focus, self._fires, self._jumps, self._weapon = None, None, False, False, 1

    def serve(self, connection):
        self._socket = connection
        self._send(self.greeting + "\r\n")
        self._await("READY")
        if self.password:
            self._send("PASSWORD\r\n")
            is_right = self._await("PASSWORD")["Password"] == self.password
            self._send("PASSWDOK\r\n" if is_right else "PASSWDWRONG\r\n")
            if not is_right:
                return
        self._send("".join(self._handshake()))
        self._await("INIT")
        self._send(line("INITED", BotId=IDS[0]) + "SPW\r\n")
        while self.world.time < 1000 * self.seconds:
            self._tick()
        self._send(self.ending)

    def _send(self, text):
        data = (text + "NEWS {Nested {a b}} {Empty }\r\n").encode()
        cut = self._rng.randrange(len(data))
        for part in (data[:cut], data[cut:]):
            self._socket.sendall(part)

    def _await(self, *kinds):
        """Only CR LF ends a command."""
        while True:
            while "\r\n" not in self._unread:
                if not (data := self._socket.recv(65536)):
                    raise ConnectionError
                self._unread += data.decode()
            text, _, self._unread = self._unread.partition("\r\n")
            kind, values = text.split()[0], dict(re.findall(r"\{(\S+) ([^}]*)\}", text))
            self.heard.append((kind, values))
            self._obey(kind, values)
            if kind in kinds:
                return values

    def _obey(self, kind, values):
        if kind in ("MOVE", "STOP"):
            self._goal = read(values["FirstLocation"]) if values else None
        if kind in ("MOVE", "TURNTO", "SHOOT"):
            self._focus = read(values.get("FocusLocation") or values["Location"])
        if kind in ("SHOOT", "STOPSHOOT", "CHANGEWEAPON"):
            self._fires = kind == "SHOOT"
        self._jumps |= kind == "JUMP"
        if kind == "CHANGEWEAPON":
            self._weapon = int(values["Id"].rpartition("_")[2])
        if kind == "TRACE":
            probe = ray(read(values["From"]), read(values["To"]))
            fraction = trace_map(self.world.scene, probe).fraction
            self._out.append(
                line("TRC", **values, Result=fraction < 1, HitLocation=point_at(probe, fraction))
            )

    def _class_of(self, kind):
        name, item = list(self.baked_map.rules.items.items())[kind]
        if item.kind not in ("weapon", "ammo"):
            return "XPickups." + OTHERS.get(name, "HealthPack")
        weapon = WEAPONS[list(self.baked_map.rules.weapons).index(item.of)]
        return f"xWeapons.{weapon}Pickup" if item.kind == "weapon" else f"XWeapons.{AMMO[weapon]}AmmoPickup"

    def _handshake(self):
        arena, graph = self.baked_map.arena, self.baked_map.navigation.graph
        bases = {
            f"{team}BaseLocation": arena.bases[at]
            for at, team in enumerate(["Red", "Blue"][: len(arena.bases)])
        }
        yield "SHS\r\n" + line(
            "NFO", Gametype="BotCTFGame" if bases else "BotDeathMatch", Level="DM-Test", **bases
        )

        def floor_at(place):
            return graph.nodes[locate(graph, place)].position

        points = {
            f"Spot{i}": (
                floor_at(arena.items[i].position),
                {"InvSpot": True, "ItemClass": self._class_of(arena.items[i].type)},
            )
            for i in range(len(arena.items))
        }
        points |= {
            f"Start{i}": (floor_at(arena.spawns[i].position), {"PlayerStart": True})
            for i in range(len(arena.spawns))
        }
        points |= {name: (floor_at(base), {}) for name, base in bases.items()}
        nodes = [graph.nodes[i] for i in range(len(graph.nodes))]
        roomy = [
            one.position
            for one in nodes
            if one.end_link - one.first_link >= 8 and not (one.at_brink or one.stranded)
        ]
        cells = {(at.x // GRID, at.y // GRID, at.z // 64): at for at in roomy}
        points |= {f"Node{i}": (at, {}) for i, at in enumerate(cells.values())}
        widths = {}
        for one, other in itertools.combinations(points, 2):
            widths[one, other] = widths[other, one] = self._width(points[one][0], points[other][0])
        for name, (place, more) in points.items():
            yield (
                line("NAV", Id=name, Location=raised(place, HALF_HEIGHT), Visible="false", **more)
                + "SNGP\r\n"
            )
            yield from (
                line("INGP", Id=other, Flags=1, CollisionR=widths[name, other], CollisionH=100)
                for other in points
                if widths.get((name, other))
            )
            yield "ENGP\r\n"
        yield line("PLR", Id=IDS[1], Spectator=False, Name="Other", Team=1 if bases else 255) + "EHS\r\n"

    def _width(self, start, end):
        if distance(start, end) > LONGEST_LINK or abs(start.z - end.z) > 1:
            return 0
        scene, aside = self.world.scene, unit(Vec(start.y - end.y, end.x - start.x, 0)) * (WIDTH - 25)

        def is_free(shift):
            floors = (start + shift + (end - start) * (step / 6) for step in range(7))
            is_open = trace_map(scene, player_sweep(scene, start + shift, end + shift)).fraction == 1
            return is_open and not any(is_clear(scene, raised(at, 4), raised(at, -4)) for at in floors)

        return 0 if not is_free(Vec(0, 0, 0)) else WIDTH if is_free(aside) and is_free(aside * -1) else 25

    def _tick(self):
        body, player = self.world.scene.bodies[0], self.world.players[0]
        text = "".join([*self._out, *self._news(), *(self._batch() if player.alive else ())])
        self._out.clear()
        self._send(text)
        if player.alive:
            self._await("MOVE", "TURNTO")
            way = flat(self._goal - body.position) if self._goal else Vec(0, 0, 0)
            wish = Wish(unit(way) * min(length(way) / 50, 1), self._jumps, False)
            look = unit(self._focus - eye(self.world.rules.physics, body))
            self.match.command(0, to_command(wish, look, self._fires, self._weapon, False))
            self._jumps = False
        self.match.advance(1)

    def _news(self):
        inventory = self.world.players[0].inventory
        for index in range(self._events, self.world.event_count):
            event = self.world.log[index]
            if event.kind == EventKind.DEATH:
                yield (
                    line("KIL", Id=IDS[1], Killer=IDS[event.actor])
                    if event.subject
                    else line("DIE", Killer=IDS[event.actor])
                )
            elif event.kind == EventKind.DAMAGE:
                yield (
                    line("HIT", Id=IDS[1], Damage=event.amount)
                    if event.subject
                    else line("DAM", Damage=event.amount)
                )
            elif event.kind == EventKind.PICKUP and not event.subject:
                yield line("IPK", Type=self._class_of(event.detail), Amount=event.amount)
            elif event.kind == EventKind.SPAWN and not event.subject:
                self._owned, self._weapon = 0, inventory.weapon
        for weapon, name in enumerate(WEAPONS):
            if self.world.players[0].alive and (inventory.owned & ~self._owned) >> weapon & 1:
                yield line("AIN", Id=f"Held_{weapon}", Type=f"XWeapons.{name}")
        self._events, self._owned = self.world.event_count, inventory.owned

    def _sees(self, place, cosine):
        body = self.world.scene.bodies[0]
        start = eye(self.world.rules.physics, body)
        is_ahead = distance(start, place) < 300 or dot(unit(place - start), body.look) > cosine
        return is_ahead and is_clear(self.world.scene, start, place)

    def _state(self, who):
        body = self.world.scene.bodies[who]
        x, y, z = astuple(body.look)
        pitch, yaw = (round(angle / math.tau * 65536) % 65536 for angle in (math.asin(z), math.atan2(-y, x)))
        team = who if self.world.rules.has_flags else 255
        return {
            "Location": raised(body.position, HALF_HEIGHT),
            "Rotation": f"{pitch},{yaw},0",
            "Velocity": body.velocity,
            "Team": team,
        }

    def _batch(self):
        world, inventory = self.world, self.world.players[0].inventory
        yield line("BEG", Time=100 + world.time / 1000)
        own = {
            "Health": inventory.health,
            "Armor": inventory.armour,
            "PrimaryAmmo": inventory.ammo[inventory.weapon],
        }
        yield line(
            "SLF",
            Id="SELF_" + IDS[0],
            BotId=IDS[0],
            Weapon=f"Held_{inventory.weapon}",
            **own,
            **self._state(0),
        )
        if world.players[1].alive and self._sees(eye(world.rules.physics, world.scene.bodies[1]), -0.29):
            yield line(
                "PLR",
                Id=IDS[1],
                Weapon="XWeapons." + WEAPONS[world.players[1].inventory.weapon],
                **self._state(1),
            )
        for index in range(len(world.scene.arena.items)):
            place = world.scene.arena.items[index].position
            if distance(place, world.scene.bodies[0].position) < 600 and self._sees(place, 0.74):
                yield line(
                    "NAV",
                    Id=f"Spot{index}",
                    Visible=True,
                    ItemSpawned=world.item_returns[index] <= world.time,
                )
        for missile in (world.missiles[index] for index in range(world.missile_count)):
            if self._sees(missile.position, 0.74):
                origin, kind = (
                    self._state(missile.owner)["Location"],
                    f"XWeapons.{AMMO[WEAPONS[missile.weapon]]}Proj",
                )
                yield line(
                    "PRJ",
                    Id=missile.expires,
                    Type=kind,
                    Location=missile.position,
                    Velocity=missile.velocity,
                    Origin=origin,
                )
        for team in range(len(world.scene.arena.bases)):
            holder = {"Holder": IDS[0]} if world.flags[team].carrier == 0 else {}
            yield line("FLG", Team=team, State=FlagState(world.flags[team].state).name.title(), **holder)
        yield line("END", Time=100 + world.time / 1000)


@contextlib.contextmanager
def serving(stand_in):
    """Yields its address."""

    def run():
        with listener.accept()[0] as connection, contextlib.suppress(ConnectionError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.settimeout(120)
            stand_in.serve(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(300)
        (thread := threading.Thread(target=run)).start()
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            thread.join()
