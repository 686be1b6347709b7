//! What a simulated cloud provides. A new cloud is one module and one entry in [`CLOUDS`].

use serde_json::Value;

use crate::{
    Error,
    selectel::Selectel,
    wire::{Call, Reply},
    work::Event,
    world::{Cluster, Group, World},
    yandex::Yandex,
};

pub static CLOUDS: &[&dyn Cloud] = &[&Yandex, &Selectel];

pub fn named(name: &str) -> Option<&'static dyn Cloud> {
    CLOUDS.iter().copied().find(|cloud| cloud.name() == name)
}

/// An account's credential file, and what the manifest says beside it.
pub struct Credential {
    pub account: &'static str,
    pub scope: &'static str,
    pub file_name: String,
    pub text: String,
    pub password: Option<String>,
    pub token_prefix: &'static str,
}

pub trait Cloud: Sync {
    fn name(&self) -> &'static str;

    fn accounts(&self) -> Vec<&'static str>;

    fn credentials(&self, world: &mut World) -> Result<Vec<Credential>, Error>;

    /// Adds this cloud's share of the default fleet.
    fn populate(&self, world: &mut World);

    /// A cluster of a generated fleet, with a member for each of `serials`.
    fn generate_cluster(
        &self,
        world: &mut World,
        account: &str,
        serials: std::ops::Range<usize>,
    ) -> Cluster;

    /// A member of a generated cluster that nothing has changed yet. It follows from its id
    /// alone, so a large fleet costs neither memory nor disk.
    fn generate_group(&self, cluster: &Cluster, id: &str) -> Group;

    /// Answers a call, or `None` if the path is not this cloud's.
    fn serve(&self, world: &mut World, call: &Call) -> Option<Reply>;

    /// Shows a turn in a group's work on the group and on its operation.
    fn report(&self, group: &mut Group, operation: Option<&mut Value>, event: Event);

    /// The group as the cloud's GET shows it.
    fn show(&self, cluster: &Cluster, group: &Group) -> Value;

    fn group_name(&self, group: &Group) -> String;

    fn group_path(&self, cluster: &Cluster, group: &Group) -> String;

    fn zones(&self, group: &Value) -> Vec<String>;

    /// Whether a group whose creation failed stays, to be deleted by hand.
    fn keeps_failed_creation(&self) -> bool;

    /// The node count that the group's own JSON dictates, if it does.
    fn fixed_size(&self, _group: &Value) -> Option<usize> {
        None
    }
}
