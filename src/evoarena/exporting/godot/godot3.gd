# All that Godot 3 spells differently from Godot 4. Under Godot 4, delete this file.
# It is a player's physical body: give it a collision shape, with its origin at the soles.
extends KinematicBody

# The collision layers that block sight.
var walls = 1


func place():
	return global_transform.origin


func put_at(point):
	global_transform.origin = point


# Where a line first meets a wall, or null.
func first_wall(from, to):
	var hit = get_world().direct_space_state.intersect_ray(from, to, [self], walls)
	return hit.get("position")


# Moves as far as it can, sliding along walls.
func slide_by(motion):
	var hit = move_and_collide(motion)
	if hit != null:
		hit = move_and_collide(hit.remainder.slide(hit.normal))


static func new_graph():
	return AStar.new()


static func new_box(size):
	var holder = CollisionShape.new()
	holder.shape = BoxShape.new()
	holder.shape.extents = size / 2.0
	holder.translation = Vector3(0.0, size.y / 2.0, 0.0)
	return holder


static func new_wall(point):
	var wall = StaticBody.new()
	wall.translation = point
	return wall


# Empty if the file cannot be read.
static func read_text(path):
	var file = File.new()
	return file.get_as_text() if file.open(path, File.READ) == OK else ""


static func from_json(text):
	return parse_json(text)
