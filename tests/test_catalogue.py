"""Every marked string can reach the catalogue."""

import ast
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_file

import bpsim

PACKAGE = Path(bpsim.__file__).parent
KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}


def _problems(path):
    extracted = set()
    for _line, message, *_rest in extract_from_file("python", path, KEYWORDS):
        extracted.update([message] if isinstance(message, str) else message)
    for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(call, ast.Call) and getattr(call.func, "id", None) in KEYWORDS:
            for text in call.args[:2]:
                # A name or a look-up is fine: its string is marked with N_ where it is written.
                formatted = isinstance(text, ast.Call) and getattr(text.func, "attr", None) == "format"
                built = formatted or isinstance(text, ast.JoinedStr | ast.BinOp)
                choices = [text.body, text.orelse] if isinstance(text, ast.IfExp) else [text]
                if built or any(isinstance(each, ast.Constant) and each.value not in extracted for each in choices):
                    yield f"{path.name}:{text.lineno}: {ast.unparse(text)}"


def test_every_literal_is_extracted():
    assert [problem for path in sorted(PACKAGE.rglob("*.py")) for problem in _problems(path)] == []


@pytest.mark.parametrize("source", ['_(f"{n} rows")', '_("{} rows".format(n))', 'ngettext("a", "b" + s, n)'])
def test_the_check_sees_a_string_that_is_built_first(source, tmp_path):
    (path := tmp_path / "sample.py").write_text(source + "\n")
    assert list(_problems(path))
