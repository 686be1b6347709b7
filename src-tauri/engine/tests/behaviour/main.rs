//! One suite for every provider, run through HTTP against the sandbox.
//!
//! A behaviour runs on each provider that has what it needs, twice: once under each reading of the
//! facts that the vendor leaves unconfirmed. A new provider joins with a profile, and with its name
//! in the lists below.

macro_rules! providers {
    (all) => { providers!(yandex, selectel, vkcloud, vkcloud_first, sole_tenant, bare_metal); };
    (labels) => { providers!(yandex, selectel, vkcloud, vkcloud_first, bare_metal); };
    (autoscaler) => { providers!(yandex, selectel, vkcloud, vkcloud_first, sole_tenant); };
    (labels_and_autoscaler) => { providers!(yandex, selectel, vkcloud, vkcloud_first); };
    (creation) => { providers!(yandex, selectel, vkcloud, sole_tenant, bare_metal); };
    (replaceable_in_a_cluster) => { providers!(yandex, selectel, vkcloud, bare_metal); };
    (sensitive_fields) => { providers!(yandex, selectel); };
    (operations) => {
        providers!(yandex, sole_tenant, bare_metal);
    };
    (upgrades) => { providers!(yandex, selectel, vkcloud); };
    (node_removal) => { providers!(selectel, sole_tenant); };
    ($($provider:ident),+) => {$(
        mod $provider {
            use crate::{profiles, world::World};

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn as_assumed() {
                super::behaviour(World::new(profiles::$provider(), false).await).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn the_other_way() {
                super::behaviour(World::new(profiles::$provider(), true).await).await;
            }
        }
    )+};
}

macro_rules! behaviours {
    ($(#[$on:ident] async fn $name:ident($world:ident) $body:block)*) => {$(
        mod $name {
            #[allow(unused_imports)]
            use super::*;

            #[allow(unused_mut)]
            async fn behaviour(mut $world: crate::world::World) $body

            providers!($on);
        }
    )*};
}

mod accounts;
mod any_draft;
mod at_most_once;
mod bulk;
mod calendar;
mod cloud;
mod cluster_access;
mod controls;
mod deliberate;
mod findings;
mod forecast;
mod held;
mod history;
mod iac;
mod life;
mod many;
mod no_edit_no_write;
mod presets;
mod profiles;
mod read_back;
mod replacement;
mod reviewed_is_what_happens;
mod search;
mod secrets;
mod storage;
mod syncing;
mod unknown_is_not_zero;
mod upgrades;
mod world;
