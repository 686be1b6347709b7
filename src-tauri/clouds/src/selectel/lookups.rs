//! The options of the pickers. Managed Kubernetes lists none, so each comes from another service.

use super::fields::lookup;
use crate::{
    Result,
    http::address,
    keystone::{self, Keystone, nova},
    reading,
};
use nodeyard_model::{Choice, Context, Value};
use serde_json::Value as Json;
use std::collections::BTreeSet;

pub async fn options(keystone: &Keystone, context: &Context, name: &str) -> Result<Vec<Choice>> {
    let scope = context.resource.reference.scope();
    let (items, pointer) = match name {
        nova::FLAVORS => return keystone.flavor_options(context).await,
        lookup::DISK_TYPES => {
            let volumes = keystone.service(&scope, "volumev3").await?;
            (volumes.list("/types", "volume_types").await?, "/name")
        }
        lookup::KEY_PAIRS => {
            let compute = keystone.service(&scope, nova::SERVICE).await?;
            (compute.list("/os-keypairs", "keypairs").await?, "/keypair/name")
        }
        // The list of zones proper may need a role on the account. Quotas name them too.
        lookup::ZONES => {
            let quotas = keystone.service(&scope, "quota-manager").await?;
            let (_, project) = keystone::place(&scope)?;
            let url = quotas.url(&address::path(&["projects", project, "quotas"]))?;
            let url = address::with_query(url, &[("resource", "compute_cores")]);
            let reply: Json = quotas.api.get(&url).await?;
            (reply["quotas"]["compute_cores"].as_array().cloned().unwrap_or_default(), "/zone")
        }
        _ => return Err(reading::no_lookup(name)),
    };
    let names: BTreeSet<_> = items.iter().filter_map(|it| it.pointer(pointer)?.as_str()).collect();
    Ok(names.into_iter().map(|name| Choice::new(Value::text(name), None)).collect())
}
