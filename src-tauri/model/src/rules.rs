//! The pure half of a provider: what planning asks of it.

use crate::{
    Act, Action, Choice, Context, Edit, Effect, Field, Kind, Proposal, Resource, Rollout, Values,
    check::Check, field::id, impact::Price, read_back,
};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::collections::BTreeMap;

pub trait Rules: Send + Sync {
    /// In the order in which they are shown.
    fn fields(&self, kind: Kind) -> &[Field];

    /// How one field behaves under a proposal. Errors must concern only what the proposal touches:
    /// an odd value that is already there never blocks another edit.
    fn advise(&self, field: &Field, proposal: &Proposal) -> Advice;

    /// The request for one write. An update changes the edited parts and nothing else.
    fn request(&self, proposal: &Proposal) -> Request;

    /// Whether the resource can take such a write now.
    fn gate(&self, context: &Context, act: &Act) -> Gate;

    /// Where resources of this kind are created, if Nodeyard creates them.
    fn home(&self, kind: Kind) -> Option<Home> {
        (kind == Kind::Group).then_some(Home::Cluster)
    }

    /// Which other resources the rules need to see.
    fn reach(&self, _kind: Kind) -> Reach {
        Reach::Nothing
    }

    /// The lookups that the pickers and rules use.
    fn lookups(&self, kind: Kind) -> Vec<&'static str> {
        self.fields(kind).iter().flat_map(|field| field.kind.lookups()).collect()
    }

    /// What a new resource starts with, so that few decisions are left.
    fn defaults(&self, _context: &Context) -> Values {
        Values::new()
    }

    /// Fits the values that a new resource takes from another one or from a preset to its own
    /// place. Says in sentences what it drops, and what `source` has that no field holds.
    fn adapt(
        &self,
        _context: &Context,
        _source: Option<&Resource>,
        _values: &mut Values,
    ) -> Vec<String> {
        vec![]
    }

    /// Further edits that the cloud requires along with the proposed ones.
    fn implied(&self, _proposal: &Proposal) -> Vec<Edit> {
        vec![]
    }

    /// Updates the outputs that follow from the edits, such as the RAM of a new flavor. What is
    /// no longer known is removed.
    fn derive(&self, _proposal: &Proposal, _outcome: &mut Values) {}

    /// How many nodes an autoscaled group is left with, where the write itself sets that.
    fn size_after(&self, _proposal: &Proposal) -> Option<u32> {
        None
    }

    /// Ids of the nodes that a smaller size removes, where the request names them.
    fn leaving(&self, _proposal: &Proposal) -> Vec<String> {
        vec![]
    }

    /// How many nodes the cloud adds and takes down at a time in restarting or recreating them. An
    /// effect that these are not known to govern says so with `all_at_once`.
    fn limits(&self, proposal: &Proposal) -> Option<Rollout> {
        proposal.after(id::ROLLOUT)?.as_rollout()
    }

    /// The fields that set those limits, which Review lets the user change on the spot. They are
    /// split off the write that holds them and sent before it, so that they govern its rollout.
    fn limit_fields(&self) -> &'static [&'static str] {
        &[id::ROLLOUT]
    }

    /// What one node with these values costs, where a dated price is known.
    fn price(&self, _values: &Values) -> Option<Price> {
        None
    }

    /// How much of each quota, by its id, one node with these values uses. Empty if not known.
    fn demand(&self, _context: &Context, _values: &Values) -> BTreeMap<String, f64> {
        BTreeMap::new()
    }

    /// An update's edits as the writes that the cloud needs, in order.
    fn split(&self, proposal: &Proposal) -> Vec<Vec<Edit>> {
        vec![proposal.edits.clone()]
    }

    /// What Review should say beyond the checks that every provider gets.
    fn checks(&self, _proposal: &Proposal) -> Vec<Check> {
        vec![]
    }

    /// What runs on the nodes of a group that is in no cluster, and keeps it from being deleted.
    fn occupancy(&self, _context: &Context) -> Option<String> {
        None
    }

    fn actions(&self, _context: &Context) -> Vec<Action> {
        vec![]
    }

    /// Whether an edit shows in the resource; none if that cannot be told.
    fn shows(&self, edit: &Edit, resource: &Resource) -> Option<bool> {
        read_back::shows(self.fields(resource.reference.kind()), edit, resource)
    }

    /// Whether an action's result shows; none if that cannot be told.
    fn action_shows(&self, _id: &str, _nodes: &[String], _context: &Context) -> Option<bool> {
        None
    }

    /// Whether a resource has the identity that a creation asks for. That finds a name already
    /// taken, and the result of a creation that was not answered with an id.
    fn is_namesake(&self, creation: &Proposal, other: &Resource) -> bool {
        creation.name().is_some()
            && creation.name() == other.name.as_deref()
            && creation.context.resource.cluster == other.cluster
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Cluster,
    Scope,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Nothing,
    /// The groups of the same cluster, or of this one.
    Cluster,
    /// Every group of the scope.
    Scope,
}

#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// The field does not apply to this resource. A new resource does not send it.
    pub hidden: bool,
    /// Why it cannot be changed on this resource.
    pub locked: Option<String>,
    /// With none, a picker offers its whole lookup.
    pub options: Vec<Choice>,
    /// The same for a table's pickers, by column id.
    pub columns: BTreeMap<&'static str, Vec<Choice>>,
    pub hint: Option<String>,
    pub errors: Vec<String>,
    /// Replaces the field's declared effect.
    pub effect: Option<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Gate {
    Open,
    /// Something is under way that will end by itself.
    Wait(String),
    Closed(String),
}

/// A write as it is reviewed and journaled. It holds no host, token or sensitive value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Request {
    pub method: String,
    /// With its query, if it has one.
    pub path: String,
    /// JSON.
    pub body: Option<String>,
    /// It adds to what is there, so that a repeat would add again. Creations and actions are
    /// always taken to be so.
    pub relative: bool,
}

impl Advice {
    pub fn all_options(&self) -> Vec<Choice> {
        self.options.iter().chain(self.columns.values().flatten()).cloned().collect()
    }
}

impl Request {
    pub fn bare(method: &str, path: String) -> Self {
        Request { method: method.into(), path, body: None, relative: false }
    }

    pub fn json(method: &str, path: String, body: &serde_json::Value) -> Self {
        Request { body: Some(format!("{body:#}")), ..Request::bare(method, path) }
    }

    pub fn relative(self) -> Self {
        Request { relative: true, ..self }
    }
}
