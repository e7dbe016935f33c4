# Plain coloured shapes, so that the game needs no art.

const TEAMS := [Color(0.85, 0.2, 0.15), Color(0.15, 0.4, 0.9)]


static func box(size: Vector3, colour: Color, offset := Vector3.ZERO) -> MeshInstance3D:
	var shape := MeshInstance3D.new()
	shape.mesh = BoxMesh.new()
	shape.mesh.size = size
	shape.material_override = StandardMaterial3D.new()
	shape.material_override.albedo_color = colour
	shape.position = offset
	return shape


# A streak between two points, which is gone in a moment.
static func flash(parent: Node3D, start: Vector3, stop: Vector3, width: float, colour: Color) -> void:
	if DisplayServer.get_name() == "headless" or start.distance_to(stop) < 0.01:
		return
	var streak := box(Vector3(width, width, start.distance_to(stop)), colour)
	parent.add_child(streak)
	streak.look_at_from_position((start + stop) / 2, stop, Vector3(0.01, 1.0, 0.0))
	parent.get_tree().create_timer(0.08).timeout.connect(streak.queue_free)
