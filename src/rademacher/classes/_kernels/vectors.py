"""Fixed-width vectors for numba, so that a kernel's running totals stay in registers.

LLVM splits a vector into whatever registers the processor has, so the same code runs anywhere.
Loads and stores take a flat C-contiguous array, or a pointer to one, and do not check bounds.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from rademacher._core.compiling import kernel as kernel

_INT32 = ir.IntType(32)


def _operation(definition: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(prefer_literal=True)(definition))


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(name=f"Vector({dtype}, {lanes})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _data(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    return context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: _Vector) -> Any:
    data = _data(context, builder, signature.args[0], args[0])
    offset = context.cast(builder, args[1], signature.args[1], types.intp)
    return _vector_at(context, builder, data, offset, vector)


def _vector_at(context: Any, builder: Any, data: Any, offset: Any, vector: _Vector) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), context.get_value_type(vector).as_pointer())


def _load(context: Any, builder: Any, address: Any, vector: _Vector) -> Any:
    if hasattr(address.type, "pointee"):  # only an opaque pointer needs `typ`, which older llvmlite lacks
        return builder.load(address, align=1)
    return builder.load(address, typ=context.get_value_type(vector), align=1)


@_operation
def load(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    vector = _Vector(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _load(context, builder, _address(context, builder, signature, args, vector), vector)

    return vector(array, offset, lanes), emit


@_operation
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, vector), align=1)

    return (types.void(array, offset, vector), emit) if array.dtype == vector.dtype else None


@_operation
def splat(_: Any, value: Any, lanes: Any) -> Any:
    """The same value in every lane."""
    vector = _Vector(value, lanes.literal_value)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        empty = ir.Constant(context.get_value_type(vector), ir.Undefined)
        first = builder.insert_element(empty, args[0], _INT32(0))
        return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INT32, vector.lanes), None))

    return vector(value, lanes), emit


def _lanewise(
    on_integers: Callable[..., Any] | None, on_floats: Callable[..., Any] | None
) -> Callable[..., Any]:
    def definition(_: Any, left: Any, right: Any) -> Any:
        instruction = on_floats if isinstance(left.dtype, types.Float) else on_integers
        if instruction is None or left != right:
            return None
        return left(left, right), lambda _, builder, __, args: instruction(builder, *args)

    return _operation(definition)


def _pick(comparison: str) -> Callable[..., Any]:
    return _lanewise(
        lambda builder, a, b: builder.select(builder.icmp_signed(comparison, a, b), a, b),
        lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b),
    )


add = _lanewise(ir.IRBuilder.add, ir.IRBuilder.fadd)
subtract = _lanewise(ir.IRBuilder.sub, ir.IRBuilder.fsub)
multiply, divide = _lanewise(ir.IRBuilder.mul, ir.IRBuilder.fmul), _lanewise(None, ir.IRBuilder.fdiv)
both, differ = _lanewise(ir.IRBuilder.and_, None), _lanewise(ir.IRBuilder.xor, None)
shifted_left = _lanewise(ir.IRBuilder.shl, None)
maximum, minimum = _pick(">"), _pick("<")  # integers compare as signed


def _where(comparison: str) -> Callable[..., Any]:
    def definition(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
        def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
            return builder.select(builder.icmp_signed(comparison, *args[:2]), *args[2:])

        return (then(left, right, then, otherwise), emit) if (left, then) == (right, otherwise) else None

    return _operation(definition)


where_less, where_equal = _where("<"), _where("==")  # a choice in each lane, by comparing two integers


@_operation
def converted(_: Any, integers: Any, like: Any) -> Any:
    """To the type of the number `like`."""
    vector = _Vector(like, integers.lanes)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        resize = builder.sext if like.bitwidth > integers.dtype.bitwidth else builder.trunc
        return (builder.sitofp if isinstance(like, types.Float) else resize)(
            args[0], context.get_value_type(vector)
        )

    return vector(integers, like), emit


@_operation
def gathered(_: Any, array: Any, offset: Any, places: Any) -> Any:
    """In each lane, the item that lies its own number of places after the offset."""
    vector = _Vector(array.dtype, places.lanes)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        start = builder.gep(_data(context, builder, array, args[0]), [args[1]])
        found = ir.Constant(context.get_value_type(vector), ir.Undefined)
        for lane in map(_INT32, range(vector.lanes)):
            item = builder.load(builder.gep(start, [builder.extract_element(args[2], lane)]))
            found = builder.insert_element(found, item, lane)
        return found

    return vector(array, types.intp, places), emit


def comparators(groups: list[list[tuple[int, int]]], lanes: int) -> Callable[..., Any]:
    """An operation on an array and a tuple of offsets, which orders pairs of integer vectors lane by lane.

    Vectors 0 to 7 start at the first offset, 8 to 15 at the next, and so on. A group is held in registers.
    """

    def definition(_: Any, array: Any, offsets: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
            data, shape = _data(context, builder, array, args[0]), _Vector(array.dtype, lanes)
            starts = cgutils.unpack_tuple(builder, args[1])
            for pairs in groups:
                addresses, held = {}, {}
                for at in sorted({at for pair in pairs for at in pair}):
                    place = builder.add(starts[at // 8], starts[0].type(at % 8 * lanes))
                    addresses[at] = _vector_at(context, builder, data, place, shape)
                    held[at] = _load(context, builder, addresses[at], shape)
                for low, high in pairs:
                    one, two = held[low], held[high]
                    held[low] = builder.select(builder.icmp_signed("<", one, two), one, two)
                    held[high] = builder.select(builder.icmp_signed(">", one, two), one, two)
                for at, address in addresses.items():
                    builder.store(held[at], address, align=1)

        return types.void(array, offsets), emit

    return _operation(definition)


@_operation
def with_pointers(_: Any, record: Any) -> Any:
    """A named tuple with a pointer for each array, which spares reference counts and tests of sign."""
    fields = [types.CPointer(kind.dtype) if isinstance(kind, types.Array) else kind for kind in record]
    result = types.BaseTuple.from_types(fields, record.instance_class)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        values = zip(record, cgutils.unpack_tuple(builder, args[0]), strict=True)
        return context.make_tuple(builder, result, [_data(context, builder, *each) for each in values])

    return result(record), emit


@_operation
def largest(_: Any, vector: Any) -> Any:
    """Of the lanes of floats, whose number is a power of two."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        rest = args[0]
        while half := rest.type.count // 2:
            low, high = (
                builder.shuffle_vector(
                    rest, rest, ir.VectorType(_INT32, half)(list(range(first, first + half)))
                )
                for first in (0, half)
            )
            rest = builder.select(builder.fcmp_ordered(">", low, high), low, high)
        return builder.extract_element(rest, _INT32(0))

    return vector.dtype(vector), emit


@_operation
def at_least(_: Any, left: Any, right: Any) -> Any:
    """A word with a bit for each lane of floats, set where left ≥ right."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">=", *args), ir.IntType(left.lanes))
        return builder.zext(bits, ir.IntType(64))

    return (types.int64(left, right), emit) if left == right else None


@_operation
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest bit that is set. There must be one."""
    return word(word), lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit)


@_operation
def differing_bits(_: Any, left: Any, right: Any) -> Any:
    """Hamming distance of two 64-bit words, or of two vectors of them lane by lane."""
    suffix = f"v{left.lanes}i64" if isinstance(left, _Vector) else "i64"

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        shape = ir.FunctionType(args[0].type, [args[0].type])
        popcount = cgutils.get_or_insert_function(builder.module, shape, f"llvm.ctpop.{suffix}")
        return builder.call(popcount, [builder.xor(*args)])

    return (left(left, right), emit) if left == right else None


@_operation
def signs_of(_: Any, word: Any) -> Any:
    """64 lanes of int32: +1 where the word's bit is set, else −1."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        lanes = ir.VectorType(_INT32, 64)
        bits = builder.bitcast(args[0], ir.VectorType(ir.IntType(1), 64))
        return builder.select(bits, ir.Constant(lanes, [1] * 64), ir.Constant(lanes, [-1] * 64))

    return _Vector(types.int32, 64)(word), emit


@kernel
def aligned(spare: Any, size: int) -> Any:
    """`size` items that start on a cache line, as split loads cost double. `spare` has 64 bytes over."""
    skip = (64 - types.int64(spare.ctypes.data) % 64) % 64 // spare.itemsize
    return spare[skip : skip + size]
