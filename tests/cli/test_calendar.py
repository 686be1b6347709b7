"""Maintenance windows from the command line, and their export as another program reads it."""

from datetime import UTC, datetime, timedelta

import icalendar
import pytest
import recurring_ical_events

from harness.yard import Yard

# It holds both of Berlin's clock changes.
YEAR = ("--from", "2027-01-04T00:00:00Z", "--to", "2027-11-08T00:00:00Z")


@pytest.fixture
def fleet(yard: Yard) -> Yard:
    """Every account whose cloud keeps windows."""
    for account in ("yc-prod", "yc-staging", "selectel-data", "google-corp"):
        yard.link(account)
    yard.ctl("sync", "--nodes")
    return yard


def day(after: int) -> str:
    return (datetime.now(UTC) + timedelta(days=after)).date().isoformat()


def upgrades(yard: Yard, name: str) -> bool:
    return yard.group(name)["json"]["maintenancePolicy"].get("autoUpgrade", False)


def test_windows_lists_every_occurrence_that_overlaps_the_span(fleet: Yard):
    def listed(query: str, start: str, end: str) -> list[tuple[str, str, str]]:
        found = fleet.ctl.json("windows", query, "--from", start, "--to", end)
        return [(it["ref"], it["start"], it["end"]) for it in found]

    api = fleet.row("api-workers")["ref"]
    wednesday = (api, "2027-01-13T21:00:00Z", "2027-01-14T01:00:00Z")
    assert listed("name:api-workers", "2027-01-14T03:59+03:00", "2027-01-20T21:00") == [wednesday]
    assert listed("name:api-workers", "2027-01-14T01:00:00Z", "2027-01-20") == []

    # A cluster's window is that of each of its groups.
    analytics = listed("cluster:analytics", "2027-01-11", "2027-01-12")
    assert sorted(analytics) == sorted(
        (fleet.row(name)["ref"], "2027-01-11T02:00:00Z", "2027-01-11T04:00:00Z")
        for name in ("etl", "spark")
    )
    shown = fleet.ctl("windows", "cluster:prod-main", *YEAR, "--zone", "Europe/Moscow")
    assert "Thu 14 Jan 00:00–04:00  Wed 21:00–01:00 UTC  api-workers" in shown.stdout
    assert "Not listed: 1 group." in shown.stderr


@pytest.mark.parametrize("extent", [(), ("--all",)], ids=["groups", "all"])
def test_the_export_expands_to_the_listed_occurrences(fleet: Yard, extent: tuple):
    name = "Ночь; a, b \\n " + "long " * 9 + "END:VEVENT"
    berlin = ("--zone", "Europe/Berlin", "--everything")
    fleet.ctl("change-window", "set", name[:63], "--hours", "sat,sun 02:30-05:00", *berlin)
    fleet.ctl("change-window", "set", "late", "--hours", "daily 23:00-02:15", *berlin)
    fleet.ctl("freeze", "set", "spring", "--from", "2027-03-27", "--until", "2027-03-29", *berlin)

    listed = fleet.ctl.json("windows", *YEAR, *extent)
    calendar = icalendar.Calendar.from_ical(fleet.ctl("windows", *YEAR, *extent, "--ics").stdout)
    start, end = (datetime.fromisoformat(it) for it in YEAR[1::2])
    expanded = recurring_ical_events.of(calendar).between(start, end)

    def owner(event: icalendar.Event) -> str:
        kind, _, title = str(event["SUMMARY"]).partition(": ")
        return title if kind in ("Change window", "Freeze") else event["DESCRIPTION"].split()[-1]

    assert sorted((owner(it), it.start, it.end) for it in expanded) == sorted(
        (it["ref"] or it["name"], *(datetime.fromisoformat(it[edge]) for edge in ("start", "end")))
        for it in listed
    )
    assert len({it["UID"] for it in calendar.events}) == len(calendar.events) < len(listed) / 10
    kinds = {it["kind"] for it in listed}
    assert kinds >= {"changeWindow", "freeze"} if extent else kinds == {"window"}


def test_bad_input_is_refused_by_its_cause_and_nothing_is_kept(yard: Yard):
    hours = ("--hours", "mon 01:00-02:00")
    for command, cause in [
        (("windows", "--from", "tomorrow"), "is not a time"),
        (("windows", "--from", "2027-02-30"), "is not a time"),
        (("windows", "--from", "2027-02-02", "--to", "2027-02-01"), "must end after"),
        (("windows", "--from", "1999-01-01", "--to", "2100-01-01"), "ten years"),
        (("windows", "--zone", "Mars/Olympus"), "no time zone"),
        (("windows", "--ics", "--json"), "Choose one"),
        (("change-window", "set", "a", *hours), "Attach it"),
        (("change-window", "set", " ", *hours, "--everything"), "Give it a name"),
        (("change-window", "set", "a", *hours, "--account", "nobody"), "no account"),
        (("change-window", "set", "a", "--hours", "mon 1-2", "--everything"), "days and hours"),
        (("change-window", "remove", "a"), "no change window"),
        (("freeze", "set", "a", "--from", day(2), "--until", day(1), "--everything"), "end later"),
        (("protect", "a", "--from", day(-9), "--until", day(-3), "--everything"), "are over"),
        (("protect", "a"), "--from and --until"),
        (("stagger", "--allow", "01:00-02:00", "--at-once", "0"), "At least one"),
        (("problems", "--fix", "abc"), "no such problem"),
    ]:
        assert cause in yard.ctl(*command, status=2).stderr, command
    assert yard.ctl.json("change-window", "list") == yard.ctl.json("freeze", "list") == []


def test_a_problem_is_dismissed_or_fixed_by_its_id(fleet: Yard):
    def overlaps() -> list[str]:
        found = fleet.ctl.json("problems", "cluster:prod-main")["problems"]
        return [it["id"] for it in found if it["kind"] == "overlap"]

    fleet.ctl("clock", "--zone", "Europe/Moscow")
    [problem] = overlaps()
    assert "prod-main · Thu 02:00–04:00" in fleet.ctl("problems").stdout
    fleet.ctl("problems", "--dismiss", problem)
    assert overlaps() == []
    fleet.ctl("problems", "--undismiss", problem)
    fleet.ctl("problems", "--fix", problem, status=3)
    assert fleet.writes() == []
    fleet.ctl("problems", "--fix", problem, "--yes")
    assert overlaps() == []


def test_stagger_proposes_before_it_writes(fleet: Yard):
    stagger = ("stagger", "provider:selectel", "--zone", "UTC", "--allow")
    refused = fleet.ctl(*stagger, "23:00-04:00", "--yes", status=1)
    assert "This would fit: Allow 2 at once." in refused.stdout

    proposal = fleet.ctl.json(*stagger, "23:00-05:00", "--propose")
    assert [it["after"] for it in proposal["moves"]] == ["Daily 03:00–05:00"]
    assert fleet.writes() == []
    fleet.ctl(*stagger, "23:00-05:00", "--yes")
    assert "No window needs to move." in fleet.ctl(*stagger, "23:00-05:00").stdout


def test_protected_dates_list_what_can_still_happen_and_are_undone(fleet: Yard):
    protect = ("protect", "sale", "--from", day(3), "--until", day(10))
    shown = fleet.ctl(*protect, "--everything", "--dry-run").stdout
    for possible in ("daily window", "RAPID", "mandatory updates", "sole-tenant", "announced"):
        assert possible in shown
    assert fleet.ctl.json("freeze", "list") == fleet.ctl.json("unprotect") == fleet.writes() == []

    fleet.ctl(*protect, "--group", "ingress", "--yes")
    assert (upgrades(fleet, "ingress"), upgrades(fleet, "system")) == (False, True)
    fleet.ctl("freeze", "remove", "sale")
    assert "Auto-upgrades are still off" in fleet.ctl("problems").stdout
    fleet.ctl("unprotect", "sale", "--yes")
    assert upgrades(fleet, "ingress")


def test_dates_that_have_begun_are_protected_past_their_own_freeze_and_no_other(fleet: Yard):
    dates = ("--from", day(-1), "--until", day(3), "--group", "ingress")
    protect = ("protect", "sale", *dates, "--yes")
    assert "would protect nothing" in fleet.ctl(*protect, "--in-window", status=2).stderr

    fleet.ctl("freeze", "set", "tax", *dates)
    refusal = fleet.ctl(*protect, status=3).stderr
    assert '"tax"' in refusal
    assert "--override-freeze" in refusal
    assert "--in-window" not in refusal
    assert fleet.writes() == []

    fleet.ctl("freeze", "remove", "tax")
    run = fleet.ctl.json(*protect)["run"]["id"]
    assert not upgrades(fleet, "ingress")
    assert 'The freeze "sale"' in fleet.ctl("runs", "show", run).stdout
    fleet.ctl("unprotect", "sale", "--yes", status=3)


def test_protection_does_not_claim_accounts_that_it_cannot_change_or_see(yard: Yard):
    yard.join("yandex", "--read-only")
    yard.link("selectel-data")
    found = yard.ctl.json("protect", "sale", "--from", day(3), "--until", day(4), "--everything")
    possible = {it["text"]: it["names"] for it in found["stillPossible"]}
    assert found["drafts"] == []
    assert "api-workers" in possible["Auto-upgrades stay on in a read-only account."]
    assert [names for text, names in possible.items() if "not synced" in text] == ["selectel-data"]


def test_an_overlap_does_not_count_nodes_that_are_not_loaded_as_none(yard: Yard):
    policy = yard.group("ingress")["json"]["maintenancePolicy"]
    yard.patch("batch-spot", {"maintenancePolicy": None})
    yard.patch("batch-spot", {"maintenancePolicy": policy})
    yard.join("yandex")
    assert "at least 10 nodes, with some not counted yet" in yard.ctl("problems").stdout
