use crate::{output::Output, table};
use nodeyard_engine::Result;
use nodeyard_model::{Field, FieldKind, typed};
use serde::Serialize;

/// List a provider's settings, with the ids that --set takes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nodeyardctl fields yandex")]
pub struct Fields {
    provider: String,
}

#[derive(Serialize)]
struct Described {
    #[serde(flatten)]
    field: &'static Field,
    editable: bool,
    syntax: &'static str,
}

impl Fields {
    pub fn run(self, out: &Output) -> Result<()> {
        let describe = |field: &'static Field| Described {
            field,
            editable: field.locked().is_none(),
            syntax: typed::syntax(field.kind),
        };
        let fields: Vec<_> =
            nodeyard_engine::fields(&self.provider)?.iter().map(describe).collect();
        let titles = ["ID", "SETTING", "EFFECT", "TAKES"];
        out.answer(&fields, || table::titled(titles, fields.iter().map(cells)));
        Ok(())
    }
}

fn cells(Described { field, editable, syntax }: &Described) -> [String; 4] {
    let takes = match field.kind {
        _ if !editable => "-".into(),
        FieldKind::Number { unit } if !unit.is_empty() => format!("{syntax} ({unit})"),
        _ => syntax.to_string(),
    };
    let effect = field.effect.as_ref().map_or("Only shown", |effect| &effect.label);
    [field.id.into(), field.label.into(), effect.into(), takes]
}
