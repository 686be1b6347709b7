use super::places;
use crate::{
    applying::Applying,
    output::{self, Output},
    table,
};
use nodeyard_engine::{
    Engine, Error, Result,
    creating::Seed,
    form::{FormAction, FormField, FormView},
};
use nodeyard_model::{Choice, Kind, words};
use serde::Serialize;
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl options ram web
  nodeyardctl options flavor --in analytics
  nodeyardctl options node_type --kind template";

/// List the values that a setting can take, such as flavors, subnets or zones
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// An id from `fields`
    field: String,
    /// For this group, by ref, id or name
    group: Option<String>,
    /// For a new group in one of `places`; by default the only one there is
    #[arg(long = "in", value_name = "CLUSTER-OR-PROJECT", conflicts_with = "group")]
    place: Option<String>,
    /// Whose setting
    #[arg(long, default_value = "group", value_parser = super::kind())]
    kind: Kind,
}

#[derive(Serialize)]
struct Offered<'a> {
    /// In a table, the column that takes it.
    column: Option<&'a str>,
    value: String,
    label: Option<&'a str>,
    hint: Option<&'a str>,
}

impl Options {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let form = self.form(engine).await?;
        let fields = || form.sections.iter().flat_map(|section| &section.fields);
        let offers = fields().find(|it| it.field.id == self.field).map(offered).unwrap_or_default();
        if offers.is_empty() {
            let pickers = fields().filter(|it| !offered(it).is_empty());
            let ids: Vec<_> = pickers.map(|it| it.field.id.to_owned()).collect();
            let others =
                if ids.is_empty() { "no setting".into() } else { words::list(&ids, "and") };
            return Err(Error::invalid(format!(
                "No options are known for \"{}\" there. There are some for {others}.",
                self.field
            )));
        }
        let cells = |it: &Offered| {
            let column = it.column.map(|id| format!("{id}=")).unwrap_or_default();
            [column + &it.value, table::or_dash(it.label), it.hint.unwrap_or_default().into()]
        };
        out.answer(&offers, || table::titled(["VALUE", "NAME", "ABOUT"], offers.iter().map(cells)));
        Ok(())
    }

    async fn form(&self, engine: &Engine) -> Result<FormView> {
        let _spinner = output::spinner("Reading options");
        if let Some(text) = &self.group {
            let resource = engine.find(self.kind, text)?.reference;
            engine.refresh_form(&resource).await?;
            return engine.form(&resource);
        }
        let place = places::find(engine, self.kind, self.place.as_deref(), &Applying::dry_run())?;
        let draft = engine.begin_draft(self.kind, &place, &Seed::Blank).await?;
        let form = engine.form(&draft);
        engine.edit(&draft, FormAction::Discard).await?;
        form
    }
}

fn offered(field: &FormField) -> Vec<Offered<'_>> {
    fn offer<'a>(column: Option<&'a str>, choice: &'a Choice) -> Offered<'a> {
        let (label, hint) = (choice.label.as_deref(), choice.hint.as_deref());
        Offered { column, value: choice.value.to_string(), label, hint }
    }
    let in_columns =
        field.columns.iter().flat_map(|(id, all)| all.iter().map(|it| offer(Some(id), it)));
    field.options.iter().map(|it| offer(None, it)).chain(in_columns).collect()
}
