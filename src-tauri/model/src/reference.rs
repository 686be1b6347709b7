//! Addresses of scopes and resources.
//!
//! A reference holds everything needed to find its resource in the cloud, so drafts, history and
//! runs outlive the cache.

use serde::{Deserialize, Serialize};
use specta::Type;
use std::{fmt, sync::Arc};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type,
)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Group,
    Cluster,
    Template,
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Group, Kind::Cluster, Kind::Template];

    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Group => "group",
            Kind::Cluster => "cluster",
            Kind::Template => "template",
        }
    }
}

/// What one listing covers: `account/provider/scope`. None of the three holds a slash.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type)]
#[serde(transparent)]
pub struct ScopeRef(String);

impl ScopeRef {
    pub fn new(account: &str, provider: &str, scope: &str) -> Self {
        Self(format!("{account}/{provider}/{scope}"))
    }

    pub fn account(&self) -> &str {
        segment(&self.0, 0)
    }

    pub fn provider(&self) -> &str {
        segment(&self.0, 1)
    }

    /// The provider's own name for the scope, such as a folder id.
    pub fn id(&self) -> &str {
        segment(&self.0, 2)
    }

    pub fn resource(&self, kind: Kind, path: &str) -> Ref {
        format!("{}/{}/{path}", self.0, kind.as_str()).into()
    }

    /// Stands for a resource that is yet to be created. `token` tells drafts apart.
    pub fn unborn(&self, kind: Kind, token: &str, cluster: Option<&Ref>) -> Ref {
        self.resource(kind, &format!("+{token}/{}", cluster.map_or("", Ref::path)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// One resource: `account/provider/scope/kind/path`. Only the path may hold slashes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type)]
#[serde(transparent)]
pub struct Ref(#[specta(type = String)] Arc<str>);

impl Ref {
    /// A preset is a draft of a new group that belongs to no account.
    pub fn preset(provider: &str, name: &str) -> Ref {
        ScopeRef::new("", provider, "").unborn(Kind::Group, name, None)
    }

    pub fn preset_name(&self) -> Option<&str> {
        self.unborn_parts().filter(|_| self.account().is_empty()).map(|(name, _)| name)
    }

    pub fn is_unborn(&self) -> bool {
        self.unborn_parts().is_some()
    }

    /// The cluster that an unborn resource is to be created in.
    pub fn unborn_cluster(&self) -> Option<Ref> {
        let (_, cluster) = self.unborn_parts().filter(|(_, cluster)| !cluster.is_empty())?;
        Some(self.scope().resource(Kind::Cluster, cluster))
    }

    fn unborn_parts(&self) -> Option<(&str, &str)> {
        self.path().strip_prefix('+')?.split_once('/')
    }

    pub fn account(&self) -> &str {
        segment(&self.0, 0)
    }

    pub fn provider(&self) -> &str {
        segment(&self.0, 1)
    }

    pub fn scope(&self) -> ScopeRef {
        ScopeRef::new(self.account(), self.provider(), segment(&self.0, 2))
    }

    pub fn kind(&self) -> Kind {
        let name = segment(&self.0, 3);
        Kind::ALL.into_iter().find(|kind| kind.as_str() == name).unwrap_or(Kind::Group)
    }

    /// What the provider needs, within the scope, to address the resource.
    pub fn path(&self) -> &str {
        segment(&self.0, 4)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn segment(reference: &str, index: usize) -> &str {
    reference.splitn(5, '/').nth(index).unwrap_or_default()
}

impl From<String> for Ref {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<String> for ScopeRef {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
