"""Lessons that teachers write."""

import re
from pathlib import Path

import pytest

from bpsim import run_experiment
from bpsim.errors import InputError
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.lesson_file import DATA_KEYS, LESSON_KEYS, STEP_KEYS
from bpsim.lab.experiments.lesson_registry import lessons
from bpsim.lab.lessons.checking import PARTS
from bpsim.lab.lessons.opening import open_lesson
from bpsim.lab.project import open_project, save_project
from tests.lab.lessons.playing import Tour
from tests.lab.project.work import pack, unpack

DOCS = Path(__file__).parents[3] / "docs"
MANUAL = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("lesson-files.md", "lessons.md"))
FIRST = '[[step]]\nsay = "Look."\n'
SECOND = FIRST + '[[step]]\nsay = "Again."\n'
ASK = '[[step]]\nask = "Why?"\n'
ONE_ROW = "[data]\ninputs = [[1]]\ntargets = [[2]]\n"
ROWS = "size,price\n1,2.5\n2,4.5\n3,6.5\n4,8.5\n"


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "mine.toml").write_text(text, encoding=encoding, newline="")
        return path

    return write


def test_the_manuals_example_does_what_it_says(write):
    at = Tour(write(re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1])).scenes()
    assert at[2].scores["train"].accuracy < 0.95 and at[4].scores["train"].accuracy > 0.98
    assert len(at[4].findings.kept) == 2


def test_the_manual_names_every_lesson_key_and_part():
    words = set(re.findall(r"`\[*([\w-]+)", MANUAL))
    assert {*lessons(), *PARTS, *LESSON_KEYS, *DATA_KEYS, *STEP_KEYS} <= words


def test_settings_build_on_those_that_suit_the_dataset_unless_plain(write):
    text = '[settings]\ndataset = "moons"\neta = 0.3\nbatch_size = "all"\n' + FIRST
    suited = Experiment.create(dataset="moons", eta=0.3, batch_size=None)
    own = Experiment.create(lesson=open_lesson(write(text)).name)
    assert (own.settings, own.weights) == (suited.settings, None)
    plain = Experiment.create(lesson=open_lesson(write("plain = true\n" + text)).name)
    assert (plain.training.eta, plain.training.momentum, plain.design.hidden) == (0.3, 0, (3,))


def test_notepads_byte_order_mark_and_line_ends(write):
    lesson = open_lesson(write('title = "异或"\r\n[[step]]\r\nask = "为什么？"\r\n', "utf-8-sig"))
    assert list(lesson.texts()) == ["异或", "为什么？"]


@pytest.mark.parametrize("data", ['file = "houses.csv"', f'rows = """\n{ROWS}"""'])
def test_own_data_and_weights(write, tmp_path, data):
    (tmp_path / "houses.csv").write_text(ROWS)
    settings = '[settings]\nhidden = []\nactivations = "purelin"\n'
    path = write(f'plain = true\nweights = [[[1, 0]]]\n[data]\n{data}\ntarget = "size"\n{settings}{FIRST}')
    assert run_experiment(lesson=path, epochs=0).predict([[9]]) == 1
    assert run_experiment(lesson=path, method="lm").predict([[10.5]]) == pytest.approx(5)


def test_the_manuals_textbook_example(write):
    tour = Tour(write(re.findall(r"```toml\n(.*?)```", MANUAL, re.S)[1]))
    tour.watch()
    assert tour.player.answer(0) == pytest.approx((0.596884378 - 0.99) * 0.596884378 * (1 - 0.596884378))


def test_inputs_and_targets_are_used_as_they_stand(write):
    """In a table, these would be taken for row numbers, a constant and classes."""
    inputs, targets = [[number, 7] for number in range(1, 41)], [[1 + number % 2] for number in range(40)]
    lesson = open_lesson(write(f"[data]\ninputs = {inputs}\ntargets = {targets}\n{FIRST}"))
    experiment = Experiment.create(lesson=lesson.name)
    samples = experiment.problem.samples
    assert (samples.inputs.tolist(), samples.targets.tolist(), samples.train_rows) == (inputs, targets, 40)
    assert not experiment.training.shuffle and not experiment.problem.dataset.classes


def test_frozen_weights_change_from_where_the_run_is(write):
    steps = ("train = 5", "frozen = [[1, 1, 2]]", "train = 10", "frozen = []\ntrain = 15", "reset = true\ntrain = 5")
    steps += ("weights = [[[1, 2, 3]]]\ntrain = 5",)
    opening = 'plain = true\nfrozen = "biases"\n[settings]\ndataset = "and"\nhidden = []\n'
    at = Tour(write(opening + FIRST + "".join(f"{FIRST}{step}\n" for step in steps))).scenes()
    w = {number: scene.network.weights[0][0] for number, scene in at.items()}
    assert [scene.position.epoch for scene in at.values()] == [0, 5, 5, 10, 15, 5, 5]
    assert [(w[number] == w[number - 1]).tolist() for number in (2, 3, 4, 5)] == [
        [1, 0, 0], [1, 1, 1], [0, 0, 1], [0, 0, 0],
    ]  # fmt: skip
    assert (w[6] == w[2]).all() and (w[7] == [1, 2, 3]).tolist() == [1, 0, 0]


def test_an_open_lesson_outlives_its_file_and_an_edited_file_is_read_again(write, tmp_path):
    (tmp_path / "houses.csv").write_text(ROWS)
    path = write('[data]\nfile = "houses.csv"\n' + FIRST)
    first = open_lesson(path)
    assert open_lesson(path) is first
    (tmp_path / "houses.csv").write_text(ROWS + "5,10.5\n")
    assert open_lesson(path).table.rows == 5
    path.unlink()
    assert Experiment.create(lesson=first.name).with_settings(method="lm").data.table.rows == 4


def test_a_project_neither_stores_nor_follows_a_lessons_path(write, tmp_path):
    path, project = write(FIRST), tmp_path / "work.bpsim"
    session = Tour(path).session
    assert str(tmp_path) not in session.experiment.lesson
    save_project(project, session.project())
    document, members = unpack(project)
    assert tmp_path.name not in str(document)
    document["experiments"][0] |= {"lesson": str(path), "own_lesson": None}
    assert open_project(pack(project, document, members)).experiment.lesson is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = XOR\n", r": It is not valid TOML.*line 1"),
        ("a = " + "[" * 5000, ": It is not valid TOML"),
        ("#" * 2_000_001, ": .*at most 2,000,000 bytes"),
        ("", r": Begin each step with \[\[step\]\]"),
        ('[step]\nsay = "Look."', r": Begin each step with \[\[step\]\]"),
        (FIRST * 101, ": .*1 to 100"),
        ('titel = "XOR"\n' + FIRST, ": There is no key 'titel'.*title"),
        ("[settings]\nrate = 1\n" + FIRST, ": There is no setting 'rate'"),
        ("[settings]\neta = -1\n" + FIRST, ": eta must be a number"),
        ("weights = [1, 2]\n" + FIRST, ": weights must be a list of matrices"),
        ("weights = [[[1, 2]]]\n" + FIRST, ": weights must be matrices of 3 × 3, 1 × 4"),
        ("weights = [[[1, 2, nan]]]\n[settings]\nhidden = []\n" + FIRST, ": "),
        (f"weights = [[[1, 2, {10**400}]]]\n[settings]\nhidden = []\n" + FIRST, ": "),
        ("[data]\n" + FIRST, r": \[data\] needs either file or rows"),
        ('[data]\nfile = "gone.csv"\n' + FIRST, ": Cannot read gone.csv"),
        ('[data]\nfile = "../other.csv"\n' + FIRST, ": The data file must be in the lesson's folder"),
        (f'[data]\nrows = """{ROWS}"""\ntarget = "cost"\n' + FIRST, ": .*no column 'cost'"),
        (f'[data]\nrows = """{ROWS}"""\n[settings]\ndataset = "xor"\n' + FIRST, ": Give a dataset or"),
        (FIRST + "train = true", ", step 1: The first step shows the lesson as it opens"),
        (FIRST + "[[step]]\ntrain = true", ", step 2: A step needs exactly one of say, ask and trap"),
        (SECOND + "eta = 0.5", ", step 2: There is no key 'eta'"),
        (SECOND + "set = { eta = 'big' }", ", step 2: eta must be a number.*'big'"),
        (SECOND + "set = { method = 'lm', batch_size = 2 }", ", step 2: lm learns from the whole set"),
        (SECOND + "train = 'yes'", ", step 2: train must be true, or the epoch"),
        (SECOND + "train = true\nrace = true", ", step 2: A step cannot have both train and race"),
        (SECOND + "seconds = nan", ", step 2: seconds must be"),
        (SECOND + "keep = 'Mine'", ", step 2: keep needs a run"),
        (SECOND + "train = 5\n" + FIRST + "set = { hidden = [2] }\nkeep = 'Mine'", ", step 3: keep needs a run"),
        (SECOND + "seek = 5", ", step 2: seek needs a run"),
        (FIRST + (FIRST + "train = true\nkeep = 'Mine'\n") * 11, ", step 12: At most 10 runs"),
        (SECOND + "tab = 'layer'", ", step 2: tab must be one of layers"),
        (SECOND + "point = 'rate'", ", step 2: There is no 'rate' to point at"),
        (SECOND + "neuron = [1, 4]", r", step 2: neuron = \[1, 4\] is not in this 2-3-1 network"),
        (SECOND + "weight = [0, 1, 1]", r", step 2: weight = \[0, 1, 1\] is not in"),
        (SECOND + "stage = 'update'\nlayer = 3", ", step 2: layer = 3 is not in"),
        ("frozen = true\n" + FIRST, ': frozen must be "biases", or a list'),
        ("frozen = [[1, 1, 0], [3, 1, 1]]\n" + FIRST, r": frozen = \[\[3, 1, 1\]\] is not in this 2-3-1"),
        (SECOND + "set = { bias = false }\nfrozen = 'biases'", ", step 2: This network has no biases"),
        (FIRST + "frozen = []", ", step 1: The first step shows the lesson as it opens"),
        ("notation = 'mazur'\n" + FIRST, ": notation must be one of standard, chain"),
        (SECOND + "notation = 'mazur'", ", step 2: notation must be one of standard, chain"),
        (FIRST + "digits = 0", ", step 1: digits must be a whole number"),
        (FIRST + "code = 'c'", ", step 1: code must be one of numpy, matlab"),
        ("[data]\ninputs = [[1]]\n" + FIRST, r": \[data\] needs .* inputs and targets"),
        (ONE_ROW + "target = 'y'\n" + FIRST, r": \[data\] needs"),
        (ONE_ROW + "names = ['a', 'b', 'c']\n" + FIRST, ": names must name each input.*2 in all"),
        (ONE_ROW.replace("[[1]]", "[[1], [3]]") + FIRST, ": inputs and targets need a row for each sample"),
        *(
            (ONE_ROW.replace("[[1]]", rows) + FIRST, ": inputs must be rows of numbers")
            for rows in ("[1]", "[[1], [2, 3]]", "[[nan]]", "[['1']]", f"[[{10**400}]]")
        ),
        (FIRST + "answer = 1", ", step 1: Only an ask step can have answer"),
        (ASK + "answer = nan", ", step 1: answer must be a number"),
        (ASK + "answer = '0.5'", ", step 1: An answer in quotes needs choices"),
        (ASK + "choices = ['a', 'b']\nanswer = 1", ", step 1: answer must repeat one of the choices"),
        (ASK + "choices = ['a', 'a']\nanswer = 'a'", ", step 1: choices must be a list of 2 to 4 different"),
        (ASK + "tolerance = 1", ", step 1: tolerance needs a number"),
        (ASK + "answer = 1\ntolerance = -1", ", step 1: tolerance must be a number, 0 or more"),
        (ASK + "quantity = ['delta', 1]", r", step 1: quantity must look like .*\['delta', 1, 2\]"),
        (ASK + "quantity = ['error', 2]", r", step 1: quantity = \['error', 2\] is not in"),
        (ASK + "quantity = ['loss']\nanswer = 1", ", step 1: A step cannot have both quantity and answer"),
        (FIRST + ASK + "quantity = ['loss']\ntrain = 5", ", step 2: A step cannot have both quantity and train"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_mistake_is_named_with_its_file_and_step(write, text, message):
    with pytest.raises(InputError, match=r"^mine\.toml" + message):
        open_lesson(write(text))


def test_a_missing_file_and_another_encoding(write, tmp_path):
    with pytest.raises(InputError, match=r"^gone\.toml: "):
        open_lesson(tmp_path / "gone.toml")
    with pytest.raises(InputError, match="choose UTF-8"):
        open_lesson(write('[[step]]\nsay = "学习率"', "gbk"))


def test_a_forecast_holds_for_its_own_step_and_needs_a_series(write):
    rows = "".join(f"2024-{month:02},{month**2}\n" for month in range(1, 13))
    series = f'[data]\nrows = """\nmonth,sales\n{rows}"""\n'
    at = Tour(write(series + SECOND + "ahead = 3\n" + FIRST)).scenes()
    assert [scene.findings.asked and scene.findings.asked.rows for scene in at.values()] == [None, 3, None]
    with pytest.raises(InputError, match="step 2: Only a series can be forecast"):
        open_lesson(write(SECOND + "ahead = 3\n"))
    with pytest.raises(InputError, match="step 2: ahead must be"):
        open_lesson(write(series + SECOND + "ahead = 1001\n"))
