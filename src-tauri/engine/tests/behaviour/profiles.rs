//! What the suite must know about each provider's wire format and sandbox fleet.

use serde_json::{Value, json};

pub const SECRET: &str = "planted-secret!";
pub const SECRET_IN_BASE64: &str = "cGxhbnRlZC1zZWNyZXQh";

pub struct Profile {
    pub provider: &'static str,
    pub account: &'static str,
    /// The sandbox's names of two idle groups in one cluster, and of one in another.
    pub fixed: &'static str,
    pub auto: &'static str,
    pub elsewhere: &'static str,
    pub labels: &'static str,
    pub taints: &'static str,
    /// Matches the request that lists the groups of `fixed`'s scope, and nothing that reads one.
    pub listing: fn(&Value) -> String,
    pub sign_in: &'static str,
    /// The path of the endpoint that a pasted token needs.
    pub token_endpoint: &'static str,
    /// The method of a label edit.
    pub update: &'static str,
    /// Top-level keys that the cloud itself changes on any write.
    pub volatile: &'static [&'static str],
    /// Values that no form would accept, and fields that no client knows.
    pub oddities: fn() -> Value,
    pub malformed: fn() -> Value,
    /// A sensitive field, a key of it, and a patch that puts [`SECRET`] in it.
    pub sensitive: (&'static str, &'static str, fn() -> Value),
}

pub static YANDEX: Profile = Profile {
    provider: "yandex",
    account: "yc-prod",
    fixed: "api-workers",
    auto: "gpu-inference",
    elsewhere: "ledger",
    labels: "nodeLabels",
    taints: "nodeTaints",
    listing: |_| "/nodeGroups?".into(),
    sign_in: "/iam/v1/tokens",
    token_endpoint: "",
    update: "PATCH",
    volatile: &[],
    oddities: || {
        json!({
            "futureField": {"a": 1},
            "nodeTemplate": {"resourcesSpec": {"memory": "33333333333"}},
            "nodeTaints": [{"key": "odd", "value": "x", "effect": "FUTURE_EFFECT"}],
        })
    },
    malformed: || json!({"scalePolicy": {"fixedScale": {"size": "many"}}}),
    sensitive: ("metadata", "token", || json!({"nodeTemplate": {"metadata": {"token": SECRET}}})),
};

pub static SELECTEL: Profile = Profile {
    provider: "selectel",
    account: "selectel-data",
    fixed: "etl",
    auto: "spark",
    elsewhere: "kafka",
    labels: "labels",
    taints: "taints",
    listing: |group| format!("/clusters/{}/nodegroups", group["cluster_id"].as_str().unwrap()),
    sign_in: "/auth/tokens",
    token_endpoint: "/identity/v3",
    update: "PUT",
    volatile: &["updated_at"],
    oddities: || {
        json!({
            "future_field": {"a": 1},
            "autoscale_min_nodes": 4,
            "autoscale_max_nodes": 9,
            "taints": [{"key": "odd", "value": "x", "effect": "NoSchedule"}],
        })
    },
    malformed: || json!({"nodes": "many"}),
    sensitive: ("user_data", "", || json!({"user_data": SECRET_IN_BASE64})),
};
