//! The adapters through their public traits, against servers on loopback.

mod credentials;
mod http;
mod sandbox;
mod sign_in;
mod support;
