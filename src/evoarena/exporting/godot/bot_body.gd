# Makes a brain play. Call `update` at every physics step, then move and fire the pawn as
# `run` and `fire` say. It sets the pawn's `look` and `weapon` itself.

enum Action { STAY, WANDER, GO_TO, RUN_AWAY, TURN_LEFT, ATTACK, HOLD, FETCH, FIGHT, TAKE_COVER }

const Aim = preload("bot_aim.gd")
const Memory = preload("bot_memory.gd")
const Judgement = preload("bot_judgement.gd")
const Senses = preload("bot_rule_senses.gd")
const Ways = preload("bot_path.gd")

const DECISION = 0.1  # s
const ON_TARGET = 0.1  # radians
const TURN_AHEAD = 0.63  # radians a decision, which is half a turn in half a second
const STRAFE = 0.7  # s to one side on average, unless a style says otherwise
const WORTH_GRABBING = 20.0  # points of health
const COVER = [3.0, 6.0, 10.0, 16.0]  # m away, where it looks for cover
const FAR_TOO_FAR = 16.0  # m beyond the wanted distance, from where it takes the path to close in
const HAND_TO_HAND = 3.0  # m; a weapon with a shorter best range is carried straight to the enemy
const HELD_GROUND = 4.7  # m around a place that is held
const FEELER = 1.2  # m ahead, where it looks for walls and drops
const STEP = Vector3(0.0, 0.6, 0.0)  # the highest that it walks up or down

var run = Vector3.ZERO  # a level direction, or zero to stand
var fire = false
var decision = null
var senses

var _game
var _pawn
var _brain
var _memory
var _aim
var _path
var _judgement
var _rng = RandomNumberGenerator.new()
var _decide_at = 0.0
var _goal = null  # a point to find the way to
var _enemy = null  # to aim at
var _gaze = Vector3.ZERO  # the way to turn when not aiming; zero to look ahead
var _tour = []
var _side = 1.0
var _strafe_until = 0.0


func _init(game, pawn, brain, rng_seed = 0):
	_game = game
	_pawn = pawn
	_brain = brain
	_rng.seed = rng_seed
	_memory = Memory.new(game, pawn, brain.SKILL, _rng)
	_path = Ways.new(game.graph, pawn)
	_aim = Aim.new(_memory)
	_judgement = Judgement.new(_memory, _aim, _path)
	_judgement.style = brain.STYLE.duplicate() if "STYLE" in brain else {}
	senses = Senses.new()
	senses.set_up(_memory, _path)
	senses.judgement = _judgement


func update(seconds):
	fire = false
	if _pawn.health <= 0:
		decision = null
		run = Vector3.ZERO
		return
	if decision == null:
		_memory.begin_life()
		_path.forget()
		_decide_at = _game.time
	if _game.time > _decide_at - 0.001:
		_decide_at += DECISION
		_memory.look_around()
		decision = _brain.decide(senses)
		_carry_out()
	if _goal != null:
		run = _path.heading_to(_goal)
	_face(seconds)


func _face(seconds):
	var wanted = run if _gaze == Vector3.ZERO else _gaze
	if _enemy != null:
		wanted = _aim.direction_to(_enemy)
	if wanted != Vector3.ZERO:
		_pawn.look = _aim.turned(wanted, seconds)
	fire = _enemy != null and _pawn.look.angle_to(wanted) < ON_TARGET


func _carry_out():
	run = Vector3.ZERO
	_goal = null
	_enemy = null
	_gaze = Vector3.ZERO
	if _judgement.style.size() > 0:
		_follow_rules()
	else:
		_act()
	if _goal == null:
		_path.forget()


func _act():
	match decision.action:
		Action.WANDER:
			_wander()
		Action.GO_TO:
			_goal = _memory.position_of(decision.target)
		Action.RUN_AWAY:
			var away = -_toward(decision.target)
			run = away if _has_floor(away) else Vector3.ZERO
		Action.TURN_LEFT:
			_turn_left()
		Action.ATTACK:
			_attack(decision.target)
		Action.HOLD:
			_hold(decision.target)


# A rule list's action is only for the legs. The gun goes by the style.
func _follow_rules():
	var style = _judgement.style
	for name in decision:
		style[name] = decision[name]
	var enemy = senses.the_enemy()
	var units = senses.units_to(enemy)
	var is_engaged = senses.saw_enemy_within(style.linger_time)
	_pawn.weapon = _judgement.favourite_weapon(_distance_to(enemy) if is_engaged else Judgement.USUAL_RANGE)
	_move_by_rules(style, enemy, is_engaged)
	if is_engaged and units < style.fire_range and _aim.is_loaded(_pawn.weapon):
		_take_aim(enemy)
	elif units < style.watch_range:
		_gaze = _toward(enemy)


func _move_by_rules(style, enemy, is_engaged):
	var action = decision.action
	var farthest = INF if action == Action.FETCH else style.grab_range / Senses.UNITS_A_METRE
	var item = _judgement.best_item(farthest, 1.0 if action == Action.FETCH else WORTH_GRABBING, enemy)
	var wanted = _game.weapons[_pawn.weapon].best_range
	if item != null:
		_goal = item.position
	elif action == Action.FETCH:
		_wander()
	elif action == Action.FIGHT and is_engaged and wanted >= HAND_TO_HAND:
		_strafe(enemy, wanted * style.fight_range)
	elif action == Action.TAKE_COVER:
		_take_cover(enemy)
	elif action == Action.HOLD and _distance_to(decision.target) < HELD_GROUND:
		if is_engaged:
			_strafe(enemy, max(_distance_to(enemy), 0.1))
	elif action in [Action.FIGHT, Action.HOLD]:
		_goal = _memory.position_of(decision.target)
	else:
		_act()


# Heads for the nearest waypoint that the enemy cannot see, and that does not lie toward it.
func _take_cover(enemy):
	var danger = _memory.position_of(enemy) + Memory.EYE
	for reach in [0.0] + COVER:
		for turn in [0, 1, -1, 2, -2]:
			var guess = _pawn.place() - _toward(enemy).rotated(Vector3.UP, turn * PI / 4.0) * reach
			var place = _game.graph.get_point_position(_game.graph.get_closest_point(guess))
			if _pawn.first_wall(danger, place + Memory.EYE) != null:
				_goal = place
				return
	run = -_toward(enemy) if _has_floor(-_toward(enemy)) else Vector3.ZERO


func _wander():
	if _tour.size() > 0 and _path.heading_to(_tour[0].position) == Vector3.ZERO:
		_tour.pop_front()
	if _tour.size() == 0:
		for item in _game.items:
			_tour.insert(_rng.randi_range(0, _tour.size()), item)
	if _tour.size() > 0:
		_goal = _tour[0].position


func _turn_left():
	_gaze = Vector3(_pawn.look.x, 0.0, _pawn.look.z).normalized().rotated(Vector3.UP, TURN_AHEAD)


func _attack(enemy):
	var distance = _distance_to(enemy)
	_pawn.weapon = decision.weapon if _aim.is_loaded(decision.weapon) else _aim.best_weapon(distance)
	var wanted = _game.weapons[_pawn.weapon].best_range
	if decision.distance > 0.0:
		wanted = decision.distance / Senses.UNITS_A_METRE
	var is_seen = senses.see(enemy) > 0.0
	if is_seen:
		_take_aim(enemy)
	else:
		_gaze = _toward(enemy)
	if is_seen and wanted >= HAND_TO_HAND and distance < wanted + FAR_TOO_FAR:
		_strafe(enemy, wanted)
	else:
		_goal = _memory.position_of(enemy)


func _hold(place):
	var enemy = senses.nearest_enemy()
	var is_there = _distance_to(place) < HELD_GROUND
	_goal = _memory.position_of(place)
	if senses.see(enemy) > 0.0 and senses.has_loaded_weapon() > 0.0:
		_pawn.weapon = _aim.best_weapon(_distance_to(enemy))
		_take_aim(enemy)
		if is_there:
			_strafe(enemy, max(_distance_to(enemy), 0.1))
	elif is_there and enemy != null:
		_gaze = _toward(enemy)
	elif is_there:
		_turn_left()


func _take_aim(enemy):
	_enemy = enemy
	_aim.waver()


# Circles the enemy, changes side at odd moments and at walls and drops, and drifts to a distance.
func _strafe(enemy, wanted):
	var toward = _toward(enemy)
	var left = Vector3.UP.cross(toward)
	if _game.time >= _strafe_until or not _is_open(left * _side):
		_side = -_side
		_strafe_until = _game.time + _judgement.style.get("strafe_time", STRAFE) * _rng.randf_range(0.5, 1.5)
	var closing = clamp(_distance_to(enemy) / wanted - 1.0, -0.7, 0.7)
	var heading = (left * _side + toward * closing).normalized()
	run = heading if _has_floor(heading) else Vector3.ZERO
	_goal = null


func _is_open(heading):
	var knee = _pawn.place() + STEP
	return _pawn.first_wall(knee, knee + heading * FEELER) == null and _has_floor(heading)


func _has_floor(heading):
	var ahead = _pawn.place() + heading * FEELER
	return _pawn.first_wall(ahead + STEP, ahead - STEP) != null


func _distance_to(thing):
	return _pawn.place().distance_to(_memory.position_of(thing))


func _toward(thing):
	var line = _memory.position_of(thing) - _pawn.place()
	return Vector3(line.x, 0.0, line.z).normalized()
