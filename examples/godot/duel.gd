# One match between two brains. It is also the `game` that their bodies read.

const Body = preload("res://bot/bot_body.gd")
const Player = preload("player.gd")

const TICK = 0.05  # s
const EYE = Vector3(0.0, 1.55, 0.0)  # m
const CHEST = Vector3(0.0, 1.0, 0.0)
const HIT_RADIUS = 0.7  # m around the chest
const PICKUP_RADIUS = 1.2  # m
const DEAD_FOR = 2.0  # s

var weapons = {
	"MACHINEGUN": _weapon(7, 0.1, 0.0, 0.0, 8.0, 200),
	"ROCKET_LAUNCHER": _weapon(100, 0.8, 28.0, 3.75, 10.0, 25),
	"RAILGUN": _weapon(100, 1.5, 0.0, 0.0, 16.0, 25),
}
var time = 0.0
var players = []
var items
var flags = []
var spots = {}
var graph
var feed = []  # a line for each death

var _spawns
var _bodies = []
var _rockets = []
var _rng = RandomNumberGenerator.new()


# There is a shell, a physical body, for each brain.
func _init(arena, shells, brains, rng_seed):
	graph = arena.graph
	items = arena.new_items()
	_spawns = arena.spawns
	_rng.seed = rng_seed
	for team in range(brains.size()):
		players.append(Player.new(team, shells[team], weapons))
		_bodies.append(Body.new(self, players[team], brains[team], _rng.randi()))


# A game to watch would call `step` once a physics frame instead.
func play(seconds):
	for tick in range(int(round(seconds / TICK))):
		time = tick * TICK
		step()
	_bodies.clear()  # they refer to this match, which would never be freed


func step():
	for team in range(players.size()):
		var player = players[team]
		_bodies[team].update(TICK)
		if player.health > 0:
			player.move(_bodies[team].run, TICK)
			_pick_up(player)
		elif time >= player.ready_at:
			_spawn(player)
	for team in range(players.size()):
		if _bodies[team].fire:
			_fire(players[team])
	for rocket in _rockets.duplicate():
		_fly(rocket)
	for item in items:
		item.is_there = time >= item.back_at


func _weapon(damage, refire, speed, splash, best_range, max_ammo):
	return {
		"damage": damage,
		"refire": refire,
		"speed": speed,
		"splash": splash,
		"reach": 200.0,
		"best_range": best_range,
		"max_ammo": max_ammo,
	}


func _spawn(player):
	var free = []
	for point in _spawns:
		var other = players[1 - player.team]
		if other.health <= 0 or other.place().distance_to(point) > 10.0:
			free.append(point)
	var direction = Vector3.FORWARD.rotated(Vector3.UP, _rng.randf() * TAU)
	player.spawn(free[_rng.randi_range(0, free.size() - 1)], direction)


func _pick_up(player):
	var here = player.place()
	for item in items:
		if item.is_there and here.distance_to(item.position) < PICKUP_RADIUS and player.wants(item):
			player.take(item)
			player.noise_at = time
			item.is_there = false
			item.back_at = time + item.respawn


func _fire(player):
	if player.health <= 0 or time < player.ready_at - 0.001 or player.ammo[player.weapon] <= 0:
		return
	var weapon = weapons[player.weapon]
	var eye = player.place() + EYE
	player.ammo[player.weapon] -= 1
	player.ready_at = time + weapon.refire
	player.noise_at = time
	if weapon.speed > 0.0:
		_rockets.append({"by": player, "with": player.weapon, "at": eye, "heading": player.look})
		return
	var hit = _trace(player, eye, player.look, weapon.reach)
	if hit.victim != null:
		_damage(hit.victim, player, player.weapon, weapon.damage)


func _fly(rocket):
	var weapon = weapons[rocket.with]
	var hit = _trace(rocket.by, rocket.at, rocket.heading, weapon.speed * TICK)
	rocket.at = hit.end
	if not hit.is_stopped:
		return
	_rockets.erase(rocket)
	var blast = hit.end - rocket.heading * 0.1
	for player in players:
		var chest = player.place() + CHEST
		var share = 1.0 if player == hit.victim else 1.0 - blast.distance_to(chest) / weapon.splash
		if share > 0.0 and player.first_wall(blast, chest) == null:
			_damage(player, rocket.by, rocket.with, weapon.damage * share)


# A shot's way, up to the first wall or to the other player.
func _trace(shooter, from, heading, length):
	var wall = shooter.first_wall(from, from + heading * length)
	var end = from + heading * length if wall == null else wall
	var other = players[1 - shooter.team]
	var chest = other.place() + CHEST
	var nearest = from + heading * clamp((chest - from).dot(heading), 0.0, from.distance_to(end))
	if other.health > 0 and nearest.distance_to(chest) < HIT_RADIUS:
		return {"end": nearest, "is_stopped": true, "victim": other}
	return {"end": end, "is_stopped": wall != null, "victim": null}


func _damage(victim, attacker, weapon, damage):
	if victim.health <= 0:
		return
	victim.hurt(damage / 2.0 if victim == attacker else damage)
	if victim.health <= 0:
		victim.score.deaths += 1
		victim.ready_at = time + DEAD_FOR
		attacker.score.frags += int(victim != attacker)
		feed.append("%5.1f s  %d kills %d with the %s" % [time, attacker.team, victim.team, weapon])
