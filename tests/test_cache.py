from lungrisk.archive import Archive
from lungrisk.cache import cache_path, cached


def test_a_damaged_cache_is_computed_again_and_says_so():
    made, notes = [], []

    def compute():
        made.append(1)
        return Archive("thing", {"value": 7})

    assert [cached("thing", "key", compute, notes).meta for _ in range(2)] == [{"value": 7}] * 2
    assert (len(made), notes) == (1, [])
    cache_path("thing", "key").write_bytes(b"PK broken")
    assert [cached("thing", "key", compute, notes).meta for _ in range(2)] == [{"value": 7}] * 2
    assert (len(made), notes) == (2, ["The cached thing was damaged, so it was computed again."])


def test_a_cache_that_cannot_be_written_loses_no_result(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LUNGRISK_CACHE", str(tmp_path / "file"))
    notes = []
    assert cached("thing", "key", lambda: Archive("thing", {"value": 7}), notes).meta == {"value": 7}
    assert "LUNGRISK_CACHE" in notes[0]
