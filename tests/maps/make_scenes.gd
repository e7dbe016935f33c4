# Saves the scenes of test_godot_scenes.py, so that they are as Godot itself writes them.
extends SceneTree

var top: Node3D


func add(parent: Node, node: Node, name: String, at := Vector3.ZERO) -> Node:
	node.name = name
	parent.add_child(node)
	node.owner = top
	node.position = at
	return node


func body(kind, name: String, shape: Shape3D, at: Vector3) -> CollisionShape3D:
	var holder := add(add(top, kind.new(), name, at), CollisionShape3D.new(), "CollisionShape3D")
	holder.shape = shape
	return holder


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func csg(parent: Node, name: String, size: Vector3, at: Vector3, operation := 0) -> Node:
	var node := add(parent, CSGBox3D.new(), name, at)
	node.size = size
	node.operation = operation
	node.use_collision = true
	return node


func hollow_room() -> void:
	top = Node3D.new()
	top.name = "Level"
	var room := csg(top, "Room", Vector3(44, 14, 44), Vector3(0, 5, 0))
	csg(room, "Inside", Vector3(40, 10, 40), Vector3.ZERO, CSGShape3D.OPERATION_SUBTRACTION)
	add(top, OmniLight3D.new(), "Lamp")


func save(path: String) -> void:
	var packed := PackedScene.new()
	packed.pack(top)
	ResourceSaver.save(packed, "res://" + path)
	top.free()


func _initialize() -> void:
	hollow_room()
	save("bare.tscn")

	hollow_room()
	top.set_script(load("res://quitter.gd"))
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	library.set_item_shapes(0, [box(Vector3(2, 2, 2)), Transform3D.IDENTITY])
	var grid := add(top, GridMap.new(), "Tower")
	grid.mesh_library = library
	for x in range(7, 10):
		for y in 3:
			for z in range(-10, -7):
				grid.set_cell_item(Vector3i(x, y, z), 0)
	body(Area3D, "Ladder", box(Vector3(0.4, 6, 2)), Vector3(13.8, 3, -17))
	add(top, Marker3D.new(), "Railgun", Vector3(17, 6, -17)).set_meta("wait", 60)
	body(Area3D, "Water", box(Vector3(4, 2, 4)), Vector3(-10, 1, 10))
	var pad := body(Area3D, "JumpPad", box(Vector3(3, 0.5, 3)), Vector3(0, 0.25, 0))
	add(pad.get_parent(), Marker3D.new(), "Target", Vector3(-10, 0, 0))
	body(StaticBody3D, "Off", box(Vector3(2, 2, 2)), Vector3(5, 1, 5)).disabled = true
	body(CharacterBody3D, "Player", CapsuleShape3D.new(), Vector3(-5, 1, -5))
	var hill := HeightMapShape3D.new()
	hill.map_width = 3
	hill.map_depth = 3
	hill.map_data = [0, 0, 0, 0, 0.5, 0, 0, 0, 0]
	body(StaticBody3D, "Hill", hill, Vector3(10, 0.1, 10))
	var wedge := add(add(top, StaticBody3D.new(), "Wedge", Vector3(-15, 0, -15)), CollisionPolygon3D.new(), "Outline")
	wedge.polygon = [Vector2(0, 0), Vector2(2, 0), Vector2(0, 2)]
	var crate := add(top, load("res://crate.tscn").instantiate(), "Crate", Vector3(0, 1, -10))
	crate.rotation_degrees.y = 90
	var spawns := add(top, Node3D.new(), "SpawnPoints")
	for index in 3:
		add(spawns, Marker3D.new(), "Marker3D%d" % index, Vector3(-15 + 5 * index, 0, 16))
	save("arena.tscn")

	top = Node3D.new()
	body(StaticBody3D, "Ground", WorldBoundaryShape3D.new(), Vector3(0, -1, 0))
	body(StaticBody3D, "Post", box(Vector3(2, 2, 2)), Vector3(9, 0, 0))
	save("plain.tscn")

	top = Node3D.new()
	var floor_mesh := add(top, MeshInstance3D.new(), "Floor-col")
	floor_mesh.mesh = PlaneMesh.new()
	floor_mesh.mesh.size = Vector2(30, 30)
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(top, state)
	document.write_to_filesystem(state, "res://model.glb")
	top.free()
	quit()
