"""Secrets of every kind go in, both programs are put to work, and none comes out anywhere."""

import json
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from harness import Ctl, Sandbox, Window
from harness.screens import save_as
from harness.secrets import issued_tokens, leaks, plant_secrets_in_groups, private_key_lines
from harness.states import imported, write_state
from harness.tour import tour, traffic
from harness.yard import Yard

TYPED, IN_STATE, IN_BROKEN_FILE, OF_PROXY = (
    f"hush-{it}-77b1e04c3a" for it in ("typed", "state", "broken", "proxy")
)
FIRST_FORMAT = Path(__file__).parents[2] / "src-tauri/engine/tests/behaviour/format-1.sql"
OAUTH = "y0_sandbox-yc-staging"


class Witness(Ctl):
    """Keeps all that nodeyardctl prints."""

    printed = ""

    def __call__(self, *args: object, **options):
        done = super().__call__(*args, **options)
        self.printed += done.stdout + done.stderr
        return done


@pytest.fixture
def witness(data_dir: Path, env: dict, sandbox: Sandbox, keyring) -> Witness:
    env |= {"NODEYARD_LOG": "trace", "HTTPS_PROXY": sandbox.url.replace("//", f"//me:{OF_PROXY}@")}
    return Witness(data_dir, env)


def sign_in_everywhere(ctl: Ctl, yard: Yard) -> list[str]:
    """Seals a credential of each kind, and returns their secrets."""
    secrets, folder = [OAUTH], yard.sandbox.directory
    for name, account in yard.accounts.items():
        if password := account.get("password"):
            ctl(*yard.adding(name), "--password-stdin", stdin=password)
        else:
            ctl(*yard.adding(name))
        secrets += [password] if password else private_key_lines(Path(account["file"]))
    user = folder / "google-corp-user.json"
    endpoint = ["--endpoint", yard.sandbox.url]
    ctl("account", "sign-in", "google-corp", "--from", user, *endpoint)
    ctl("account", "sign-in", "yc-staging", "--token-stdin", *endpoint, stdin=OAUTH)
    secrets += [json.loads(user.read_text())[it] for it in ("refresh_token", "client_secret")]
    return [*secrets, re.search(r"token: ([^.]+)", (folder / "kubeconfig").read_text())[1]]


def fake_program(path: Path, prints: object, out: Path) -> Path:
    """It notes its arguments in `out`."""
    path.write_text(f"#!/bin/sh\necho \"$0 $*\" >> {out}/arguments\ncat <<'.'\n{prints}\n.\n")
    path.chmod(0o700)
    return path


def open_clusters(ctl: Ctl, yard: Yard, own: Path, out: Path) -> None:
    """With a cloud's token, a downloaded kubeconfig, the user's own, and its plugin."""
    kubeconfig = yard.sandbox.directory / "kubeconfig"
    ctl("access", "on", "prod-main")
    ctl("access", "on", "analytics")
    ctl("access", "on", "shop-web", "--context", "shop-web", "--kubeconfig", kubeconfig)
    token = json.dumps({"status": {"token": yard.accounts["vk-prod"]["token"]}})
    plugin = f"exec: {{command: {fake_program(own / 'plugin', token, out)}}}"
    (own / "config").write_text(re.sub("token: .*", plugin, kubeconfig.read_text()))
    opening = ["access", "on", "shop-msk", "--context", "shop-msk", "--kubeconfig", own / "config"]
    ctl(*opening, "--approve", re.search(r"--approve (\w+)", ctl(*opening, status=3).stderr)[1])
    for group in ("api-workers", yard.id("etl"), yard.id("search")):
        ctl("--json", "nodes", group)


def link_a_state(ctl: Ctl, own: Path) -> None:
    resources = imported(ctl("export", "api-workers", "--format", "terraform").stdout)
    [group] = resources.values()
    group["instance_template"][0]["metadata"] = {"bootstrap": IN_STATE}
    resources["random_password.db"] = {"id": "none", "result": IN_STATE}
    state = write_state(own / "terraform.tfstate", resources)
    ctl("link", "add", state)
    assert "api-workers" in ctl("--json", "drift").stdout
    assert "api-workers" in ctl("list", "managed:terraform").stdout


def meet_errors(ctl: Ctl, yard: Yard, own: Path) -> None:
    """Each is about something that holds a secret."""
    broken = own / "broken"
    for text in (f'{{"private_key": "{IN_BROKEN_FILE}"', f'{{"version": "{IN_BROKEN_FILE}"}}'):
        broken.write_text(text)
        for command in [
            ["account", "add", "x", "--cloud", "yandex", "--endpoint", yard.sandbox.url, "--from"],
            ["access", "on", "staging", "--context", "a", "--kubeconfig"],
            ["link", "add"],
            ["preset", "import"],
        ]:
            assert ctl(*command, broken, status=None).returncode
    (own / "value").write_text(TYPED)
    echo = json.dumps({"code": 3, "message": f"Bad metadata: {TYPED}", "status": TYPED})
    yard.sandbox.post("faults", {"method": "PATCH", "kind": "status", "status": 400, "body": echo})
    edit = ["api-workers", "--set", f"metadata=boot=@{own}/value", "--confirm", "api-workers"]
    assert "Bad metadata" in ctl("apply", *edit, "--yes", status=1).stderr


def export_everything(ctl: Ctl, yard: Yard, out: Path) -> None:
    for group in ("api-workers", yard.id("etl")):
        ctl("--json", "show", group)
        ctl("--json", "history", group)
        ctl("--json", "create", "--like", group, "--dry-run")
        ctl("preset", "save", group, "--like", group)
        ctl("preset", "export", group)
    for format in ("terraform", "pulumi"):
        ctl("export", "provider:yandex,selectel", "--format", format)
    ctl("list", "--csv")
    ctl("--json", "runs", "show", 1, status=None)
    ctl("runs", "show", 1, "--markdown", status=None)
    ctl("workspace", "export")
    ctl("diagnostics", "--to", out / "from-the-command-line.json")


def arguments_of_all_that_runs(home: str) -> bytes:
    """Of the processes that are this test's."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"HOME={home}\0".encode() in (process / "environ").read_bytes():
                found.append((process / "cmdline").read_bytes())
    return b"\n".join(found)


def test_no_secret_reaches_a_file_a_log_an_export_an_error_an_argument_or_the_page(
    witness: Witness, window: Window, sandbox: Sandbox, tmp_path: Path, capfd
):
    ctl = witness
    yard, own, out = Yard(ctl, sandbox), tmp_path / "own", tmp_path / "out"
    own.mkdir()
    out.mkdir()
    planted = plant_secrets_in_groups(sandbox)
    secrets = [TYPED, IN_STATE, IN_BROKEN_FILE, OF_PROXY, *planted, *sign_in_everywhere(ctl, yard)]
    ctl("sync", "--nodes")
    open_clusters(ctl, yard, own, out)
    link_a_state(ctl, own)
    meet_errors(ctl, yard, own)
    export_everything(ctl, yard, out)

    window.launch().find("grid", "Groups")
    for place in tour(window, "api-workers"):
        if place == "Accounts":
            window.find("button", "Save diagnostics").click()
            save_as(window, out / "from-the-window.json")
    (out / "traffic").write_text(traffic(window))
    (out / "processes").write_bytes(arguments_of_all_that_runs(ctl.env["HOME"]))
    # Asking for a secret shows that this search would have found it.
    window.find("navigation", "Sections").find("button", "Advanced").click()
    window.find("button", "Reveal bootstrap").click()
    window.find(text=planted[0])
    assert planted[0] in traffic(window)

    # Killed, so that the write-ahead logs are searched too.
    window.kill()
    (out / "printed").write_text(ctl.printed + "".join(capfd.readouterr()))
    secrets += [*issued_tokens(sandbox), *(it["token"] for it in sandbox.accounts)]
    for folder in (ctl.data_dir, out, Path(ctl.env["HOME"])):
        assert leaks(folder, secrets) == []
    for folder, harmless, expected in [
        (out, "api-workers", {"traffic", "printed"}),
        (out, "nodeyardDiagnostics", {"from-the-window.json", "from-the-command-line.json"}),
        (out, "WebKitWebProcess", {"processes"}),
        (out, "plugin", {"arguments"}),
        (ctl.data_dir, "DEBUG", {"nodeyard.log"}),
    ]:
        assert {file for file, _ in leaks(folder, [harmless])} >= expected


def test_all_in_the_data_folder_is_for_its_owner_only(window: Window, ctl: Ctl):
    window.data_dir.mkdir(mode=0o700)
    with closing(sqlite3.connect(window.data_dir / "nodeyard.db")) as first_format:
        first_format.executescript(FIRST_FORMAT.read_text())
    ctl("list")
    window.launch("--sandbox").find("row", "api-workers")
    window.kill()
    modes = {it: it.stat().st_mode & 0o777 for it in window.data_dir.rglob("*")}
    names = {"nodeyard.format-1.db", "cache.db-wal", "nodeyard.log", "window", "kubeconfig"}
    assert {it.name for it in modes} >= names
    assert {it: oct(mode) for it, mode in modes.items() if mode & 0o077} == {}
