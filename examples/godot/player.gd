# A player: what it has, and a physical body to move. In a game for one version of Godot, this
# would extend godot3.gd or godot4.gd; here it holds whichever fits.

const SIZE = Vector3(0.9, 1.75, 0.9)  # m
const HOVER = Vector3(0.0, 0.1, 0.0)  # the floor is level, so there is no falling
const ACCELERATION = 10.0  # shares of the gap to the wanted velocity, each second
const MOST_ARMOR = 100

var team
var speed = 10.0  # m/s
var health = 0
var armor = 0
var weapon = "MACHINEGUN"
var ammo = {}
var has_powerup = false
var look = Vector3.FORWARD
var motion = Vector3.ZERO
var noise_at = -1.0
var ready_at = 0.0  # to fire, or while dead to respawn
var score = {"frags": 0, "deaths": 0, "pickups": 0, "metres": 0.0}

var _shell
var _weapons


func _init(its_team, shell, weapons):
	team = its_team
	_shell = shell
	_weapons = weapons


func place():
	return _shell.place()


func first_wall(from, to):
	return _shell.first_wall(from, to)


func spawn(point, direction):
	_shell.put_at(point + HOVER)
	health = 100
	armor = 0
	weapon = "MACHINEGUN"
	ammo = {"MACHINEGUN": 100}
	look = direction
	motion = Vector3.ZERO


func move(direction, seconds):
	var before = place()
	motion += (direction * speed - motion) * min(ACCELERATION * seconds, 1.0)
	if motion.length() > 0.01:
		_shell.slide_by(motion * seconds)
	motion = (place() - before) / seconds
	motion.y = 0.0
	score.metres += motion.length() * seconds


func wants(item):
	match item.kind:
		"health":
			return health < 100
		"armor":
			return armor < MOST_ARMOR
		"ammo":
			return ammo.has(item.weapon) and ammo[item.weapon] < _weapons[item.weapon].max_ammo
	return 2 * ammo.get(item.weapon, 0) < item.amount


func take(item):
	score.pickups += 1
	match item.kind:
		"health":
			health = min(health + item.amount, 100)
		"armor":
			armor = min(armor + item.amount, MOST_ARMOR)
		_:
			var rounds = ammo.get(item.weapon, 0) + item.amount
			ammo[item.weapon] = min(rounds, _weapons[item.weapon].max_ammo)


# Armour takes two thirds while it lasts.
func hurt(damage):
	var absorbed = min(damage * 2.0 / 3.0, armor)
	armor -= absorbed
	health -= damage - absorbed
