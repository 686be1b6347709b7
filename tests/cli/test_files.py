"""Files as people really save them: each reads like a clean one, or is refused for its cause."""

import json
from pathlib import Path

import pytest

from harness.yard import ACCOUNTS

# Notepad, PowerShell's redirection, and the old Macintosh ending that some editors still offer.
SAVED_AS = [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]


def each_way(text: str, file: Path):
    for encoding, newline in SAVED_AS:
        file.write_text(text, encoding, newline=newline)
        yield file


@pytest.mark.parametrize("name", ACCOUNTS.values())
def test_a_credential_file(ctl, yard, tmp_path, name):
    account, file = yard.accounts[name], tmp_path / "saved"
    ctl.env["OS_PASSWORD"] = account.get("password", "")
    text, adding = Path(account["file"]).read_text(), [*yard.adding(name, file), "--link"]
    for _ in each_way(text, file):
        assert account["scope"] in json.dumps(ctl.json(*adding))
        ctl("account", "remove", name)
    for content, cause in [(text.encode("utf-16-le"), "Save it as UTF-8"), (b"\r\n", "is empty")]:
        file.write_bytes(content)
        assert cause in ctl(*adding, status=2).stderr


def test_a_legacy_code_page_may_garble_a_comment_but_not_a_password(ctl, yard, tmp_path):
    account, file = yard.accounts["selectel-data"], tmp_path / "rc.sh"
    ctl.env["OS_PASSWORD"] = account["password"]
    text, adding = (
        Path(account["file"]).read_text(),
        [*yard.adding(account["name"], file), "--link"],
    )
    file.write_text(f"{text}\nexport OS_PASSWORD='пароль'\n", "cp1251")
    assert "Save it as UTF-8" in ctl(*adding, status=2).stderr
    file.write_text(f"{text}\n# заметка\n", "cp1251")
    ctl(*adding)


def test_a_preset(ctl, tmp_path):
    ctl("preset", "save", "веб", "--provider", "yandex", "--label", "tier=web")
    text, file = ctl("preset", "export", "веб").stdout, tmp_path / "web.json"
    for _ in each_way(text, file):
        ctl("preset", "remove", "веб")
        ctl("preset", "import", file)
        assert ctl("preset", "export", "веб").stdout == text
    for content, cause in [
        (text.encode("cp1251"), "Save it as UTF-8"),
        (text.replace('"web"', "5").encode(), 'in "labels"'),
        (text.replace(": 1,", ': "1",', 1).encode(), "must be written as 1"),
    ]:
        file.write_bytes(content)
        assert cause in ctl("preset", "import", file, "--name", "other", status=2).stderr


def test_a_machine_list(ctl, yard, tmp_path):
    yard.join("google")
    for file in each_way("address;rack\n10.9.0.1;r1\n\n10.9.0.2;r2\n", tmp_path / "machines.csv"):
        plan = ctl("plan", "edge-workers", "--set", f"machines=@{file}").stdout
        assert "10.9.0.1 rack=r1" in plan
        assert "10.9.0.2 rack=r2" in plan
    for text, cause in [
        ("address,row,rack\n10.9.0.1,#N/A,r1", 'The value "#N/A" of row'),
        ("address,rack,weight\n,,kg\n10.9.0.1,r1,5", '"r1" is under no heading'),
    ]:
        file.write_text(text)
        assert cause in ctl("plan", "edge-workers", "--set", f"machines=@{file}", status=2).stderr
