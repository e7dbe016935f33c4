# A rocket in flight.
extends Node3D

const Looks := preload("looks.gd")

const SPEED := 28.125  # m/s
const DAMAGE := 100.0
const SPLASH := 3.75  # m

# What a bot's node reads.
var weapon := "rocket_launcher"
var shooter: CharacterBody3D
var velocity: Vector3


func _init(its_shooter: CharacterBody3D, start: Vector3):
	shooter = its_shooter
	velocity = shooter.look * SPEED
	position = start
	add_to_group("missiles")
	add_child(Looks.box(Vector3.ONE * 0.25, Color.ORANGE))


func _physics_process(delta: float):
	var hit := _trace(position, position + velocity * delta, shooter)
	position = hit.get("position", position + velocity * delta)
	if hit or position.length() > 100.0:
		_burst(position - velocity.normalized() * 0.05, hit.get("collider"))
		queue_free()


func _burst(blast: Vector3, struck: Object) -> void:
	Looks.flash(get_parent(), blast - Vector3.UP * 0.7, blast + Vector3.UP * 0.7, 1.4, Color.ORANGE)
	for player in get_tree().get_nodes_in_group("players"):
		var chest: Vector3 = player.global_position + Vector3.UP
		var nearest: Vector3 = blast.clamp(chest - player.SIZE / 2, chest + player.SIZE / 2)
		var share := 1.0 if player == struck else 1.0 - blast.distance_to(nearest) / SPLASH
		if share > 0.0 and not _trace(blast, chest, player):
			player.hurt(DAMAGE * share, shooter, blast.direction_to(chest + Vector3.UP * 0.75))


func _trace(start: Vector3, stop: Vector3, spared: CharacterBody3D) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(start, stop, 1, [spared.get_rid()])
	return get_world_3d().direct_space_state.intersect_ray(query)
