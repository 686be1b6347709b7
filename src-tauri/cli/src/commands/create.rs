use super::places;
use crate::{
    applying::{Applying, planning},
    edits::Edits,
    output::Output,
};
use nodeyard_engine::{Engine, Result, creating::Seed};
use nodeyard_model::Kind;
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl create --like web --name web-2 --size 2
  nodeyardctl create --preset gpu --in staging --name trainers
  nodeyardctl create --in staging --name tools --dry-run";

/// Create a group: as a clone, from a preset, or from the provider's defaults
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Create {
    /// Start from this preset
    #[arg(long, value_name = "NAME", conflicts_with = "like")]
    preset: Option<String>,
    #[command(flatten)]
    creation: Creation,
}

#[derive(clap::Args)]
pub struct Creation {
    /// Start from the settings of this one, by ref, id or name
    #[arg(long, value_name = "ORIGINAL")]
    like: Option<String>,
    /// One of `places`; by default the original's, or the only one there is
    #[arg(long = "in", value_name = "CLUSTER-OR-PROJECT")]
    place: Option<String>,
    #[command(flatten)]
    edits: Edits,
    #[command(flatten)]
    applying: Applying,
}

impl Create {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        self.creation.run(engine, out, Kind::Group, self.preset).await
    }
}

impl Creation {
    pub async fn run(
        self,
        engine: &Arc<Engine>,
        out: &Output,
        kind: Kind,
        preset: Option<String>,
    ) -> Result<()> {
        let Creation { like, place, edits, applying } = self;
        let seed = match (like, preset) {
            (Some(text), _) => Seed::Like { resource: applying.find(engine, kind, &text)? },
            (None, Some(name)) => Seed::Preset { name },
            (None, None) => Seed::Blank,
        };
        let place = match (place, &seed) {
            (None, Seed::Like { resource }) => engine.place_of(resource)?,
            (text, _) => places::find(engine, kind, text.as_deref(), &applying)?,
        };
        let wishes = edits.wishes(kind, [place.scope.provider()])?;
        let review = planning(engine.review_creation(kind, &place, &seed, &wishes)).await?;
        applying.carry_out(engine, out, review).await
    }
}
