# Which weapon to draw and where to point it, within the bot's skill.

const CHEST = Vector3(0.0, 1.05, 0.0)  # m above the soles
const FEET = Vector3(0.0, 0.2, 0.0)
const WIDE_SPLASH = 1.9  # m; with more, it pays to aim at the floor
const TARGET_RADIUS = 0.5  # m
const LONGEST_LEAD = 1.0  # s
const RESTING_ERROR = 0.055  # radians: the standard deviation for a still target, at an aim of 0.5
const TRACKING_LAG = 0.15  # s: the error grows by the angle that the target sweeps in this time
const MISJUDGED = 0.6  # of a target's speed, when a missile is aimed ahead of it
const ERROR_KEPT = 0.6  # from one decision to the next

var game
var pawn
var memory

var _error = Vector2.ZERO  # sideways and upward, in standard deviations


func _init(its_memory):
	game = its_memory.game
	pawn = its_memory.pawn
	memory = its_memory


func is_loaded(weapon):
	return pawn.ammo.has(weapon) and (pawn.ammo[weapon] > 0 or game.weapons[weapon].max_ammo == 0)


# The damage a second that can be expected of a weapon at a distance.
func worth_of(name, distance):
	var weapon = game.weapons[name]
	var scatter = distance * _deviation(weapon, pawn.speed / 2.0, distance)
	var hits = min((TARGET_RADIUS + weapon.splash / 2.0) / max(scatter, 0.01), 1.0)
	var backlash = max(1.0 - distance / weapon.splash, 0.0) if weapon.splash > 0.0 else 0.0
	return weapon.damage / weapon.refire * (hits - 2.0 * backlash) if distance <= weapon.reach else 0.0


# The loaded weapon that is worth most at a distance. `values` can make some count more or less.
func best_weapon(distance, values = {}):
	var best = pawn.weapon
	var most = -INF
	for name in pawn.ammo:
		if is_loaded(name) and distance <= game.weapons[name].reach:
			var worth = worth_of(name, distance) * values.get(name, 1.0)
			if worth > most:
				best = name
				most = worth
	return best


# Lets the error drift on by one decision.
func waver():
	var fresh = Vector2(memory.rng.randfn(), memory.rng.randfn())
	_error = _error * ERROR_KEPT + fresh * sqrt(1.0 - ERROR_KEPT * ERROR_KEPT)


# The direction that the bot believes to be right.
func direction_to(enemy):
	var known = memory.track(enemy)
	var weapon = game.weapons[pawn.weapon]
	var soles = known.position + known.motion * (game.time - known.seen_at)
	var line = soles + (FEET if weapon.splash > WIDE_SPLASH else CHEST) - pawn.place() - memory.EYE
	if weapon.speed > 0.0:
		line += known.motion * min(line.length() / weapon.speed, LONGEST_LEAD)
	var ahead = line.normalized()
	var left = Vector3.UP.cross(ahead).normalized()
	var sweep = (known.motion - ahead * known.motion.dot(ahead)).length()
	var deviation = 2.0 * (1.0 - memory.skill.aim) * _deviation(weapon, sweep, line.length())
	return (ahead + (left * _error.x + ahead.cross(left) * _error.y / 2.0) * deviation).normalized()


# As far toward a direction as the turn rate allows in this time.
func turned(wanted, seconds):
	var most = memory.skill.turn_rate * PI / 180.0 * seconds
	if pawn.look.angle_to(wanted) <= most:
		return wanted
	var axis = pawn.look.cross(wanted)
	axis = axis.normalized() if axis.length() > 0.001 else Vector3.UP
	return pawn.look.rotated(axis, most).normalized()


func _deviation(weapon, speed, distance):
	var lead = MISJUDGED * speed / weapon.speed if weapon.speed > 0.0 else 0.0
	return RESTING_ERROR + TRACKING_LAG * speed / max(distance, 1.0) + lead
