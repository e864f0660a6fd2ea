"""The kernels as machine code. Loading that needs only LLVM's linker, so numba is imported only to compile it."""

import contextlib
import ctypes
import functools
import gc
import threading
import zlib
from collections.abc import Callable
from typing import Any

from bpsim.atomic_write import replacing
from bpsim.engine.job_record import DOUBLE, PRECISIONS, Precision
from bpsim.engine.runtime.kernel_cache import code_file

_ENTRY = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)  # a call through it releases the GIL
_lock = threading.Lock()


def _check_sum(code: bytes) -> bytes:
    return zlib.crc32(code).to_bytes(4)


def _machine_code(precision: Precision) -> bytes:
    """A damaged file is compiled again, since the linker would crash on it."""
    path = code_file(precision)
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if stored[4:] and stored[:4] == _check_sum(stored[4:]):
            return stored[4:]
    from bpsim.engine.kernels.entry import compile_entries

    code = compile_entries(precision)
    # The code serves without its cache, which Windows will not replace while another bpsim reads it.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(_check_sum(code) + code)
    return code


@functools.cache
def _linked(precision: Precision) -> Any:
    from llvmlite import binding

    code = _machine_code(precision)
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(jit=True)
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


@functools.cache
def entry_point(name: str, precision: Precision = DOUBLE) -> Callable[[int, int, int], int]:
    """A function of `kernels/entry.py`. It takes three whole numbers, and ignores those that it has no use for."""
    with _lock:
        return _ENTRY(_linked(precision).get_function_address(f"bpsim_{name}"))


def load_kernels(precision: Precision = DOUBLE) -> None:
    entry_point("advance", precision)


def compile_for_cache(precision: str) -> None:
    """For a process that does nothing else, and so has no garbage worth looking for."""
    gc.disable()
    _machine_code(PRECISIONS[precision])
