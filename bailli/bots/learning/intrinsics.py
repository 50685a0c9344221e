"""Teach numba two things: to hold a vector in the processor's registers, and to call a function by its address.

Each operation here stands in for the Python function of the same name in compiling.py. This needs the extra `native`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from bailli.bots.learning import WIDTH

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_FAST = ("fast",)


class _Vector(types.Type):  # type: ignore[misc]
    pass


class _Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Any) -> None:
        super().__init__(manager, vector, _FLOATS)


_VECTOR = _Vector("bailli_vector")
extending.register_model(_Vector)(_Model)


def _as_vector(context: Any, builder: Any, value: Any, type: Any) -> Any:
    if type == _VECTOR:
        return value
    number = context.cast(builder, value, type, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _of_two(write: Callable[[Any, Any, Any], Any], result: Any = _VECTOR) -> Any:
    """Either operand may be a number, which stands for a vector of that number."""

    def typed(_typing: Any, first: Any, second: Any) -> Any:
        def lowered(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            return write(
                builder, *(_as_vector(context, builder, *each) for each in zip(given, signature.args, strict=True))
            )

        return result(first, second), lowered

    return extending.intrinsic(typed)


def _overload(sign: Any, instruction: str) -> None:
    operation = _of_two(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=_FAST))

    def chosen(first: Any, second: Any) -> Any:
        def applied(first: Any, second: Any) -> Any:
            return operation(first, second)

        return applied if _VECTOR in (first, second) else None

    extending.overload(sign, jit_options={"forceinline": True, "_nrt": False})(chosen)


for _sign, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _overload(getattr(operator, _sign), _instruction)


def _builtin(builder: Any, name: str, result: Any, *given: Any) -> Any:
    shape = ir.FunctionType(result, [each.type for each in given])
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, given, fastmath=_FAST)


def _dot(builder: Any, first: Any, second: Any) -> Any:
    product = builder.fmul(first, second, flags=_FAST)
    return _builtin(builder, "vector.reduce.fadd", ir.FloatType(), ir.FloatType()(0), product)


def _where_above_zero(builder: Any, tested: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", tested, _FLOATS(None)), _FLOATS([1.0] * WIDTH), otherwise)


dot = _of_two(_dot, types.float32)
slopes = _of_two(_where_above_zero)
root_plus = _of_two(lambda builder, a, b: builder.fadd(_builtin(builder, "sqrt", _FLOATS, a), b, flags=_FAST))


def _address(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, given[0])
    row = context.cast(builder, given[1], signature.args[1], types.int64)
    return builder.gep(table.data, [builder.mul(row, row.type(WIDTH))])


def _load(_typing: Any, table: Any, row: Any) -> Any:
    def lowered(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.load(
            builder.bitcast(_address(context, builder, signature, given), _FLOATS.as_pointer()), align=4
        )

    return _VECTOR(table, row), lowered


def _store(_typing: Any, table: Any, row: Any, vector: Any) -> Any:
    def lowered(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, given), _FLOATS.as_pointer())
        builder.store(_as_vector(context, builder, given[2], signature.args[2]), address, align=4)
        return context.get_dummy_value()

    return types.none(table, row, vector), lowered


def _call(_typing: Any, function: Any, slots: Any, context: Any, third: Any) -> Any:
    def lowered(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        shape = ir.FunctionType(ir.IntType(32), [ir.IntType(64)] * 3)
        return builder.call(builder.inttoptr(given[0], shape.as_pointer()), given[1:])

    return types.int32(*[types.int64] * 4), lowered


load, store, call = map(extending.intrinsic, (_load, _store, _call))
