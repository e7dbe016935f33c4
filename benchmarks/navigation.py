"""How many items bots reach on each map, and how much of the time `hunter` is stuck there."""

import argparse

import evoarena

MATCHES, SECONDS = 100, 300


def stuck_share(map_name: str, players: int) -> float:
    played = evoarena.play(["hunter"] * players, map=map_name, matches=MATCHES, seconds=SECONDS)
    return sum(player.stuck_seconds for player in played.players) / (players * played.game_seconds)


def main() -> None:
    real = [f"openarena:{name}" for name in ("oa_dm1", "oa_dm3", "aggressor")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=["duel", "training", "foundry", "citadel", *real])
    print("| Map | Items reached | Stuck, 2 bots | Stuck, 8 bots |\n|---|---|---|---|")
    for name in parser.parse_args().maps:
        found = evoarena.check_map(name)
        stuck = " | ".join(f"{stuck_share(name, players):.2%}" for players in (2, 8))
        print(f"| {name} | {found.reachable_items} of {found.items} | {stuck} |", flush=True)


if __name__ == "__main__":
    main()
