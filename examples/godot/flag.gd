# A team's flag, which the other team carries home to its own.
extends Node3D

const Looks := preload("looks.gd")

const REACH := 1.3  # m
const RETURNS_AFTER := 30.0  # s on the ground

var team: int
var stand: Vector3
var carrier = null

var _lain := 0.0


func _init(its_team: int, its_stand: Vector3):
	team = its_team
	stand = its_stand
	position = stand
	add_to_group("flags")
	add_child(Looks.box(Vector3(0.08, 2.0, 0.08), Color.WHITE, Vector3.UP / 2))
	add_child(Looks.box(Vector3(0.05, 0.5, 0.8), Looks.TEAMS[team], Vector3(0.0, 1.2, 0.4)))


func _physics_process(delta: float):
	if carrier != null:
		global_position = carrier.global_position + Vector3.UP / 2
		carrier = carrier if carrier.health > 0 else null
		_lain = 0.0
		return
	_lain += delta
	if _lain > RETURNS_AFTER:
		position = stand
	for player in get_tree().get_nodes_in_group("players"):
		if player.health > 0 and global_position.distance_to(player.global_position + Vector3.UP / 2) < REACH:
			_touch(player)


func _touch(player) -> void:
	if player.team != team:
		carrier = player
	elif position != stand:
		position = stand
	else:
		for other in get_tree().get_nodes_in_group("flags"):
			if other.carrier == player:
				other.carrier = null
				other.position = other.stand
				player.totals.captures += 1
