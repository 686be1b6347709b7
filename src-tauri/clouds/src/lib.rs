//! The adapters for the clouds' APIs, behind one set of traits.
//!
//! Nothing outside this crate knows which provider it is talking to.

mod activity;
pub mod anonymous;
mod api;
mod bare_metal;
mod cloud;
pub mod diagnosis;
mod error;
mod google;
mod http;
pub mod iac;
mod input;
mod jwt;
mod keystone;
pub mod kubernetes;
mod planning;
mod provider;
mod reading;
mod selectel;
mod sole_tenant;
mod taint_effect;
#[cfg(test)]
mod testing;
mod token;
mod tool;
pub mod upkeep;
mod vkcloud;
mod wire;
mod yandex;

pub use cloud::{Cloud, CloudInfo, Connection, Login, Offer, Region, ScopeChoice};
pub use error::{Error, ErrorKind, Result};
pub use http::Http;
pub use provider::{
    Gap, Listing, Pace, Progress, Provider, ProviderInfo, Reading, Rehearsal, Sent, Session,
};

pub static CLOUDS: &[&dyn Cloud] =
    &[&yandex::Yandex, &vkcloud::VkCloud, &selectel::Selectel, &google::Google];

pub fn cloud(id: &str) -> Option<&'static dyn Cloud> {
    CLOUDS.iter().copied().find(|cloud| cloud.info().id == id)
}

pub fn providers() -> impl Iterator<Item = &'static dyn Provider> {
    CLOUDS.iter().flat_map(|cloud| cloud.providers()).copied()
}

pub fn provider(id: &str) -> Option<&'static dyn Provider> {
    providers().find(|provider| provider.info().id == id)
}
