"""Teaches Numba our records, values and arrays, and that a call to a kernel is a call by name.

Numba's own structured arrays would do, but they cannot point at data, and their code is many times larger.
"""

import inspect
import operator
import typing
from collections.abc import Callable
from types import NoneType
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, imputils
from numba.core.typing import templates

from evoarena.compiled import records
from evoarena.compiled.kernels import CHECK_BOUNDS, GUARDED, Kernel, failure_status, signature, symbol
from evoarena.compiled.records import Layout, Record, Value, layout_of
from evoarena.compiled.vectors import Vec

_INT = ir.IntType(64)
_ADDRESS = ir.IntType(8).as_pointer()
_WORDS = f"elements of {layout_of(records.Word).dtype.str}"  # which can be any field
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}


class _LaidOut(types.Type):  # type: ignore[misc]
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        super().__init__(f"{type(self).__name__}{id(layout)}")


class RecordType(_LaidOut):
    """The address of a record."""


class ValueType(_LaidOut):
    """The fields of a value, in registers."""


class ArrayType(_LaidOut):
    """The address and the number of elements, which have `layout`."""


def type_of(hint: Any) -> Any:
    if hint is NoneType:
        return types.none
    if typing.get_origin(hint) is tuple:
        return types.Tuple([type_of(part) for part in typing.get_args(hint)])
    return _loaded_type(layout_of(hint))


def _loaded_type(layout: Layout) -> Any:
    if isinstance(layout, records.Scalar):
        return _SCALARS[layout.kind]
    if isinstance(layout, records.Fixed | records.Span):
        return ArrayType(layout.element)
    assert isinstance(layout, records.Struct | records.Pointer)
    return RecordType(layout_of(layout.cls)) if issubclass(layout.cls, Record) else ValueType(layout)


def _struct_model(members: Callable[[Any], list[tuple[str, Any]]]) -> type:
    class Model(extending.models.StructModel):  # type: ignore[misc]
        def __init__(self, manager: Any, kind: Any) -> None:
            super().__init__(manager, kind, members(kind))

    return Model


def _members(kind: Any) -> list[tuple[str, Any]]:
    return [(name, _loaded_type(field.layout)) for name, field in kind.layout.fields.items()]


def _pack(context: Any, builder: Any, kind: Any, parts: list[Any]) -> Any:
    packed = context.get_value_type(kind)(ir.Undefined)
    for index, part in enumerate(parts):
        packed = builder.insert_value(packed, part, index)
    return packed


def _shift(builder: Any, address: Any, offset: Any) -> Any:
    return builder.gep(address, [_INT(offset) if isinstance(offset, int) else offset], inbounds=True)


def _stored_type(layout: records.Scalar) -> Any:
    return ir.DoubleType() if layout.kind is float else ir.IntType(8 * layout.dtype.itemsize)


def _tag(access: Any, place: str) -> Any:
    """Tell LLVM that a write to one field never changes a field of another name."""
    if place == _WORDS:
        return access
    module, zero = access.module, _INT(0)
    kind = module.add_metadata([place, module.add_metadata(["evoarena"]), zero])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, zero]))
    return access


def _load(context: Any, builder: Any, layout: Layout, address: Any, place: str) -> Any:
    def read(kind: Any, offset: int = 0) -> Any:
        return _tag(builder.load(builder.bitcast(_shift(builder, address, offset), kind.as_pointer())), place)

    kind = _loaded_type(layout)
    if isinstance(layout, records.Scalar):
        stored = read(_stored_type(layout))
        if layout.kind is bool:
            return builder.trunc(stored, ir.IntType(1))
        widen = builder.zext if layout.dtype.kind == "u" else builder.sext
        return stored if layout.kind is float else widen(stored, _INT)
    if isinstance(layout, records.Fixed):
        return _pack(context, builder, kind, [address, _INT(layout.length)])
    if isinstance(layout, records.Span):
        return _pack(context, builder, kind, [read(_ADDRESS), read(_INT, 8)])
    if isinstance(kind, RecordType):
        return read(_ADDRESS) if isinstance(layout, records.Pointer) else address
    fields = layout.fields.values()
    parts = [_load(context, builder, f.layout, _shift(builder, address, f.offset), place) for f in fields]
    return _pack(context, builder, kind, parts)


def _store(builder: Any, layout: Layout, address: Any, value: Any, place: str) -> None:
    if isinstance(layout, records.Scalar):
        stored = _stored_type(layout)
        if layout.kind is not float:
            value = builder.zext(value, stored) if layout.kind is bool else builder.trunc(value, stored)
        _tag(builder.store(value, builder.bitcast(address, stored.as_pointer())), place)
    elif isinstance(_loaded_type(layout), ValueType):
        for index, field in enumerate(layout.fields.values()):
            part = builder.extract_value(value, index)
            _store(builder, field.layout, _shift(builder, address, field.offset), part, place)
    else:
        raise TypeError("A kernel can assign numbers and values, but not records or arrays.")


def _element_address(context: Any, builder: Any, kind: ArrayType, array: Any, index: Any) -> Any:
    if CHECK_BOUNDS:
        with cgutils.if_unlikely(
            builder, builder.icmp_unsigned(">=", index, builder.extract_value(array, 1))
        ):
            context.call_conv.return_user_exc(builder, IndexError, ())
    offset = builder.mul(index, _INT(kind.layout.dtype.itemsize))
    return _shift(builder, builder.extract_value(array, 0), offset)


def _elements(kind: ArrayType) -> str:
    return f"elements of {kind.layout.dtype.str}"


def _declare(function: Any, typer: Callable[..., Any]) -> None:
    """`typer` maps the arguments' types to a signature, or to None where `function` is not ours."""

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return typer(*arguments, **keywords)

    templates.infer_global(function, types.Function(Template))


def _declare_exactly(function: Any, result: Any, parameters: list[Any], emit: Callable[..., Any]) -> None:
    declared = result(*parameters).replace(pysig=inspect.signature(function))
    _declare(function, lambda *arguments, **keywords: declared)
    imputils.lower_builtin(function, *parameters)(emit)


def _teach_fields(kind_class: type) -> None:
    class Fields(templates.AttributeTemplate):  # type: ignore[misc]
        key = kind_class

        def generic_resolve(self, kind: Any, name: str) -> Any:
            return dict(_members(kind)).get(name)

    def get(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
        if isinstance(kind, ValueType):
            return builder.extract_value(value, list(kind.layout.fields).index(name))
        field = kind.layout.fields[name]
        return _load(context, builder, field.layout, _shift(builder, value, field.offset), name)

    templates.infer_getattr(Fields)
    imputils.lower_getattr_generic(kind_class)(get)


def _teach_records() -> None:
    def assign(context: Any, builder: Any, call: Any, arguments: Any, name: str) -> None:
        field = call.args[0].layout.fields[name]
        value = context.cast(builder, arguments[1], call.args[1], _loaded_type(field.layout))
        _store(builder, field.layout, _shift(builder, arguments[0], field.offset), value, name)

    extending.register_model(RecordType)(extending.models.OpaqueModel)
    _teach_fields(RecordType)
    imputils.lower_setattr_generic(RecordType)(assign)


def _teach_arrays() -> None:
    def get(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        address = _element_address(context, builder, call.args[0], *arguments)
        return _load(context, builder, call.args[0].layout, address, _elements(call.args[0]))

    def put(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        address = _element_address(context, builder, call.args[0], *arguments[:2])
        _store(builder, call.args[0].layout, address, arguments[2], _elements(call.args[0]))
        return context.get_dummy_value()

    def for_arrays(function: Any, typer: Callable[[ArrayType, Any], Any]) -> None:
        _declare(
            function, lambda a, *_: typer(a, _loaded_type(a.layout)) if isinstance(a, ArrayType) else None
        )

    members = [("address", types.voidptr), ("length", types.int64)]
    extending.register_model(ArrayType)(_struct_model(lambda kind: members))
    for_arrays(operator.getitem, lambda array, element: element(array, types.int64))
    for_arrays(operator.setitem, lambda array, element: types.none(array, types.int64, element))
    for_arrays(len, lambda array, element: types.int64(array))
    imputils.lower_builtin(operator.getitem, ArrayType, types.int64)(get)
    imputils.lower_builtin(operator.setitem, ArrayType, types.int64, types.Any)(put)
    imputils.lower_builtin(len, ArrayType)(lambda _, builder, call, array: builder.extract_value(array[0], 1))


def _teach_values() -> None:
    def constant(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        parts = [context.get_constant_generic(builder, t, getattr(value, name)) for name, t in _members(kind)]
        return _pack(context, builder, kind, parts)

    def construct(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return _pack(context, builder, call.return_type, arguments)

    extending.register_model(ValueType)(_struct_model(_members))
    extending.typeof_impl.register(Value)(lambda value, _: type_of(type(value)))
    imputils.lower_constant(ValueType)(constant)
    _teach_fields(ValueType)
    for cls in Value.__subclasses__():
        _declare_exactly(cls, type_of(cls), [member for _, member in _members(type_of(cls))], construct)


def _teach_vector_operator(function: Any, instruction: str, right: Any) -> None:
    vector = type_of(Vec)

    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        a, b = arguments
        pairs = [
            (builder.extract_value(a, i), builder.extract_value(b, i) if right == vector else b)
            for i in range(3)
        ]
        return _pack(context, builder, vector, [getattr(builder, instruction)(*pair) for pair in pairs])

    _declare(function, lambda a, b: vector(vector, right) if a == vector else None)
    imputils.lower_builtin(function, vector, right)(emit)


def _teach_kernel(function: Kernel) -> None:
    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        convention = context.call_conv
        shape = convention.get_function_type(call.return_type, call.args)
        callee = cgutils.get_or_insert_function(builder.module, shape, symbol(function))
        status, result = convention.call_function(builder, callee, call.return_type, call.args, arguments)
        # The optimiser removes this test wherever the callee cannot fail.
        with cgutils.if_unlikely(builder, status.is_error):
            if symbol(function) in GUARDED:
                status = status._replace(code=status.code.type(failure_status(symbol(function))))
            convention.return_status_propagate(builder, status)
        return result

    parameters, result = signature(function)
    _declare_exactly(function, type_of(result), [type_of(hint) for hint in parameters], emit)


def teach_numba(kernels: list[Kernel]) -> None:
    """Call this once, when every module with a value class has been imported."""
    _teach_records()
    _teach_arrays()
    _teach_values()
    for function in (operator.add, operator.iadd):
        _teach_vector_operator(function, "fadd", type_of(Vec))
    for function in (operator.sub, operator.isub):
        _teach_vector_operator(function, "fsub", type_of(Vec))
    for function in (operator.mul, operator.imul):
        _teach_vector_operator(function, "fmul", types.float64)
    for function in kernels:
        _teach_kernel(function)
