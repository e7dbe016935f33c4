# What a rule list's bot makes of its weapons, its enemy and the items, in its present style.

const USUAL_RANGE = 12.5  # m, at which weapons are rated
const ASSUMED_HEALTH = 125.0  # of an unhurt enemy, armour included
const URGENCY = 1.5  # how much more a point of health is worth to a dying bot
const POWERUP_WORTH = 150.0  # these in points of health
const NEW_WEAPON_WORTH = 20.0
const UPGRADE_WORTH = 250.0  # for each unit of power gained
const REFILL_WORTH = 20.0
const SETTING_OFF = 1.5  # s, added to the way to an item
const SWERVING = 0.3  # s, added instead for one at hand
const UNITS_A_METRE = 32.0

var style = {}

var _game
var _pawn
var _memory
var _aim
var _path


func _init(memory, aim, path):
	_game = memory.game
	_pawn = memory.pawn
	_memory = memory
	_aim = aim
	_path = path


func value_of(weapon):
	return style.get("value_of_" + weapon.to_lower(), 1.0)


# A weapon's worth to this bot, where the one that it values most has 1.
func power_of(weapon):
	var most = 1e-9
	for name in _game.weapons:
		most = max(most, _aim.worth_of(name, USUAL_RANGE) * value_of(name))
	return max(_aim.worth_of(weapon, USUAL_RANGE), 0.0) * value_of(weapon) / most


func own_power():
	var most = 0.0
	for name in _pawn.ammo:
		if _aim.is_loaded(name):
			most = max(most, power_of(name))
	return most


func favourite_weapon(distance):
	var values = {}
	for name in _pawn.ammo:
		values[name] = value_of(name) * (style.missile_value if _game.weapons[name].speed > 0.0 else 1.0)
		values[name] *= style.weapon_loyalty if name == _pawn.weapon else 1.0
	return _aim.best_weapon(distance, values)


# The item that is worth most for the time that it takes, within so many metres; or null.
func best_item(farthest, least_worth, enemy):
	var best = null
	var most = 0.0
	for item in _game.items:
		var worth = _worth(item)
		if worth < max(least_worth, style.least_worth) or _is_feared(item, enemy):
			continue
		var way = _path.length_to(item.position)
		var wait = _memory.track(item).back_at - _game.time
		if way <= farthest and wait <= way / _pawn.speed + style.patience:
			var start = SWERVING if way * UNITS_A_METRE < style.at_hand else SETTING_OFF
			var appeal = worth / (max(way / _pawn.speed, wait) + start)
			if appeal > most:
				best = item
				most = appeal
	return best


func _is_feared(item, enemy):
	if enemy == null:
		return false
	var gap = item.position.distance_to(_memory.position_of(enemy))
	return gap * UNITS_A_METRE < style.fear_range and gap < item.position.distance_to(_pawn.place())


func _worth(item):
	if not _pawn.wants(item):
		return 0.0
	match item.kind:
		"health":
			var need = max(1.0 - _pawn.health / 100.0, 0.0)
			return item.amount * ((1.0 + URGENCY * need) * style.health_value + style.denial)
		"armor":
			return item.amount * (style.armour_value + style.denial)
		"powerup":
			return POWERUP_WORTH * style.powerup_value
	var power = power_of(item.weapon) if "weapon" in item else 1.0
	if item.kind == "ammo":
		return REFILL_WORTH * power * style.ammo_value
	return (NEW_WEAPON_WORTH * power + UPGRADE_WORTH * max(power - own_power(), 0.0)) * style.weapon_value
