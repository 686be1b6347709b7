"""Groups as the sandbox holds them, and where each cloud keeps what the soak changes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

Path = tuple[str, ...]
Facts = dict[Path, Any]

# What a cloud itself changes on any write.
VOLATILE = {"status", "state", "nodes", "updated_at", "updateTime", "etag", "fingerprint"}


@dataclass(frozen=True)
class Shape:
    """Dotted paths in a group's JSON. One is empty where the cloud has no such thing."""

    size: str = ""
    most: str = ""
    labels: str = ""
    taints: str = ""
    machines: str = ""
    no_schedule: str = "NoSchedule"
    # One more field: its id, its path and some values.
    setting: tuple[str, str, list] | None = None


@dataclass(frozen=True)
class Provider:
    id: str
    cloud: str
    shape: Shape
    # The groups of the default fleet that stay. The first is the original of every clone.
    fleet: list[str]
    # Part of the path of a paged listing.
    listing: str
    # How work can be made to end without leaving its group or cluster unfit for more.
    bad_endings: list[str] = field(default_factory=lambda: ["fail", "ignore"])
    has_etags: bool = False


WORDS = ["alpha", "beta", "gamma", "delta"]
FIRST_GENERATION = Shape("node_count", "max_nodes", "labels", "taints")
PROVIDERS = [
    Provider(
        "yandex",
        "yandex",
        Shape(
            "scalePolicy.fixedScale.size",
            "scalePolicy.autoScale.maxSize",
            "nodeLabels",
            "nodeTaints",
            no_schedule="NO_SCHEDULE",
            setting=("description", "description", WORDS),
        ),
        ["ingress", "api-workers", "gpu-inference"],
        "/nodeGroups?",
    ),
    Provider(
        "selectel",
        "selectel",
        Shape("size", "autoscale_max_nodes", "labels", "taints"),
        ["monitoring", "etl", "spark"],
        "/tasks?",
        bad_endings=["ignore"],
    ),
    Provider(
        "vkcloud",
        "vkcloud",
        Shape(
            "scale_spec.fixed_scale.size",
            "scale_spec.auto_scale.max_size",
            "labels",
            "taints",
            setting=("upgrade_chunk", "parallel_upgrade_chunk", [10, 20, 50, 75]),
        ),
        ["storefront", "search", "checkout", "erp-workers", "erp-batch", "crm-workers"],
        "/nodegroups?",
        bad_endings=["ignore"],
    ),
    Provider(
        "sole_tenant",
        "google",
        Shape(
            "size",
            "autoscalingPolicy.maxNodes",
            setting=("sharing", "shareSettings.shareType", ["LOCAL", "ORGANIZATION"]),
        ),
        ["licence-hosts", "render-hosts"],
        "/aggregated/nodeGroups",
    ),
    Provider(
        "bare_metal",
        "google",
        Shape(
            labels="nodePoolConfig.labels",
            taints="nodePoolConfig.taints",
            machines="nodePoolConfig.nodeConfigs",
            no_schedule="NO_SCHEDULE",
            setting=("display_name", "displayName", WORDS),
        ),
        ["edge-workers", "edge-storage", "factory-line"],
        "/bareMetalNodePools?",
        has_etags=True,
    ),
]


def path_of(dotted: str, *keys: str) -> Path:
    return (*dotted.split("."), *keys)


def key_of(item: Any) -> str | None:
    """What names a label, a taint or a machine in its list."""
    return item.get("key") or item.get("nodeIp") if isinstance(item, dict) else None


def facts_of(json: dict) -> Facts:
    """Every value by its path. A number is text, as the clouds write it either way."""

    def leaves(path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from leaves((*path, key), inner)
        elif isinstance(value, list) and all(map(key_of, value)):
            keys = [key_of(item) for item in value]
            for at, item in enumerate(value):
                yield (*path, keys[at] + "+" * keys[:at].count(keys[at])), item
        else:
            yield path, str(value) if type(value) is int else value

    return dict(leaves((), {key: it for key, it in json.items() if key not in VOLATILE}))


@dataclass(frozen=True)
class Change:
    """One fact takes a value, or with None goes."""

    path: Path
    value: Any

    def made_in(self, facts: Facts) -> Facts:
        changed = facts | {self.path: self.value}
        return {path: value for path, value in changed.items() if value is not None}

    def holds_in(self, facts: Facts) -> bool:
        return facts.get(self.path) == self.value


class Group:
    def __init__(self, provider: Provider, described: dict):
        self.id, self.name, self.json = described["id"], described["name"], described["json"]
        self.nodes, self.path = described["nodes"], urlsplit(described["url"]).path
        self.shape = FIRST_GENERATION if "node_count" in self.json else provider.shape
        self.facts, self.read_at = facts_of(self.json), self.path
        # So it is in VK Cloud's second generation.
        self.is_read_with_its_cluster = "scale_spec" in self.json
        if self.is_read_with_its_cluster:
            self.read_at = f"/vkcloud/managed-k8s/clusters/{self.json['cluster_id']}"
        # Selectel's size is the length of its list of nodes.
        self.states_its_size = "enable_autoscale" not in self.json
        if not self.states_its_size:
            self.facts[("size",)] = str(self.nodes)

    @property
    def is_autoscaled(self) -> bool:
        switches = [self.json.get("enable_autoscale"), self.json.get("autoscaling_enabled")]
        is_implied = "." in self.shape.most and path_of(self.shape.most) in self.facts
        return is_implied or any(switches)

    def keys(self, dotted: str) -> list[str]:
        return [path[-1] for path in self.facts if path[:-1] == path_of(dotted)]

    def label(self, key: str, value: str | None) -> Change:
        is_listed = value and self.shape is FIRST_GENERATION
        pair = {"key": key, "value": value}
        return Change(path_of(self.shape.labels, key), pair if is_listed else value)

    def taint(self, key: str, value: str | None) -> Change:
        taint = value and {"key": key, "value": value, "effect": self.shape.no_schedule}
        return Change(path_of(self.shape.taints, key), taint)

    def patch(self, change: Change) -> dict:
        """The merge patch that gives a fact its value."""
        path, value = change.path, change.value
        if key := key_of(value):
            path, listed = path[:-1], self.json
            for part in path:
                listed = listed.get(part, [])
            value = [it for it in listed if key_of(it) != key] + [value]
        elif value.isdigit() and "scalePolicy" not in path:
            value = int(value)
        for part in reversed(path):
            value = {part: value}
        return value
