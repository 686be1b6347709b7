import json
import signal
import subprocess

import pytest

from harness import NODEYARDCTL

COMMANDS = ["", "account add", "account sign-in", "sync", "list", "show", "history", "fields"]
COMMANDS += ["plan", "apply", "runs", "operations", "options", "sandbox serve", "completions"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(ctl, command):
    assert "  nodeyardctl " in ctl(*command.split(), "--help").stdout.split("Example")[1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("lst", "lst"),
        ("plan web", "--size"),
        ("plan web --size many", "many"),
        ("plan web --size 1 --max 2", "--max"),
        ("plan web --label=", "--label"),
        ("plan web --set ram", "FIELD=VALUE"),
        ("plan web --size 1", 'ref "web"'),
        ("apply --query= --size 1 --yes", "query is empty"),
        ("apply --query web --size 1 --yes", "No cached group matches"),
        ("list --csv", "--csv"),
        ("list colour:red", "colour"),
        ("fields azure", "yandex"),
        ("runs show 7", "no run 7"),
        ("sync nobody", "nobody"),
        ("account remove nobody", "nobody"),
        ("account sign-in nobody", "nobody"),
        ("account add a --cloud yandex", "--from"),
        ("--tempo 0 list", "--tempo"),
    ],
)
def test_bad_usage_exits_2_and_names_its_cause_in_json_and_in_words(ctl, command, cause):
    done = ctl("--json", *command.split(), status=2)
    error = json.loads(done.stdout)["error"]
    assert error["code"] == "invalid"
    assert cause in error["message"]
    assert done.stderr == f"nodeyardctl: {error['message']}\n"


def test_a_new_data_folder_lists_nothing(ctl):
    assert [ctl.json(*it) for it in [["list"], ["account", "list"], ["runs"]]] == [[], [], []]
    assert ctl.json("runs", "resume") == {"runs": []}


def test_the_data_folder_can_come_from_the_environment(env, tmp_path):
    env["NODEYARD_DATA_DIR"] = str(tmp_path / "elsewhere")
    subprocess.run([NODEYARDCTL, "list"], env=env, check=True)
    assert any((tmp_path / "elsewhere").iterdir())


def test_completions_know_the_commands(ctl):
    script = ctl("completions", "bash").stdout
    assert "--no-wait" in script
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)


def test_fields_says_what_can_be_set_and_how(ctl):
    fields = {field["id"]: field for field in ctl.json("fields", "selectel")}
    assert (fields["labels"]["editable"], fields["ram"]["editable"]) == (True, False)
    assert "key=value" in fields["labels"]["syntax"]
    assert "Needs a new group" in ctl("fields", "selectel").stdout


def test_output_that_cannot_be_written_is_a_failure(env):
    with open("/dev/full", "w") as full:
        command = [NODEYARDCTL, "fields", "yandex"]
        done = subprocess.run(command, env=env, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "incomplete" in done.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_the_sandbox_announces_itself_and_stops_cleanly(ctl, tmp_path, how):
    server = ctl.start("--json", "sandbox", "serve", "--dir", tmp_path, "--only", "selectel")
    announced = json.loads(server.stdout.readline())
    assert announced == json.loads((tmp_path / "sandbox.json").read_text())
    [account] = announced["accounts"]
    assert set(account) == {"name", "cloud", "file", "scope", "password", "token"}
    assert "Another sandbox" in ctl("sandbox", "serve", "--dir", tmp_path, status=1).stderr
    server.send_signal(how)
    assert server.communicate(timeout=30) == ("", "")
    assert server.returncode == 0


def test_the_sandbox_refuses_an_unknown_provider(ctl, tmp_path):
    done = ctl("sandbox", "serve", "--dir", tmp_path, "--only", "azure", status=2)
    assert "azure" in done.stderr
