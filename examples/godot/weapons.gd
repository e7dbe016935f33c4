# The weapons. Lengths are in metres, and a spread is the most that a shot strays in one.

const Looks := preload("looks.gd")
const Rocket := preload("rocket.gd")

const FIGURES := {
	"gauntlet": {"damage": 50, "refire": 0.4, "rounds": 0, "pellets": 1, "spread": 0.0, "reach": 1.5},
	"machinegun": {"damage": 7, "refire": 0.1, "rounds": 1, "pellets": 1, "spread": 0.017, "reach": 99.0},
	"shotgun": {"damage": 10, "refire": 1.0, "rounds": 1, "pellets": 11, "spread": 0.085, "reach": 99.0},
	"railgun": {"damage": 100, "refire": 1.5, "rounds": 1, "pellets": 1, "spread": 0.0, "reach": 99.0},
	"rocket_launcher": {"refire": 0.8, "rounds": 1},
}


static func fire(shooter: CharacterBody3D, eye: Vector3) -> void:
	if shooter.weapon == "rocket_launcher":
		shooter.get_parent().add_child(Rocket.new(shooter, eye))
		return
	var figures: Dictionary = FIGURES[shooter.weapon]
	var aim := Basis.looking_at(shooter.look)
	for _pellet in figures.pellets:
		var stray: Vector3 = Vector3(randf_range(-1, 1), randf_range(-1, 1), 0.0) * figures.spread
		var stop: Vector3 = eye + aim * (Vector3.FORWARD + stray) * figures.reach
		var query := PhysicsRayQueryParameters3D.create(eye, stop, 1, [shooter.get_rid()])
		var hit := shooter.get_world_3d().direct_space_state.intersect_ray(query)
		if hit and hit.collider.is_in_group("players"):
			hit.collider.hurt(figures.damage, shooter, shooter.look)
		var muzzle: Vector3 = eye + aim * Vector3(0.3, -0.3, -0.9)
		Looks.flash(shooter.get_parent(), muzzle, hit.get("position", stop), figures.damage / 1000.0 + 0.01, Color.YELLOW)
