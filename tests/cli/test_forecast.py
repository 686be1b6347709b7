"""What `plan` says will happen, and what `options` says can be set."""

import re

import pytest

from harness.damage import execute
from harness.yard import only

pytestmark = only("yandex")


def section(shown: str, title: str) -> list[list[str]]:
    """The cells of each line under that title of a plan."""
    [body] = re.findall(rf"^  {title}\n((?:    .*\n)+)", shown, re.MULTILINE)
    return [re.split(r"  +", line.strip()) for line in body.splitlines()]


def shape(yard, nodes: int, extra: int, unavailable: int) -> None:
    """Gives `ingress` that many nodes, each with 2 vCPU and 8 GiB."""
    resources = {"cores": "2", "memory": str(8 << 30)}
    yard.patch(
        "ingress",
        {
            "scalePolicy": {"fixedScale": {"size": str(nodes)}},
            "deployPolicy": {"maxExpansion": str(extra), "maxUnavailable": str(unavailable)},
            "nodeTemplate": {
                "resourcesSpec": resources,
                "bootDiskSpec": {"diskSize": str(64 << 30)},
            },
        },
    )


def test_a_rollout_shows_its_waves_floor_peak_and_capacity(ctl, yard, yandex):
    shape(yard, 4, extra=0, unavailable=2)
    shown = ctl("plan", "ingress", "--set", "ram=16").stdout
    assert section(shown, "Waves") == [
        ["WAVE", "OLD", "NEW", "UNAVAILABLE"],
        ["1", "2", "0", "2"],
        ["2", "0", "2", "2"],
    ]
    facts = dict(section(shown, "Forecast"))
    assert (facts["Fewest nodes up"], facts["Most nodes"]) == ("2", "4")
    assert facts["Limits"] == "0 extra and 2 unavailable at a time (--set rollout)"
    assert facts["RAM"] == "32 GiB → 64 GiB (+32)"
    assert facts["Duration"].endswith("min (a guess)")
    assert not {"vCPU", "GPUs", "Disk"} & set(facts)


def test_many_waves_are_condensed_and_extra_nodes_count_at_the_peak(ctl, yard, yandex):
    shape(yard, 12, extra=1, unavailable=0)
    shown = ctl("plan", "ingress", "--set", "disk_size=96").stdout
    assert [row[0] for row in section(shown, "Waves")[1:]] == ["1", "2", "3", "…", "10", "11", "12"]
    facts = dict(section(shown, "Forecast"))
    assert facts["Most nodes"].endswith("13")
    assert facts["vCPU"] == "24; +2 at peak"
    # Twelve new disks and the last old one.
    assert facts["Disk"] == "768 GiB → 1,152 GiB (+384); +448 GiB at peak"


def test_the_worst_case_stands_beside_limits_that_may_not_hold(ctl, yard, yandex):
    shape(yard, 4, extra=0, unavailable=1)
    shown = ctl("plan", "ingress", "--taint", "a=b:NoSchedule").stdout
    floor = dict(section(shown, "Forecast"))["Fewest nodes up"]
    assert floor == "at least 3 (0 if the limits do not hold)"
    assert section(shown, "Waves")[-1] == ["at worst, 1", "0", "0", "4"]


def test_a_resize_shows_its_dated_cost_and_its_quota(ctl, yard, yandex):
    command = ["plan", "api-workers", "--size", 12]
    shown = ctl(*command).stdout
    cost = ctl.json(*command)["subjects"][0]["assessment"]["impact"]["cost"]
    told = dict(section(shown, "Forecast"))["Monthly cost"]
    amounts = re.fullmatch(
        rf"([\d,]+) → ([\d,]+) RUB \(\+([\d,]+)\), by list prices of {cost['dated']}", told
    )
    expected = [cost["before"], cost["before"] * 2, cost["before"]]
    figures = [int(it.replace(",", "")) for it in amounts.groups()]
    assert figures == pytest.approx(expected, abs=1)
    assert re.search(r"passed +vCPU quota: Needs \d+ more at peak", shown)
    assert "Waves" not in shown
    # A public address has no known price, so neither has the node.
    assert "cost" not in ctl("plan", "ingress", "--size", 8).stdout


def test_the_duration_is_learned_from_earlier_runs(ctl, yard, yandex):
    ctl("apply", "ingress", "--size", 5, "--yes")
    assert "(from 1 earlier run of this group)" in ctl("plan", "ingress", "--size", 6).stdout
    assert "(from 1 earlier run on this cloud)" in ctl("plan", "system", "--size", 6).stdout


@only("vkcloud")
def test_an_option_of_a_place_can_be_set_and_leaves_no_draft(ctl, yard, data_dir):
    yard.join("vkcloud")
    flavor = ctl.json("options", "flavor", "--in", "shop-msk")[0]
    shown = ctl("options", "flavor", "--in", "shop-msk").stdout
    assert re.search(rf"{flavor['value']} +{flavor['label']}", shown)
    create = ["create", "--in", "shop-msk", "--name", "fresh", "--dry-run"]
    assert flavor["value"] in ctl(*create, "--set", f"flavor={flavor['value']}").stdout
    assert execute(data_dir / "nodeyard.db", "SELECT * FROM drafts") == []


def test_options_of_a_group_cover_numbers_and_a_tables_columns(ctl, yard, yandex):
    shape(yard, 4, extra=0, unavailable=1)
    ram = [it["value"] for it in ctl.json("options", "ram", "ingress")]
    assert "16" in ram
    assert "15" not in ram
    assert re.search(
        r"subnets=\w+ +k8s-ru-central1-a", ctl("options", "interfaces", "ingress").stdout
    )
    assert "ram" in ctl("options", "colour", "ingress", status=2).stderr
