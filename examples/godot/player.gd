# A player. Its child, a bot's node or a person's controls, moves it and says where to look and shoot.
extends CharacterBody3D

const Looks := preload("looks.gd")
const Weapons := preload("weapons.gd")

const SIZE := Vector3(0.9375, 1.75, 0.9375)  # m
const EYE := Vector3(0.0, 1.5625, 0.0)
const DEAD_FOR := 1.75  # s
const SWITCHING := 0.5  # s
const ARMOUR_SHARE := 0.66  # of each hit
const KNOCKBACK := 5.0 / 32.0  # m/s for each point of damage
const FLAG_SPAWNS := 13.0  # m from its own flag, within which a player spawns

# What a bot's node reads.
var team: int
var health := 0.0
var armour := 0.0
var weapon := "machinegun"
var ammo := {}
var look := Vector3.FORWARD
var is_loud := false
var score: int:
	get:
		return totals.captures if _stands else totals.frags - totals.suicides

var totals := {"frags": 0, "deaths": 0, "suicides": 0, "pickups": 0, "captures": 0}

var _driver: Node
var _stands: Array  # its own flag's, if there are flags
var _wait := 0.0  # until it can fire, or while dead respawn
var _figure := Node3D.new()


func _init(its_team: int, driver: Node, stands: Array):
	team = its_team
	_driver = driver
	_stands = stands
	var holder := CollisionShape3D.new()
	holder.shape = BoxShape3D.new()
	holder.shape.size = SIZE
	holder.position.y = SIZE.y / 2
	_figure.add_child(Looks.box(Vector3(0.8, 1.35, 0.5), Looks.TEAMS[team], Vector3.UP * 0.675))
	_figure.add_child(Looks.box(Vector3.ONE * 0.4, Color.BISQUE, Vector3.UP * 1.55))
	_figure.add_child(Looks.box(Vector3(0.15, 0.15, 0.9), Color.DIM_GRAY, Vector3(0.3, 1.2, -0.6)))
	for child in [holder, _figure, driver]:
		add_child(child)
	add_to_group("players")


func _physics_process(delta: float):
	_wait -= delta
	if health <= 0:
		if _wait <= 0.0:
			_spawn()
		return
	health = move_toward(health, minf(health, 100.0), delta)
	armour = move_toward(armour, minf(armour, 100.0), delta)
	look = _driver.look
	_figure.rotation.y = lerp_angle(_figure.rotation.y, atan2(-look.x, -look.z), 20.0 * delta)
	is_loud = _driver.fire or (is_on_floor() and velocity.length() > 1.0)
	if _wait > 0.001:
		return
	_wait = 0.0
	if _driver.weapon != weapon and _driver.weapon in ammo:
		weapon = _driver.weapon
		_wait = SWITCHING
	elif _driver.fire and ammo[weapon] >= Weapons.FIGURES[weapon].rounds:
		ammo[weapon] -= Weapons.FIGURES[weapon].rounds
		_wait = Weapons.FIGURES[weapon].refire
		Weapons.fire(self, global_position + EYE)


func hurt(damage: float, attacker, push: Vector3) -> void:
	if health <= 0:
		return
	velocity += push * minf(damage, 200.0) * KNOCKBACK
	damage = damage / 2 if attacker == self else damage
	var absorbed := minf(ceilf(damage * ARMOUR_SHARE), armour)
	armour -= absorbed
	health -= damage - absorbed
	_driver.was_hit_by(attacker)
	if attacker != self:
		attacker._driver.has_dealt(int(damage))
	if health <= 0:
		totals.deaths += 1
		attacker.totals["suicides" if attacker == self else "frags"] += 1
		_wait = DEAD_FOR
		_figure.visible = false
		collision_layer = 0


# At one of the spawn points that are farther from the enemy, or with flags near its own.
func _spawn() -> void:
	var points := get_tree().get_nodes_in_group("spawns").map(func(one): return one.global_position)
	if _stands:
		points = points.filter(func(one): return one.distance_to(_stands[0].global_position) < FLAG_SPAWNS)
	points.shuffle()
	for other in get_tree().get_nodes_in_group("players"):
		if other != self and other.health > 0:
			points.sort_custom(func(a, b): return a.distance_to(other.position) > b.distance_to(other.position))
			points = points.slice(0, ceili(points.size() / 2.0))
	global_position = points.pick_random() + Vector3.UP * 0.1
	velocity = Vector3.ZERO
	health = 125.0
	armour = 0.0
	weapon = "machinegun"
	ammo = {"gauntlet": 0, "machinegun": 100}
	_driver.look = (-global_position * Vector3(1.0, 0.0, 1.0)).normalized()
	_figure.visible = not _driver is Camera3D
	collision_layer = 1
