# Moves a CharacterBody3D as an arena shooter does: it runs, jumps and climbs stairs.
# Give the body a box or a cylinder, with its origin at the soles. Lengths are in metres.
extends RefCounted

const LEAST_FLOOR := 0.7  # the upward part of a walkable floor's normal
const CLEARANCE := 0.03  # above a step, so that the body does not catch on its edge

var speed := 10.0
var ground_acceleration := 10.0  # wished speeds gained each second
var air_acceleration := 1.0
var friction := 6.0  # speeds lost each second
var stop_speed := 3.125  # a slower body brakes as if this fast
var gravity := 25.0
var jump_speed := 8.4375
var step_height := 0.5625


# `wish` is the way to run, no longer than 1.
func walk(body: CharacterBody3D, wish: Vector3, jumps: bool, delta: float) -> void:
	var level := Vector3(body.velocity.x, 0.0, body.velocity.z)
	var rise := body.velocity.y
	var stands := body.is_on_floor() and rise <= 0.0
	if stands and jumps:
		rise = jump_speed
		stands = false
	if stands:
		level = level.move_toward(Vector3.ZERO, maxf(level.length(), stop_speed) * friction * delta)
	wish.y = 0.0
	var wished := minf(wish.length(), 1.0) * speed
	var gain := (ground_acceleration if stands else air_acceleration) * wished * delta
	level += wish.normalized() * clampf(wished - level.dot(wish.normalized()), 0.0, gain)
	body.velocity = level + Vector3.UP * (rise - gravity * delta)
	body.floor_snap_length = step_height
	if stands:
		_climb(body, level * delta)
	body.move_and_slide()


# Lifts the body onto a step that is in its way.
func _climb(body: CharacterBody3D, motion: Vector3) -> void:
	var hit := KinematicCollision3D.new()
	var here := body.global_transform.translated(Vector3.UP * CLEARANCE)
	if not body.test_move(here, motion, hit) or hit.get_normal().y >= LEAST_FLOOR:
		return
	var lift := Vector3.UP * step_height
	if body.test_move(here, lift) or body.test_move(here.translated(lift), motion):
		return
	var lands := body.test_move(here.translated(lift + motion), -lift, hit)
	if lands and hit.get_normal().y >= LEAST_FLOOR:
		body.global_position.y += 2 * CLEARANCE + step_height + hit.get_travel().y
