"""The whole life of a group on each provider, and what stands beside groups."""

from harness import wait_until
from harness.yard import only, settings


def test_a_group_is_created_edited_and_deleted(ctl, yard, provider):
    groups, place = yard.count(), yard.place(provider.group)
    assert place in [it["ref"] for it in ctl.json("places") if it["provider"] == provider.id]
    create = ["create", *yard.from_scratch(provider)]
    assert ctl.json(*create, "--dry-run")["run"] is None
    assert ctl.json(*create, status=3)["error"]["code"] == "needsConfirmation"
    assert yard.applied() == []

    ref = ctl.json(*create, "--yes")["ref"]
    row = ctl.json("show", ref)
    assert (row["state"], yard.count()) == ("ready", groups + 1)

    size = row["nodes"] + 1
    grow = ["--set", "machines=10.9.0.5"] if provider.id == "bare_metal" else ["--size", size]
    ctl("apply", ref, *grow, "--yes")
    assert yard.sandbox.get(f"groups/{row['id']}")["nodes"] == size

    ctl("delete", ref, "--yes", status=3)
    ctl("delete", ref, "--yes", "--confirm", row["id"])
    assert yard.count() == groups
    assert ref not in [row["ref"] for row in ctl.json("list")]


def test_a_clone_reads_as_its_original(ctl, yard, provider):
    ref = ctl.json("create", "--like", yard.id(provider.group), *provider.own, "--yes")["ref"]
    fields = {it["id"] for it in ctl.json("fields", provider.id) if not it["output"]}
    original, clone = (
        {
            field: it
            for field, it in settings(shown).items()
            if field in fields - {"name", "machines"}
        }
        for shown in [yard.row(provider.group), ctl.json("show", ref)]
    )
    assert len(original) > 3
    assert clone == original


@only("selectel")
def test_a_clone_says_what_the_cloud_does_not_return(ctl, yard):
    yard.join("selectel")
    create = ["create", "--like", yard.id("etl"), "--yes", "--no-wait"]
    assert "key pair" in ctl("--json", *create).stderr


def test_a_creation_needs_a_place_that_takes_it(ctl, yard, yandex):
    assert "--in" in ctl("create", "--name", "a", status=2).stderr
    assert "places" in ctl("create", "--in", "nowhere", "--name", "a", status=2).stderr
    assert "takes templates" in ctl("template", "create", "--in", "prod-main", status=2).stderr
    yard.link("yc-staging")
    assert "never synced" in ctl("create", "--in", "prod-main", "--name", "a", status=3).stderr
    ctl("create", "--in", "prod-main", "--name", "a", "--dry-run")
    assert yard.writes() == []


def test_a_time_out_is_still_running_and_resuming_watches_again(ctl, yard, yandex):
    yard.sandbox.next_operation("ingress", "hang")
    apply = ["apply", "ingress", "--size", 5, "--yes", "--timeout", 1]
    done = ctl("--json", *apply, status=4, env={"NODEYARD_TEMPO": "200"})
    assert "still running in the cloud" in done.stderr
    assert "failed" not in done.stderr
    assert '"error"' not in done.stdout

    yard.sandbox.release("ingress")
    yard.sandbox.post("clock", {"advanceSeconds": 3600})
    assert [run["state"] for run in ctl.json("runs", "resume")["runs"]] == ["done"]
    assert (len(yard.writes()), yard.group("ingress")["nodes"]) == (1, 5)


@only("selectel")
def test_the_user_picks_among_twins_that_the_cloud_does_not_tell_apart(ctl, yard):
    yard.join("selectel")
    yard.hang("POST", "/nodegroups", "after")
    process = ctl.start("create", "--like", yard.id("etl"), "--yes")
    wait_until(yard.applied, "the write to take effect")
    process.kill()
    yard.sandbox.delete("faults")
    yard.sandbox.post("clock", {"advanceSeconds": 3600})
    [sent] = yard.applied()
    yard.call("selectel-data", "POST", sent["path"], sent["body"])
    yard.sandbox.post("clock", {"advanceSeconds": 3600})

    asked = ctl.json("runs", "resume", status=1)
    assert "runs pick 1" in asked["error"]["message"]
    _, twin = asked["runs"][0]["lanes"][0]["steps"][0]["question"]["candidates"]
    ctl("runs", "pick", 1, yard.id("spark"), status=2)
    [run] = ctl.json("runs", "pick", 1, twin)["runs"]
    assert (run["state"], run["lanes"][0]["resource"]) == ("done", twin)


@only("selectel")
def test_a_nickname_names_a_group_and_an_action_takes_a_node(ctl, yard):
    yard.join("selectel")
    assert ctl.json("nickname", yard.id("etl"), "loaders")["name"] == "loaders"
    nodes = ctl.json("show", "loaders")["nodeList"]
    assert nodes[0]["name"] in ctl("action", "loaders").stdout
    [remove] = [it["id"] for it in ctl.json("action", "loaders") if it["removes"]]
    ctl("action", "loaders", "polish", "--yes", status=2)
    ctl("action", "loaders", remove, "--node", "stranger", "--yes", status=2)
    assert yard.writes() == []

    yard.confirmed("action", "loaders", remove, "--node", nodes[0]["name"])
    assert ctl.json("show", "loaders")["nodeList"] == nodes[1:]
    ctl("nickname", "loaders", "")
    ctl("show", "loaders", status=2)


@only("selectel")
def test_a_cluster_is_listed_shown_and_changed(ctl, yard):
    yard.join("selectel")
    assert "analytics" in [row["name"] for row in ctl.json("cluster", "list")]
    assert settings(ctl.json("cluster", "show", "analytics"))["auto_repair"] is True
    ctl("cluster", "apply", "analytics", "--set", "auto_repair=off", "--yes")
    assert [it["body"] for it in yard.applied()] == [{"cluster": {"enable_autorepair": False}}]
    assert settings(ctl.json("cluster", "show", "analytics"))["auto_repair"] is False


@only("google")
def test_a_template_is_cloned_and_deleted(ctl, yard):
    yard.join("google")
    listed = [row["ref"] for row in ctl.json("template", "list")]
    ref = ctl.json("template", "create", "--like", listed[0], "--name", "spare", "--yes")["ref"]
    assert ctl.json("template", "show", "spare")["ref"] == ref
    yard.confirmed("template", "delete", "spare")
    ctl("sync")
    assert [row["ref"] for row in ctl.json("template", "list")] == listed


def test_fields_are_marked(ctl):
    lines = {line.split()[0]: line for line in ctl("fields", "selectel").stdout.splitlines()}
    assert "required,create-only" in lines["zones"]
    assert "write-only" in lines["key_pair"]
    assert "sensitive" in lines["user_data"]
    assert "@FILE" in lines["user_data"]
    assert "output" in lines["created"]
    assert "auto_repair" in ctl("fields", "selectel", "--kind", "cluster").stdout
