//! Optional access to the clusters' Kubernetes APIs.
//!
//! What a cluster says is kept apart from the cache, so it can add to the cloud's facts and never
//! spoil them. Nothing is cordoned or evicted on a doubtful match, or for a read-only account.

mod access;
mod latest;
mod link;
mod nodes;
mod rehearsal;

pub use access::{Access, Outcome, Way};
pub(crate) use link::Clients;
pub use nodes::{ClusterView, NodePresence, SeenNode, Standing};
pub use nodeyard_clouds::kubernetes::Demands;

use crate::{Code, Engine, Error, Result, provider};
use link::Link;
use nodeyard_model::{
    Context, words,
    workloads::{
        self, ClusterNode, Eviction, Member, Pod, Tenant,
        matching::{Matched, Matcher},
    },
};
use std::sync::Arc;

/// A group's nodes as its cluster lists them just now, and the calls that a drain makes.
pub(crate) struct Members {
    pub nodes: Vec<Member>,
    link: Arc<Link>,
    /// Set where the account may not write.
    refusal: Option<Error>,
}

impl Members {
    /// Says so if more than `tolerated` of these nodes of the cloud's are not found in the cluster.
    pub fn shortfall(&self, group: &Context, ids: &[String], tolerated: u32) -> Option<String> {
        match workloads::strays(group, ids, &self.nodes) {
            None => Some("The group's nodes could not be read from its cloud.".into()),
            Some(strays) => (strays > tolerated).then(|| {
                format!(
                    "The cloud has {} that the cluster does not list.",
                    words::count(strays, "node")
                )
            }),
        }
    }

    /// Sets or lifts the cordon together with the mark that makes it Nodeyard's. Someone else's
    /// cordon is left as it is.
    pub async fn cordon(&self, node: &str, on: bool) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        self.link.call(|door| async move { door.cordon(node, on).await }).await
    }

    /// Leaves out what `kubectl drain --ignore-daemonsets` leaves, and pods that have finished.
    pub async fn tenants(&self, node: &str) -> Result<Vec<Tenant>> {
        let pods = self.link.call(|door| async move { door.pods(Some(node)).await }).await?;
        Ok(pods.iter().filter(|it| !it.is_resident()).map(Pod::tenant).collect())
    }

    pub async fn evict(&self, pod: &Tenant) -> Result<Eviction> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        self.link.call(|door| async move { door.evict(pod).await }).await
    }
}

impl Engine {
    /// None if the group's cluster has no access, or it is in no cluster. `Code::Conflict` if the
    /// match is uncertain. A list with no nodes is returned as it is.
    pub(crate) async fn members(&self, group: &Context) -> Result<Option<Members>> {
        let Some(cluster) = &group.resource.cluster else { return Ok(None) };
        let Some(link) = self.link(cluster).await? else { return Ok(None) };
        let listed = link.call(|door| async move { door.nodes().await }).await?;
        let group = self.among_neighbours(group);
        let matched = self.matched(&group, &listed)?;
        let nodes =
            matched.map_err(|why| Error::new(Code::Conflict, uncertain(&group, &why)))?.members();
        let account = cluster.account();
        let refusal = self.store.account(account)?.settings.read_only.then(|| {
            let message = format!("{account} is read-only, so nothing is cordoned or evicted.");
            Error::new(Code::Denied, message)
        });
        Ok(Some(Members { nodes, link, refusal }))
    }

    /// The inner error says why the match is uncertain.
    fn matched<'a>(
        &self,
        group: &'a Context,
        nodes: &'a [ClusterNode],
    ) -> Result<std::result::Result<Matched<'a>, String>> {
        Ok(self
            .matcher(group, nodes)?
            .decide(self.store.selector(&group.resource.reference)?.as_ref()))
    }

    fn matcher<'a>(&self, group: &'a Context, nodes: &'a [ClusterNode]) -> Result<Matcher<'a>> {
        let clues = provider(group.resource.reference.provider())?.clues(&group.resource);
        let access = group.resource.cluster.as_ref().map(|it| self.store.access(it)).transpose()?;
        let by_kubeconfig = access.is_some_and(|it| matches!(it.way, Way::Kubeconfig { .. }));
        Ok(Matcher { group, clues, nodes, by_kubeconfig })
    }
}

fn uncertain(group: &Context, why: &str) -> String {
    let title = group.resource.title();
    format!(
        "It is not certain which nodes are those of {title}. {why} Confirm a selector for them."
    )
}
