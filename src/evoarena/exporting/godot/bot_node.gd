# Lets an exported bot play as its parent, a CharacterBody3D. Each bot has a node of its own that
# extends this, and its page says which groups and properties of your game are read.
extends Node

const Paths := preload("bot_paths.gd")
const Walker := preload("bot_walker.gd")

const TICK_MS := 50
const UNITS := 32.0  # of the bot in a metre

## Whether this node moves its parent. If not, move it yourself by `move` and `jump`.
@export var moves_body := true
## The collision layers that block sight.
@export_flags_3d_physics var walls := 1
@export_flags_3d_navigation var navigation_layers := 1
## How far the sounds of a player who `is_loud` carry, in metres.
@export var hearing := 41.5
## The length of the match, for a bot that watches the clock.
@export var match_seconds := 600.0

# What the bot wants, for your player's script to carry out.
var move := Vector3.ZERO
var look := Vector3.FORWARD
var fire := false
var jump := false
var reload := false
var weapon := ""

var walker := Walker.new()
var paths: Paths
var mind  # the exported bot

var _body: CharacterBody3D
var _items: Array[Node] = []
var _flags: Array[Node] = []
var _seconds := 0.0
var _next_ms := 0
var _launches := {}  # when each missile was first there


func _ready():
	_body = get_parent() as CharacterBody3D
	if _body == null:
		push_error("%s must be the child of a CharacterBody3D." % name)
		set_physics_process(false)
	paths = Paths.new(_body, navigation_layers)
	process_physics_priority = -1  # before the player's own script


func _physics_process(delta: float):
	if not paths.is_ready():
		return
	if mind == null:
		restart()
	if roundi(_seconds * 1000) >= _next_ms:
		_tick(_next_ms)
		_next_ms += TICK_MS
	_seconds += delta
	if moves_body and _read(_body, "health", 100) > 0:
		walker.walk(_body, move, jump, delta)


## Forget everything, and read the level again. Call it when a new match begins.
func restart() -> void:
	mind = _new_mind()
	_seconds = 0.0
	_next_ms = 0
	_items = []
	for item in get_tree().get_nodes_in_group("items"):
		var classname := str(item.get_meta("classname", "")).to_upper()
		if classname in mind.BotItemClass:
			var respawn_ms := roundi(1000 * float(item.get_meta("wait", 0)))
			_name(item, mind.add_item(mind.BotItemClass[classname], to_bot(item.global_position), respawn_ms))
			_items.append(item)
		else:
			push_warning("%s needs the metadata 'classname', with an item of the bot's rules." % item.name)
	for place in get_tree().get_nodes_in_group("places"):
		_name(place, mind.add_place(to_bot(place.global_position)))
	_flags = get_tree().get_nodes_in_group("flags")
	_flags.sort_custom(func(one, other): return one.team < other.team)
	if _flags.size() == 2:
		mind.add_flags(to_bot(_flags[0].stand), to_bot(_flags[1].stand))


## Call it when a player has hurt the bot.
func was_hit_by(attacker: Node3D) -> void:
	if mind != null and attacker != _body:
		mind.game.hurt_at = _next_ms
		mind.game.hurt_from = to_bot(_body.global_position.direction_to(attacker.global_position), 1.0)


## Call it when the bot has hurt an enemy.
func has_dealt(damage: int) -> void:
	if mind != null:
		mind.game.damage_dealt += damage


func to_bot(vector: Vector3, scale := UNITS):
	return mind.BotVec.new(vector.x * scale, -vector.z * scale, vector.y * scale)


static func from_bot(vector, scale := UNITS) -> Vector3:
	return Vector3(vector.x, vector.z, -vector.y) / scale


# Where a line first meets a wall, as a share of its length.
func free_share(start: Vector3, stop: Vector3) -> float:
	var query := PhysicsRayQueryParameters3D.create(start, stop, walls, [_body.get_rid()])
	var space := _body.get_world_3d().direct_space_state
	var hit := space.intersect_ray(query)
	while hit and hit.collider is CharacterBody3D:  # a player hides nothing
		query.exclude += [hit.rid]
		hit = space.intersect_ray(query)
	return start.distance_to(hit.position) / start.distance_to(stop) if hit else 1.0


func step_of(direction: Vector3):
	var way = to_bot(direction, 1.0)
	return mind.BotStep.new(way, way, paths.jumps, false, paths.is_blocked, false, way)


func find_of(place: Vector3):
	return mind.BotFind.new(place.is_finite(), to_bot(place if place.is_finite() else Vector3.ZERO))


func cover_from(danger: Vector3) -> Vector3:
	var eye: Vector3 = Vector3.UP * mind.physics.eye_height / UNITS
	return paths.cover_from(danger, func(place): return free_share(danger + eye, place + eye) < 1.0)


func _new_mind():
	push_error("Use the node of an exported bot, and not bot_node.gd itself.")


func _name(node: Node, thing: int) -> void:
	var names: Dictionary = mind.get("BotSpotName") if "BotSpotName" in mind else {}
	if str(node.name) in names:
		mind.named[names[str(node.name)]] = thing


func _tick(time: int) -> void:
	_tell_of_itself()
	if time >= mind.decide_at:
		_tell_of_players(time)
		_tell_of_things(time)
	var controls = mind.tick(time)
	move = from_bot(controls.move, 1.0)
	look = from_bot(controls.look, 1.0)
	fire = controls.fire
	jump = controls.jump
	reload = controls.reload
	weapon = mind.BotWeaponId.find_key(controls.weapon).to_lower()


func _tell_of_itself() -> void:
	mind.body.position = to_bot(_body.global_position)
	mind.body.velocity = to_bot(_body.velocity)
	mind.body.look = to_bot(look, 1.0)
	mind.body.on_ground = _body.is_on_floor()
	var inventory = mind.inventory
	inventory.health = ceili(_read(_body, "health", 100))
	inventory.armour = ceili(_read(_body, "armour", 0))
	inventory.weapon = _weapon_id(_read(_body, "weapon", weapon))
	inventory.owned = 0
	var ammo: Dictionary = _read(_body, "ammo", {})
	for owned in ammo:
		inventory.owned |= 1 << _weapon_id(owned)
		inventory.ammo[_weapon_id(owned)] = int(ammo[owned])


func _tell_of_players(time: int) -> void:
	var others := get_tree().get_nodes_in_group("players").filter(func(one): return one != _body)
	var players := [_body] + others.slice(0, mind.game.players.size() - 1)
	var scores := {}
	mind.game.player_count = players.size()
	for at in players.size():
		var player: CharacterBody3D = players[at]
		var state = mind.game.players[at]
		state.team = _read(player, "team", at)
		state.health = ceili(_read(player, "health", 100))
		state.armour = ceili(_read(player, "armour", 0))
		state.is_alive = state.health > 0
		state.position = to_bot(player.global_position)
		state.velocity = to_bot(player.velocity * Vector3(1.0, float(not player.is_on_floor()), 1.0))
		state.look = to_bot(_read(player, "look", -player.global_basis.z), 1.0)
		state.weapon = _weapon_id(_read(player, "weapon", ""))
		var is_loud: bool = _read(player, "is_loud", player.is_on_floor() and player.velocity.length() > 1.0)
		var is_heard := is_loud and player.global_position.distance_to(_body.global_position) < hearing
		state.is_audible = state.is_alive and (is_heard or state.team == mind.game.players[0].team)
		scores[state.team] = scores.get(state.team, 0) + _read(player, "score", 0)
	var own: int = scores[mind.game.players[0].team]
	scores.erase(mind.game.players[0].team)
	mind.game.lead = own - (scores.values().max() if scores else 0)
	mind.game.left_ms = maxi(roundi(1000 * match_seconds) - time, 0)
	for team in 2 if _flags.size() == 2 else 0:
		_tell_of_flag(_flags[team], mind.game.flags[team], players, time)


func _tell_of_flag(flag: Node3D, status, players: Array, time: int) -> void:
	var state: int = mind.BotFlagState.DROPPED
	status.carrier = players.find(flag.carrier) if flag.carrier != null else -1
	if status.carrier >= 0:
		state = mind.BotFlagState.HELD
	elif flag.global_position.is_equal_approx(flag.stand):
		state = mind.BotFlagState.HOME
	status.changed_at = status.changed_at if state == status.state else time
	status.state = state
	status.position = to_bot(flag.global_position)


func _tell_of_things(time: int) -> void:
	for at in _items.size():
		mind.game.items[at].is_there = is_instance_valid(_items[at]) and _items[at].visible
	var launches := {}
	mind.game.missile_count = 0
	for missile in get_tree().get_nodes_in_group("missiles"):
		launches[missile.get_instance_id()] = _launches.get(missile.get_instance_id(), time - TICK_MS)
		var is_friendly: bool = missile.shooter == _body or _read(missile.shooter, "team", -1) == _read(_body, "team", -2)
		if not is_friendly and mind.game.missile_count < mind.game.missiles.size():
			var state = mind.game.missiles[mind.game.missile_count]
			state.weapon = _weapon_id(missile.weapon)
			state.launched_at = launches[missile.get_instance_id()]
			state.position = to_bot(missile.global_position)
			state.velocity = to_bot(missile.velocity)
			mind.game.missile_count += 1
	_launches = launches


func _weapon_id(weapon_name: String) -> int:
	return mind.BotWeaponId.get(weapon_name.to_upper(), 0)


static func _read(object: Object, property: String, usual):
	return object.get(property) if object != null and property in object else usual
