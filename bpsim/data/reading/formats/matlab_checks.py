"""Checks a .mat file first, because SciPy trusts its sizes and type codes, and a wrong one can end the process."""

import math
import struct
import zlib
from collections.abc import Iterator

from bpsim.data.reading.limits import check_bytes, check_shape
from bpsim.data.table import MOST_CELLS
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.progress import Progress

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCTURE, _TEXT, _SPARSE = 1, 2, 4, 5
_NUMBERS = range(6, 16)
_COMPLEX = 0x800
_DEEPEST = 20
_BLOCK = 2**14


def damaged_mat() -> InputError:
    return InputError(_("It is not a .mat file that can be read. It may be damaged."))


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and contents of each."""
    at = 0
    while at < len(data):
        kind, size = struct.unpack_from(order + "II", data, at)
        small = kind >> 16
        kind, size, start = (kind & 0xFFFF, small, at + 4) if small else (kind, size, at + 8)
        if start + size > len(data) or small > 4 or (small and kind not in _PLAIN_TYPES):
            raise damaged_mat()
        yield kind, data[start : start + size]
        at = start + (4 if small else size if kind == _COMPRESSED else -(-size // 8) * 8)


def _is_readable(matrix: memoryview, order: str, depth: int = 0) -> bool:
    """False for objects and function handles, and for whatever holds one."""
    if not matrix:
        return depth > 0
    elements = _elements(matrix, order)
    (flags,) = struct.unpack(order + "I4x", next(elements)[1])
    form = flags & 0xFF
    if depth > _DEEPEST or form not in (_CELL, _STRUCTURE, _TEXT, _SPARSE, *_NUMBERS):
        return False
    sizes = next(elements)[1][:128]
    count = math.prod(abs(size) or 1 for (size,) in struct.iter_unpack(order + "i", sizes))
    empty = (0,) in struct.iter_unpack(order + "i", sizes)
    if count > MOST_CELLS and form != _SPARSE:
        check_shape(-(-count // 1000), 1000)
    _name, *parts = elements
    if form == _STRUCTURE:
        (length,) = struct.unpack(order + "i", parts[0][1])
        count, parts = count * (len(parts[1][1]) // length), parts[2:]
    if form in (_CELL, _STRUCTURE):
        if len(parts) != (0 if empty else count) or any(kind != _MATRIX for kind, _data in parts):
            raise damaged_mat()
        return all(_is_readable(data, order, depth + 1) for _kind, data in parts)
    expected = (3 if form == _SPARSE else 1) + bool(flags & _COMPLEX)
    if len(parts) != expected or any(kind not in _PLAIN_TYPES for kind, _data in parts) or len(sizes) < 8:
        raise damaged_mat()
    return form != _TEXT or empty or count <= max(len(parts[0][1]), 1)


def _unpacked(packed: memoryview) -> Iterator[bytes]:
    unpacker = zlib.decompressobj()
    for start in range(0, len(packed), _BLOCK):
        yield unpacker.decompress(packed[start : start + _BLOCK])


def check_mat(data: bytes, progress: Progress) -> bytes:
    """The file again, unpacked and with only the variables that can be read."""
    if not data.startswith((b"MATLAB", b"Octave")):
        return data  # version 4, which is not packed and which SciPy reads in Python
    if data.startswith(b"MATLAB 7.3"):
        raise InputError(_("MATLAB 7.3 files cannot be read. In MATLAB, save it with -v7."))
    order, size = "<" if data[126:_HEADER] == b"IM" else ">", 0
    kept: list[bytes | memoryview] = [data[:_HEADER]]
    try:
        # Sizes come first, so that too large a file is refused before any of it is kept.
        for kind, contents in _elements(memoryview(data)[_HEADER:], order):
            for block in _unpacked(contents) if kind == _COMPRESSED else (contents,):
                check_bytes(size := size + len(block), packed=True)
                progress(0)
        for kind, contents in _elements(memoryview(data)[_HEADER:], order):
            progress(0.5)
            if kind == _COMPRESSED:
                kind, contents = next(_elements(memoryview(zlib.decompress(contents)), order))
            if kind != _MATRIX:
                raise damaged_mat()
            if _is_readable(contents, order):
                padding = bytes(-len(contents) % 8)
                kept += struct.pack(order + "II", _MATRIX, len(contents) + len(padding)), contents, padding
    except InputError:
        raise
    except (struct.error, zlib.error, StopIteration, ValueError, IndexError, ZeroDivisionError):
        raise damaged_mat() from None
    return b"".join(kept)
