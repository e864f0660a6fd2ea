"""Reports are written, and read back with python-docx and poppler."""

import io
import os
import re
import shutil
import subprocess
import sys

import docx
import numpy as np
import pytest
from docx.oxml.ns import qn
from PySide6.QtGui import QFontDatabase

from bpsim import i18n
from bpsim.cli import main
from bpsim.engine.trainer import Position
from bpsim.export.report import word
from bpsim.export.report.blocks import Equation, Heading, Paragraph, TableBlock
from bpsim.export.report.outline import Outline
from bpsim.export.report.pdf import Strip, paginate
from bpsim.export.report.sections import SECTIONS
from bpsim.lab.project import save_project
from bpsim.lab.session import compare_commands
from tests.export.reports import awkward, described, grid, numbers, trained, with_findings, write_both
from tests.lab.session.sessions import started, textbook_case

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
CLEANED = ["=1+1", "<b>x</b>", 'say "a" then b', "温度 w_{1}"]


def pages_of(path):
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True).stdout.decode()
    return [[" ".join(line.split()) for line in page.splitlines() if line.strip()] for page in text.split("\f")[:-1]]


@pytest.fixture(scope="module")
def xor(qapp, tmp_path_factory):
    session, stem = with_findings(), tmp_path_factory.mktemp("report") / "xor"
    return session, write_both(session, stem), stem


def test_the_word_file_has_every_section_in_order(xor):
    document = docx.Document(f"{xor[2]}.docx")
    titles = ["Aim", "Principle", "Data", "Network", "Settings", "Procedure", "Training", "Result", "Results by row"]
    titles += ["Weights", "Decision lines"]
    titles += ["One step of backpropagation", "Comparison", "Sweeps", "Discussion"]
    found = [each.text for each in document.paragraphs if each.style.name == "Heading 1"]
    assert found == [f"{number}\u2002{title}" for number, title in enumerate(titles, 1)]
    page = document.sections[0]
    assert (round(page.page_width.mm), round(page.page_height.mm)) == (210, 297)
    assert len(document.inline_shapes) == 7 and all(each.width.mm <= 160.01 for each in document.inline_shapes)
    assert all(table.rows[0]._tr.xpath("w:trPr/w:tblHeader") for table in document.tables)
    assert document.styles["Normal"].element.rPr.rFonts.get(qn("w:eastAsia")) == "SimSun"


def test_word_formulas_are_equations(xor):
    rule = next(each for each in docx.Document(f"{xor[2]}.docx").paragraphs if each.style.name == "Rule")
    first = "m:oMath[1]/m:sSubSup[1]"
    assert [rule._p.xpath(f"{first}/m:{part}//m:t/text()") for part in ("e", "sub", "sup")] == [["v"], ["j"], ["1"]]


def test_word_captions_number_themselves(xor):
    document = docx.Document(f"{xor[2]}.docx")
    for label, count in (("Figure", len(document.inline_shapes) - 1), ("Table", len(document.tables))):
        fields = document.element.xpath(f"//w:fldSimple[starts-with(@w:instr, 'SEQ {label} ')]")
        counted = ["".join(each[0].text) for each in fields if "\\c" not in each.get(qn("w:instr"))]
        assert len(fields) == count and counted == [str(number + 1) for number in range(len(counted))]


@needs_poppler
def test_chinese_can_be_copied_from_the_pdf(qapp, tmp_path):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("needs a Chinese font")
    session, words, before = started(), "一行长文自入方面西门风马黄齐 x−1", i18n.language()
    session.run.run_to(Position(1))
    compare_commands.keep(session, words)
    i18n.use_language("zh")
    try:
        blocks = write_both(session, tmp_path / "zh", sections={"comparison": True})
    finally:
        i18n.use_language(before)
    text = "".join(line for page in pages_of(tmp_path / "zh.pdf") for line in page)
    assert words in text and not re.search("[\u2e80-\u2fdf]", text)
    assert not any("。" in block.caption for block in blocks if hasattr(block, "caption"))


def test_the_command_takes_a_choice_of_sections(qapp, tmp_path, capsys):
    save_project(tmp_path / "run.bpsim", trained(Position(3), dataset="xor").project())
    command = ["report", str(tmp_path / "run.bpsim"), "-o", str(tmp_path / "run.docx")]
    assert main([*command, "--with", "appendix"]) == 2 and "'appendix'" in capsys.readouterr().err
    assert main([*command, "--sections", "code,aim,figures", "--figures", "history"]) == 0
    paragraphs = docx.Document(tmp_path / "run.docx").paragraphs
    found = [each.text[2:] for each in paragraphs if each.style.name == "Heading 1"]
    assert found == ["Aim", "Further figures", "Appendix: the code"]
    assert "import numpy as np" in [each.text for each in paragraphs if each.style.name == "Code"]


@needs_poppler
def test_pdf_pages_are_numbered_and_end_with_no_heading(xor):
    pages = pages_of(f"{xor[2]}.pdf")
    assert [page[-1] for page in pages] == [str(number + 1) for number in range(len(pages))]
    headings = {" ".join(block.text.split()) for block in xor[1] if isinstance(block, Heading)}
    assert headings <= {line for page in pages for line in page}
    assert not headings & {page[-2] for page in pages[:-1]}


def test_the_numbers_are_those_of_the_run(xor):
    session, blocks, _stem = xor
    matrices = numbers(row[2:] for row in grid(blocks, "weights of layer 1")[1:])
    assert np.allclose(matrices, [*session.experiment.weights.matrices[0], *session.network.weights[0]], atol=5e-5)
    settings = [cell for row in grid(blocks, "settings at the start") for cell in row]
    assert settings[settings.index("Learning rate η") + 1] == "0.8" and settings[settings.index("Seed") + 1] == "22"
    assert "η increase" not in settings
    assert grid(blocks, "Changes during")[1:] == [["100", "0", "η 0.96"]]
    assert grid(blocks, "kept runs")[1][:2] == ["第一次 <run>", "1,612"]


def test_the_worked_step_gives_the_outputs_of_a_forward_pass_by_hand():
    experiment, case = textbook_case()
    signal = np.array(case["inputs"][0], float)
    for matrix in case["weights"]:
        signal = 1 / (1 + np.exp(-np.array(matrix) @ [1, *signal]))
    lines = [
        block.markup for block in described(started(experiment), sections={"step": True}) if isinstance(block, Equation)
    ]
    shown = [float(re.search(r"\*\{(.*)\}", line)[1]) for line in lines if re.match(r"y_\{\d", line)]
    assert shown == pytest.approx(signal, abs=1e-4)


def test_decision_lines_are_in_the_units_of_the_data():
    session = trained(Position(20), lesson="three-to-two")
    equation = (
        grid(described(session, sections={"lines": True}), "decision lines")[1][2].replace("−", "-").replace(" ", "")
    )
    bias, *weights = map(float, re.findall(r"[-+]?[\d.]+(?:e-?\d+)?", equation.removesuffix("=0"), re.ASCII))
    problem, row = session.experiment.problem, session.network.weights[0][0]
    inputs = problem.dataset.inputs
    assert np.allclose(bias + inputs @ weights, row[0] + problem.encode(inputs) @ row[1:], atol=5e-3)


def test_names_stay_text(qapp, tmp_path):
    write_both(awkward(), tmp_path / "own", sections=dict.fromkeys(SECTIONS, False) | {"data": True})
    assert [cell.text for cell in docx.Document(tmp_path / "own.docx").tables[0].rows[0].cells][1:] == CLEANED
    if shutil.which("pdftotext"):
        assert " ".join(["Row", *CLEANED[:3]]) in " ".join(pages_of(tmp_path / "own.pdf")[0])


def test_an_untrained_large_network_is_summed_up():
    blocks = described(started(dataset="digits", hidden=[300]), sections={"weights": True, "step": True})
    assert Paragraph("The network has not been trained yet.") in blocks
    assert len(grid(blocks, "300 × 65")) == 6 and len(blocks) < 150


def test_a_wide_table_goes_on_in_parts_that_fit():
    report, header = Outline(), ["key", *(f"column{number}" for number in range(30))]
    report.table("Wide.", header, [["a", *["−1234.5678"] * 30]])
    assert len(report.blocks) > 1 and all(sum(part.widths) <= 160.001 for part in report.blocks)
    assert ["key", *(name for part in report.blocks for name in part.rows[0][1:])] == header
    assert {part.rows[0][0] for part in report.blocks} == {"key"}


def test_a_table_that_breaks_repeats_its_header():
    header = Strip(10, keep_with_next=True)
    pages = paginate([Strip(85), header, *(Strip(10, header=header) for _row in range(12))], 100)
    assert [len(page) for page in pages] == [1, 10, 4]
    assert pages[1][0][1] is pages[2][0][1] is header


def test_the_command_needs_no_display(tmp_path):
    save_project(tmp_path / "run.bpsim", trained(lesson="sine").project())
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, "-m", "bpsim", "report", tmp_path / "run.bpsim", "-o", tmp_path / "run.pdf"]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert b"/FontFile" in (tmp_path / "run.pdf").read_bytes()


@pytest.mark.parametrize(("name", "cause"), [("run.txt", ".docx or .pdf"), ("run.bpsim", "the project itself")])
def test_a_wrong_name_is_refused(qapp, tmp_path, capsys, name, cause):
    save_project(tmp_path / "run.bpsim", started().project())
    assert main(["report", str(tmp_path / "run.bpsim"), "-o", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err and os.listdir(tmp_path) == ["run.bpsim"]


def test_the_worked_step_passes_over_a_sample_of_zeros():
    lines = [block.markup for block in described(started(dataset="xor")) if isinstance(block, Equation)]
    change = next(line for line in lines if line.startswith("Δw^{(1)}_{11}"))
    assert "*{0}" not in change


def test_a_continued_table_counts_in_its_first_parts_sequence():
    parts = [TableBlock(caption, 3, [["a"], ["1"]], [40], [True]) for caption in ("表 3  数据", "续表 3")]
    fields = docx.Document(io.BytesIO(word.write(parts, {}))).element.xpath("//w:fldSimple/@w:instr")
    assert fields == [r"SEQ 表 \* ARABIC", r"SEQ 表 \c \* ARABIC"]
