//! Selectel Managed Kubernetes, API v1.
//!
//! A scope is `POOL:PROJECT`. A cluster's path is its id, and a group's is `CLUSTER/GROUP`.

mod calls;
mod fields;
mod flavors;
mod rules;
mod tasks;
#[cfg(test)]
mod tests;
mod values;

use crate::{
    Cloud, CloudInfo, Connection, Http, Login, Offer, Pace, Provider, ProviderInfo, Result,
    http::{Dialect, address},
    keystone::{self, Keystone},
};
use nodeyard_model::{Kind, Ref};
use std::{sync::Arc, time::Duration};

const INFO: ProviderInfo = ProviderInfo { id: "selectel", label: "Selectel", mark: "SE" };
const AUTH_URL: &str = "https://cloud.api.selcloud.ru/identity/v3";

static DIALECT: Dialect = keystone::dialect(INFO.label);

pub struct Selectel;

impl Cloud for Selectel {
    fn info(&self) -> CloudInfo {
        CloudInfo {
            id: INFO.id,
            label: INFO.label,
            mark: INFO.mark,
            scope_noun: "project",
            file_help: "The rc.sh of a service user, from the control panel. Nodeyard reads it and never runs it.",
            token_help: "A Keystone token for one project. It lasts up to 24 hours.",
            endpoint_help: "The Keystone address for a pasted token. A file names its own.",
            regions: &[],
            named_clusters: false,
        }
    }

    fn providers(&self) -> &'static [&'static dyn Provider] {
        &[&Selectel]
    }

    fn read_file(&self, text: &str) -> Result<Vec<Offer>> {
        Ok(vec![keystone::read_file(text)?])
    }

    fn read_token(&self, token: &str) -> Result<Offer> {
        keystone::read_token(token)
    }

    fn connect(&self, login: Login, http: Http) -> Result<Arc<dyn Connection>> {
        let name = login.account.clone();
        let keystone = Keystone::new(login, http, &DIALECT, AUTH_URL)?;
        Ok(Arc::new(calls::Account { name, keystone, flavors: Default::default() }))
    }
}

impl Provider for Selectel {
    fn info(&self) -> ProviderInfo {
        INFO
    }

    fn pace(&self) -> Pace {
        Pace { poll: Duration::from_secs(3), first_delay: Duration::from_secs(10) }
    }

    fn honours_keys(&self) -> bool {
        false
    }

    fn lock_unit(&self, resource: &Ref) -> Ref {
        cluster_of(resource)
    }
}

/// The ids of the cluster and of the group, which is empty for a cluster.
fn ids(reference: &Ref) -> (&str, &str) {
    reference.path().split_once('/').unwrap_or((reference.path(), ""))
}

fn cluster_of(reference: &Ref) -> Ref {
    reference.scope().resource(Kind::Cluster, ids(reference).0)
}

fn path_of(reference: &Ref) -> String {
    let (cluster, group) = ids(reference);
    match reference.kind() {
        Kind::Cluster => address::path(&["clusters", cluster]),
        _ => address::path(&["clusters", cluster, "nodegroups", group]),
    }
}
