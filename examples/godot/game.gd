# A duel against an exported bot, or between two. From the checkout's top folder:
#
#     evoarena export veteran --to godot --out examples/godot/bot
#     godot --path examples/godot -- --bot=veteran
#     godot --headless --fixed-fps 60 --path examples/godot -- --bot=veteran --rival=veteran
#
# The other arguments are --seconds, --matches, --seed and --mode=ctf.
extends Node3D

const Flag := preload("flag.gd")
const Human := preload("human.gd")
const Item := preload("item.gd")
const Player := preload("player.gd")


func _ready():
	for marker in get_tree().get_nodes_in_group("items"):
		marker.add_child(Item.new())
	for _frame in 10:  # for the navigation map to take the mesh in
		await get_tree().physics_frame
		OS.delay_msec(10)
	get_tree().quit(await run())


# Plays what the arguments ask for, and gives the exit code.
func run() -> int:
	var names := [argument("bot", "veteran"), argument("rival", "")]
	for bot in names:
		if bot and not ResourceLoader.exists(_path_of(bot)):
			printerr("There is no %s. Export it with: --to godot --out examples/godot/bot" % _path_of(bot))
			return 2
	var first_seed := int(argument("seed", "1"))
	for number in int(argument("matches", "1")):
		var drivers := names.map(func(bot): return load(_path_of(bot)).new() if bot else Human.new())
		var scores := await play(drivers, float(argument("seconds", "180")), first_seed + number)
		for team in 2:
			var totals := "{frags} frags, {deaths} deaths, {pickups} pickups, {captures} captures, score {score}"
			print("%d %s: %s" % [team, names[team] if names[team] else "you", totals.format(scores[team])])
	return 0


# One match, with a player for each of these nodes. It gives their totals.
func play(drivers: Array, seconds: float, match_seed: int) -> Array:
	seed(match_seed)
	var arena := Node3D.new()
	add_child(arena)
	get_tree().call_group("pickups", "put_back")
	var stands: Array = get_tree().get_nodes_in_group("stands") if argument("mode", "") == "ctf" else []
	for team in stands.size():
		arena.add_child(Flag.new(team, stands[team].global_position))
	var players := []
	for team in drivers.size():
		drivers[team].set("match_seconds", seconds)
		players.append(Player.new(team, drivers[team], stands.slice(team, team + 1)))
		arena.add_child(players[team])
	await get_tree().create_timer(seconds, false, true).timeout
	var scores := players.map(func(player): return player.totals.merged({"score": player.score}))
	remove_child(arena)
	arena.queue_free()
	return scores


# The value of an argument such as --seed=1, before or after a lone --.
static func argument(key: String, usual: String) -> String:
	for word in OS.get_cmdline_args() + OS.get_cmdline_user_args():
		if word.begins_with("--%s=" % key):
			return word.substr(key.length() + 3)
	return usual


static func _path_of(bot: String) -> String:
	return "res://bot/%s_node.gd" % bot
