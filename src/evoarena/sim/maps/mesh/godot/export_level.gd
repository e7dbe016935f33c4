# Writes what a scene's players collide with as a glTF file for evoarena. Godot's own exporter drops the
# colliders of CSG nodes and GridMaps, and the shapes of areas, height maps and world boundaries.
#
#     godot --headless --path PROJECT --script export_level.gd -- levels/yard.tscn yard.gltf
extends SceneTree

const BOUNDARY_MARGIN := 8.0  # metres that a world boundary reaches beyond all else

var nodes := []
var meshes := []
var shapes := []
var vertices := PackedVector3Array()
var accessors := []
var made := {}  # the index of each mesh or shape that is written already
var boundaries := []  # pairs of an entry and its CollisionShape3D, which need the level's size
var extent := AABB()


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() != 2:
		fail("Give a scene and a .gltf file after --.")
		return
	for autoload in root.get_children():
		silence(autoload)
	var path := arguments[0] if arguments[0].is_absolute_path() else "res://" + arguments[0]
	var packed := load(path) as PackedScene
	if packed == null or not has_all_parts(path):
		fail("%s cannot be loaded." % path)
		return
	var scene := packed.instantiate()
	silence(scene)
	root.add_child(scene)
	await process_frame  # CSG nodes build their meshes in the frame after they enter the tree
	await process_frame
	var top := {"name": "scene"}
	nodes.append(top)
	add_children(scene, top, Transform3D.IDENTITY)
	add_own_shapes(scene, top, scene.global_transform if scene is Node3D else Transform3D.IDENTITY)
	for pair in boundaries:
		pair[0].extensions = body("collider", trimesh(boundary_faces(pair[1])))
	write(arguments[1])


func fail(message: String) -> void:
	push_error(message)
	quit(1)


# Godot loads a scene without a model that is not imported yet, and the level would then have a hole.
func has_all_parts(path: String, seen := {}) -> bool:
	for dependency in ResourceLoader.get_dependencies(path):
		var part := dependency.get_slice("::", 2) if "::" in dependency else dependency
		if part.get_extension() not in ["tscn", "scn", "glb", "gltf", "blend", "fbx", "obj", "dae"]:
			continue
		if not seen.has(part):
			seen[part] = true
			if not ResourceLoader.exists(part) or not has_all_parts(part, seen):
				push_error("%s is missing, or not imported." % part)
				return false
	return true


# The game's scripts must not run, as they could move the level or wait for a player.
func silence(node: Node) -> void:
	node.set_script(null)
	node.process_mode = Node.PROCESS_MODE_DISABLED
	for child in node.get_children():
		silence(child)


func add_children(parent: Node, entry: Dictionary, placed: Transform3D) -> void:
	for node in parent.get_children():
		if node is CharacterBody3D or node is PhysicalBone3D or node is CanvasItem or node is CanvasLayer:
			continue
		if not node is Node3D:
			add_children(node, entry, placed)
		elif is_of_use(node):
			var own := add_entry(entry, node.name, placed.affine_inverse() * node.global_transform)
			own.extras = extras_of(node)
			add_own_shapes(node, own, Transform3D.IDENTITY)
			add_children(node, own, node.global_transform)


# A light, a camera or the like would pass for a marker with an unknown name.
func is_of_use(node: Node3D) -> bool:
	if is_zero_approx(node.global_basis.determinant()):
		return false
	if node is CollisionShape3D or node is CollisionPolygon3D:
		return not node.disabled and node.get_parent() is CollisionObject3D
	if node.get_class() in ["Node3D", "Marker3D", "Area3D"] or node is MeshInstance3D or node is GridMap:
		return true
	return (node is CSGShape3D and node.is_root_shape()) or node.get_children().any(has_use_below)


func has_use_below(node: Node) -> bool:
	return is_of_use(node) if node is Node3D else node.get_children().any(has_use_below)


func add_entry(parent: Dictionary, name: String, at: Transform3D) -> Dictionary:
	var matrix := []
	for column in [at.basis.x, at.basis.y, at.basis.z, at.origin]:
		matrix.append_array([column.x, column.y, column.z, 0.0])
	matrix[15] = 1.0
	if not parent.has("children"):
		parent.children = []
	parent.children.append(nodes.size())
	nodes.append({"name": name, "matrix": matrix})
	return nodes[-1]


func extras_of(node: Node) -> Dictionary:
	var extras := {}
	for key in node.get_meta_list():
		var value = node.get_meta(key)
		if key == "extras" and value is Dictionary:
			extras.merge(value)
		elif value is float or value is int or value is String:
			extras[key] = value
	return extras


# `at` is the node's place within its entry, which differs only for the scene's root.
func add_own_shapes(node: Node, entry: Dictionary, at: Transform3D) -> void:
	if at != Transform3D.IDENTITY and (node is GeometryInstance3D or node is GridMap):
		entry = add_entry(entry, node.name, at)
	var role := "trigger" if node.get_parent() is Area3D else "collider"
	if node is Node3D:
		extent = extent.expand(node.global_position)
	if node is GeometryInstance3D:
		extent = extent.merge(node.global_transform * node.get_aabb())
	if node is CollisionShape3D and node.shape is WorldBoundaryShape3D:
		boundaries.append([entry, node])
	elif node is CollisionShape3D and node.shape:
		extent = extent.merge(node.global_transform * node.shape.get_debug_mesh().get_aabb())
		add_shape(entry, role, node.shape)
	elif node is CollisionPolygon3D and node.polygon.size() >= 3:
		entry.extensions = body(role, trimesh(prism(node.polygon, node.depth)))
	elif node is CSGShape3D and node.is_root_shape():
		add_csg(node, entry)
	elif node is MeshInstance3D and node.mesh and node.is_visible_in_tree() and not node.skin:
		add_drawn(entry, node.mesh)
	elif node is GridMap and node.mesh_library:
		add_cells(node, entry)


func add_csg(node: CSGShape3D, entry: Dictionary) -> void:
	var built := node.get_meshes()
	var faces: PackedVector3Array = built[1].get_faces() if built.size() == 2 else PackedVector3Array()
	if not faces.is_empty():
		entry.mesh = mesh_of(faces)
		if node.use_collision:
			entry.extensions = body("collider", shape_entry("trimesh", {"mesh": entry.mesh}))


func add_cells(grid: GridMap, entry: Dictionary) -> void:
	var library := grid.mesh_library
	for cell in grid.get_used_cells():
		var item := grid.get_cell_item(cell)
		if item not in library.get_item_list():
			continue
		var at := Transform3D(grid.get_cell_item_basis(cell) * grid.cell_scale, grid.map_to_local(cell))
		var colliders := library.get_item_shapes(item)  # a shape, its place, the next shape, and so on
		extent = extent.expand(grid.global_transform * at.origin)
		for index in range(0, colliders.size(), 2):
			add_shape(add_entry(entry, "cell", at * colliders[index + 1]), "collider", colliders[index])
		if colliders.is_empty() and library.get_item_mesh(item):
			var own := add_entry(entry, "cell", at * library.get_item_mesh_transform(item))
			add_drawn(own, library.get_item_mesh(item))


func add_drawn(entry: Dictionary, mesh: Mesh) -> void:
	if not made.has(mesh):
		made[mesh] = mesh_of(mesh.get_faces())
	entry.mesh = made[mesh]


func add_shape(entry: Dictionary, role: String, shape: Shape3D) -> void:
	if not made.has(shape):
		made[shape] = shape_of(shape)
	entry.extensions = body(role, made[shape])


func body(role: String, shape: int) -> Dictionary:
	return {"OMI_physics_body": {role: {"shape": shape}}}


# The index of a shape's entry, or -1 for one that fills no space.
func shape_of(shape: Shape3D) -> int:
	if shape is BoxShape3D:
		return shape_entry("box", {"size": [shape.size.x, shape.size.y, shape.size.z]})
	if shape is SphereShape3D:
		return shape_entry("sphere", {"radius": shape.radius})
	if shape is CapsuleShape3D or shape is CylinderShape3D:
		var kind := "capsule" if shape is CapsuleShape3D else "cylinder"
		return shape_entry(kind, {"radius": shape.radius, "height": shape.height})
	if shape is ConvexPolygonShape3D and shape.points.size() >= 3:
		var points: PackedVector3Array = shape.points
		return shape_entry("convex", {"mesh": mesh_of(points + points.slice(0, (3 - points.size() % 3) % 3))})
	if shape is ConcavePolygonShape3D:
		return trimesh(shape.get_faces())
	return trimesh(terrain(shape)) if shape is HeightMapShape3D else -1


func trimesh(faces: PackedVector3Array) -> int:
	return shape_entry("trimesh", {"mesh": mesh_of(faces)}) if faces.size() >= 3 else -1


func shape_entry(kind: String, measures: Dictionary) -> int:
	shapes.append({"type": kind, kind: measures})
	return shapes.size() - 1


# Godot's triangles run clockwise, and glTF's the other way.
func mesh_of(faces: PackedVector3Array) -> int:
	var accessor := {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": faces.size()}
	accessor.byteOffset = vertices.size() * 12
	var reversed := faces.duplicate()
	reversed.reverse()
	vertices.append_array(reversed)
	accessors.append(accessor)
	meshes.append({"primitives": [{"attributes": {"POSITION": accessors.size() - 1}}]})
	return meshes.size() - 1


func quad(a: Vector3, b: Vector3, c: Vector3, d: Vector3) -> PackedVector3Array:
	return PackedVector3Array([a, b, d, b, c, d])


func terrain(shape: HeightMapShape3D) -> PackedVector3Array:
	var heights := shape.map_data
	var width := shape.map_width
	var corner := Vector3(1 - width, 0, 1 - shape.map_depth) / 2
	var point := func(x: int, z: int) -> Vector3: return corner + Vector3(x, heights[z * width + x], z)
	var faces := PackedVector3Array()
	for z in shape.map_depth - 1:
		for x in width - 1:
			var near: Array = [point.call(x, z), point.call(x + 1, z)]
			faces.append_array(quad(near[0], near[1], point.call(x + 1, z + 1), point.call(x, z + 1)))
	return faces


func prism(polygon: PackedVector2Array, depth: float) -> PackedVector3Array:
	var outline := polygon.duplicate()
	if Geometry2D.is_polygon_clockwise(outline):
		outline.reverse()
	var point := func(index: int, side: int) -> Vector3:
		var flat := outline[index % outline.size()]
		return Vector3(flat.x, flat.y, side * depth / 2)
	var order := Array(Geometry2D.triangulate_polygon(outline))
	var faces := PackedVector3Array(order.map(point.bind(-1)))
	order.reverse()
	faces.append_array(PackedVector3Array(order.map(point.bind(1))))
	for i in outline.size():
		faces.append_array(quad(point.call(i, -1), point.call(i, 1), point.call(i + 1, 1), point.call(i + 1, -1)))
	return faces


# A square of an endless plane that is wider than the rest of the level.
func boundary_faces(node: CollisionShape3D) -> PackedVector3Array:
	var plane: Plane = node.shape.plane
	var middle := plane.project(node.global_transform.affine_inverse() * extent.get_center())
	var reach := extent.get_longest_axis_size() / 2 + BOUNDARY_MARGIN
	var turned := Basis(Quaternion(Vector3.UP, plane.normal.normalized()))
	var x := turned.x * reach / (node.global_basis * turned.x).length()
	var z := turned.z * reach / (node.global_basis * turned.z).length()
	return quad(middle - x - z, middle + x - z, middle + x + z, middle - x + z)


func write(path: String) -> void:
	var data := vertices.to_byte_array()
	var uri := "data:application/octet-stream;base64," + (Marshalls.raw_to_base64(data) if data else "")
	var document := {
		"asset": {"version": "2.0", "generator": "Godot, by evoarena's export_level.gd"},
		"extensionsUsed": ["OMI_physics_body", "OMI_physics_shape"],
		"extensions": {"OMI_physics_shape": {"shapes": shapes}},
		"scenes": [{"nodes": [0]}],
		"nodes": nodes,
		"meshes": meshes,
		"accessors": accessors,
		"bufferViews": [{"buffer": 0, "byteLength": data.size()}],
		"buffers": [{"byteLength": data.size(), "uri": uri}],
	}
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		fail("%s cannot be written." % path)
		return
	file.store_string(JSON.stringify(document))
	file.close()
	quit()
