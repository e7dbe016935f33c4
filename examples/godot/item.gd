# Makes its parent, a marker of the level, an item that can be taken.
extends Node3D

const Looks := preload("looks.gd")

const REACH := 1.3  # m
# By class: what it fills, by how much, up to what, the seconds until it returns, and its colour.
const CLASSES := {
	"item_health_large": ["health", 50, 100, 35.0, Color.LIME_GREEN],
	"item_armor_combat": ["armour", 50, 200, 25.0, Color.YELLOW],
	"item_armor_body": ["armour", 100, 200, 25.0, Color.ORANGE_RED],
	"ammo_bullets": ["machinegun", 50, 200, 40.0, Color.KHAKI],
	"weapon_shotgun": ["shotgun", 10, 200, 5.0, Color.ORANGE],
	"weapon_rocketlauncher": ["rocket_launcher", 10, 200, 5.0, Color.CRIMSON],
	"weapon_railgun": ["railgun", 10, 200, 5.0, Color.AQUAMARINE],
}

var _wait := 0.0

@onready var _class: String = get_parent().get_meta("classname")


func _ready():
	add_to_group("pickups")
	var size := Vector3(1.0, 0.25, 0.25) if _class.begins_with("weapon") else Vector3.ONE * 0.5
	add_child(Looks.box(size, CLASSES[_class][4]))


func _physics_process(delta: float):
	rotate_y(2.0 * delta)
	_wait -= delta
	get_parent().visible = _wait <= 0.0
	for player in get_tree().get_nodes_in_group("players"):
		var gap: float = global_position.distance_to(player.global_position + Vector3.UP / 2)
		if _wait <= 0.0 and gap < REACH and player.health > 0 and _give_to(player):
			player.totals.pickups += 1
			_wait = CLASSES[_class][3]


func put_back() -> void:
	_wait = 0.0


# False if the player has no use for it.
func _give_to(player) -> bool:
	var what: String = CLASSES[_class][0]
	var amount: int = CLASSES[_class][1]
	var most: int = CLASSES[_class][2]
	if what in ["health", "armour"]:
		var held: float = player.get(what)
		player.set(what, maxf(held, minf(held + amount, most)))
		return held < most
	var rounds: int = player.ammo.get(what, 0)
	var is_weapon := _class.begins_with("weapon")
	player.ammo[what] = mini(maxi(amount, rounds + 1) if is_weapon else rounds + amount, most)
	return is_weapon or rounds < most
