# Drops the node of the bot `walker` on a bare body in the example's level, sends it to the place of
# the argument, and prints where it is after eight seconds, and whether it jumped.
extends SceneTree

var _body := CharacterBody3D.new()
var _frames := 0
var _fastest_rise := 0.0


func _initialize():
	var goal := Marker3D.new()
	goal.name = "PLACE_SPAWN_1"
	goal.position = str_to_var(OS.get_cmdline_user_args()[0])
	goal.add_to_group("places")
	var shape := CollisionShape3D.new()
	shape.shape = CylinderShape3D.new()
	shape.shape.radius = 0.45
	shape.shape.height = 1.75
	shape.position.y = 0.875
	_body.position = Vector3(-15, 0.1, 0)
	_body.add_child(shape)
	_body.add_child(load("res://bot/walker_node.gd").new())
	for node in [load("res://level.tscn").instantiate(), goal, _body]:
		root.add_child(node)


func _physics_process(_delta):
	_frames += 1
	OS.delay_msec(10 if _frames < 10 else 0)  # the navigation map takes the mesh in on another thread
	_fastest_rise = maxf(_fastest_rise, _body.velocity.y)
	if _frames == 480:
		print("at ", JSON.stringify([_body.position.x, _body.position.y, _body.position.z, _fastest_rise > 1]))
	return _frames == 480
