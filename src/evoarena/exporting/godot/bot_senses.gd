# The answers to all that a brain can ask. The bot's page says what each means.

const UNITS_A_METRE = 32.0
const NORMAL_HEALTH = 100.0
const FULL_PAIN = 30.0  # points of health
const HALF_DISTANCE = 500.0  # units
const LONG_WAIT = 30.0  # s
const OUT_OF_SIGHT = 1e6  # m added to a distance, so that a player in sight counts as nearer

var game
var pawn
var memory
var path


func set_up(its_memory, its_path):
	game = its_memory.game
	pawn = its_memory.pawn
	memory = its_memory
	path = its_path


func time():
	return game.time


func health():
	return min(pawn.health / NORMAL_HEALTH, 1.0)


func pain():
	return memory.pain / FULL_PAIN


func ammo():
	return ammo_for_weapon(pawn.weapon)


func ammo_for_weapon(weapon):
	if not pawn.ammo.has(weapon) or game.weapons[weapon].max_ammo == 0:
		return 0.0
	return min(float(pawn.ammo[weapon]) / game.weapons[weapon].max_ammo, 1.0)


func has_weapon(weapon):
	return float(pawn.ammo.has(weapon))


func has_loaded_weapon():
	for weapon in pawn.ammo:
		if pawn.ammo[weapon] > 0:
			return 1.0
	return 0.0


func has_powerup():
	return float(pawn.has_powerup)


func role():
	return _team().find(pawn) / max(_team().size() - 1.0, 1.0)


func nearest_enemy():
	return _nearest_player(true)


func nearest_mate():
	return _nearest_player(false)


func is_enemy(player):
	return float(player != null and player.team != pawn.team)


func see(thing):
	return float(thing != null and memory.track(thing).is_seen)


func see_any_enemy():
	return see(nearest_enemy())


func distance_to(place):
	if place == null:
		return -1.0
	var units = pawn.place().distance_to(memory.position_of(place)) * UNITS_A_METRE
	return atan2(units, HALF_DISTANCE) / (PI / 2.0)


func nearest_health():
	return _nearest_item("health")


func nearest_armor():
	return _nearest_item("armor")


func nearest_ammo():
	return _nearest_item("ammo")


func nearest_weapon():
	return _nearest_item("weapon")


func nearest_powerup():
	return _nearest_item("powerup")


func best_health():
	return _best_item("health")


func best_armor():
	return _best_item("armor")


func best_powerup():
	return _best_item("powerup")


func time_until(item):
	return 1.0 if item == null else min(_wait_for(item) / LONG_WAIT, 1.0)


func named(spot):
	return game.spots.get(spot)


func flag(team):
	if game.flags.size() == 0:
		return null
	return game.flags[pawn.team if team == "MINE" else 1 - pawn.team]


func team_flag_base(team):
	return null if flag(team) == null else flag(team).base


func is_flag_in_state(which, state):
	return float(which != null and which.state == state)


func has_flag(player):
	for one in game.flags:
		if player != null and one.carrier == player:
			return 1.0
	return 0.0


func do_i_have_a_flag():
	return has_flag(pawn)


func _team():
	var team = []
	for player in game.players:
		if player.team == pawn.team:
			team.append(player)
	return team


func _nearest_player(wants_enemy):
	var nearest = null
	var least = INF
	for other in game.players:
		var known = memory.track(other)
		if known.known_until > game.time and (other.team != pawn.team) == wants_enemy:
			var remoteness = pawn.place().distance_to(known.position)
			if wants_enemy and not known.is_seen:
				remoteness += OUT_OF_SIGHT
			if remoteness < least:
				nearest = other
				least = remoteness
	return nearest


func _wait_for(item):
	return max(memory.track(item).back_at - game.time, 0.0)


func _nearest_item(kind):
	var nearest = null
	var least = INF
	for item in game.items:
		if item.kind == kind and _wait_for(item) == 0.0 and pawn.wants(item):
			var way = path.length_to(item.position)
			if way < least:
				nearest = item
				least = way
	return nearest


func _best_item(kind):
	var best = null
	var soonest = INF
	for item in game.items:
		if item.kind == kind and (best == null or item.amount >= best.amount):
			var wait = max(path.length_to(item.position) / pawn.speed, _wait_for(item))
			if wait < INF and (best == null or item.amount > best.amount or wait < soonest):
				best = item
				soonest = wait
	return best
