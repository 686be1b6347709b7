"""Values from files, and sensitive ones, which reach the cloud and nowhere else."""

import base64

import pytest

from harness.secrets import leaks, spellings
from harness.yard import only, settings

SECRET = "#cloud-config\nruncmd:\n  - echo a=b, hush-4417\n"


@pytest.fixture
def secret_file(tmp_path):
    path = tmp_path / "secret.yaml"
    path.write_text(SECRET)
    return path


def assert_never_shown(ctl, *outputs) -> None:
    texts = [text for done in outputs for text in [done.stdout, done.stderr]]
    texts += [ctl("runs", "show", 1).stdout, ctl("--json", "runs", "show", 1).stdout]
    assert not any(it in "".join(texts).encode() for it in spellings("hush-4417"))
    assert leaks(ctl.data_dir, ["hush-4417"]) == []


def test_one_key_of_a_sensitive_map_is_set_from_a_file_and_removed(ctl, yard, yandex, secret_file):
    def metadata() -> dict:
        return yard.group("api-workers")["json"]["nodeTemplate"]["metadata"]

    yard.sandbox.post("clock", {"speed": 4000})
    before, apply = metadata(), ["apply", "api-workers", "--yes", "--confirm", "api-workers"]
    done = ctl(*apply, "--set", f"metadata=boot=@{secret_file}", env={"NODEYARD_LOG": "debug"})
    assert metadata() == before | {"boot": SECRET}
    assert_never_shown(ctl, done, ctl("--json", "show", "api-workers"))
    ctl(*apply, "--set", "metadata=boot-")
    assert metadata() == before


def test_user_data_comes_from_a_file(ctl, yard, secret_file):
    yard.join("selectel")
    done = ctl("create", "--like", yard.id("etl"), "--set", f"user_data=@{secret_file}", "--yes")
    [sent] = yard.applied()
    assert base64.b64decode(sent["body"]["nodegroup"]["user_data"]).decode() == SECRET
    assert_never_shown(ctl, done)


@pytest.mark.parametrize("typed", ["hush-4417", "metadata=hush-4417", "metadta=key=hush-4417"])
def test_a_mistyped_secret_is_not_repeated(ctl, yandex, typed):
    done = ctl("--json", "plan", "api-workers", "--set", typed, status=2)
    assert "hush" not in done.stdout + done.stderr


def test_a_value_is_read_from_a_file_unless_its_at_is_doubled(ctl, yard, yandex, tmp_path):
    labels = tmp_path / "labels.txt"
    labels.write_bytes("a=1\r\nb=2\r\n".encode("utf-16"))
    ctl("apply", "ingress", "--set", f"labels=@{labels}", "--set", "description=@@ops", "--yes")
    read = settings(yard.row("ingress"))
    assert (read["description"], read["labels"]["a"], read["labels"]["b"]) == ("@ops", "1", "2")


def test_a_missing_or_empty_file_changes_nothing(ctl, yard, yandex, tmp_path):
    file = tmp_path / "text"
    apply = ["apply", "ingress", "--set", f"description=@{file}", "--yes"]
    assert str(file) in ctl(*apply, status=2).stderr
    file.write_text("\n")
    assert "empty" in ctl(*apply, status=2).stderr
    assert yard.writes() == []


@only("google")
def test_machines_come_from_a_spreadsheet(ctl, yard, tmp_path):
    yard.join("google")
    sheet = tmp_path / "machines.csv"
    sheet.write_text("ip,rack\n10.9.0.1,r1\n10.9.0.2,r2\n")
    ctl("apply", "factory-line", "--set", f"machines=@{sheet}", "--yes")
    machines = yard.group("factory-line")["json"]["nodePoolConfig"]["nodeConfigs"]
    assert len(machines) == 5
    assert {"nodeIp": "10.9.0.2", "labels": {"rack": "r2"}} in machines
