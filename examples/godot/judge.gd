# The game as a judge for evolve.toml: a match against the rival for each line of --requests=FILE.
extends "play.gd"

const SECONDS = 60.0


func run(stage):
	var godot = stage.arena.godot
	var tree_brain = load("res://tree_brain.gd")
	for line in godot.read_text(stage.argument("requests", "")).split("\n", false):
		var request = godot.from_json(line)
		var game = stage.duel(tree_brain.new(request.bot), SECONDS, int(request["seed"]))
		var score = game.players[0].score
		print('{"id": %d, "frags": %d, "deaths": %d}' % [request.id, score.frags, score.deaths])
	quit(0)
