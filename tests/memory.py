"""Counts what Python and NumPy allocate, which unlike the process's size is the same on every machine."""

import tracemalloc


def peak_bytes(work):
    work()  # whatever is loaded once does not count
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
