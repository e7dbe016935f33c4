# What a bot has seen and heard of players, items and flags. It knows nothing else of them.

const EYE = Vector3(0.0, 1.55, 0.0)  # m above the soles
const REMEMBERED = 7.5  # s, for a player who is neither seen nor heard
const STILL_NOTICED = 1.0  # s out of view, within which a player need not be noticed again
const SEARCHED = 3.0  # m from where a player was last known to be
const HEARING = 30.0  # m
const MISHEARD = 0.15  # of the distance, each way
const ITEM_SIGHT = 47.0  # m
const ITEM_FELT = 3.0  # m, within which an item is noticed without looking
const GUESSED_WAIT = 0.5  # of the respawn time, for an item that is found missing


# What is known of one player, item or flag.
class Track:
	var position = Vector3.ZERO
	var motion = Vector3.ZERO
	var is_seen = false
	var seen_at = -INF
	var in_sight_at = -INF
	var weapon = null
	var in_view_since = 0.0
	var in_view_at = -INF
	var known_until = 0.0
	var back_at = 0.0


var game
var pawn
var skill
var rng
var hurt_at = -INF
var pain = 0.0  # points of health lost since the last look

var _tracks = {}
var _health = 0.0
var _looked_at = 0.0


func _init(its_game, its_pawn, its_skill, its_rng):
	game = its_game
	pawn = its_pawn
	skill = its_skill
	rng = its_rng


func track(thing):
	if not _tracks.has(thing):
		_tracks[thing] = Track.new()
	return _tracks[thing]


# Where the bot takes a thing to be.
func position_of(thing):
	return track(thing).position if thing in game.players or thing in game.flags else thing.position


# Players are forgotten at death; what is known of the items is kept.
func begin_life():
	_health = 0.0
	for other in game.players:
		track(other).known_until = 0.0


func look_around():
	pain = max(_health - pawn.health, 0.0)
	hurt_at = game.time if pain > 0.0 else hurt_at
	_health = pawn.health
	for other in game.players:
		if other != pawn:
			_notice_player(other, track(other))
	for item in game.items:
		_notice_item(item, track(item))
	for team in range(game.flags.size()):
		_notice_flag(game.flags[team], game.flags[1 - team].base)
	_looked_at = game.time


# Whether a point is in the field of view, with no wall between.
func is_in_view(point):
	var eye = pawn.place() + EYE
	if pawn.look.dot((point - eye).normalized()) < cos(skill.field_of_view * PI / 360.0):
		return false
	return pawn.first_wall(eye, point) == null


func _notice_player(other, known):
	var distance = pawn.place().distance_to(other.place())
	known.is_seen = false
	if other.health > 0 and is_in_view(other.place() + EYE):
		if game.time - known.in_view_at > STILL_NOTICED:
			known.in_view_since = game.time
		known.in_view_at = game.time
		known.is_seen = game.time - known.in_view_since > skill.reaction - 0.001
	if known.is_seen:
		known.in_sight_at = game.time
		known.weapon = other.weapon
	if other.health <= 0:
		known.known_until = 0.0
		known.weapon = null
	elif known.is_seen or other.team == pawn.team:
		_note(known, other.place(), other.motion)
	elif other.noise_at >= _looked_at and distance < HEARING:
		var error = Vector3(rng.randf_range(-1.0, 1.0), 0.0, rng.randf_range(-1.0, 1.0))
		_note(known, other.place() + error * distance * MISHEARD, Vector3.ZERO)
	elif known.position.distance_to(pawn.place()) < SEARCHED:
		known.known_until = 0.0


func _note(known, position, motion):
	known.position = position
	known.motion = motion
	known.seen_at = game.time
	known.known_until = game.time + REMEMBERED


# An item that vanishes in plain sight has just been taken, so its return is known exactly.
func _notice_item(item, known):
	var distance = pawn.place().distance_to(item.position)
	var was_seen = known.is_seen
	var is_watched = (
		distance < ITEM_FELT or (distance < ITEM_SIGHT and is_in_view(item.position + EYE / 2.0))
	)
	known.is_seen = is_watched and item.is_there
	if known.is_seen:
		known.back_at = 0.0
	elif is_watched and known.back_at <= game.time:
		known.back_at = game.time + item.respawn * (1.0 if was_seen else GUESSED_WAIT)


func _notice_flag(flag, other_base):
	var known = track(flag)
	track(flag.base).is_seen = is_in_view(flag.base.position + EYE / 2.0)
	known.is_seen = flag.carrier == pawn or is_in_view(flag.position + EYE / 2.0)
	if known.is_seen or flag.state == "HOME":
		_note(known, flag.position, Vector3.ZERO)
	elif known.known_until <= game.time:
		known.position = other_base.position
