//! The adapters through their public traits, against servers on loopback.

mod credentials;
mod google;
mod http;
mod keystone;
mod selectel;
mod sign_in;
mod support;
mod vkcloud;
mod yandex;
