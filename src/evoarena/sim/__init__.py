"""The simulator: maps, rules, the engine, navigation, bots and matches, each built on those before it."""
