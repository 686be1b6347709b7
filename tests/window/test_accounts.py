import base64
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from harness import Element, Sandbox, Window, wait_until
from harness.damage import execute
from harness.screens import go_to
from harness.secrets import issued_tokens, leaks, plant_secrets_in_groups, private_key_lines


def start_adding(window: Window, file: Path | str, endpoint: str | None = None) -> Element:
    window.find("button", "Add an account").click()
    dialog = window.find("dialog", "Add an account")
    dialog.find("textbox", "File path").type(str(file))
    if endpoint:
        set_endpoint(dialog, endpoint)
    return dialog


def set_endpoint(dialog: Element, endpoint: str) -> None:
    dialog.find("button", "Advanced").click()
    dialog.find("textbox", "Endpoint").type(endpoint)


def finish_adding(dialog: Element, name: str) -> None:
    dialog.find("button", "Test connection").click()
    dialog.find("textbox", "Name").type(name)
    dialog.find("button", "Add account").click()


def drop(window: Window, file: str) -> None:
    """Gives the page the event that Tauri sends it for a dropped file."""
    script = """
        const event = "tauri://drag-drop";
        const payload = { paths: [arguments[0]], position: { x: 0, y: 0 } };
        const listeners = window.__internal_unstable_listeners_object_id__?.[event] ?? {};
        for (const id of Object.getOwnPropertyNames(listeners)) {
            window.__TAURI_INTERNALS__.runCallback(listeners[id].handlerId, { event, id, payload });
        }
        return [...document.querySelectorAll("input")].some(({ value }) => value === arguments[0]);
    """
    wait_until(lambda: window.run(script, file), "the dropped file to be taken")


def card(window: Window, account: str) -> Element:
    go_to(window, "Accounts")
    return window.find("region", account)


def sign_ins(sandbox: Sandbox) -> set[str]:
    """The paths on which a token was issued."""
    posts = [it for it in sandbox.get("requests") if it["method"] == "POST"]
    return {it["path"] for it in posts if it["status"] in (200, 201) and "tokens" in it["path"]}


@pytest.mark.usefixtures("keyring")
def test_accounts_outlive_restarts_and_outages_with_no_secret_on_disk(
    window: Window, sandbox: Sandbox, data_dir: Path, tmp_path: Path
):
    yandex, selectel = sandbox.account("yandex"), sandbox.account("selectel")
    key, rc = (Path(shutil.copy(it["file"], tmp_path)) for it in (yandex, selectel))
    secrets = private_key_lines(key)
    secrets += [selectel["password"], *plant_secrets_in_groups(sandbox)]

    window.launch()
    dialog = start_adding(window, key, sandbox.url)
    dialog.find(text="Service-account key")
    assert sandbox.get("requests") == []
    finish_adding(dialog, "prod")
    window.gone("dialog")
    go_to(window, "Accounts")
    dialog = start_adding(window, rc)
    dialog.find("textbox", "Password").type(selectel["password"])
    finish_adding(dialog, "data")
    window.gone("dialog")
    window.find("row", "api-workers").click()
    window.find("row", "analytics")
    for name, groups in [("prod", "11 groups"), ("data", "7 groups")]:
        card(window, name).find(text=groups, exact=True)
        card(window, name).find(text="OS keyring")
    stored = window.run("return JSON.stringify([{...localStorage}, {...sessionStorage}])")
    assert not [secret for secret in secrets if secret in stored]

    window.quit()
    key.unlink()
    rc.unlink()
    sandbox.delete("requests")
    sandbox.patch("ingress", {"name": "ingress-renamed"})
    window.launch()
    window.find("row", "ingress-renamed")
    wait_until(lambda: len(sign_ins(sandbox)) == 2, "both accounts to sign in")
    for name in ("prod", "data"):
        card(window, name).find(text="Synced", exact=True)

    window.quit()
    tokens = issued_tokens(sandbox)
    assert len(tokens) >= 4
    secrets += tokens
    sandbox.stop()
    window.launch()
    window.find("row", "api-workers")
    window.find("row", "analytics")
    for name in ("prod", "data"):
        offline = card(window, name)
        offline.find(text="Offline", exact=True)
        offline.find(text=" ago")
    assert not window.all("dialog")

    # Killed, so that the write-ahead logs are searched too.
    window.kill()
    marker = "planted-marker-8d41c7a0"
    for number, text in enumerate([marker, base64.b64encode(f"a {marker}.".encode()).decode()]):
        execute(data_dir / f"planted-{number}", "CREATE TABLE notes AS SELECT ? AS note", text)
    assert {file for file, _ in leaks(data_dir, [marker])} == {"planted-0", "planted-1"}
    assert leaks(data_dir, ["ingress-renamed"]), "The search cannot read the cached fleet"
    assert leaks(data_dir, secrets) == []


def test_first_launch_offers_both_ways_and_the_sandbox_opens(window: Window):
    window.launch()
    window.find("button", "Add an account")
    assert not window.all("region", "Already on this machine")
    window.find("button", "Try the sandbox fleet").click()
    window.find("row", "api-workers")

    card(window, "yc-prod").find(text="11 groups", exact=True)
    window.find("button", "Add an account").click()
    window.find("dialog", "Leave the sandbox?").find("button", "Leave and add").click()
    window.find("dialog", "Add an account").find("button", "Cancel").click()
    window.find("heading", "Welcome to Nodeyard")


def test_bad_input_names_its_cause_and_no_keyring_works_until_exit(
    window: Window, sandbox: Sandbox, tmp_path: Path
):
    selectel = sandbox.account("selectel")
    truncated = tmp_path / "key.json"
    truncated.write_text(Path(sandbox.account("yandex")["file"]).read_text()[:300])

    dialog = start_adding(window.launch(), truncated, sandbox.url)
    dialog.find("button", "Test connection").click()
    dialog.find("alert", "key.json: The key file is cut short")
    dialog.find("textbox", "File path").await_value(str(truncated))
    dialog.find("textbox", "Endpoint").await_value(sandbox.url)

    dialog.find("textbox", "Endpoint").type("")
    dialog.find("textbox", "File path").type(selectel["file"])
    dialog.find("radio", "Selectel").click()
    dialog.find("textbox", "Password").type("not the password")
    dialog.find("button", "Test connection").click()
    dialog.find("alert", "The user name or password was refused")
    dialog.find("textbox", "Password").await_value("not the password")

    dialog.find("textbox", "Password").type(selectel["password"])
    finish_adding(dialog, "data")
    notice = window.find("dialog", "signed in until you quit")
    notice.find(text="keyring is missing or locked")
    notice.find("button", "Continue").click()
    window.find("row", "analytics")

    window.launch()
    window.find("row", "analytics")
    window.find("status", "data is signed out").find("button", "Sign in").click()
    dialog = window.find("dialog", "Sign in to data")
    drop(window, selectel["file"])
    dialog.find("textbox", "Password").type(selectel["password"])
    window.keys("Enter")
    window.find("button", "Continue").click()
    card(window, "data").find(text="Synced", exact=True)


def test_denied_discovery_takes_a_typed_id_and_the_account_can_be_managed(
    window: Window, sandbox: Sandbox
):
    yandex = sandbox.account("yandex")
    sandbox.post("quirks", {"denyDiscovery": True})
    window.launch().find("heading", "Welcome to Nodeyard")
    drop(window, yandex["file"])
    dialog = window.find("dialog", "Add an account")
    dialog.find(text="Service-account key")
    set_endpoint(dialog, sandbox.url)
    dialog.find("checkbox", "Link to the file").click()
    dialog.find("button", "Test connection").click()
    dialog.find(text="No folders could be listed")
    assert dialog.find("button", "Add account").is_disabled
    dialog.find("textbox", "folder's id").type(yandex["scope"])
    dialog.find("button", "Add account").click()
    window.find("row", "api-workers")

    account = card(window, "yandex")
    account.find(text="Linked to the file")
    account.find("switch", "Read-only").click()
    account.find(text="Nodeyard changes nothing")
    account.find("button", "Change folders").click()
    window.find("dialog").find("textbox", "Another folder").type("someone-elses")
    window.keys("Enter")
    account.find("status", "someone-elses")

    account.find("button", "Remove").click()
    window.find("dialog", "Remove yandex?").find("button", "Remove account").click()
    window.find("heading", "Welcome to Nodeyard")


@pytest.mark.usefixtures("keyring")
def test_a_local_profile_is_offered_and_a_revoked_account_asks_once(
    window: Window, sandbox: Sandbox, env: dict[str, str]
):
    staging = next(it for it in sandbox.accounts if it["name"] == "yc-staging")
    config = Path(env["HOME"], ".config/yandex-cloud/config.yaml")
    config.parent.mkdir(parents=True)
    shutil.copy(staging["file"], config)
    assert urlsplit(sandbox.url).netloc in config.read_text()

    window.launch().find("region", "Already on this machine").find("button").click()
    dialog = window.find("dialog", "Add an account")
    set_endpoint(dialog, sandbox.url)
    finish_adding(dialog, "staging")
    window.find("row", "ci-runners")

    sandbox.post("accounts/yc-staging", {"revoked": True})
    account = card(window, "staging")
    account.find("button", "Sync now").click()
    notice = window.find("status", "staging is signed out")
    notice.find("button", "Sign in")
    assert not window.all("dialog")
    notice.find("button", "Dismiss").click()

    account.find("button", "Sign in again").click()
    dialog = window.find("dialog", "Sign in to staging")
    dialog.find(text="drafts and runs are kept")
    dialog.find("region", "Already on this machine").find("button").click()
    dialog.find("button", "Sign in").click()
    dialog.find("alert")
    sandbox.delete("requests")
    dialog.find("button", "Try again").click()
    wait_until(lambda: sandbox.get("requests"), "the credential to be tried again")
    window.gone("dialog")
    account.find("switch", "Read-only").click()
    account.find(text="Nodeyard changes nothing")
    account.find(text="Signed out", exact=True)
    assert not window.all("status", "staging is signed out")

    sandbox.post("accounts/yc-staging", {"revoked": False})
    account.find("button", "Sign in again").click()
    dialog = window.find("dialog", "Sign in to staging")
    dialog.find("radio", "Token").click()
    dialog.find("textbox", "Token").type("y0_sandbox-yc-staging")
    window.keys("Enter")
    account.find(text="Synced", exact=True)


def test_a_cloud_with_regions_and_unlisted_clusters_asks_for_both(window: Window, sandbox: Sandbox):
    vk = sandbox.account("vkcloud")
    dialog = start_adding(window.launch(), vk["file"])
    dialog.find("radiogroup", "Cloud").await_count(4, "radio")
    dialog.find("radio", "VK Cloud").click()
    dialog.find("combobox", "Region").click()
    window.find("option", "Moscow", exact=True).click()
    dialog.find("textbox", "Password").type(vk["password"])
    dialog.find("button", "Test connection").click()
    dialog.find("textbox", "Clusters").type("shop-msk")
    dialog.find("textbox", "Name", exact=True).type("shop")
    dialog.find("button", "Add account").click()
    window.find("button", "Continue").click()
    window.find("row", "checkout")

    account = card(window, "shop")
    account.find(text="VK Cloud · Moscow")
    account.find("button", "Name clusters").click()
    window.find("textbox", "Clusters").type("shop-msk, shop-web")
    window.keys("Enter")
    account.find(text="shop-msk, shop-web")
