"""Writes files for the tests to read, and says briefly what was read."""

import io
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import scipy.io

from bpsim.data.reading import ReadOptions, read_text

TYPED = Path(__file__).parent / "typed"


def read(text, **options):
    return read_text(text, "test", ReadOptions(**options))


def values(grid):
    """The rows, with numbers as numbers and None for what is missing."""
    columns = [
        [
            None if missing else cell if number != number else number
            for cell, number, missing in zip(grid.cells(c), grid.numbers(c).tolist(), grid.missing(c), strict=True)
        ]
        for c in range(len(grid.names))
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xlsx(sheets):
    import openpyxl

    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def xls(sheets):
    import xlwt

    book, stream = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                sheet.write(r, c, value)
    book.save(stream)
    return stream.getvalue()


def ods_of(tables):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def ods(sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
        number = "" if value is None else f' office:value-type="float" office:value="{value}"'
        return f"<table:table-cell{number}/>"

    def table(name, rows):
        # LibreOffice fills each sheet up with empty cells like these.
        rest = '<table:table-cell table:number-columns-repeated="16000"/>'
        lines = "".join(f"<table:table-row>{''.join(map(cell, row))}{rest}</table:table-row>" for row in rows)
        below = f'<table:table-row table:number-rows-repeated="1048000">{rest}</table:table-row>'
        return f'<table:table table:name="{name}">{lines}{below}</table:table>'

    return ods_of("".join(table(name, rows) for name, rows in sheets.items()))


def mat(variables, **options):
    stream = io.BytesIO()
    scipy.io.savemat(stream, variables, **options)
    return stream.getvalue()
