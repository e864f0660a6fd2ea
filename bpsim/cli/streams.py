"""Standard output and standard error, which on Windows may be missing, or in a code page that has no ² or η."""

import codecs
import io
import os
import stat
import sys
import unicodedata
from typing import TextIO

_SPELL_OUT = "bpsim.spell_out"
_SIGNS = {"−": "-", "⁄": "/", "′": "'", "∂": "d", "≈": "~", "≤": "<=", "≥": ">=", "→": "->", "←": "<-", "×": "x"}


def prepare_streams() -> None:
    """A file gets UTF-8. A pipe keeps its encoding, because PowerShell and `more` decode it by the code page."""
    codecs.register_error(_SPELL_OUT, _spell_out)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # in a windowed program, where libraries write to it without looking
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8", errors="replace"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            is_file = _leads_to_file(stream) and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_file else None, errors=_SPELL_OUT)


def output_in(encoding: str) -> TextIO:
    """Standard output, for the contents of a file. A code page would lose the user's labels."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding=encoding, errors="replace")
    return sys.stdout


def table_output() -> TextIO:
    """On Windows it starts with a byte-order mark, without which Excel misreads Chinese."""
    return output_in("utf-8-sig" if sys.platform == "win32" else "utf-8")


def _leads_to_file(stream: TextIO) -> bool:
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return False


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _in_ascii(error.object[error.start]), error.start + 1


def _in_ascii(character: str) -> str:
    """R² becomes R^2, ½ becomes 1/2, and η becomes eta."""
    name = unicodedata.name(character, "")
    if name.startswith("GREEK") and " LETTER " in name:
        letter = name.split()[-1].replace("LAMDA", "LAMBDA")
        return letter.title() if character.isupper() else letter.lower()
    parts = (part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    plain = "".join(_SIGNS.get(part, part) for part in parts)
    is_raised = unicodedata.decomposition(character).startswith("<super>")
    return "^" * is_raised + plain if plain.isascii() else "?"
