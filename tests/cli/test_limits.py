"""Every kind of file that is read is refused past each of its limits, with the cause."""

import os
from pathlib import Path

import pytest

from harness.kubeconfig import kubeconfig
from harness.yard import only

pytestmark = only("yandex")

MIB = 1 << 20
DEEP_JSON = '{"a":' * 10_000
DEEP_YAML = "a: " + "[" * 10_000
# A thousand million values once its aliases are written out.
ALIAS_BOMB = "a0: &a0 x\n" + "".join(
    f"a{level + 1}: &a{level + 1} [{', '.join([f'*a{level}'] * 10)}]\n" for level in range(9)
)
PAST_JSON = {DEEP_JSON: "limit of 120 levels"}
PAST_YAML = {DEEP_YAML: "limit of 64 levels", ALIAS_BOMB: "250000 values"}


def misfits(folder: Path, mib: int, texts: dict[str, str]):
    """Files that a reader with that limit must refuse, each with the cause that it must name."""
    os.mkfifo(folder / "pipe")
    yield folder / "pipe", "not a regular file"
    yield Path("/dev/zero"), "not a regular file"
    file = folder / "file"
    file.touch()
    os.truncate(file, mib * MIB + 1)
    yield file, f"limit of {mib} MiB"
    for text, cause in texts.items():
        file.write_text(text)
        yield file, cause


@pytest.mark.parametrize(
    ("command", "mib", "texts"),
    [
        ("account add a --cloud yandex --link --from", 1, PAST_JSON | PAST_YAML),
        ("account add a --cloud google --link --from", 1, PAST_JSON),
        ("account add a --cloud selectel --link --from", 1, {}),
        ("preset import", 1, PAST_JSON),
        ("workspace merge", 8, PAST_JSON),
        ("link add", 256, PAST_JSON),
    ],
    ids=["yandex", "google", "openrc", "preset", "workspace", "state"],
)
def test_an_imported_file(ctl, sandbox, tmp_path, command, mib, texts):
    command = command.replace("--link", f"--link --endpoint {sandbox.url}")
    for file, cause in misfits(tmp_path, mib, texts):
        assert cause in ctl(*command.split(), file, status=2).stderr


@pytest.mark.usefixtures("yandex")
def test_a_kubeconfig_and_the_files_that_it_names(ctl, yard, tmp_path):
    connect = ["access", "on", "prod-main", "--context", "prod-main"]
    for file, cause in misfits(tmp_path, 16, PAST_YAML):
        assert cause in ctl(*connect, "--kubeconfig", file, status=2).stderr
        assert cause in ctl(*connect, env={"KUBECONFIG": str(file)}, status=2).stderr
    user = {"tokenFile": str(tmp_path / "pipe")}
    file.write_text(kubeconfig("prod-main", {"server": yard.sandbox.url}, user))
    assert "not a regular file" in ctl(*connect, "--kubeconfig", file, status=2).stderr


@only("bare_metal")
def test_a_machine_list_and_other_values(ctl, yard, tmp_path):
    yard.join("google")
    lists = {
        "\n".join(f"10.{at}.0.0-10.{at}.3.255" for at in range(256)): "limit of 4096 addresses",
        "10.9.0.0-10.9.4.0": "more than 1024 addresses",
        "10.9.0.1-200 " + " ".join(f"k{at}=v" for at in range(101)): "limit of 100 labels",
        "10.9.0.1-200 a=" + "v" * 100_000: "limit of 512 bytes",
    }
    for file, cause in misfits(tmp_path, 1, lists):
        assert cause in ctl("plan", "edge-workers", f"--set=machines=@{file}", status=2).stderr
    for field, entry in [("labels", "k{}=v"), ("taints", "k{}:NoSchedule")]:
        file.write_text("\n".join(map(entry.format, range(50_000))))
        refusal = ctl("plan", "edge-workers", f"--set={field}=@{file}", status=2).stderr
        assert "limit of 1000 entries" in refusal
    piped = ctl("plan", "edge-workers", "--set=machines=@/dev/stdin", stdin="10.9.0.1")
    assert "10.9.0.1" in piped.stdout


def test_a_secret_on_standard_input(ctl, sandbox):
    adding = ["account", "add", "a", "--cloud=yandex", "--endpoint", sandbox.url, "--token-stdin"]
    assert "limit of 1 MiB" in ctl(*adding, stdin="a" * (MIB + 1), status=2).stderr


@pytest.mark.parametrize(
    ("script", "cause"),
    [("exec cat /dev/zero", "limit of 256 MiB"), (f"echo '{'[' * 200}'", "limit of 120 levels")],
    ids=["endless", "deep"],
)
def test_the_output_of_terraform(ctl, tmp_path, script, cause):
    program = tmp_path / "terraform"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o700)
    env = {"PATH": f"{tmp_path}:{ctl.env['PATH']}"}
    refusal = ctl("link", "add", tmp_path, env=env, status=None)
    assert refusal.returncode != 0
    assert cause in refusal.stderr
    assert ctl.json("link", "list") == []


def test_an_export_does_not_wait_on_a_pipe(ctl, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    assert "left alone" in ctl("workspace", "export", "--to", pipe, status=2).stderr
