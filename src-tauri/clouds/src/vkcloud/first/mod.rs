//! The first generation, `container-infra`. Only scale, labels and taints are changed there.

mod reads;
mod writes;

pub use reads::{list, read};
pub use writes::{advise_limit, derive, implied, request};

pub const SERVICE: &str = "container-infra";
pub const VERSION_HEADER: (&str, &str) = ("mcs-api-version", "container-infra 1.33");
