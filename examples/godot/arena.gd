# The level: walls, items, spawn points and waypoints, from a drawing.

const CELL = 3.0  # m
const WALL_HEIGHT = 4.0  # m
const DRAWING = [
	"###############",
	"#S...#.h.#...S#",
	"#.##.......##.#",
	"#.#R..#.#..b#.#",
	"#....##.##....#",
	"##h....A....h##",
	"#....##.##....#",
	"#.#b..#.#..G#.#",
	"#.##.......##.#",
	"#S...#.h.#...S#",
	"###############",
]
# By letter: the kind, the amount, the seconds to respawn, and the weapon.
const ITEMS = {
	"h": ["health", 25, 15.0, ""],
	"A": ["armor", 100, 25.0, ""],
	"b": ["ammo", 50, 20.0, "MACHINEGUN"],
	"R": ["weapon", 10, 5.0, "ROCKET_LAUNCHER"],
	"G": ["weapon", 10, 5.0, "RAILGUN"],
}


class Item:
	var kind
	var amount
	var respawn
	var weapon
	var position
	var is_there = true
	var back_at = 0.0


var godot = load("res://bot/godot%d.gd" % Engine.get_version_info().major)
var graph = godot.new_graph()
var spawns = []


# The physics knows of the walls from the next frame on.
func _init(parent):
	var width = DRAWING[0].length()
	var middle = Vector3((width - 1) * CELL / 2.0, -1.0, (DRAWING.size() - 1) * CELL / 2.0)
	_add_block(parent, middle, Vector3(width * CELL, 1.0, DRAWING.size() * CELL))
	for row in range(DRAWING.size()):
		for column in range(width):
			var point = Vector3(column * CELL, 0.0, row * CELL)
			if DRAWING[row][column] == "#":
				_add_block(parent, point, Vector3(CELL, WALL_HEIGHT, CELL))
			else:
				_add_waypoint(row * width + column, width, point)
			if DRAWING[row][column] == "S":
				spawns.append(point)


func new_items():
	var items = []
	for row in range(DRAWING.size()):
		for column in range(DRAWING[row].length()):
			var figures = ITEMS.get(DRAWING[row][column])
			if figures != null:
				var item = Item.new()
				item.kind = figures[0]
				item.amount = figures[1]
				item.respawn = figures[2]
				item.weapon = figures[3]
				item.position = Vector3(column * CELL, 0.0, row * CELL)
				items.append(item)
	return items


func _add_block(parent, point, size):
	var block = godot.new_wall(point)
	block.add_child(godot.new_box(size))
	parent.add_child(block)


# It is linked to the open cells above it and to its left.
func _add_waypoint(id, width, point):
	graph.add_point(id, point)
	for other in [id - 1, id - width]:
		if graph.has_point(other):
			graph.connect_points(id, other)
