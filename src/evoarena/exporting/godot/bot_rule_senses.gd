# The answers to what only rule lists ask. The bot's page says what each means.
extends "bot_senses.gd"

const FAR = 1e9  # the distance to what is absent, and the wait for it
const JUST_NOW = 0.5  # s
const NEAR_MATE = 22.0  # m
const FACING = 0.7  # the cosine within which an enemy is looking at the bot

var judgement


func the_enemy():
	return nearest_enemy()


func saw_enemy_within(seconds):
	return the_enemy() != null and game.time - memory.track(the_enemy()).in_sight_at <= seconds + 0.001


func is_in_fight():
	return float(saw_enemy_within(JUST_NOW))


func knows_of_enemy():
	return float(the_enemy() != null)


func was_just_hit():
	return float(game.time - memory.hurt_at < JUST_NOW)


func is_missile_coming():
	return float(_member(pawn, "is_missile_coming", false))


func is_enemy_looking_away():
	var enemy = the_enemy()
	return float(see(enemy) > 0.0 and enemy.look.dot((pawn.place() - enemy.place()).normalized()) < FACING)


func enemy_holds(weapon):
	return float(the_enemy() != null and memory.track(the_enemy()).weapon == weapon)


func own_health():
	return float(pawn.health)


func own_armour():
	return float(_member(pawn, "armor", 0))


func own_health_and_armour():
	return own_health() + own_armour()


func own_firepower():
	return 100.0 * judgement.own_power()


func own_magazine():
	return 100.0 * _member(pawn, "magazine", 1.0)


func enemy_firepower():
	if the_enemy() == null:
		return 0.0
	var weapon = memory.track(the_enemy()).weapon
	return own_firepower() if weapon == null else 100.0 * judgement.power_of(weapon)


func enemy_health():
	return 0.0 if the_enemy() == null else judgement.ASSUMED_HEALTH


func chance_in_fight():
	var ours = own_health_and_armour() * own_firepower()
	return 100.0 if the_enemy() == null else 100.0 * ours / max(ours + enemy_health() * enemy_firepower(), 1e-9)


func units_to(place):
	return FAR if place == null else pawn.place().distance_to(memory.position_of(place)) * UNITS_A_METRE


func seconds_until(item):
	return FAR if item == null else _wait_for(item)


func own_lead():
	return float(_member(pawn, "lead", 0))


func seconds_left():
	return _member(game, "ends_at", FAR) - game.time


func margin_in_numbers():
	var margin = 0.0
	for other in game.players:
		if other.team != pawn.team:
			margin -= float(other != the_enemy() and see(other) > 0.0)
		elif other != pawn and other.health > 0:
			margin += float(pawn.place().distance_to(other.place()) < NEAR_MATE)
	return margin


func is_defender():
	return float(_team().find(pawn) % 3 == 2)


func flag_with_mate():
	var theirs = flag("ENEMY")
	return theirs if is_flag_in_state(theirs, "HELD") > 0.0 and theirs.carrier != pawn else null


func stolen_flag():
	return null if is_flag_in_state(flag("MINE"), "HOME") > 0.0 else flag("MINE")


func _member(object, name, usual):
	return object.get(name) if name in object else usual
