//! Pools as `google_gkeonprem_bare_metal_node_pool`.

use super::{BareMetal, COLLECTIONS, fields::*, values::cluster_of};
use crate::{
    google::{items, links},
    iac::{Mapping, Schema, TAINT_COLUMNS, output, place, seed, setting},
    taint_effect,
};
use nodeyard_model::{Kind, Ref, Resource, Taint, Value, field::id, machines};
use serde_json::{Value as Json, json};
use std::sync::LazyLock;

static SCHEMAS: LazyLock<[Schema; 1]> = LazyLock::new(|| {
    let attributes = vec![
        place("project", |it| Some(it.reference.scope().id().into())),
        place("location", |it| Some(cluster_of(&it.reference).path().split_once('/')?.0.into())),
        place("bare_metal_cluster", |it| {
            Some(links::last(cluster_of(&it.reference).path()).into())
        }),
        setting("name", id::NAME).tidied(|it| it.as_str().map(links::last).into()),
        setting("display_name", DISPLAY_NAME),
        // In a state, `annotations` holds only those that the code has set.
        seed("annotations", ANNOTATIONS).entries(),
        output("effective_annotations", ANNOTATIONS).entries().tidied(without_googles),
        setting("node_pool_config.operating_system", OPERATING_SYSTEM).default(LINUX),
        setting("node_pool_config.labels", id::LABELS).entries(),
        setting("node_pool_config.node_configs", id::MACHINES)
            .blocks("node_configs", &["node_ip", "labels"])
            .from(node_configs),
        setting("node_pool_config.taints", id::TAINTS)
            .blocks("taints", TAINT_COLUMNS)
            .from(taints)
            .unless(|taints| {
                let refused = items(taints).any(|taint| taint["effect"] == "NO_SCHEDULE");
                refused.then_some("as the provider refuses the effect NO_SCHEDULE")
            }),
    ];
    [Schema {
        kind: Kind::Group,
        source: "hashicorp/google",
        terraform: "google_gkeonprem_bare_metal_node_pool",
        pulumi: &[
            "gcp:gkeonprem/bareMetalNodePool:BareMetalNodePool",
            "google-native:gkeonprem/v1:BareMetalNodePool",
        ],
        attributes,
    }]
});

impl Mapping for BareMetal {
    fn schemas(&self) -> &'static [Schema] {
        &*SCHEMAS
    }

    fn import_id(&self, reference: &Ref) -> String {
        let named = COLLECTIONS.into_iter().zip(reference.path().split('/'));
        let named: String =
            named.map(|(collection, name)| format!("/{collection}/{name}")).collect();
        format!("projects/{}{named}", reference.scope().id())
    }

    fn id_in_state<'a>(&self, recorded: &'a str) -> &'a str {
        links::relative(recorded)
    }

    fn caveats(&self, pool: &Resource) -> Vec<String> {
        let has =
            |field| pool.value(field).is_some_and(|it| !it.is_empty() && *it != Value::Flag(false));
        let kubelet = [PULL_RATE, PULL_BURST, PARALLEL_PULLS].into_iter().any(has).then_some(
            "The provider sends the pool's configuration whole, so changing its machines, labels or taints clears its image pull settings.",
        );
        let annotations = has(ANNOTATIONS).then_some(
            "The provider does not import annotations, so changes to them are ignored until you take them off that list.",
        );
        [kubelet, annotations].into_iter().flatten().map(String::from).collect()
    }
}

fn without_googles(mut annotations: Json) -> Json {
    if let Some(all) = annotations.as_object_mut() {
        all.retain(|key, _| !key.starts_with(GOOGLES_PREFIX));
    }
    annotations
}

/// To the provider another order is a change, so machines keep the order that Google has them in.
fn node_configs(pool: &Resource) -> Option<Json> {
    let listed = &pool.raw["nodePoolConfig"]["nodeConfigs"];
    let mut all = Vec::from_iter(pool.value(id::MACHINES)?.as_map()?);
    all.sort_by_cached_key(|(address, _)| {
        items(listed).position(|it| it["nodeIp"] == **address).unwrap_or(usize::MAX)
    });
    let config = |(address, labels): (&String, &String)| json!({"node_ip": address, "labels": machines::split_labels(labels)});
    Some(all.into_iter().map(config).collect())
}

fn taints(pool: &Resource) -> Option<Json> {
    let taint = |Taint { key, value, effect }: &Taint| {
        let googles = taint_effect::to_enum(effect);
        json!({"key": key, "value": Some(value).filter(|it| !it.is_empty()), "effect": googles})
    };
    Some(
        pool.value(id::TAINTS)
            .and_then(Value::as_taints)
            .into_iter()
            .flatten()
            .map(taint)
            .collect(),
    )
}
