# The game as a judge for evolve.toml: a match against the fighter for each line of --requests=FILE.
extends "game.gd"

const Fighter := preload("res://bot/fighter_node.gd")

const SECONDS := 40.0


func run() -> int:
	Engine.physics_ticks_per_second = 20
	for line in FileAccess.get_file_as_string(argument("requests", "")).split("\n", false):
		var request: Dictionary = JSON.parse_string(line)
		var candidate := Candidate.new()
		candidate.tree = request.bot
		var scores := await play([candidate, Fighter.new()], SECONDS, int(request.seed))
		print('{"id": %d, "frags": %d, "deaths": %d}' % [request.id, scores[0].frags, scores[0].deaths])
	return 0


# The fighter's node, with another brain.
class Candidate:
	extends Fighter

	var tree

	func _new_mind():
		var made := TreeMind.new()
		made.node = self
		made.tree = tree
		return made


# Works a tree out as evolution sends it: a number, or [name, argument, ...]. Each function of
# evolve.toml is one that the fighter uses, and so is in its exported code.
class TreeMind:
	extends Fighter.Mind

	const SIGNS := {"*": "multiply", "1 -": "complement"}

	var tree

	func _decide() -> BotBehaviour:
		return _value_of(tree)

	func _value_of(part):
		if not part is Array:
			return part
		return callv("_" + SIGNS.get(part[0], part[0].to_snake_case()), part.slice(1).map(_value_of))
