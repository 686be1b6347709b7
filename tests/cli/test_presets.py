"""Presets: kept without an account, shared as files, and used on any cloud."""

import json

import pytest

TAINT = {"key": "gpu", "value": "yes", "effect": "NoSchedule"}


def save(ctl) -> None:
    edits = ["--size", 2, "--label", "tier=web", "--taint", "gpu=yes:NoSchedule"]
    ctl("preset", "save", "web", "--provider", "yandex", *edits, "--set", "description=Front")


def values(ctl, name: str = "web") -> dict:
    return {id: it["value"] for id, it in ctl.json("preset", "export", name)["values"].items()}


def test_size_labels_and_taints_carry_over_and_the_rest_is_named(ctl, yard, provider):
    save(ctl)
    done = ctl("--json", "create", "--preset", "web", *yard.from_scratch(provider), "--yes")
    row = ctl.json("show", json.loads(done.stdout)["ref"])
    left_out = "".join(line for line in done.stderr.splitlines() if "Not carried over" in line)

    assert ("Front" in left_out) == (provider.id != "yandex")
    if provider.id == "bare_metal":
        assert "2 nodes" in left_out
    else:
        assert row["scale"] == {"mode": "fixed", "size": 2}
    if provider.id == "sole_tenant":
        assert "tier=web" in left_out
        assert "gpu=yes" in left_out
    else:
        assert (row["labels"], row["taints"]) == ({"tier": "web"}, [TAINT])


def test_a_preset_from_a_group_holds_no_secret(ctl, yard, yandex):
    assert "Left out" in ctl("preset", "save", "api", "--like", "api-workers").stdout
    assert values(ctl, "api")["labels"] == yard.row("api-workers")["labels"]
    assert not {"metadata", "variables", "name"} & set(values(ctl, "api"))


def test_a_preset_is_changed_shared_and_removed(ctl, tmp_path):
    save(ctl)
    ctl("preset", "set", "web", "--min", 1, "--max", 4, "--label", "tier-", "--label", "a=b")
    ctl("preset", "set", "web", "--max", 6)
    assert values(ctl)["scale"] == {"mode": "auto", "min": 1, "max": 6}
    assert values(ctl)["labels"] == {"a": "b"}

    file = tmp_path / "web.json"
    ctl("preset", "export", "web", "--to", file)
    assert "already" in ctl("preset", "import", file, status=2).stderr
    ctl("preset", "import", file, "--name", "copy")
    assert values(ctl, "copy") == values(ctl)
    ctl("preset", "remove", "web")
    assert [it["name"] for it in ctl.json("preset", "list")] == ["copy"]


@pytest.mark.parametrize(
    "edit",
    [["--set", "ram=lots"], ["--label", "not a label=x"], ["--name", "a"], ["--max", 3]]
    + [["--label", "a/b/c=d"], ["--set", "metadata=key=hush"]],
)
def test_a_refused_edit_leaves_presets_as_they_were(ctl, edit):
    save(ctl)
    before = values(ctl)
    edits = ["--set", "description=Back", *edit]
    assert "Nothing was saved" in ctl("preset", "set", "web", *edits, status=2).stderr
    ctl("preset", "save", "other", "--provider", "yandex", *edits, status=2)
    assert values(ctl) == before
    assert [it["name"] for it in ctl.json("preset", "list")] == ["web"]
