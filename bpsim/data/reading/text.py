"""Bytes as lines of text."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from bpsim.data.reading.limits import LONGEST_LINE, check_shape, long_line
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.progress import Progress, no_progress

_TRIED = ["utf-8", "gb18030", "cp1252"]
_KEYS = {"utf-8": "utf-8", "gb18030": "gbk", "cp1252": "cp1252", "utf-16le": "utf-16-le", "utf-16be": "utf-16-be"}
_CODECS = {"gbk": "gb18030", "big5": "cp950", "shift-jis": "cp932"}  # the supersets that Windows writes
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_REPORT_EVERY = 50_000
_MOST_LINES_A_ROW = 4


def _not_text() -> InputError:
    return InputError(_("It is not text in a known encoding, nor a spreadsheet or a .mat file."))


@dataclass(frozen=True, eq=False)
class Text:
    data: bytes
    encoding: str

    @classmethod
    def of(cls, data: bytes, encoding: str | None) -> Self:
        if encoding is None:
            from bs4 import UnicodeDammit

            # A byte-order mark, or else the first that fits. Statistical detectors misread tables: too few words.
            found = UnicodeDammit(data or b" ", user_encodings=_TRIED)  # it would log a false warning for no bytes
            encoding = _KEYS.get(found.original_encoding or "utf-8")
            if encoding is None:
                raise _not_text()
        return cls(data, encoding)

    def lines(self, progress: Progress = no_progress) -> Iterator[str]:
        """Decoded as they are needed. Each ends in a plain newline, except perhaps the last."""
        raw = io.BytesIO(self.data)
        stream = io.TextIOWrapper(raw, _CODECS.get(self.encoding, self.encoding))
        number = unreported = 0
        try:
            while line := stream.readline(LONGEST_LINE):
                number += 1
                unreported += len(line) + 20
                if unreported > _REPORT_EVERY:
                    if len(line) == LONGEST_LINE:
                        raise long_line(number)
                    check_shape(number // _MOST_LINES_A_ROW, 1)
                    progress(raw.tell() / len(self.data))
                    unreported = 0
                if "\0" in line:
                    if _CONTROL.search(line):
                        raise _not_text()
                    line = line.replace("\0", "")  # some exports pad their text with it
                yield line.lstrip("\ufeff")
        except UnicodeError:
            message = _("It is not {encoding} text. Choose another encoding.")
            raise InputError(message.format(encoding=self.encoding)) from None
