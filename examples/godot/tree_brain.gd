# A brain that works a tree out as evolution sends it: a number, or [name, argument, ...].
# The functions are those of evolve.toml, and mean what they do in evoarena's own trees.

const Body = preload("res://bot/bot_body.gd")

const SKILL = {"aim": 0.5, "field_of_view": 120, "reaction": 0.2, "turn_rate": 540}
const FETCHES = ["pickHealth", "pickArmor", "pickWeapon"]

var _tree


func _init(tree):
	_tree = tree


func decide(senses):
	return _value_of(_tree, senses)


func _value_of(node, senses):
	if not node is Array:
		return node
	var given = []
	for at in range(1, node.size()):
		given.append(_value_of(node[at], senses))
	match node[0]:
		"highestActivation":
			return given[0] if given[0].suitability >= given[1].suitability else given[1]
		"wanderAround":
			return _doing(Body.Action.WANDER, null, given[0])
		"attackPlayer":
			return _upon(Body.Action.ATTACK, given[0] if senses.has_loaded_weapon() else null, given[1])
		"runAwayFromPlayer":
			return _upon(Body.Action.RUN_AWAY, given[0], given[1])
		"*":
			return given[0] * given[1]
		"1 -":
			return 1.0 - given[0]
	if node[0] in FETCHES:
		return _upon(Body.Action.GO_TO, given[0], given[1])
	return senses.callv(node[0].capitalize().to_lower().replace(" ", "_"), given)


func _upon(action, target, suitability):
	if target == null:
		return _doing(Body.Action.STAY, null, 0.0)
	return _doing(action, target, suitability)


func _doing(action, target, suitability):
	return {
		"action": action,
		"target": target,
		"suitability": suitability,
		"weapon": null,
		"distance": 0.0,
	}
