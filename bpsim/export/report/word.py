"""Writes a report as DOCX, with Word's own styles, so that a student can go on writing in it."""

import io
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.enum.text import WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from bpsim.export.pictures import PAGE_WIDTH
from bpsim.export.report import blocks as kinds
from bpsim.export.report.blocks import CODE_POINTS, HEADING_POINTS, SMALL_POINTS, TEXT_POINTS, Block, Pictures
from bpsim.export.report.word_equations import add_equations

_Captioned = kinds.TableBlock | kinds.Illustration

_SERIF, _SANS = ("Times New Roman", "SimSun"), ("Arial", "SimHei")
# Name: fonts, size, bold, space before, space after, alignment.
_STYLES = {
    "Normal": (_SERIF, TEXT_POINTS, False, 3, 6, Align.LEFT),
    "Title": (_SANS, HEADING_POINTS[0], True, 0, 4, Align.CENTER),
    "Subtitle": (_SERIF, HEADING_POINTS[1], False, 0, 22, Align.CENTER),
    "Heading 1": (_SANS, HEADING_POINTS[1], True, 16, 4, Align.LEFT),
    "Heading 2": (_SANS, HEADING_POINTS[2], True, 10, 4, Align.LEFT),
    "Caption": (_SERIF, SMALL_POINTS, False, 4, 10, Align.CENTER),
    "Table Caption": (_SERIF, SMALL_POINTS, False, 8, 4, Align.CENTER),
    "Table Text": (_SERIF, SMALL_POINTS, False, 1.5, 1.5, Align.LEFT),
    "Table End": (_SERIF, 4, False, 0, 2, Align.LEFT),
    "Figure": (_SERIF, TEXT_POINTS, False, 6, 0, Align.CENTER),
    "Equation": (_SERIF, TEXT_POINTS, False, 1, 2, Align.LEFT),
    "Rule": (_SERIF, TEXT_POINTS, False, 6, 3, Align.LEFT),
    "Code": (("Consolas", "SimSun"), CODE_POINTS, False, 0, 0, Align.LEFT),
    "Footer": (_SERIF, SMALL_POINTS, False, 0, 0, Align.CENTER),
}


def write(blocks: list[Block], pictures: Pictures) -> bytes:
    document, first_part = _styled_document(), None
    for block in blocks:
        match block:
            case kinds.Title():
                _title(document, block)
            case kinds.Heading():
                document.add_heading(block.text, block.level)
            case kinds.Paragraph():
                document.add_paragraph(block.text).paragraph_format.keep_with_next = block.leads_in or None
            case kinds.Equation():
                add_equations(document.add_paragraph(style="Rule" if block.is_rule else "Equation"), block.markup)
            case kinds.Listing():
                for line in block.lines:
                    document.add_paragraph(line, "Code")
            case kinds.TableBlock():
                first_part = first_part if first_part and first_part.number == block.number else block
                _caption(document.add_paragraph(style="Table Caption"), block, first_part)
                _table(document, block)
            case kinds.Illustration():
                run = document.add_paragraph(style="Figure").add_run()
                for picture in pictures[block]:
                    shape = run.add_picture(io.BytesIO(picture.png), Mm(picture.width), Mm(picture.height))
                    shape._inline.docPr.set("descr", block.caption)
                    shape._inline.attrib.update({"distL": "0", "distR": "0"})  # or LibreOffice adds margins
                _caption(document.add_paragraph(style="Caption"), block, block)
            case kinds.Room():
                document.add_paragraph()
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _element(tag: str, *children: BaseOxmlElement, **attributes: object) -> BaseOxmlElement:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    element.extend(children)
    return element


def _styled_document() -> Document:
    document = docx.Document()
    page, styles, about = document.sections[0], document.styles, document.core_properties
    page.page_width, page.page_height = map(Mm, kinds.PAGE)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(kinds.MARGIN)
    about.author, about.comments, about.created, about.modified = "", "", datetime.now(UTC), datetime.now(UTC)
    for name, ((latin, chinese), points, bold, before, after, alignment) in _STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's theme fonts would outrank these, and its colours and borders are not wanted.
        for unwanted in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            unwanted.getparent().remove(unwanted)
        style.font.name, style.font.size, style.font.bold = latin, Pt(points), bold
        style.font.color.rgb = RGBColor(0, 0, 0)
        style.element.rPr.rFonts.set(qn("w:eastAsia"), chinese)
        style.element.rPr.append(_element("lang", eastAsia="zh-CN"))
        if name == "Rule":
            style.element.get_or_add_pPr().append(_element("shd", val="clear", fill=kinds.RULE_SHADE[1:]))
        form = style.paragraph_format
        form.space_before, form.space_after, form.alignment = Pt(before), Pt(after), alignment
        form.line_spacing, form.widow_control = 1.15 if points == TEXT_POINTS and name != "Figure" else 1, True
        form.keep_with_next = bold or name in ("Table Caption", "Figure", "Rule")
        if name in ("Equation", "Rule"):
            form.left_indent, form.first_line_indent = Mm(8), Mm(-6)
    _field(page.footer.paragraphs[0], "PAGE", "1")
    return document


def _title(document: Document, title: kinds.Title) -> None:
    document.core_properties.title = title.subject
    document.add_paragraph(title.text, "Title")
    document.add_paragraph(title.subject, "Subtitle")
    line = document.add_paragraph("\u2003".join(f"{blank} \t" for blank in title.blanks))
    for number in range(1, len(title.blanks) + 1):
        place = Mm(PAGE_WIDTH * number / len(title.blanks) - 1)
        line.paragraph_format.tab_stops.add_tab_stop(place, WD_TAB_ALIGNMENT.LEFT, WD_TAB_LEADER.LINES)


def _field(paragraph: Paragraph, instruction: str, value: str) -> None:
    field = _element("fldSimple", instr=instruction)
    field.append(paragraph.add_run(value)._r)
    paragraph._p.append(field)


def _caption(paragraph: Paragraph, block: _Captioned, first_part: _Captioned) -> None:
    """The sequence is named by the label, as in Word's Insert Caption, so that a student's own captions join it."""
    label, number, rest = block.caption.partition(str(block.number))
    paragraph.add_run(label)
    sequence = first_part.caption.partition(number)[0].strip()  # in Chinese, a continued table has another label
    _field(paragraph, f"SEQ {sequence} " + (r"\c " if block is not first_part else "") + r"\* ARABIC", number)
    paragraph.add_run(rest)


def _table(document: Document, block: kinds.TableBlock) -> None:
    """A rule above, one under the header and one below, as in a journal."""
    table, style = document.add_table(0, len(block.widths)), document.styles["Table Text"].style_id
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    layout = table._tbl.tblPr.find(qn("w:tblLayout"))
    layout.addprevious(_element("tblBorders", *(_element(side, val="single", sz=8) for side in ("top", "bottom"))))
    layout.addnext(_element("tblCellMar", *(_element(side, w=80, type="dxa") for side in ("left", "right"))))
    for column, width in zip(table.columns, block.widths, strict=True):
        column.width = Mm(width)
    for number, texts in enumerate(block.rows):
        row = table.add_row()
        row._tr.get_or_add_trPr().extend(map(_element, ["cantSplit"] if number else ["cantSplit", "tblHeader"]))
        for index, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by name, every cell would search all the styles
            paragraph.add_run(text).bold = None if number else True
            paragraph.alignment = Align.RIGHT if block.numeric[index] else None
            if indent := block.indent(index):
                paragraph.paragraph_format.left_indent = Mm(indent)
            if block.holds_next(number):
                paragraph.paragraph_format.keep_with_next = True
            if not number:
                cell._tc.get_or_add_tcPr().append(_element("tcBorders", _element("bottom", val="single", sz=4)))
    document.add_paragraph(style="Table End")
