"""What Windows does differently with files. Where every system can be made to do the same, all run the test."""

import os
import sys
import threading
import tracemalloc

import pytest

from bpsim import paths
from bpsim.atomic_write import replacing
from bpsim.data.reading.opening import contents
from bpsim.errors import InputError
from bpsim.export.saving import save_text
from bpsim.lab.project import check_destination, open_project
from bpsim.ui.files.prompts import file_name_for

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="Other systems allow this")


def test_a_locked_folder_is_tried_once_and_another_is_used(tmp_path, monkeypatch):
    """Permissions stop neither root nor Wine, so the system's refusal is played here."""
    real_open, tries = os.open, []

    def refusing(path, *rest, **options):
        if not str(path).startswith(str(tmp_path)):
            return real_open(path, *rest, **options)
        tries.append(path)
        assert len(tries) < 5, "it would go on for hours"
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "open", refusing)
    monkeypatch.setattr(paths.platformdirs, "user_cache_path", lambda *_names, **_options: tmp_path)
    folder = paths.cache_folder()
    assert len(tries) == 1 and folder != tmp_path and folder.is_dir()
    with pytest.raises(InputError, match="its folder is read-only"):
        check_destination(str(tmp_path / "run.bpsim"))


def test_trying_a_folder_leaves_nothing_in_it(tmp_path):
    check_destination(str(tmp_path / "run.bpsim"))
    assert not list(tmp_path.iterdir())


def test_a_folder_is_called_a_folder(tmp_path):
    with pytest.raises(InputError, match="it is a folder"):
        open_project(tmp_path)


@windows_only
def test_a_file_that_another_program_holds_stays_whole(tmp_path):
    (path := tmp_path / "scores.csv").write_bytes(b"old")
    with path.open("rb"), pytest.raises(InputError, match="another program is using it"):
        save_text(str(path), "new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_file_that_is_held_for_a_moment_is_replaced(tmp_path):
    (path := tmp_path / "scores.csv").write_bytes(b"old")
    scanner = threading.Timer(0.03, path.open("rb").close)
    with replacing(path) as file:
        file.write(b"new")
        scanner.start()
    scanner.join()
    assert path.read_bytes() == b"new"


@windows_only
@pytest.mark.parametrize("name", ["eta 1:2.csv", "why?.csv", "aux.csv", "COM1.tar.gz"])
def test_a_name_that_windows_forbids_is_explained(tmp_path, name):
    with pytest.raises(InputError, match="Windows allows no"):
        save_text(os.path.join(tmp_path, name), "new")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("title", "name"), [("aux.csv", "_aux"), ("Con", "_Con"), ("concrete", "concrete")])
def test_no_suggested_name_is_a_device(title, name):
    assert file_name_for(title) == name + ".bpsim"


def test_a_small_file_is_read_with_little_memory(tmp_path):
    (path := tmp_path / "rows.csv").write_bytes(b"1,2\n")
    tracemalloc.start()
    try:
        assert contents(path) == b"1,2\n" and tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()
