"""Sets fields through the real client, and tells which paths its requests really carried."""

from collections.abc import Iterable, Iterator

from harness.yard import Yard


class Drive:
    """Keeps count of one catalog's inputs, so that a test cannot pass by skipping one."""

    def __init__(self, yard: Yard, provider: str, kind: str = "group"):
        self.yard = yard
        self.fields = yard.ctl.json("fields", provider, "--kind", kind)
        self.entered: set[str] = set()

    def __call__(self, *command: str, **typed: object) -> str | None:
        """Runs the command to a verified end, and returns the ref of whatever it created."""
        done = self.yard.confirmed(*command, *assignments(typed))
        assert done["run"]["state"] == "done"
        self.entered |= typed.keys()
        return done.get("ref")

    def assert_every_input_was_set(self) -> None:
        assert self.entered == {it["id"] for it in self.fields if not it["output"]}

    def assert_every_editable_field_was_set(self) -> None:
        assert self.entered == {it["id"] for it in self.fields if it["editable"]}


def assignments(typed: dict) -> list[str]:
    return [f"--set={field}={text}" for field, text in typed.items()]


def paths(value: object, above: str = "") -> Iterator[str]:
    """The dotted path of everything in a JSON value. Arrays add no step."""
    if isinstance(value, list):
        for item in value:
            yield from paths(item, above)
    elif isinstance(value, dict):
        for key, member in value.items():
            yield above + key
            yield from paths(member, f"{above}{key}.")


def assert_covered(writable: Iterable[str], carried: Iterable[str], left_out: dict) -> None:
    """Each writable path was carried or is left out with a reason, and no reason is out of date."""
    missing = set(writable) - set(carried)
    unexplained = {path for path in missing if not any(is_under(path, it) for it in left_out)}
    assert not unexplained, f"Neither in the catalog nor left out: {sorted(unexplained)}"
    needless = {it for it in left_out if not any(is_under(path, it) for path in missing)}
    assert not needless, f"Listed as left out, but sent or not in the schema: {sorted(needless)}"


def is_under(path: str, parent: str) -> bool:
    return f"{path}.".startswith(f"{parent}.")
