# Sets the arena up, and hands over to the program once the physics knows of it.
extends Node

const Arena = preload("arena.gd")
const Duel = preload("duel.gd")
const Player = preload("player.gd")
const Rival = preload("rival.gd")

var program
var arena

var _shells = []
var _frames = 0


func _ready():
	arena = Arena.new(self)
	for _team in range(2):
		var shell = arena.godot.new()
		shell.collision_layer = 0  # players pass through each other
		shell.add_child(arena.godot.new_box(Player.SIZE))
		add_child(shell)
		_shells.append(shell)


func _physics_process(_delta):
	_frames += 1
	if _frames == 2:
		get_tree().quit(1)  # which stands if an error stops the program
		program.run(self)


# The finished match of a brain, as player 0, against the rival.
func duel(brain, seconds, rng_seed):
	var game = Duel.new(arena, _shells, [brain, Rival.new()], rng_seed)
	game.play(seconds)
	return game


# The value of an argument such as --seed=1.
func argument(key, usual):
	for word in OS.get_cmdline_args():
		if word.begins_with("--%s=" % key):
			return word.substr(key.length() + 3, word.length())
	return usual
