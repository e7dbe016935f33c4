"""How large an editor file may be. The level that it becomes must also keep to `maps.limits`."""

from evoarena.common.errors import InputError
from evoarena.sim.maps.limits import MAX_COORDINATE

MAX_FILE_BYTES = 64 << 20
MAX_BLOCKS = 65_536  # entities as the editor counts them, with its lights and groups
MAX_KEYS = 262_144  # of all entities together
MAX_FACES_OF_A_BRUSH = 1_024
MAX_FACE_PAIRS = 16_000_000  # each face is cut by every other of its brush, so this bounds the time
MAX_SCRIPT_BYTES = 4 << 20
MAX_BYTES_OF_ALL_SCRIPTS = 32 << 20


def too_far(thing: str, source: str, line: int) -> InputError:
    return InputError(
        f"{source}, line {line}: this {thing} reaches beyond the limit of {MAX_COORDINATE:,} units from the "
        "origin. Move it closer, or delete it."
    )
