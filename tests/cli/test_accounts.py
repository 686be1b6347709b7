import json
from pathlib import Path

import pytest

from harness.secrets import leaks
from harness.yard import only


@pytest.mark.usefixtures("keyring")
def test_sealed_accounts_need_no_file_or_password_and_leave_no_secret_readable(ctl, yard, data_dir):
    secrets = []
    for name, account in yard.accounts.items():
        password = account.get("password")
        stdin = ["--password-stdin"] if password else []
        if account["file"].endswith(".json"):
            key = json.loads(Path(account["file"]).read_text())["private_key"]
            secrets.append(key.splitlines()[5])
        secrets += [password] if password else []
        added = ctl.json(*yard.adding(name), *stdin, stdin=f"\ufeff{password}\r\n \r\n")
        assert added["keeping"] == {"place": "sealed"}
        Path(account["file"]).unlink()

    ctl("sync")
    assert {row["id"] for row in ctl.json("list")} == {g["id"] for g in yard.sandbox.get("groups")}
    assert len(secrets) == 4
    assert leaks(data_dir, ["api-workers"]), "The search cannot read the cached fleet"
    assert leaks(data_dir, secrets) == []


def test_with_no_keyring_an_account_is_refused_and_link_is_offered(ctl, yard):
    error = ctl.json(*yard.adding("yc-prod"), status=1)["error"]
    assert error["code"] == "noKeyring"
    assert "keyring" in error["message"]
    assert "--link" in error["message"]
    assert ctl.json("account", "list") == []


def test_a_linked_account_reads_its_file_and_password_on_each_use(ctl, yard, data_dir):
    account = yard.accounts["selectel-data"]
    ctl(*yard.adding("selectel-data"), "--link", "--password-stdin", stdin=account["password"])
    assert "OS_PASSWORD" in ctl("sync", status=1).stderr
    ctl("sync", env={"OS_PASSWORD": account["password"]})
    assert leaks(data_dir, [account["password"]]) == []

    Path(account["file"]).unlink()
    assert account["file"] in ctl("sync", status=1, env={"OS_PASSWORD": account["password"]}).stderr
    assert len(ctl.json("list")) == 7


def test_an_account_is_listed_and_removed_with_its_groups(ctl, cloud):
    [account] = ctl.json("account", "list")
    assert (account["cloud"], account["status"]) == (cloud.id, "synced")
    assert account["groups"] == len(ctl.json("list")) > 0
    assert account["name"] in ctl("account", "list").stdout
    ctl("account", "remove", account["name"])
    assert ctl.json("account", "list") == ctl.json("list") == []


def test_a_named_scope_skips_discovery(ctl, yard):
    yard.sandbox.post("quirks", {"denyDiscovery": True})
    assert "named by its id" in ctl(*yard.adding("yc-prod"), "--link", status=2).stderr
    yard.join("yandex", "--scope", yard.accounts["yc-prod"]["scope"])
    assert len(ctl.json("list")) == 11


@pytest.mark.usefixtures("keyring")
def test_a_pasted_token_works_until_it_ends_and_can_be_renewed(ctl, yard):
    command = ["account", "add", "quick", "--cloud", "yandex", "--endpoint", yard.sandbox.url]
    ctl(*command, "--token-stdin", stdin=f"\ufeff{yard.accounts['yc-prod']['token']}\r\n")
    ctl("sync")
    yard.sandbox.post("expire-tokens", {"all": True})
    assert ctl.json("sync", status=1)["accounts"][0]["status"] == "signedOut"

    ctl("account", "sign-in", "quick", "--token-stdin", stdin="y0_unknown\n", status=1)
    ctl("account", "sign-in", "quick", "--token-stdin", stdin="y0_sandbox-yc-prod\n")
    assert ctl.json("sync")["accounts"][0]["status"] == "synced"


def test_a_single_sign_on_profile_gets_each_token_from_yc(ctl, yard, env, tmp_path):
    config, yc, calls = tmp_path / "config.yaml", tmp_path / "bin/yc", tmp_path / "calls"
    config.write_text("current: home\nprofiles:\n  home: {}\n  work:\n    federation-id: bpf1\n")
    yc.parent.mkdir()
    # Its first token is one that the cloud no longer accepts.
    yc.write_text(
        f'#!/bin/sh\nif [ -e "{calls}" ]; then echo {yard.accounts["yc-prod"]["token"]}\n'
        f'else echo t1.long.gone; fi\necho "$*" >> "{calls}"\n'
    )
    yc.chmod(0o755)
    env["PATH"] = f"{yc.parent}:{env['PATH']}"

    added = ctl.json(*yard.adding("yc-prod", config), "--profile", "work")
    assert added["keeping"] == {"place": "linked", "path": str(config), "profile": "work"}
    calls.unlink()
    ctl("sync")
    assert calls.read_text().splitlines() == ["iam create-token --profile work"] * 2
    assert len(ctl.json("list")) == 11

    yc.write_text("#!/bin/sh\nexit 1\n")
    assert "yc iam create-token --profile work" in ctl("sync", status=1).stderr


def test_a_file_that_is_not_the_credential_exits_2_and_reaches_no_cloud(ctl, yard, tmp_path):
    key, rc = (Path(yard.accounts[it]["file"]).read_bytes() for it in ["yc-prod", "selectel-data"])
    file = tmp_path / "brought"
    for name, content, cause in [
        ("yc-prod", None, "No such file"),
        ("yc-prod", b"", "empty"),
        ("yc-prod", key[: len(key) // 2], "cut short"),
        ("yc-prod", b'{"name": "a package"}', "not a Yandex Cloud key"),
        ("yc-prod", b"<html><body>Sign in</body></html>", "authorized key"),
        ("yc-prod", bytes(range(256)), "authorized key"),
        ("yc-prod", rc, "is a Selectel file, not one for Yandex Cloud"),
        ("selectel-data", key, "is a Yandex Cloud file"),
        ("selectel-data", b"export OS_USERNAME=me\n", "OS_AUTH_URL"),
    ]:
        if content is not None:
            file.write_bytes(content)
        said = ctl(*yard.adding(name, file), "--link", status=2).stderr
        assert str(file) in said
        assert cause in said
    assert yard.sandbox.get("requests") == []


def test_a_missing_password_or_profile_exits_2(ctl, yard):
    command = [*yard.adding("selectel-data"), "--link"]
    assert "--password-stdin" in ctl(*command, status=2).stderr
    assert "empty" in ctl(*command, "--password-stdin", stdin="\n", status=2).stderr
    said = ctl(*yard.adding("yc-staging"), "--link", "--profile", "other", status=2).stderr
    assert 'no profile "other"' in said


def test_a_refused_credential_exits_1_and_stores_nothing(ctl, yard):
    command = [*yard.adding("selectel-data"), "--link", "--password-stdin"]
    said = ctl(*command, stdin="not-it\n", status=1).stderr
    assert "password was refused" in said
    assert "not-it" not in said

    yard.sandbox.post("accounts/yc-prod", {"revoked": True})
    assert ctl.json(*yard.adding("yc-prod"), "--link", status=1)["error"]["code"] == "signedOut"
    assert ctl.json("account", "list") == []


def test_an_account_is_made_read_only_and_given_other_scopes(ctl, yard, yandex):
    folder = yard.accounts["yc-prod"]["scope"]
    ctl("account", "set", "yc-prod", status=2)
    assert ctl.json("account", "set", "yc-prod", "--read-only")["settings"]["readOnly"]
    ctl("apply", "ingress", "--size", 5, "--yes", status=2)
    assert ctl.json("account", "set", "yc-prod", "--scope", "other")["settings"]["readOnly"]
    assert ctl.json("list") == []
    ctl("account", "set", "yc-prod", "--scope", folder, "--read-write")
    ctl("sync")
    ctl("apply", "ingress", "--size", 5, "--yes")
    assert (
        "lists its clusters" in ctl("account", "set", "yc-prod", "--cluster", "a", status=2).stderr
    )


def test_a_region_is_checked_and_kept(ctl, yard):
    adding = [*yard.adding("yc-prod"), "--link", "--region"]
    assert '"moon"' in ctl(*adding, "moon", status=2).stderr
    assert ctl.json(*adding, "ru")["region"] == "ru"


@only("vkcloud")
def test_a_cluster_that_the_cloud_does_not_list_is_named(ctl, yard):
    def clusters() -> set[str]:
        ctl("sync", status=None)
        return {row["cluster"] for row in ctl.json("list") if row["cluster"].startswith("shop")}

    yard.sandbox.post("quirks", {"refuseClusterList": True})
    yard.link("vk-prod", "--cluster", "shop-web")
    assert clusters() == {"shop-web"}
    ctl("account", "set", "vk-prod", "--cluster", "shop-web", "--cluster", "shop-msk")
    assert clusters() == {"shop-web", "shop-msk"}
    assert ctl.json("account", "set", "vk-prod", "--no-clusters")["settings"]["clusters"] == []


def test_a_file_linked_by_a_relative_path_is_found_from_anywhere(ctl, yard, monkeypatch):
    monkeypatch.chdir(yard.sandbox.directory)
    ctl(*yard.adding("yc-staging", "yc-staging-config.yaml"), "--link")
    monkeypatch.chdir("/")
    assert ctl.json("sync")["accounts"][0]["groups"] > 0
