//! What the suite must know about each provider's wire format and sandbox fleet.

use serde_json::{Value, json};

pub const SECRET: &str = "planted-secret!";
pub const SECRET_IN_BASE64: &str = "cGxhbnRlZC1zZWNyZXQh";

pub struct Profile {
    pub provider: &'static str,
    pub account: &'static str,
    /// The sandbox's names of two idle groups side by side, and of one elsewhere that can be
    /// deleted. `auto` is autoscaled where the provider has an autoscaler.
    pub fixed: &'static str,
    pub auto: &'static str,
    pub elsewhere: &'static str,
    /// How much shorter every wait is made.
    pub tempo: f64,
    /// Matches the request that lists the groups beside this one.
    pub listing: fn(&Value) -> String,
    pub sign_in: &'static str,
    /// The path of the endpoint that a pasted token needs.
    pub token_endpoint: &'static str,
    pub harmless: Harmless,
    /// JSON pointers to the labels and taints.
    pub labels: &'static str,
    pub taints: &'static str,
    /// Pointers to what a resize changes, and to what the cloud itself changes on any write.
    pub size: &'static [&'static str],
    pub volatile: &'static [&'static str],
    /// Values that no form would accept, and fields that no client knows.
    pub oddities: Value,
    pub malformed: Value,
    /// The member that holds a group's status; none where only its cluster has one.
    pub status: Option<&'static str>,
    /// Whether the cloud says why work failed.
    pub explains_failures: bool,
    /// A sensitive field, a key of it, and a patch that puts [`SECRET`] there.
    pub sensitive: Option<(&'static str, &'static str, Value)>,
    /// What a new group must be told beyond its name and place.
    pub decisions: &'static [(&'static str, &'static str)],
    /// Editable fields that random drafts cannot set validly on `fixed`.
    pub beyond_chance: &'static [&'static str],
}

/// An edit of `fixed` that disturbs nothing, and what other people might do meanwhile.
pub struct Harmless {
    pub field: &'static str,
    pub text: &'static str,
    /// Appears in the group's JSON once the edit is made.
    pub trace: &'static str,
    /// Patches of a group's JSON: the very same edit, a rival one, and another that leaves [`THEIRS`].
    pub same: fn(&Profile, &Value) -> Value,
    pub rival: fn(&Profile, &Value) -> Value,
    pub other: fn(&Profile, &Value) -> Value,
}

pub const THEIRS: &str = "their-mark";

const LABEL: Harmless = Harmless {
    field: "labels",
    text: "mark=my-mark",
    trace: "my-mark",
    same: |profile, group| profile.label(group, "mark", "my-mark"),
    rival: |profile, group| profile.label(group, "mark", "rival"),
    other: |profile, group| profile.label(group, "other", THEIRS),
};

impl Profile {
    /// A patch that sets one label, whether the cloud keeps them as a map or as a list.
    pub fn label(&self, group: &Value, key: &str, value: &str) -> Value {
        let labels = match group.pointer(self.labels) {
            Some(Value::Array(pairs)) => {
                let others = pairs.iter().filter(|pair| pair["key"] != key).cloned();
                let mut all: Vec<_> = others.chain([json!({"key": key, "value": value})]).collect();
                all.sort_by_key(|pair| pair["key"].to_string());
                all.into()
            }
            _ => json!({key: value}),
        };
        self.labels
            .rsplit_terminator('/')
            .filter(|it| !it.is_empty())
            .fold(labels, |inner, name| json!({name: inner}))
    }
}

fn odd_taint(effect: &str) -> Value {
    json!([{"key": "odd", "value": "x", "effect": effect}])
}

pub fn yandex() -> Profile {
    Profile {
        provider: "yandex",
        account: "yc-prod",
        fixed: "api-workers",
        auto: "gpu-inference",
        elsewhere: "ledger",
        tempo: 50.0,
        listing: |_| "/nodeGroups?".into(),
        sign_in: "/iam/v1/tokens",
        token_endpoint: "",
        harmless: LABEL,
        labels: "/nodeLabels",
        taints: "/nodeTaints",
        size: &["/scalePolicy"],
        volatile: &[],
        oddities: json!({
            "futureField": {"a": 1},
            "nodeTemplate": {"resourcesSpec": {"memory": "33333333333"}},
            "nodeTaints": odd_taint("FUTURE_EFFECT"),
        }),
        malformed: json!({"scalePolicy": {"fixedScale": {"size": "many"}}}),
        status: Some("status"),
        explains_failures: true,
        sensitive: Some((
            "metadata",
            "token",
            json!({"nodeTemplate": {"metadata": {"token": SECRET}}}),
        )),
        decisions: &[],
        // Each needs another shape, cluster or metadata; the provider's own tests edit them.
        beyond_chance: &["core_fraction", "reserved_pool", "runtime", "ssh_keys", "version"],
    }
}

pub fn selectel() -> Profile {
    Profile {
        provider: "selectel",
        account: "selectel-data",
        fixed: "etl",
        auto: "spark",
        elsewhere: "kafka",
        tempo: 50.0,
        listing: |group| format!("/clusters/{}/nodegroups", group["cluster_id"].as_str().unwrap()),
        sign_in: "/auth/tokens",
        token_endpoint: "/identity/v3",
        harmless: LABEL,
        labels: "/labels",
        taints: "/taints",
        size: &["/nodes"],
        volatile: &["/updated_at"],
        oddities: json!({
            "future_field": {"a": 1},
            "autoscale_min_nodes": 4,
            "autoscale_max_nodes": 9,
            "taints": odd_taint("NoSchedule"),
        }),
        malformed: json!({"nodes": "many"}),
        status: Some("status"),
        explains_failures: true,
        sensitive: Some(("user_data", "", json!({"user_data": SECRET_IN_BASE64}))),
        decisions: &[("flavor", "1019")],
        beyond_chance: &[],
    }
}

pub fn vkcloud() -> Profile {
    Profile {
        provider: "vkcloud",
        account: "vk-prod",
        fixed: "search",
        auto: "checkout",
        elsewhere: "storefront",
        tempo: 200.0,
        listing: |_| "/managed-k8s/clusters".into(),
        token_endpoint: "/vkcloud/infra/identity/v3",
        harmless: LABEL,
        size: &["/scale_spec"],
        volatile: &[],
        oddities: json!({"future_field": {"a": 1}, "parallel_upgrade_chunk": 250, "taints": odd_taint("NoSchedule")}),
        malformed: json!({"scale_spec": {"fixed_scale": {"size": "many"}}}),
        status: None,
        explains_failures: false,
        sensitive: None,
        decisions: &[("flavor", "STD3-16-64")],
        ..selectel()
    }
}

pub fn vkcloud_first() -> Profile {
    Profile {
        fixed: "erp-workers",
        auto: "erp-batch",
        elsewhere: "crm-workers",
        listing: |group| format!("cluster_id={}", group["cluster_id"].as_str().unwrap()),
        size: &["/node_count", "/nodes"],
        volatile: &["/updated_at"],
        oddities: json!({"future_field": {"a": 1}, "max_node_unavailable": 250, "taints": odd_taint("NoSchedule")}),
        malformed: json!({"node_count": "many"}),
        status: Some("state"),
        explains_failures: true,
        ..vkcloud()
    }
}

pub fn sole_tenant() -> Profile {
    Profile {
        provider: "sole_tenant",
        account: "google-corp",
        fixed: "sql-hosts",
        auto: "render-hosts",
        elsewhere: "licence-hosts",
        tempo: 100.0,
        listing: |_| "/aggregated/nodeGroups".into(),
        sign_in: "/token",
        token_endpoint: "",
        harmless: Harmless {
            field: "sharing",
            text: "ORGANIZATION",
            trace: "ORGANIZATION",
            same: |_, _| json!({"shareSettings": {"shareType": "ORGANIZATION"}}),
            rival: |_, _| json!({"shareSettings": {"shareType": "SPECIFIC_PROJECTS", "projectMap": {"42": {"projectId": "42"}}}}),
            other: |_, _| json!({"description": THEIRS}),
        },
        labels: "",
        taints: "",
        size: &["/size"],
        volatile: &["/fingerprint"],
        oddities: json!({"futureField": {"a": 1}, "maintenanceWindow": {"startTime": "13:00-5"}}),
        malformed: json!({"autoscalingPolicy": {"minNodes": "many"}}),
        status: Some("status"),
        explains_failures: true,
        sensitive: None,
        decisions: &[("zone", "europe-west3-a"), ("template", "sql-c3")],
        beyond_chance: &[],
    }
}

pub fn bare_metal() -> Profile {
    Profile {
        provider: "bare_metal",
        fixed: "edge-workers",
        auto: "edge-storage",
        elsewhere: "factory-line",
        listing: |_| "dc1-edge/bareMetalNodePools?".into(),
        harmless: LABEL,
        labels: "/nodePoolConfig/labels",
        taints: "/nodePoolConfig/taints",
        size: &["/nodePoolConfig/nodeConfigs"],
        volatile: &["/etag", "/updateTime", "/status"],
        oddities: json!({"futureField": {"a": 1}, "nodePoolConfig": {"taints": odd_taint("FUTURE_EFFECT")}}),
        malformed: json!({"nodePoolConfig": {"labels": "many"}}),
        status: Some("state"),
        decisions: &[("machines", "10.99.0.1-2")],
        ..sole_tenant()
    }
}
