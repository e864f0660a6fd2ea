"""Opens a file, which may be gzipped."""

import contextlib
import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path

from bpsim.data.reading.limits import MOST_BYTES, check_bytes
from bpsim.errors import InputError
from bpsim.file_errors import why_not_opened
from bpsim.i18n import _


@contextlib.contextmanager
def opened(path: Path) -> Iterator[io.BufferedIOBase]:
    """Only as much is unpacked as is read."""
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as stream:
            yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(b"\x1f\x8b") else stream
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(_("It is compressed, and is damaged or cut short. Download or copy it again.")) from None
    except OSError as error:
        raise InputError(_("Cannot open {path}: {cause}.").format(path=path, cause=why_not_opened(error))) from None


def contents(path: Path) -> bytes:
    with opened(path) as stream:
        packed = isinstance(stream, gzip.GzipFile)
        # Python reserves all that is asked for, which on Windows takes real memory and time.
        size = 0 if packed else path.stat().st_size
        data = stream.read(min(size or MOST_BYTES, MOST_BYTES) + 1)
    check_bytes(len(data), packed=packed)
    return data
