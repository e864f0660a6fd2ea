"""Keeps the tests off the user's screen and out of their folders, and opens the window for those that need it."""

import gc
import os
import threading

import pytest

from bpsim.i18n import use_language
from tests.user_folders import use_private_folders

os.environ["LANGUAGE"] = "en"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # off screen, Qt would find no fonts there
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["WINDIR"], "Fonts"))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

pytest.register_assert_rewrite("tests.ui.driving", "tests.ui.filing", "tests.ui.ledger", "tests.ui.random_user")


@pytest.fixture(autouse=True, scope="session")
def _private_folders(tmp_path_factory):
    use_private_folders(tmp_path_factory.mktemp("user"))


@pytest.fixture(autouse=True)
def _in_english():
    use_language("en")


@pytest.fixture(autouse=True)
def _no_leaked_threads():
    before = set(threading.enumerate())
    yield
    ours = [thread for thread in set(threading.enumerate()) - before if thread.name.startswith("bpsim")]
    for thread in ours:
        thread.join(2)
    assert not [thread.name for thread in ours if thread.is_alive()], "threads were left running"


@pytest.fixture
def user(qtbot):
    """A `User` at a fresh window that shows XOR. An exception in a slot, a paint or the worker fails the test."""
    from bpsim.ui.widgets.appearance import stored
    from tests.ui.driving import User

    gc.disable()  # as in the application: the collector must not destroy Qt objects on the worker's thread
    person = User()
    try:
        person.settle()
        yield person
    finally:
        person.leave()
        stored().clear()  # or one test's notation would be the next one's
        gc.enable()
    assert person.faults() == ""


@pytest.fixture
def window(user):
    return user.window
