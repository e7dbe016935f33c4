# Plays an exported bot against the rival. From the checkout's top folder:
#
#     evoarena export examples/godot/fighter.bot --to godot --out examples/godot/bot
#     godot3-server --path examples/godot -s play.gd --bot=fighter --seconds=180 --seed=1
#
# With Godot 4, the second line begins with: godot --headless
extends SceneTree


func _initialize():
	if not ResourceLoader.exists("res://bot/bot_body.gd"):
		printerr("There is no body. Export a bot with: --to godot --out examples/godot/bot")
		quit(2)
		return
	var stage = load("res://stage.gd").new()
	stage.program = self
	root.add_child(stage)


func run(stage):
	var bot = stage.argument("bot", "fighter")
	var path = "res://bot/%s_brain.gd" % bot
	if not ResourceLoader.exists(path):
		printerr("There is no %s. Give the name of an exported bot, as in --bot=fighter." % path)
		quit(2)
		return
	var seconds = float(stage.argument("seconds", "180"))
	var game = stage.duel(load(path).new(), seconds, int(stage.argument("seed", "1")))
	for line in game.feed:
		print(line)
	for player in game.players:
		var score = player.score
		var figures = [score.frags, score.deaths, score.pickups, score.metres]
		var who = "%d %s: " % [player.team, "rival" if player.team == 1 else bot]
		print(who + "%d frags, %d deaths, %d pickups, %d metres" % figures)
	quit(0)
