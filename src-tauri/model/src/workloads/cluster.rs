//! The parts of nodes, pods and disruption budgets that bear on a drain.

use super::{Labels, Selector, Tenant};
use crate::{
    Taint,
    kubernetes::{NO_EXECUTE, PREFER_NO_SCHEDULE},
};
use serde::Deserialize;
use std::collections::BTreeMap;

/// By resource name, in Kubernetes' base units: cores, bytes or pieces.
pub type Amounts = BTreeMap<String, f64>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterNode {
    pub name: String,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    /// Its internal addresses.
    pub addresses: Vec<String>,
    /// The last segment of its provider id.
    pub machine_id: Option<String>,
    pub ready: bool,
    /// Why it is not ready, in the kubelet's words.
    pub complaint: Option<String>,
    pub cordoned: bool,
    pub cordoned_here: bool,
    pub allocatable: Amounts,
}

/// A pod that has not finished.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pod {
    pub namespace: String,
    pub name: String,
    pub uid: String,
    pub node: Option<String>,
    pub labels: Labels,
    pub controller: Option<Controller>,
    /// The kubelet's own, which the API cannot remove.
    pub mirror: bool,
    pub pending: bool,
    pub ready: bool,
    pub terminating: bool,
    pub empty_dir: bool,
    pub host_path: bool,
    pub grace_seconds: u32,
    pub requests: Amounts,
    pub node_selector: Selector,
    /// Its required node affinity: alternatives, each on a node's labels and on its name.
    pub affinity: Option<Vec<(Selector, Selector)>>,
    pub tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Controller {
    pub kind: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Toleration {
    pub key: String,
    pub operator: String,
    pub value: String,
    pub effect: String,
    pub toleration_seconds: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Budget {
    pub namespace: String,
    pub name: String,
    /// With none it covers no pod.
    pub selector: Option<Selector>,
    pub allowed: u32,
    pub healthy: u32,
    pub wanted: u32,
    /// Its policy lets a pod that is not ready go at any time.
    pub frees_unhealthy: bool,
}

impl ClusterNode {
    pub fn is_control_plane(&self) -> bool {
        let role = |it| self.labels.contains_key(&format!("node-role.kubernetes.io/{it}"));
        role("control-plane") || role("master")
    }
}

impl Pod {
    pub fn is_run_by(&self, kind: &str) -> bool {
        self.controller.as_ref().is_some_and(|it| it.kind == kind)
    }

    /// Whether it belongs to its node, so that a drain leaves it there.
    pub fn is_resident(&self) -> bool {
        self.mirror || self.is_run_by("DaemonSet")
    }

    pub fn tenant(&self) -> Tenant {
        Tenant {
            namespace: self.namespace.clone(),
            name: self.name.clone(),
            uid: self.uid.clone(),
            terminating: self.terminating,
        }
    }

    /// "Deployment shop/web", or "Pod shop/debug" for one with no controller.
    pub fn workload(&self) -> String {
        match &self.controller {
            Some(Controller { kind, name }) => format!("{kind} {}/{name}", self.namespace),
            None => format!("Pod {}/{}", self.namespace, self.name),
        }
    }

    /// Whether its node selector and affinity let it be scheduled there.
    pub fn wants(&self, node: &ClusterNode) -> bool {
        let admits = |(labels, name): &(Selector, Selector)| {
            // An empty alternative matches no node.
            labels.0.len() + name.0.len() > 0
                && labels.selects(&node.labels)
                && name.0.iter().all(|it| it.holds(Some(&node.name)))
        };
        self.node_selector.selects(&node.labels)
            && self.affinity.as_ref().is_none_or(|terms| terms.iter().any(admits))
    }

    /// Whether the node's lasting taints let it be scheduled there.
    pub fn bears(&self, node: &ClusterNode) -> bool {
        // Kubernetes' own come and go with the node's health and cordon.
        let lasts = |it: &Taint| !it.key.starts_with("node.kubernetes.io/");
        let mut binding =
            node.taints.iter().filter(|it| it.effect != PREFER_NO_SCHEDULE && lasts(it));
        binding.all(|taint| self.tolerations.iter().any(|it| it.tolerates(taint)))
    }

    /// Whether the taint evicts it, at once or when a toleration runs out.
    pub fn is_evicted_by(&self, taint: &Taint) -> bool {
        let toleration = self.tolerations.iter().find(|it| it.tolerates(taint));
        taint.effect == NO_EXECUTE
            && !self.mirror
            && toleration.is_none_or(|it| it.toleration_seconds.is_some())
    }
}

impl Toleration {
    fn tolerates(&self, taint: &Taint) -> bool {
        (self.effect.is_empty() || self.effect == taint.effect)
            && (self.key.is_empty() || self.key == taint.key)
            && (self.operator == "Exists" || self.value == taint.value)
    }
}

impl Budget {
    pub fn title(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    pub fn covers(&self, pod: &Pod) -> bool {
        self.namespace == pod.namespace
            && self.selector.as_ref().is_some_and(|it| it.selects(&pod.labels))
    }

    /// Whether evicting a pod that it covers takes one of the disruptions that it allows.
    pub fn is_spent_on(&self, pod: &Pod) -> bool {
        pod.ready || !(self.frees_unhealthy || self.wanted > 0 && self.healthy >= self.wanted)
    }
}
