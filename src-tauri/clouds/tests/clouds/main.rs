//! The adapters through their public traits, against servers on loopback.

mod credentials;
mod http;
mod sign_in;
mod support;
mod yandex;
