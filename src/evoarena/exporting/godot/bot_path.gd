# Finds ways over the game's graph of waypoints, and follows them.

const ARRIVED = 0.6  # m from a waypoint or a goal
const STRAYED = 4.0  # m farther from the next waypoint than the last one is
const MOST_KEPT = 100000  # lengths of ways

var graph
var pawn

var _route = []
var _goal = -1
var _last = Vector3.ZERO
var _lengths = {}


func _init(its_graph, its_pawn):
	graph = its_graph
	pawn = its_pawn


# Call this after anything else has moved the bot.
func forget():
	_goal = -1


# In metres; INF if there is no way.
func length_to(point):
	var ends = Vector2(graph.get_closest_point(pawn.place()), graph.get_closest_point(point))
	if not _lengths.has(ends):
		if _lengths.size() >= MOST_KEPT:
			_lengths.clear()
		var points = graph.get_point_path(int(ends.x), int(ends.y))
		var total = 0.0 if points.size() > 0 else INF
		for at in range(1, points.size()):
			total += points[at - 1].distance_to(points[at])
		_lengths[ends] = total
	return _lengths[ends]


# The level direction to run in. It is zero once there, and if there is no way.
func heading_to(point):
	var here = pawn.place()
	var goal = graph.get_closest_point(point)
	if goal != _goal or _has_strayed(here):
		_plan(here, goal)
	while _route.size() > 0 and _level(_route[0] - here).length() < ARRIVED:
		_last = _route.pop_front()
	if _route.size() > 0:
		return _level(_route[0] - here).normalized()
	if graph.get_closest_point(here) != goal:
		forget()
		return Vector3.ZERO
	var rest = _level(point - here)
	return rest.normalized() if rest.length() > ARRIVED else Vector3.ZERO


# The nearest waypoint is left out if the bot is already past it, or it would turn back for it.
func _plan(here, goal):
	_goal = goal
	_last = here
	_route = Array(graph.get_point_path(graph.get_closest_point(here), goal))
	var is_past = _route.size() > 1 and (_route[0] - here).dot(_route[1] - _route[0]) < 0.0
	if is_past or _route.size() == 1:
		_route.pop_front()


func _has_strayed(here):
	return _route.size() > 0 and here.distance_to(_route[0]) > _last.distance_to(_route[0]) + STRAYED


func _level(vector):
	return Vector3(vector.x, 0.0, vector.z)
