import pytest

from bpsim.data.reading import ReadOptions, read_file


@pytest.fixture
def read_bytes(tmp_path):
    """The file has no extension, because formats are known by their contents."""

    def read(data, **options):
        (tmp_path / "file").write_bytes(data)
        return read_file(tmp_path / "file", ReadOptions(**options))

    return read
