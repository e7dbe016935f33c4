# What the brain's check needs that Godot 3 spells differently. Under Godot 4, delete this file.


# Empty if the file cannot be read.
static func read_text(path):
	var file = File.new()
	return file.get_as_text() if file.open(path, File.READ) == OK else ""
