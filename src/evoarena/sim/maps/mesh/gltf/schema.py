"""The parts of a glTF 2 document that bear on play. All else in it is passed over."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

Count = Annotated[int, Field(ge=0, lt=1 << 32)]
Triple = tuple[float, float, float]

# A primitive's modes. The lower ones are points and lines.
TRIANGLES = 4
STRIP = 5
FAN = 6


class GltfPart(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, allow_inf_nan=False, defer_build=True)


class Asset(GltfPart):
    generator: str = ""


class Buffer(GltfPart):
    uri: str | None = None


class BufferView(GltfPart):
    buffer: Count
    byte_offset: Count = 0
    byte_length: Count
    byte_stride: Count = 0


class Accessor(GltfPart):
    buffer_view: Count | None = None
    byte_offset: Count = 0
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    normalized: bool = False
    count: Count
    type: str
    sparse: Any = None


class GltfPrimitive(GltfPart):
    attributes: dict[str, Count]
    indices: Count | None = None
    mode: Count = TRIANGLES


class MeshEntry(GltfPart):
    name: str = ""
    primitives: list[GltfPrimitive] = []


class Measures(GltfPart):
    size: Triple = (1, 1, 1)
    radius: float = 0.5
    radius_top: float | None = None
    radius_bottom: float | None = None
    height: float | None = None
    mesh: Count | None = None


class PhysicsShape(Measures):
    """A collider's shape. Its measures are in a table named after its type, or in early drafts beside it."""

    type: Literal[
        "box", "sphere", "capsule", "cylinder", "convex", "hull", "trimesh", ""
    ]  # Godot's for others
    is_trigger: bool = False
    box: Measures | None = None
    sphere: Measures | None = None
    capsule: Measures | None = None
    cylinder: Measures | None = None
    convex: Measures | None = None
    trimesh: Measures | None = None


class ShapeList(GltfPart):
    shapes: list[PhysicsShape] = []
    colliders: list[PhysicsShape] = []


class ShapeUse(GltfPart):
    shape: int = -1
    collider: int = -1


class GltfBody(GltfPart):
    type: str = ""
    collider: ShapeUse | None = None
    trigger: ShapeUse | None = None


class Instancing(GltfPart):
    attributes: dict[str, Count] = {}


class NodeExtensions(GltfPart):
    body: GltfBody | None = Field(None, alias="OMI_physics_body")
    shape: ShapeUse | None = Field(None, alias="OMI_physics_shape")
    collider: ShapeUse | None = Field(None, alias="OMI_collider")
    instancing: Instancing | None = Field(None, alias="EXT_mesh_gpu_instancing")
    light: Any = Field(None, alias="KHR_lights_punctual")


class NodeEntry(GltfPart):
    name: str = ""
    children: list[Count] = []
    mesh: Count | None = None
    camera: Count | None = None
    skin: Count | None = None
    matrix: Annotated[list[float], Field(min_length=16, max_length=16)] | None = None
    translation: Triple = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: Triple = (1, 1, 1)
    extras: Any = None
    extensions: NodeExtensions | None = None


class SceneEntry(GltfPart):
    nodes: list[Count] = []


class Skin(GltfPart):
    joints: list[Count] = []


class Extensions(GltfPart):
    shapes: ShapeList | None = Field(None, alias="OMI_physics_shape")
    colliders: ShapeList | None = Field(None, alias="OMI_collider")


class GltfDocument(GltfPart):
    asset: Asset
    extensions_required: list[str] = []
    extensions: Extensions | None = None
    scene: Count = 0
    scenes: list[SceneEntry] = []
    nodes: list[NodeEntry] = []
    skins: list[Skin] = []
    meshes: list[MeshEntry] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
