"""A full disk and damaged files: the cache is disposable, and the data file never is."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from harness import NODEYARDCTL, Ctl, Sandbox, wait_until
from harness.damage import execute, overwrite_table
from harness.disk import SmallDisk
from harness.process import Env
from harness.yard import PATIENT, Yard, only

pytestmark = only("yandex")
RESIZE = ["apply", "ingress", "--size", 5, "--yes", *PATIENT]


@pytest.fixture
def disk(tmp_path: Path, env: Env) -> Iterator[SmallDisk]:
    with closing(SmallDisk(tmp_path / "disk", env)) as disk:
        yield disk


@pytest.fixture
def cramped(disk: SmallDisk, sandbox: Sandbox, env: Env) -> Iterator[Yard]:
    """A synced account whose data folder is on the small disk."""
    with closing(Ctl(disk.folder / "data", env, disk.program(NODEYARDCTL))) as ctl:
        yard = Yard(ctl, sandbox)
        yard.join("yandex")
        yield yard


def test_on_a_full_disk_nothing_is_sent_and_nothing_is_lost(cramped, disk):
    disk.fill()
    error = cramped.ctl.json(*RESIZE, status=1)["error"]
    assert error["code"] == "storage"
    assert "full" in error["message"]
    assert cramped.writes() == []
    disk.free()
    cramped.ctl(*RESIZE)
    assert (len(cramped.writes()), cramped.group("ingress")["nodes"]) == (1, 5)


def test_a_disk_that_fills_during_a_run_holds_its_next_write_and_repeats_none(cramped, disk):
    ctl = cramped.ctl
    cramped.hang("PATCH", cramped.id("ingress"), when="after")
    cramped.hang("PATCH", cramped.id("system"), when="after")
    edit = ["ingress", "system", "--label", "a=b", "--no-health-check", "--yes", *PATIENT]
    applying = ctl.start("apply", *edit)
    wait_until(cramped.applied, "the first write")
    disk.fill()
    cramped.sandbox.delete("faults")
    complaint = applying.communicate(timeout=60)[1]
    assert applying.returncode == 1
    assert "disk is full" in complaint
    assert "runs resume" in complaint
    assert len(cramped.writes()) == 1

    disk.free()
    ctl("runs", "resume")
    assert len(cramped.applied()) == 2
    assert len(ctl.json("list", "label:a=b")) == 2


def test_an_export_to_a_full_disk_leaves_the_earlier_one_whole(disk, data_dir, env):
    with closing(Ctl(data_dir, env, disk.program(NODEYARDCTL))) as ctl:
        export = ["workspace", "export", "--to", disk.folder / "team.json"]
        ctl(*export)
        earlier = disk.seen_from_outside("team.json").read_bytes()
        for name in "abc":
            ctl("view", "save", name, name * 4000)
        disk.fill()
        assert "No space left" in ctl(*export, status=2).stderr
    assert disk.seen_from_outside("team.json").read_bytes() == earlier
    assert sorted(os.listdir(disk.seen_from_outside(""))) == ["filler", "team.json"]


@pytest.mark.usefixtures("yandex")
def test_damage_to_the_cache_that_shows_only_in_use_has_it_rebuilt(ctl, yard, data_dir):
    ctl("drafts", "save", "ingress", "--size", 5)
    cache, history = data_dir / "cache.db", ctl.json("history")
    for damage, command in [
        (lambda: overwrite_table(cache, "resources"), ["list"]),
        (lambda: overwrite_table(cache, "scopes"), ["sync"]),
        (lambda: overwrite_table(cache, "resources"), ["findings"]),
        (lambda: execute(cache, "UPDATE documents SET resource = '{'"), ["show", "ingress"]),
        (lambda: execute(cache, "UPDATE documents SET resource = '{}'"), ["show", "system"]),
    ]:
        damage()
        assert "cache was damaged" in ctl(*command, status=1).stderr
        ctl("sync")
        assert len(ctl.json("list")) == 11
    assert ctl.json("history") == history
    assert ctl.json("drafts")[0]["standing"] == "ready"

    # A change reads the cloud afresh, and so goes on past the damage.
    execute(cache, "UPDATE documents SET resource = '{}'")
    ctl(*RESIZE)
    assert (len(yard.writes()), yard.group("ingress")["nodes"]) == (1, 5)


def cut_short(file: Path) -> None:
    os.truncate(file, file.stat().st_size // 2)


def replace_with_another_programs(file: Path) -> None:
    file.unlink()
    execute(file, "CREATE TABLE recipes (name)")


def leave_as_a_crashed_newer_version(file: Path) -> None:
    """Its last commit is still in the log."""
    live = shutil.copy(file, file.with_name("live"))
    with closing(sqlite3.connect(live)) as db:
        db.execute("PRAGMA user_version = 999")
        shutil.copy(f"{live}-wal", f"{file}-wal")


@pytest.mark.usefixtures("yandex")
def test_a_damaged_or_newer_data_file_is_refused_and_left_byte_for_byte(ctl, data_dir):
    file, log = data_dir / "nodeyard.db", data_dir / "nodeyard.db-wal"
    sound = file.read_bytes()

    def contents() -> list[bytes]:
        return [
            it.read_bytes() if it.exists() else b"" for it in [file, log, data_dir / "cache.db"]
        ]

    for damage, cause in [
        (lambda it: it.write_text("not a database\n" * 100), "is damaged"),
        (cut_short, "is damaged"),
        (lambda it: overwrite_table(it, "journal"), "is damaged"),
        (replace_with_another_programs, "is not Nodeyard's"),
        (leave_as_a_crashed_newer_version, "newer Nodeyard (format 999"),
    ]:
        damage(file)
        before = contents()
        error = ctl.json("view", "save", "all", "nodes>0", status=1)["error"]
        assert error["code"] == "storage"
        assert all(it in error["message"] for it in [str(file), cause, "left untouched"])
        assert contents() == before
        log.unlink(missing_ok=True)
        file.write_bytes(sound)
        assert len(ctl.json("list")) == 11
