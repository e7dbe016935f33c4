"""The client's side of Quake III's network protocol, as OpenArena 0.8.8 speaks it. It knows no bots."""
