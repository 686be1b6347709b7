use crate::{
    edits::Edits,
    output::{Output, age},
    table,
};
use nodeyard_engine::{
    Engine, Error, Result,
    creating::Seed,
    form::{FormAction, FormField, FormView},
    presets::PresetView,
    review::Wish,
};
use nodeyard_model::{Kind, Ref, Scale, Value, field::id};
use std::{path::PathBuf, sync::Arc};

const EXAMPLES: &str = "\
Examples:
  nodeyardctl preset save web --like api-workers --size 2
  nodeyardctl preset set web --label tier=web
  nodeyardctl preset export web --to web.json
  nodeyardctl create --preset web --in staging --name web";

/// Keep named settings for new groups, and share them as files
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Preset {
    /// List the presets
    List,
    /// Show a preset's settings
    Show { preset: String },
    /// Save a group's settings, or a provider's defaults, under a name
    #[command(group = clap::ArgGroup::new("seed").required(true))]
    Save {
        preset: String,
        /// Start from this group, by ref, id or name
        #[arg(long, value_name = "GROUP", group = "seed")]
        like: Option<String>,
        /// Start from this provider's defaults
        #[arg(long, group = "seed")]
        provider: Option<String>,
        #[command(flatten)]
        edits: Edits,
    },
    /// Change a preset
    Set {
        preset: String,
        #[command(flatten)]
        edits: Edits,
    },
    /// Print a preset as a file that `preset import` reads
    Export {
        preset: String,
        /// Write it to this file
        #[arg(long, value_name = "FILE")]
        to: Option<PathBuf>,
    },
    /// Add the preset in a file
    Import {
        file: PathBuf,
        /// What to call it, in place of the file's own name
        #[arg(long)]
        name: Option<String>,
    },
    /// Forget a preset; groups made from it stay as they are
    Remove { preset: String },
}

impl Preset {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let shown = match self {
            Preset::List => return list(engine, out),
            Preset::Export { preset, to } => return export(engine, out, &preset, to),
            Preset::Remove { preset } => {
                engine.delete_preset(&preset)?;
                let removed = serde_json::json!({ "removed": preset });
                out.answer(&removed, || vec![format!("Removed {preset}.")]);
                return Ok(());
            }
            Preset::Show { preset } => named(engine, &preset)?.reference,
            Preset::Import { file, name } => engine.import_preset(&file, name.as_deref())?,
            Preset::Set { preset, edits } => {
                let reference = named(engine, &preset)?.reference;
                change(engine, &reference, edits.required()?).await?;
                reference
            }
            Preset::Save { preset, like, provider, edits } => {
                let like = like.map(|text| engine.find(Kind::Group, &text)).transpose()?;
                let (provider, seed) = match like.map(|found| found.reference) {
                    Some(resource) => (resource.provider().into(), Seed::Like { resource }),
                    None => (provider.unwrap_or_default(), Seed::Blank),
                };
                let reference = engine.save_preset(&preset, &provider, &seed).await?;
                if let Err(error) = change(engine, &reference, edits).await {
                    return engine.edit(&reference, FormAction::Discard).await.and(Err(error));
                }
                reference
            }
        };
        let preset = named(engine, shown.preset_name().unwrap_or_default())?;
        out.answer(&preset, || lines(&preset));
        Ok(())
    }
}

fn named(engine: &Engine, name: &str) -> Result<PresetView> {
    let found = engine.presets()?.into_iter().find(|preset| preset.name == name);
    found.ok_or_else(|| Error::invalid(format!("There is no preset \"{name}\".")))
}

fn list(engine: &Engine, out: &Output) -> Result<()> {
    let presets = engine.presets()?;
    let cells = |it: &PresetView| [it.name.clone(), it.provider.clone(), age(it.saved_at)];
    let titles = ["NAME", "PROVIDER", "SAVED"];
    out.answer(&presets, || table::titled(titles, presets.iter().map(cells)));
    Ok(())
}

fn export(engine: &Engine, out: &Output, name: &str, to: Option<PathBuf>) -> Result<()> {
    let text = engine.export_preset(name)?;
    match to {
        None => out.document(text.as_bytes()),
        Some(path) => {
            engine.export_preset_to(name, &path)?;
            let written = serde_json::json!({ "written": path.to_string_lossy() });
            out.answer(&written, || vec![format!("Wrote {name} to {}.", path.display())]);
        }
    }
    Ok(())
}

fn lines(preset: &PresetView) -> Vec<String> {
    let settings = preset.settings.iter();
    let settings = settings.map(|it| [it.label.clone(), it.after.clone().unwrap_or_default()]);
    let title = format!("{} ({})", preset.name, preset.provider);
    [vec![title], table::indented(settings), preset.notes.clone()].concat()
}

/// Makes all the edits or none. The engine saves each as it is made, so a refusal undoes them.
async fn change(engine: &Engine, preset: &Ref, edits: Edits) -> Result<()> {
    let fields = nodeyard_engine::fields(preset.provider(), Kind::Group)?;
    let wishes = edits.wishes(Kind::Group, [preset.provider()])?;
    let before = engine.form(preset)?;
    let Err(error) = enter(engine, preset, wishes).await else { return Ok(()) };
    let after = engine.form(preset)?;
    for field in fields.iter().map(|field| field.id) {
        let (seen, value) = (value(&after, field), value(&before, field));
        if seen != value {
            engine.edit(preset, FormAction::Set { field: field.into(), seen, value }).await?;
        }
    }
    Err(Error::new(error.code, format!("{error} Nothing was saved.")))
}

async fn enter(engine: &Engine, preset: &Ref, wishes: Vec<Wish>) -> Result<()> {
    let (mut form, mut entered) = (engine.form(preset)?, vec![]);
    for wish in wishes {
        let (field, text) = match wish {
            Wish::Size(size) => (id::SCALE.into(), size.to_string()),
            Wish::Bounds { min, max } => (id::SCALE.into(), bounds(&form, min, max)?),
            Wish::Field { id, text } if ![id::NAME, id::MACHINES].contains(&&*id) => (id, text),
            Wish::Field { id, .. } | Wish::Value { id, .. } | Wish::Secret { id, .. } => {
                return Err(Error::invalid(format!(
                    "A preset cannot hold \"{id}\". Give it to `create`."
                )));
            }
        };
        entered.push(field.clone());
        form = engine.edit(preset, FormAction::Enter { field, text }).await?;
    }
    let fault = form.assessment.errors.iter().find(|error| entered.contains(&error.field));
    fault.map_or(Ok(()), |it| Err(Error::invalid(format!("{}: {}", it.label, it.message))))
}

fn bounds(form: &FormView, min: Option<u32>, max: Option<u32>) -> Result<String> {
    let (old_min, old_max) = match value(form, id::SCALE) {
        Some(Value::Scale(Scale::Auto { min, max })) => (Some(min), Some(max)),
        _ => (None, None),
    };
    let both = min.or(old_min).zip(max.or(old_max)).map(|(min, max)| format!("{min}-{max}"));
    both.ok_or_else(|| Error::invalid("Autoscaling needs both a minimum and a maximum."))
}

fn value(form: &FormView, id: &str) -> Option<Value> {
    let mut fields = form.sections.iter().flat_map(|section| &section.fields);
    fields.find(|FormField { field, .. }| field.id == id)?.value.clone()
}
