//! Who starts operations, and IAM's lookups of their names.

use serde_json::json;

use super::{TENANTS, Tenant, denied, iam, lookups::CREATED, not_found};
use crate::{
    wire::{Answer, Call, Reply},
    world::World,
};

/// A user account that a team shares.
pub const ON_CALL: &str = "ajeu6b1n9d4k7s2q0hmf";
/// The cloud's own account, which no customer may look up.
pub const AUTO_UPGRADE: &str = "ajes3v8c0p5g2l7e1rtd";

/// The manifest's ready token is the CI's.
pub fn of(world: &World, tenant: &Tenant, call: &Call) -> &'static str {
    let is_ready_made = iam::token(world, call).is_ok_and(|token| token.in_manifest);
    if is_ready_made { tenant.ci } else { tenant.service_account }
}

pub fn service_account(tenant: &Tenant, id: &str) -> Answer {
    let is_foreign = TENANTS.iter().any(|other| [other.service_account, other.ci].contains(&id));
    let name = match id {
        _ if id == tenant.service_account => "nodeyard",
        _ if id == tenant.ci => "terraform-ci",
        _ if is_foreign || id == AUTO_UPGRADE => return Err(denied()),
        _ => return Err(not_found("Service account", id)),
    };
    Ok(Reply::ok(json!({"id": id, "folderId": tenant.folder, "createdAt": CREATED, "name": name})))
}

pub fn user_account(id: &str) -> Answer {
    if id != ON_CALL {
        return Err(not_found("User account", id));
    }
    let account =
        json!({"login": "platform-on-call", "defaultEmail": "platform-on-call@example.com"});
    Ok(Reply::ok(json!({"id": id, "yandexPassportUserAccount": account})))
}
