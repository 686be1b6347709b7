//! All that planning may know about one resource. Each part has an age or is unknown.

use crate::{Choice, Node, Resource, Time, quota::Quota, secret::Secrets};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Aged<T> {
    pub value: T,
    /// When the reading began.
    pub at: Time,
}

#[derive(Clone, Debug)]
pub struct Context {
    pub resource: Resource,
    pub read_at: Time,
    pub cluster: Option<Aged<Resource>>,
    pub nodes: Option<Aged<Vec<Node>>>,
    /// Options from the cloud, by the lookup's name.
    pub lookups: BTreeMap<String, Aged<Vec<Choice>>>,
    /// Other resources, as far as the provider's [`crate::Reach`] goes.
    pub neighbours: Vec<Resource>,
    /// The sensitive values, in a context that is fresh from the cloud.
    pub secrets: Secrets,
    /// The cloud's quotas for the group, or why they are not known.
    pub quotas: Result<Vec<Quota>, String>,
}

impl Context {
    pub fn of(resource: Resource, read_at: Time) -> Self {
        Context {
            resource,
            read_at,
            cluster: None,
            nodes: None,
            lookups: BTreeMap::new(),
            neighbours: vec![],
            secrets: Secrets::new(),
            quotas: Err("The quotas have not been read.".into()),
        }
    }

    pub fn cluster(&self) -> Option<&Resource> {
        self.cluster.as_ref().map(|cluster| &cluster.value)
    }

    pub fn nodes(&self) -> Option<&[Node]> {
        self.nodes.as_ref().map(|nodes| nodes.value.as_slice())
    }

    pub fn node_count(&self) -> Option<u32> {
        self.nodes().map(|nodes| nodes.len() as u32).or(self.resource.size)
    }

    /// Empty while the lookup is unknown.
    pub fn lookup(&self, name: &str) -> &[Choice] {
        self.lookups.get(name).map_or(&[], |found| &found.value)
    }
}
