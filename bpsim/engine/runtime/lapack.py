"""The address of LAPACK's Cholesky solver, for Levenberg-Marquardt. Nothing else needs SciPy, so it loads late."""

import ctypes
import functools
import os
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController


def limit_accelerate() -> None:
    """From macOS 14, NumPy and SciPy use Apple's Accelerate. threadpoolctl cannot limit its threads, but this does."""
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")


@functools.cache
def solver_address() -> int:
    limit_accelerate()
    from scipy import LowLevelCallable
    from scipy.linalg import cython_lapack

    solver = LowLevelCallable.from_cython(cython_lapack, "dposv")
    read = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    return int(read(("PyCapsule_GetPointer", ctypes.pythonapi))(solver.function, solver.signature.encode()))


@functools.cache
def _thread_pools() -> "ThreadpoolController":
    from threadpoolctl import ThreadpoolController

    solver_address()
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """More threads would round differently from run to run, and compete with the window."""
    return _thread_pools().limit(limits=1, user_api="blas")
