use super::account;
use crate::{
    output::{self, Output, age},
    table::{self, or_dash},
};
use nodeyard_engine::{Code, Engine, Error, Result};
use nodeyard_model::{Kind, Scale, row::Row};
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl list
  nodeyardctl list 'account:prod label:tier=web'
  nodeyardctl list --json -- -state:ready
  nodeyardctl list --csv > fleet.csv";

type Column = (&'static str, fn(&Row) -> Option<String>);

const CSV_COLUMNS: [Column; 21] = [
    ("name", |row| Some(row.name.clone())),
    ("account", |row| Some(row.account.clone())),
    ("provider", |row| Some(row.provider.clone())),
    ("cluster", |row| row.cluster.clone()),
    ("zones", |row| Some(row.zones.join(" "))),
    ("state", |row| Some(row.state.as_str().into())),
    ("nodes", |row| Some(row.nodes?.to_string())),
    ("scale", |row| Some(if fixed(row.scale?).is_some() { "fixed" } else { "auto" }.into())),
    ("size", |row| Some(fixed(row.scale?)?.to_string())),
    ("min", |row| Some(bounds(row.scale?)?.0.to_string())),
    ("max", |row| Some(bounds(row.scale?)?.1.to_string())),
    ("vcpu", |row| Some(row.vcpu?.to_string())),
    ("ram_gib", |row| Some(row.ram?.to_string())),
    ("gpus", |row| Some(row.gpus?.to_string())),
    ("version", |row| row.version.clone()),
    ("labels", |row| Some(spaced(row.labels.iter().map(|(key, value)| format!("{key}={value}"))))),
    ("taints", |row| Some(spaced(row.taints.iter().map(ToString::to_string)))),
    ("synced_at", |row| Some(row.synced_at.to_rfc3339_opts(chrono::SecondsFormat::Secs, true))),
    ("stale", |row| Some(row.stale.to_string())),
    ("id", |row| Some(row.id.clone())),
    ("ref", |row| Some(row.reference.to_string())),
];

/// List groups from the cache, with no network
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct List {
    /// Words and key:value terms, all of which must match; a leading - negates a term
    query: Vec<String>,
    /// Print CSV for a spreadsheet
    #[arg(long)]
    csv: bool,
}

impl List {
    pub fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        if self.csv && out.is_json() {
            return Err(Error::invalid("Choose one of --csv and --json."));
        }
        let rows = engine.rows(&self.query.join(" "))?;
        if self.csv {
            out.document(&csv(&rows)?);
        } else {
            let titles =
                ["NAME", "ACCOUNT", "CLUSTER", "STATE", "NODES", "SCALE", "VERSION", "SYNCED"];
            out.answer(&rows, || table::titled(titles, rows.iter().map(cells)));
        }
        note_gaps(engine)
    }
}

/// Lists the clusters or the templates.
pub fn resources(engine: &Engine, out: &Output, kind: Kind) -> Result<()> {
    let rows = engine.resources(kind)?;
    let cells = |row: &Row| {
        let Row { name, account, provider, state, id, .. } = row.clone();
        [name, account, provider, state.as_str().into(), id, freshness(row)]
    };
    let titles = ["NAME", "ACCOUNT", "PROVIDER", "STATE", "ID", "SYNCED"];
    out.answer(&rows, || table::titled(titles, rows.iter().map(cells)));
    note_gaps(engine)
}

/// A short list must not pass for the whole fleet.
pub fn note_gaps(engine: &Engine) -> Result<()> {
    let accounts = engine.accounts()?;
    output::note(account::problems(&accounts));
    let unsynced = accounts.iter().filter(|it| !it.complete && it.problems.is_empty());
    output::note(
        unsynced.map(|it| {
            format!("{} has not synced yet. `nodeyardctl sync` reads it.", it.account.name)
        }),
    );
    Ok(())
}

fn cells(row: &Row) -> [String; 8] {
    [
        row.name.clone(),
        row.account.clone(),
        or_dash(row.cluster.as_ref()),
        row.state.as_str().into(),
        or_dash(row.nodes),
        or_dash(row.scale.map(|scale| match scale {
            Scale::Fixed { size } => size.to_string(),
            Scale::Auto { min, max } => format!("{min}-{max}"),
        })),
        or_dash(row.version.as_ref()),
        freshness(row),
    ]
}

pub fn freshness(row: &Row) -> String {
    age(row.synced_at) + if row.stale { " (stale)" } else { "" }
}

fn csv(rows: &[Row]) -> Result<Vec<u8>> {
    let titles = CSV_COLUMNS.map(|(title, _)| title.to_owned());
    let rows = rows.iter().map(|row| CSV_COLUMNS.map(|(_, cell)| cell(row).unwrap_or_default()));
    nodeyard_formats::spreadsheet::csv([titles].into_iter().chain(rows))
        .map_err(|error| Error::new(Code::Failed, format!("The CSV could not be made: {error}.")))
}

fn fixed(scale: Scale) -> Option<u32> {
    if let Scale::Fixed { size } = scale { Some(size) } else { None }
}

fn bounds(scale: Scale) -> Option<(u32, u32)> {
    if let Scale::Auto { min, max } = scale { Some((min, max)) } else { None }
}

fn spaced(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(" ")
}
