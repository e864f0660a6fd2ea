"""The lab report: one description, written as DOCX or PDF.

`describe` and `save_report` run on any thread. Between them, `draw_figures` runs on the window's.
"""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QImage

from bpsim.errors import InputError
from bpsim.export.pictures import Steps, as_image, draw, millimetres, png
from bpsim.export.report.blocks import Block, Illustration, Picture, Pictures, Title, plain
from bpsim.export.report.outline import Outline
from bpsim.export.report.sections import SECTIONS, chosen_sections
from bpsim.export.report.work import Request, Work
from bpsim.export.saving import save_bytes
from bpsim.i18n import _
from bpsim.lab.runs.record import Record
from bpsim.lab.work.findings import Findings

Images = dict[Illustration, list[QImage]]

_TALLEST_PICTURE = 215.0


def writer_for(path: str) -> Callable[[list[Block], Pictures], bytes]:
    """Each is loaded when it is wanted: python-docx takes a while."""
    match Path(path).suffix.lower():
        case ".docx":
            from bpsim.export.report.word import write
        case ".pdf":
            from bpsim.export.report.pdf import write
        case _:
            raise InputError(_("Cannot save {path}: a report's name ends in .docx or .pdf.").format(path=path))
    return write


def describe(record: Record, findings: Findings, request: Request | None = None) -> list[Block]:
    work, report = Work.of(record, findings, request or Request()), Outline()
    lesson, data = work.subject.lesson, work.end.experiment.data
    subject = _("The perceptron: {data}") if work.end.experiment.is_perceptron else _("Backpropagation: {data}")
    subject = subject.format(data=plain(_(lesson.title) if lesson else data.title, 80))
    report.blocks.append(Title(_("Lab report"), subject, (_("Full name"), _("Student number"), _("Date"))))
    if "result" not in chosen_sections(work):  # other sections show scores too
        report.say(*work.doubts)
    for name in chosen_sections(work):
        SECTIONS[name].write(report, work)
    return report.blocks


def draw_figures(blocks: list[Block]) -> Steps[Images]:
    images: Images = {block: [] for block in blocks if isinstance(block, Illustration)}
    for block, drawn in images.items():
        for drawing in block.drawings:
            drawn.append((yield from draw(drawing, as_image)))
            yield
    return images


def save_report(path: str, blocks: list[Block], images: Images) -> None:
    pictures = {
        block: [_placed(image, drawing.width) for image, drawing in zip(drawn, block.drawings, strict=True)]
        for block, drawn in images.items()
    }
    save_bytes(path, writer_for(path)(blocks, pictures))


def _placed(image: QImage, room: float) -> Picture:
    width, height = millimetres(image.size())
    shrink = min(1, room / width, _TALLEST_PICTURE / height)
    return Picture(png(image), width * shrink, height * shrink)
