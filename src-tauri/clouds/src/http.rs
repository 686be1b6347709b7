//! The one HTTP client behind every provider.

use crate::Result;
use std::time::Duration;

#[derive(Clone)]
pub struct Http {}

impl Http {
    /// `retry_delay` is the pause before the first retry; later ones grow from it.
    pub fn new(_retry_delay: Duration) -> Result<Self> {
        Ok(Http {})
    }
}
