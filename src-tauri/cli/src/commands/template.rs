use super::{create::Creation, list, show};
use crate::{applying::Applying, output::Output};
use nodeyard_engine::{Engine, Result};
use nodeyard_model::{Act, Kind};
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl template list
  nodeyardctl template create --like standard --name standard-2";

/// List, create and delete the node templates of sole-tenant groups
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Template {
    /// List templates from the cache
    List,
    /// Show one template's settings, from the cache
    Show {
        /// A ref, or an id or name that matches exactly one template
        template: String,
    },
    /// Create a template: as a clone, or from the provider's defaults
    #[command(after_help = EXAMPLES)]
    Create(Box<Creation>),
    /// Delete a template that no group uses
    Delete {
        /// A ref, or an id or name that matches exactly one template
        template: String,
        #[command(flatten)]
        applying: Applying,
    },
}

impl Template {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        match self {
            Template::List => list::resources(engine, out, Kind::Template),
            Template::Show { template } => show::show(engine, out, Kind::Template, &template),
            Template::Create(creation) => creation.run(engine, out, Kind::Template, None).await,
            Template::Delete { template, applying } => {
                applying.act(engine, out, Kind::Template, &template, Act::Delete).await
            }
        }
    }
}
