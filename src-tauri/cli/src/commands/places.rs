use super::list;
use crate::{applying::Applying, output::Output, table};
use nodeyard_engine::{
    Engine, Error, Result,
    creating::{Place, PlaceView},
};
use nodeyard_model::{Kind, Ref, words};
use serde::Serialize;
use std::sync::Arc;

/// List the clusters and projects that `create --in` takes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nodeyardctl places\n  nodeyardctl places --kind template")]
pub struct Places {
    /// What is to be created
    #[arg(long, default_value = "group", value_parser = super::kind())]
    kind: Kind,
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(rename = "ref")]
    reference: &'a str,
    name: &'a str,
    account: &'a str,
    provider: &'a str,
    unavailable: Option<&'a str>,
}

impl Places {
    pub fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let places = engine.places(self.kind)?;
        let listed: Vec<_> = places.iter().map(listed).collect();
        let cells = |it: &Listed| {
            [it.name, it.account, it.provider, it.reference, it.unavailable.unwrap_or_default()]
                .map(String::from)
        };
        let titles = ["NAME", "ACCOUNT", "PROVIDER", "REF", "UNAVAILABLE"];
        out.answer(&listed, || table::titled(titles, listed.iter().map(cells)));
        list::note_gaps(engine)
    }
}

fn listed(view: &PlaceView) -> Listed<'_> {
    Listed {
        reference: reference(view),
        name: &view.name,
        account: &view.account,
        provider: &view.provider,
        unavailable: view.unavailable.as_deref(),
    }
}

fn reference(PlaceView { place, .. }: &PlaceView) -> &str {
    place.cluster.as_ref().map_or(place.scope.as_str(), Ref::as_str)
}

/// The one place with this ref, id or name; with no text, the only place there is.
pub fn find(engine: &Engine, kind: Kind, text: Option<&str>, applying: &Applying) -> Result<Place> {
    let clusters = engine.resources(Kind::Cluster)?;
    let is_called = |view: &PlaceView, text: &str| {
        let cluster = clusters.iter().find(|it| view.place.cluster.as_ref() == Some(&it.reference));
        let id = cluster.map_or(view.place.scope.id(), |cluster| &cluster.id);
        [reference(view), id, &view.name].contains(&text)
    };
    let mut places = engine.places(kind)?;
    places.retain(|view| text.is_none_or(|text| is_called(view, text)));
    let why = match (places.as_slice(), text) {
        ([only], _) => {
            if only.place.cluster.is_some() {
                applying.find(engine, Kind::Cluster, text.unwrap_or(&only.name))?;
            }
            return Ok(only.place.clone());
        }
        (_, None) => "Say where with --in. `nodeyardctl places` lists the choices.".into(),
        ([], Some(text)) => format!(
            "No cached cluster or project \"{text}\" takes {}s. `nodeyardctl places` lists those that do.",
            kind.as_str()
        ),
        (several, Some(text)) => {
            let refs: Vec<_> = several.iter().take(10).map(|it| reference(it).into()).collect();
            let refs = words::list(&refs, "or");
            format!("{} places match \"{text}\". Use a ref, such as {refs}.", several.len())
        }
    };
    Err(Error::invalid(why))
}
