//! One suite for every provider, run through HTTP against the sandbox.
//!
//! Each behaviour runs on each provider twice: once under each reading of the facts that its vendor
//! leaves unconfirmed. A new provider joins with one profile and one line in `behaviours!`.

macro_rules! behaviours {
    ($(async fn $name:ident($world:ident) $body:block)*) => {$(
        mod $name {
            #[allow(unused_imports)]
            use super::*;

            #[allow(unused_mut)]
            async fn behaviour(mut $world: crate::world::World) $body

            behaviours!(@on yandex, YANDEX);
            behaviours!(@on selectel, SELECTEL);
        }
    )*};
    (@on $provider:ident, $profile:ident) => {
        mod $provider {
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn as_assumed() {
                super::behaviour(crate::world::World::new(&crate::profiles::$profile, false).await).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn the_other_way() {
                super::behaviour(crate::world::World::new(&crate::profiles::$profile, true).await).await;
            }
        }
    };
}

mod accounts;
mod at_most_once;
mod deliberate;
mod no_edit_no_write;
mod profiles;
mod read_back;
mod reviewed_is_what_happens;
mod storage;
mod syncing;
mod unknown_is_not_zero;
mod world;
