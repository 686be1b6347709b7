//! Switches for what the vendors leave unconfirmed. A sound client passes under either reading.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Quirks {
    pub max_page_size: usize,
    pub deny_discovery: bool,
    pub log_replies: bool,
    /// `None` gives each cloud its own token lifetime.
    pub token_seconds: Option<u32>,
    pub lag_seconds: f64,
    pub refuse_empty_taint_value: bool,
    pub busy_code: u8,
    pub taints_recreate_nodes: bool,
    pub initial_size_within_bounds: bool,
    pub forget_idempotency_keys: bool,
    pub operations_newest_first: bool,
    pub validate_unmasked: bool,
    pub list_omits_status: bool,
    pub tasks_name_group: bool,
    pub refuse_same_size: bool,
    pub resize_while_autoscaling: bool,
    pub autoscale_makes_task: bool,
    pub cluster_shows_busy: bool,
}

impl Default for Quirks {
    fn default() -> Self {
        Self {
            max_page_size: 1000,
            deny_discovery: false,
            log_replies: false,
            token_seconds: None,
            lag_seconds: 5.0,
            refuse_empty_taint_value: false,
            busy_code: 9,
            taints_recreate_nodes: true,
            initial_size_within_bounds: true,
            forget_idempotency_keys: false,
            operations_newest_first: true,
            validate_unmasked: false,
            list_omits_status: false,
            tasks_name_group: true,
            refuse_same_size: true,
            resize_while_autoscaling: false,
            autoscale_makes_task: false,
            cluster_shows_busy: false,
        }
    }
}

impl Quirks {
    pub fn check(&self) -> Result<(), &'static str> {
        if self.max_page_size == 0 {
            Err("maxPageSize must be at least 1")
        } else if !matches!(self.busy_code, 9 | 10) {
            Err("busyCode must be 9 or 10")
        } else if self.lag_seconds < 0.0 {
            Err("lagSeconds must not be negative")
        } else {
            Ok(())
        }
    }

    /// Takes the other reading of every unconfirmed fact.
    pub fn flip(&mut self) {
        self.busy_code = if self.busy_code == 9 { 10 } else { 9 };
        for fact in [
            &mut self.taints_recreate_nodes,
            &mut self.initial_size_within_bounds,
            &mut self.forget_idempotency_keys,
            &mut self.operations_newest_first,
            &mut self.validate_unmasked,
            &mut self.list_omits_status,
            &mut self.tasks_name_group,
            &mut self.refuse_same_size,
            &mut self.resize_while_autoscaling,
            &mut self.autoscale_makes_task,
            &mut self.cluster_shows_busy,
        ] {
            *fact = !*fact;
        }
    }
}
