//! A provider adapts one API. Its pure half plans; its signed-in half, the session, makes calls.

use crate::{Error, Result};
use async_trait::async_trait;
use nodeyard_model::{Choice, Node, Ref, Resource, Rules, ScopeRef, run::Attempt};
use secrecy::SecretString;
use serde::Serialize;
use specta::Type;
use std::time::Duration;

pub trait Provider: Rules {
    fn info(&self) -> ProviderInfo;

    fn pace(&self) -> Pace;

    /// Whether the cloud recognises a repeated write by its idempotency key.
    fn honours_keys(&self) -> bool;

    /// The resource that takes one write at a time on behalf of this one: itself or its cluster.
    fn lock_unit(&self, resource: &Ref) -> Ref;
}

#[derive(Clone, Copy, Debug, Serialize, Type)]
pub struct ProviderInfo {
    pub id: &'static str,
    pub label: &'static str,
    /// Two letters.
    pub mark: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The shortest time between two looks at a write.
    pub poll: Duration,
    /// How long after a write the resource may still read as if nothing had happened.
    pub first_delay: Duration,
}

#[async_trait]
pub trait Session: Send + Sync {
    /// Every group and cluster of the scope. An error means that nothing could be listed.
    async fn list(&self, scope: &ScopeRef) -> Result<Listing>;

    async fn read(&self, reference: &Ref) -> Result<Reading>;

    /// A group's nodes, for a reading that came without them.
    async fn nodes(&self, group: &Resource) -> Result<Vec<Node>>;

    /// The options of a picker, by the lookup's name. They hold for the whole scope.
    async fn lookup(&self, scope: &ScopeRef, name: &str) -> Result<Vec<Choice>>;

    /// A sensitive field's value as text, straight from the cloud.
    async fn reveal(&self, reference: &Ref, field: &str) -> Result<SecretString>;

    /// Ids of the operations that the resource has had, to tell a write's own from them later.
    async fn operations(&self, resource: &Ref) -> Result<Vec<String>>;

    /// Sends the attempt's request, exactly as journaled.
    async fn send(&self, resource: &Ref, attempt: &Attempt) -> Sent;

    /// How a write is going. With no operation to follow, it looks for one that is not among the
    /// attempt's earlier ones; that serves clouds that name none, and recovery after a crash.
    async fn check(
        &self,
        resource: &Ref,
        attempt: &Attempt,
        operation: Option<&str>,
    ) -> Result<Progress>;
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub resource: Resource,
    /// Set where the reply itself holds the nodes.
    pub nodes: Option<Vec<Node>>,
}

#[derive(Debug, Default)]
pub struct Listing {
    pub found: Vec<Reading>,
    /// Outside its gaps, the listing is complete.
    pub gaps: Vec<Gap>,
}

/// A part of a scope that could not be listed or read.
#[derive(Clone, Debug)]
pub struct Gap {
    /// Covers every resource whose reference starts with this one.
    pub under: Ref,
    /// Names the part and the cause.
    pub error: Error,
}

impl Gap {
    pub fn covers(&self, reference: &Ref) -> bool {
        reference.as_str().starts_with(self.under.as_str())
    }
}

#[derive(Debug)]
pub enum Sent {
    Accepted {
        operation: Option<String>,
    },
    /// Certainly not carried out, and trying again would not help.
    Refused(Error),
    /// Certainly not carried out, but it can be later: the cloud is busy, throttling, unreachable
    /// or needs a new sign-in.
    NotNow(Error),
    /// It may have been carried out.
    Unknown(Error),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// The cloud shows no operation that could be this write.
    NoTrace,
    Running,
    Ended,
    /// With the cloud's explanation.
    Failed(String),
}
