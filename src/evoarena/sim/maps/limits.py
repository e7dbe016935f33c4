"""How large a map may be. Each is well above the largest map that OpenArena ships."""

from evoarena.common.errors import InputError

MAX_ARCHIVE_BYTES = 1 << 30
MAX_MAP_BYTES = 128 << 20  # a .bsp file, by itself or unpacked from an archive
MAX_ENTITY_BYTES = 1 << 20  # the text of all entities
MAX_BRUSHES = 32_768
MAX_SIDES = 262_144  # of all brushes together
MAX_PATCHES = 8_192
MAX_CONTROL_POINTS = 262_144  # of all patches together
MAX_TRIANGLES = 65_536  # of all patches, once subdivided
MAX_SHADERS = 65_536  # that a .bsp file lists
MAX_TREE_NODES = 262_144  # of a .bsp file's tree, and likewise its leaves
MAX_TREE_DEPTH = 1_024  # nodes within nodes of that tree
MAX_AREAS = 256  # the parts of a .bsp file that doors shut off from each other
MAX_VISIBILITY_BYTES = 32 << 20  # a .bsp file's table of which clusters see which
MAX_ENTITIES = 4_096
MAX_MODELS = 1_024  # the world included
MAX_COORDINATE = 131_072  # units from the origin, on each axis
MAX_SKETCH_CELLS = 256  # on each side of a sketch's grid
MAX_EDITOR_BYTES = 64 << 20  # a .map file
MAX_BLOCKS = 65_536  # entities as the editor counts them, with its lights and groups
MAX_KEYS = 262_144  # of all entities of a .map file together
MAX_FACES_OF_A_BRUSH = 1_024  # in a .map file
MAX_FACE_PAIRS = 16_000_000  # each face is cut by every other of its brush, so this bounds the time
MAX_SCRIPT_BYTES = 4 << 20  # one shader script
MAX_BYTES_OF_ALL_SCRIPTS = 32 << 20
MAX_MESH_BYTES = 512 << 20  # a .glb file, textures and all; or the buffers of a .gltf file together
MAX_MESH_TEXT_BYTES = 128 << 20  # a .gltf or .obj file, or the JSON in a .glb file
MAX_MESH_TRIANGLES = 1_000_000  # with every instance counted; no level of any format has more
MAX_MESH_NODES = 100_000  # instances included
MAX_MESH_DEPTH = 200  # nodes within nodes
MAX_MESH_ARRAYS = 500_000  # glTF's accessors, and likewise its buffer views and meshes
MAX_FACE_CORNERS = 1_024  # of one polygon in an .obj file


def check_count(count: int, limit: int, things: str, source: str) -> None:
    if count > limit:
        raise InputError(f"{source}: has more than the limit of {limit:,} {things}. Make the map simpler.")


def too_far(thing: str, source: str, line: int) -> InputError:
    return InputError(
        f"{source}, line {line}: this {thing} reaches beyond the limit of {MAX_COORDINATE:,} units from the "
        "origin. Move it closer, or delete it."
    )
