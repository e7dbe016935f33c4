import pytest

from evoarena.common.errors import InputError
from evoarena.common.text import read_text, write_atomically, write_file

TEXT = "# caf\u00e9\nstay(1)\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "file").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "file") == TEXT


def test_a_letter_of_an_old_code_page_spoils_nothing_around_it(tmp_path):
    (tmp_path / "file").write_bytes(TEXT.encode("cp1252"))
    assert read_text(tmp_path / "file") == "# caf\ufffd\nstay(1)\n"


def test_lookalikes_from_web_pages_become_plain_characters(tmp_path):
    (tmp_path / "file").write_bytes("1\u00a0\u2212 x\u200b".encode())
    assert read_text(tmp_path / "file") == "1 - x"


@pytest.mark.parametrize(
    ("data", "message"), [(b"IBSP.\0\0\0", "not a text file"), (b"x" * 11, "limit of 10")]
)
def test_a_binary_or_large_file_is_refused(tmp_path, data, message):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / "file", limit=10)


@pytest.mark.parametrize("name", ["missing", "."])
def test_what_is_no_file_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="cannot be read"):
        read_text(tmp_path / name)


def test_writing_replaces_the_file_and_leaves_nothing_else(tmp_path):
    write_atomically(tmp_path / "file", b"old")
    write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError, match="folder"):
        write_atomically(tmp_path / "folder", b"new")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_a_result_gets_the_folders_above_it_or_says_why_not(tmp_path):
    write_file(tmp_path / "a/b/c.bot", "stay(1)")
    assert (tmp_path / "a/b/c.bot").read_text() == "stay(1)"
    with pytest.raises(InputError, match="cannot be written"):
        write_file(tmp_path / "a/b/c.bot/d", "")
