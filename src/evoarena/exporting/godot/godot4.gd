# All that Godot 4 spells differently from Godot 3. Under Godot 3, delete this file.
# It is a player's physical body: give it a collision shape, with its origin at the soles.
extends CharacterBody3D

# The collision layers that block sight.
var walls = 1


func place():
	return global_position


func put_at(point):
	global_position = point


# Where a line first meets a wall, or null.
func first_wall(from, to):
	var query = PhysicsRayQueryParameters3D.create(from, to, walls, [get_rid()])
	return get_world_3d().direct_space_state.intersect_ray(query).get("position")


# Moves as far as it can, sliding along walls.
func slide_by(motion):
	var hit = move_and_collide(motion)
	if hit != null:
		move_and_collide(hit.get_remainder().slide(hit.get_normal()))


static func new_graph():
	return AStar3D.new()


static func new_box(size):
	var holder = CollisionShape3D.new()
	holder.shape = BoxShape3D.new()
	holder.shape.size = size
	holder.position = Vector3(0.0, size.y / 2.0, 0.0)
	return holder


static func new_wall(point):
	var wall = StaticBody3D.new()
	wall.position = point
	return wall


# Empty if the file cannot be read.
static func read_text(path):
	return FileAccess.get_file_as_string(path)


static func from_json(text):
	return JSON.parse_string(text)
