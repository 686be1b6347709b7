use crate::{edits, output::Output, table};
use nodeyard_engine::Result;
use nodeyard_model::{EffectKind, Field, FieldKind, Kind};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl fields yandex
  nodeyardctl fields selectel --kind cluster";

/// List a provider's settings, with the ids that --set takes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Fields {
    provider: String,
    /// Whose settings
    #[arg(long, default_value = "group", value_parser = super::kind())]
    kind: Kind,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    #[serde(flatten)]
    field: &'static Field,
    /// It can be changed in a resource that exists.
    editable: bool,
    create_only: bool,
    output: bool,
    syntax: Option<&'static str>,
}

impl Fields {
    pub fn run(self, out: &Output) -> Result<()> {
        let fields = nodeyard_engine::fields(&self.provider, self.kind)?;
        let fields: Vec<_> = fields.iter().map(Described::of).collect();
        let titles = ["ID", "SETTING", "EFFECT", "MARKS", "TAKES"];
        out.answer(&fields, || table::titled(titles, fields.iter().map(Described::cells)));
        Ok(())
    }
}

impl Described {
    fn of(field: &'static Field) -> Self {
        let effect = field.effect.as_ref().map(|effect| effect.kind);
        let create_only = effect == Some(EffectKind::NeedsNewGroup);
        Described {
            field,
            editable: field.is_input() && !create_only,
            create_only,
            output: !field.is_input(),
            syntax: field.is_input().then(|| edits::syntax(field)),
        }
    }

    fn cells(&self) -> [String; 5] {
        let field = self.field;
        let takes = self.syntax.map(|syntax| match field.kind {
            FieldKind::Number { unit } if !unit.is_empty() => format!("{syntax} ({unit})"),
            FieldKind::Table { columns } => {
                let ids: Vec<_> = columns.iter().map(|column| column.id).collect();
                format!("{syntax} ({})", ids.join(", "))
            }
            _ => syntax.into(),
        });
        let marks = [
            (field.required, "required"),
            (self.create_only, "create-only"),
            (field.write_only, "write-only"),
            (field.sensitive, "sensitive"),
            (self.output, "output"),
        ];
        let marks: Vec<_> = marks.into_iter().filter_map(|(is, mark)| is.then_some(mark)).collect();
        [
            field.id.into(),
            field.label.into(),
            table::or_dash(field.effect.as_ref().map(|effect| &effect.label)),
            table::or_dash((!marks.is_empty()).then(|| marks.join(","))),
            table::or_dash(takes),
        ]
    }
}
