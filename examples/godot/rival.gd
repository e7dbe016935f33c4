# The hand-written opponent. It fights any enemy that it knows of, and otherwise looks for weapons.

const Body = preload("res://bot/bot_body.gd")

const SKILL = {"aim": 0.5, "field_of_view": 120, "reaction": 0.2, "turn_rate": 540}


func decide(senses):
	var enemy = senses.nearest_enemy()
	if enemy != null and senses.has_loaded_weapon() > 0.0:
		return _doing(Body.Action.ATTACK, enemy)
	var weapon = senses.nearest_weapon()
	return _doing(Body.Action.WANDER if weapon == null else Body.Action.GO_TO, weapon)


func _doing(action, target):
	return {"action": action, "target": target, "weapon": null, "distance": 0.0}
