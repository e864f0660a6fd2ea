"""The user's files that the checks import. They are written by hand, since the checks need nothing but Python."""

import struct
import zipfile
from pathlib import Path

ROWS = [(x / 4, y / 4, x / 4 + y / 2) for x in range(8) for y in range(8)]
WORKBOOK_COLUMNS = ["宽", "depth", "height"]
GBK_FILE, GBK_COLUMNS = "实验 数据.csv", ["温度", "湿度", "产量"]


def write_samples(folder: Path) -> None:
    folder.mkdir(parents=True)
    _write_workbook(folder / "plane.xlsx")
    _write_mat(folder / "plane.mat")
    lines = [",".join(map(str, row)) + "\r\n" for row in [GBK_COLUMNS, *ROWS]]
    (folder / GBK_FILE).write_bytes("".join(lines).encode("gbk"))


def _write_workbook(path: Path) -> None:
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'

    def cell(value: object) -> str:
        return f't="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f"><v>{value}</v>"

    def links(kind: str, target: str) -> str:
        link = f'<Relationship Id="r1" Type="{office}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{link}</Relationships>'

    rows = [
        "".join(f'<c r="{letter}{number}" {cell(value)}</c>' for letter, value in zip("ABC", row, strict=True))
        for number, row in enumerate([WORKBOOK_COLUMNS, *ROWS], 1)
    ]
    data = "".join(f'<row r="{number}">{row}</row>' for number, row in enumerate(rows, 1))
    sheets = '<sheets><sheet name="Data" sheetId="1" r:id="r1"/></sheets>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", links("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/workbook.xml", f'<workbook {main} xmlns:r="{office}">{sheets}</workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", links("worksheet", "worksheets/sheet1.xml"))
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet {main}><sheetData>{data}</sheetData></worksheet>")


def _write_mat(path: Path) -> None:
    """One matrix of doubles, in version 5 of the format. Each element starts with its type and length."""
    numbers = [value for column in zip(*ROWS, strict=True) for value in column]
    matrix = struct.pack("<4I4I2I8s", 6, 8, 6, 0, 5, 8, len(ROWS), 3, 1, 4, b"data")
    matrix += struct.pack(f"<2I{len(numbers)}d", 9, 8 * len(numbers), *numbers)
    path.write_bytes(b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + struct.pack("<2I", 14, len(matrix)) + matrix)
