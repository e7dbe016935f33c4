# A person's view and controls, in the place of a bot's node.
extends Camera3D

const Looks := preload("looks.gd")

const HELP := "WASD runs, Space jumps, the mouse aims and fires, 1 to 5 change weapons, Esc quits"
const WEAPON_KEYS := ["gauntlet", "machinegun", "shotgun", "rocket_launcher", "railgun"]
const SENSITIVITY := 0.0025  # radians for each pixel

var fire := false
var weapon := "machinegun"
var look: Vector3:
	get:
		return -global_basis.z
	set(way):
		rotation = Vector3(0.0, atan2(-way.x, -way.z), 0.0)

var _walker = load("res://bot/bot_walker.gd").new()
var _status := Label.new()
var _sight := Label.new()


func _ready():
	position = get_parent().EYE
	fov = 80.0
	_sight.text = "+"
	_sight.set_anchors_and_offsets_preset(Control.PRESET_CENTER)
	_status.position = Vector2(12, 8)
	for label in [_status, _sight]:
		label.add_theme_constant_override("outline_size", 6)
		add_child(label)
	add_child(Looks.box(Vector3(0.1, 0.1, 0.6), Color.DIM_GRAY, Vector3(0.3, -0.3, -0.6)))
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _input(event: InputEvent):
	if event is InputEventMouseMotion:
		rotation.y -= event.relative.x * SENSITIVITY
		rotation.x = clampf(rotation.x - event.relative.y * SENSITIVITY, -1.5, 1.5)
	elif event is InputEventKey and event.pressed:
		if event.physical_keycode == KEY_ESCAPE:
			get_tree().quit()
		elif event.physical_keycode - KEY_1 in range(WEAPON_KEYS.size()):
			weapon = WEAPON_KEYS[event.physical_keycode - KEY_1]


func _physics_process(delta: float):
	var player := get_parent()
	var keys := Vector3(_held(KEY_D) - _held(KEY_A), 0.0, _held(KEY_S) - _held(KEY_W))
	fire = Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)
	if player.health > 0:
		_walker.walk(player, keys.normalized().rotated(Vector3.UP, rotation.y), _held(KEY_SPACE) > 0, delta)
	var scores := get_tree().get_nodes_in_group("players").map(func(one): return one.score)
	var held := [maxf(ceilf(player.health), 0), player.armour, player.weapon, player.ammo.get(player.weapon, 0)]
	_status.text = "Health %d    Armour %d    %s %d\n" % held + "The bot %d, you %d\n" % scores + HELP
	_sight.modulate = _sight.modulate.lerp(Color.WHITE, 5.0 * delta)
	_status.modulate = _status.modulate.lerp(Color.WHITE, 5.0 * delta)


func was_hit_by(_attacker: Node3D) -> void:
	_status.modulate = Color.RED


func has_dealt(_damage: int) -> void:
	_sight.modulate = Color.RED


static func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
