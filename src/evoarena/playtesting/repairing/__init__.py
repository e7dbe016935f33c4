"""`repair`: searching for the smallest edits that rid a map of a playtest's findings."""
