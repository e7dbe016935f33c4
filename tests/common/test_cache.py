import os

import pytest

from evoarena.common.cache import content_key, fetch, keep


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOARENA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_what_was_kept_can_be_fetched_from_its_shelf():
    keep("maps", {"key": b"data"})
    assert (fetch("maps", "key"), fetch("graphs", "key")) == (b"data", None)


def test_a_damaged_entry_counts_as_missing(cache):
    keep("maps", {"key": b"data"})
    (cache / "maps/key").write_bytes((cache / "maps/key").read_bytes()[:-1])
    assert fetch("maps", "key") is None


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file in the way")
    keep("maps", {"key": b"data"})
    assert fetch("maps", "key") is None


def test_only_entries_that_nothing_uses_are_dropped(cache):
    keep("maps", {"used": b"1", "unused": b"2"})
    for path in (cache / "maps").iterdir():
        os.utime(path, (0, 0))
    fetch("maps", "used")
    keep("maps", {"new": b"3"})
    assert {path.name for path in (cache / "maps").iterdir()} == {"used", "new"}


def test_a_key_depends_on_where_its_parts_divide():
    assert content_key("ab", "c") == content_key(b"ab", "c") != content_key("a", "bc")
