"""Element types that are not plain numbers, and the bytes of a value."""

import math
import re
import struct
import sys
from typing import Any

_NUMBER = re.compile(r"(?P<order>big-endian |little-endian |)(?P<kind>[a-z]+?)(?P<bits>\d*)")
_FLOAT_CODES = {2: "e", 4: "f", 8: "d"}


def _covered(dtype: Any) -> int:
    """A bit for each byte that some field holds."""
    covered = 0
    if dtype.names is not None:
        for name in dtype.names:
            covered |= _covered(dtype[name]) << dtype.fields[name][1]
    elif dtype.base.names is not None:
        item = _covered(dtype.base)
        for index in range(math.prod(dtype.shape)):
            covered |= item << index * dtype.base.itemsize
    else:
        covered = (1 << dtype.itemsize) - 1
    return covered


def _numpy_name(dtype: Any) -> str:
    """The same for dtypes that are equal, which str() is not."""
    if dtype.names is not None:
        fields = (f"{n!r}: {_numpy_name(dtype[n])} at {dtype.fields[n][1]}" for n in dtype.names)
        return "{" + ", ".join(fields) + "}"
    if dtype.subdtype is not None:
        return f"{dtype.shape} of {_numpy_name(dtype.base)}"
    if dtype.kind in "iufc" and not dtype.isnative:
        return f"{'big' if dtype.byteorder == '>' else 'little'}-endian {dtype.name}"
    return str(dtype)


def dtype_name(array: object, buffer_format: str, name: str) -> str:
    """Names the elements of a buffer, or raises if copying their bytes would do harm."""
    if isinstance(array, memoryview) and buffer_format.startswith("T{"):
        array = array.obj
    dtype: Any = getattr(array, "dtype", None)
    codes = re.sub(r":[^:]*:", "", buffer_format)  # without the names of fields
    if "O" in codes or getattr(dtype, "hasobject", False):
        what = "object" if dtype is None else dtype
        raise TypeError(f"{name} has dtype {what}, whose references to objects cannot be copied")
    if buffer_format == "B":  # real bytes never get here
        raise TypeError(f"{name} does not say what its elements hold; cast its memoryview to bytes")
    if not hasattr(dtype, "subdtype"):  # not NumPy's
        return repr(buffer_format)
    if (used := _covered(dtype).bit_count()) < dtype.itemsize:
        raise TypeError(
            f"the fields of {name} cover {used} of its {dtype.itemsize} bytes, and "
            f"the rest may be other fields; copy each field, or .view('V{dtype.itemsize}')"
        )
    return _numpy_name(dtype)


def _bfloat16(value: float) -> bytes:
    (bits,) = struct.unpack("=I", struct.pack("=f", value))
    if math.isfinite(value):
        bits += 0x7FFF + (bits >> 16 & 1)  # to the nearest, or to the even one
        if bits & 0x7F800000 == 0x7F800000:
            raise OverflowError
    return struct.pack("=H", bits >> 16)


def _number(value: object, kind: str, size: int) -> list[bytes] | None:
    """The real and any imaginary part in this machine's byte order, if the kind takes the value."""
    if kind == "bool" and isinstance(value, int):
        if value not in (0, 1):
            raise OverflowError
        return [bytes([value])]
    if kind in ("int", "uint") and isinstance(value, int):
        return [value.to_bytes(size, sys.byteorder, signed=kind == "int")]
    if kind == "bfloat" and isinstance(value, int | float):
        return [_bfloat16(float(value))]
    if kind == "float" and size in _FLOAT_CODES and isinstance(value, int | float):
        return [struct.pack("=" + _FLOAT_CODES[size], float(value))]
    if kind == "complex" and size // 2 in _FLOAT_CODES and isinstance(value, int | float | complex):
        code = "=" + _FLOAT_CODES[size // 2]
        return [struct.pack(code, float(part)) for part in (value.real, value.imag)]
    return None


def encode(value: object, dtype: str, size: int) -> bytes:
    """The bytes of one element."""
    if isinstance(value, bytes):
        if len(value) != size:
            raise ValueError(f"value has {len(value)} bytes, but an element of {dtype} has {size}")
        return bytes(value)
    scalar: Any = value
    own = getattr(scalar, "dtype", None)
    if hasattr(own, "subdtype") and scalar.nbytes == size and _numpy_name(own) == dtype:
        return bytes(scalar.tobytes())
    # A scalar of NumPy or PyTorch. The item of a time may be an int.
    if hasattr(scalar, "item") and getattr(own, "kind", None) not in ("m", "M"):
        value = scalar.item()
    match = _NUMBER.fullmatch(dtype)
    try:
        # Types of under a byte, such as int4, have layouts of their own.
        if match and match["bits"] in ("", str(8 * size)):
            parts = _number(value, match["kind"], size)
            if parts is not None:
                return b"".join(part[::-1] if match["order"] else part for part in parts)
    except OverflowError:
        raise OverflowError(f"value {value!r} is out of range for {dtype}") from None
    raise TypeError(f"cannot fill {dtype} with {value!r}; any dtype takes an element's bytes")
