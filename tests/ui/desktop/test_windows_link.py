"""A link, as Windows itself follows it."""

import json
import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has such links")


def test_a_link_starts_the_command_in_its_folder(tmp_path, qtbot):
    from bpsim.ui.desktop.windows_link import write_link

    (folder := tmp_path / "课程 η²").mkdir()
    script = "import json, sys; open('notes', 'w').write(json.dumps(sys.argv[1:]))"
    (folder / "主 程序.py").write_text(script)
    write_link(tmp_path / "a.lnk", [sys.executable, str(folder / "主 程序.py"), "学 习"], sys.executable, folder)
    os.startfile(tmp_path / "a.lnk")
    qtbot.waitUntil(lambda: (folder / "notes").exists() and (folder / "notes").stat().st_size > 0, timeout=60_000)
    assert json.loads((folder / "notes").read_text()) == ["学 习"]


def test_a_link_that_cannot_be_written_is_an_error(tmp_path):
    from bpsim.ui.desktop.windows_link import write_link

    with pytest.raises(OSError):
        write_link(tmp_path / "absent" / "a.lnk", [sys.executable], sys.executable, tmp_path)
