"""A judge that reads and writes JSON lines, and knows nothing of evoarena. See shot.toml."""

import json
import math
import random
import sys

for line in sys.stdin:
    request = json.loads(line)
    angle, speed = math.radians(request["bot"]["angle"]), request["bot"]["speed"]
    wind = random.Random(request["seed"]).gauss(0, 1)
    seconds = 2 * speed * math.sin(angle) / 9.81
    distance = (speed * math.cos(angle) + wind) * seconds
    print(json.dumps({"id": request["id"], "miss": abs(distance - 100)}), flush=True)
