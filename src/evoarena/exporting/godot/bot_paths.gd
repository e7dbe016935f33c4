# Finds and follows a bot's paths on the navigation map. Lengths are in metres.
# It jumps across every NavigationLink3D that does not lead down.
extends RefCounted

const ARRIVED := 0.6  # from a goal, on the level
const PASSED := 0.5  # from a corner of the path
const SAME_FLOOR := 1.4  # of height
const OFF_MESH := 1.5  # from the end of a path, beyond which its goal cannot be reached
const FEELER := 1.2  # ahead, where a bot that has no path tests the floor
const FARTHEST_COVER := 20.0
const TOO_CLOSE := 8.0  # to the enemy, for cover
const RENEW_TICKS := 10  # between two searches for the same goal
const STUCK_TICKS := 8  # without progress, after which it jumps

var jumps := false  # these two are of the last direction that was given
var is_blocked := false

var _body: CharacterBody3D
var _layers: int
var _route := NavigationPathQueryResult3D.new()
var _corner := 0
var _goal := Vector3.INF
var _ticks := 0
var _stuck_ticks := 0


func _init(body: CharacterBody3D, layers: int):
	_body = body
	_layers = layers


func is_ready() -> bool:
	return NavigationServer3D.map_get_iteration_id(_map()) > 0


# 0 at the goal, and negative if there is no way.
func length_to(goal: Vector3) -> float:
	if _is_near(goal, ARRIVED):
		return 0.0
	var points := _path_to(goal)
	if points.is_empty() or points[-1].distance_to(goal) > OFF_MESH:
		return -1.0
	var total := 0.0
	for at in range(1, points.size()):
		total += points[at - 1].distance_to(points[at])
	return 0.0 if total < ARRIVED else total


func point_toward(goal: Vector3, reach: float) -> Vector3:
	var here := _body.global_position
	var last := here
	for point in _path_to(goal):
		if here.distance_to(point) >= reach:
			return last.move_toward(point, reach - here.distance_to(last))
		last = point
	return last


# The way to run next.
func follow(goal: Vector3) -> Vector3:
	_ticks += 1
	var is_stale := _ticks > RENEW_TICKS or goal.distance_to(_goal) > ARRIVED
	if is_stale and (_body.is_on_floor() and not _is_leaping() or _ticks > 3 * RENEW_TICKS):
		_search(goal)
	var points := _route.path
	while _corner < points.size() and _is_near(points[_corner], PASSED):
		_corner += 1
	jumps = false
	is_blocked = _corner >= points.size() and not _is_near(goal, OFF_MESH)
	if is_blocked or _is_near(goal, ARRIVED / 2):
		return Vector3.ZERO
	var corner := points[_corner] if _corner < points.size() else goal
	var is_slow := _flat(_body.get_real_velocity()).length() < 0.5
	_stuck_ticks = _stuck_ticks + 1 if is_slow else 0
	jumps = _stuck_ticks > STUCK_TICKS or _is_leaping() and corner.y > _body.global_position.y - 0.5
	var ahead := _flat(corner - _body.global_position).normalized()
	var drift := _flat(_body.velocity).slide(ahead) if ahead != Vector3.ZERO else ahead
	return (ahead - drift / 10.0).normalized()


# The nearest way to a heading that keeps to the mesh.
func steer(heading: Vector3) -> Vector3:
	_ticks = 3 * RENEW_TICKS
	_route.reset()
	jumps = false
	is_blocked = false
	if heading == Vector3.ZERO or not _body.is_on_floor():
		return heading
	var here := _body.global_position
	var way := NavigationServer3D.map_get_closest_point(_map(), here + heading * FEELER) - here
	is_blocked = absf(way.y) > SAME_FLOOR or _flat(way).dot(heading) < 0.3 * FEELER
	return Vector3.ZERO if is_blocked else _flat(way).normalized()


func random_place() -> Vector3:
	return NavigationServer3D.map_get_random_point(_map(), _layers, true)


# The best of some places round about that `is_hidden` accepts, or Vector3.INF.
func cover_from(danger: Vector3, is_hidden: Callable) -> Vector3:
	var best := Vector3.INF
	var least := INF
	for turn in 8:
		for share in [0.25, 0.5, 1.0]:
			var offset: Vector3 = Vector3.FORWARD.rotated(Vector3.UP, turn * TAU / 8) * share
			var probe := _body.global_position + offset * FARTHEST_COVER
			var place := NavigationServer3D.map_get_closest_point(_map(), probe)
			if place.distance_to(danger) > TOO_CLOSE and is_hidden.call(place):
				var way := length_to(place)
				if way >= 0.0 and way - 0.8 * place.distance_to(danger) < least:
					least = way - 0.8 * place.distance_to(danger)
					best = place
				break
	return best


func _map() -> RID:
	return _body.get_world_3d().navigation_map


func _path_to(goal: Vector3) -> PackedVector3Array:
	return NavigationServer3D.map_get_path(_map(), _body.global_position, goal, true, _layers)


func _search(goal: Vector3) -> void:
	var query := NavigationPathQueryParameters3D.new()
	query.map = _map()
	query.navigation_layers = _layers
	query.start_position = _body.global_position
	query.target_position = goal
	NavigationServer3D.query_path(query, _route)
	_corner = 1
	_goal = goal
	_ticks = 0


# Whether it is between the two ends of a link. Godot marks only the first.
func _is_leaping() -> bool:
	var link := NavigationPathQueryResult3D.PATH_SEGMENT_TYPE_LINK
	var types := _route.path_types
	return _corner > 0 and _corner < types.size() and types[_corner - 1] == link


func _is_near(point: Vector3, radius: float) -> bool:
	var offset := point - _body.global_position
	return _flat(offset).length() < radius and absf(offset.y) < SAME_FLOOR


static func _flat(vector: Vector3) -> Vector3:
	return Vector3(vector.x, 0.0, vector.z)
