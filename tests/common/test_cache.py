import os
import time

import pytest

from evoarena.common.cache import content_key, fetch, keep


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOARENA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_what_was_kept_can_be_fetched_from_its_shelf():
    keep("weapons", {"key": b"data"})
    assert (fetch("weapons", "key"), fetch("graphs", "key")) == (b"data", None)


def test_a_damaged_entry_counts_as_missing(cache):
    keep("weapons", {"key": b"data"})
    (cache / "weapons/key").write_bytes((cache / "weapons/key").read_bytes()[:-1])
    assert fetch("weapons", "key") is None


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file in the way")
    keep("weapons", {"key": b"data"})
    assert fetch("weapons", "key") is None


def kept(shelf, *names):
    return [name for name in names if fetch(shelf, content_key(name))]


def keep_used_ago(cache, shelf, name, seconds):
    keep(shelf, {content_key(name): bytes(1000)})
    os.utime(cache / shelf / content_key(name), (time.time() - seconds,) * 2)


def test_only_entries_that_nothing_uses_are_dropped(cache):
    for name in ("used", "unused"):
        keep("weapons", {content_key(name): b"1"})
    for path in (cache / "weapons").iterdir():
        os.utime(path, (0, 0))
    fetch("weapons", content_key("used"))
    keep("graphs", {content_key("new"): b"3"})
    assert kept("weapons", "used", "unused") == ["used"]


def test_past_the_size_limit_the_least_recently_used_of_any_shelf_goes(cache, monkeypatch):
    monkeypatch.setattr("evoarena.common.cache.MOST_BYTES", 3500)
    keep_used_ago(cache, "graphs", "oldest", 300)
    keep_used_ago(cache, "kernels", "older", 200)
    keep_used_ago(cache, "graphs", "old", 100)
    fetch("graphs", content_key("oldest"))
    keep("graphs", {content_key("new"): bytes(1000)})
    assert (kept("graphs", "oldest", "old", "new"), kept("kernels", "older")) == (
        ["oldest", "old", "new"],
        [],
    )


def test_a_user_s_own_files_in_the_folder_are_never_dropped(cache):
    own = [cache / "weapons/railgun.txt", cache / "thumbnails" / content_key("a picture")]
    for path in own:
        path.parent.mkdir(parents=True)
        path.touch()
        os.utime(path, (0, 0))
    keep("weapons", {content_key("new"): b"1"})
    assert all(path.exists() for path in own)


def test_a_key_depends_on_where_its_parts_divide():
    assert content_key("ab", "c") == content_key(b"ab", "c") != content_key("a", "bc")
