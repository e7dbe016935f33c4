# What the brain's check needs that Godot 4 spells differently. Under Godot 3, delete this file.


# Empty if the file cannot be read.
static func read_text(path):
	return FileAccess.get_file_as_string(path)
