use crate::{
    applying::{Applying, planning},
    edits::Edits,
    output::{Output, age, in_words},
    table,
};
use nodeyard_engine::{Engine, Error, Result, drafts::SavedDraft};
use nodeyard_model::{Kind, Ref, change::Change, words};
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl drafts
  nodeyardctl drafts save web --size 5
  nodeyardctl drafts apply web";

/// List the saved drafts, which the window shares; save, apply or discard one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Drafts {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Add edits to a group's draft, with no network
    Save {
        /// A ref, or an id or name that matches exactly one group
        group: String,
        #[command(flatten)]
        edits: Edits,
    },
    /// Plan a draft against the cloud as it is now, ask, then make the change
    Apply {
        /// The name or ref that `drafts` lists
        draft: String,
        #[command(flatten)]
        applying: Applying,
    },
    /// Drop a draft
    Discard {
        /// The name or ref that `drafts` lists
        draft: String,
    },
}

impl Drafts {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        match self.verb {
            None => show(out, &engine.saved_drafts()?),
            Some(Verb::Save { group, edits }) => {
                let group = engine.find(Kind::Group, &group)?.reference;
                let wishes = edits.required()?.wishes(Kind::Group, [group.provider()])?;
                engine.draft_wishes(&group, &wishes).await?;
                let mut drafts = engine.saved_drafts()?;
                drafts.retain(|it| it.subject.reference == group);
                show(out, &drafts);
            }
            Some(Verb::Apply { draft, applying }) => {
                let review = planning(engine.review(&find(engine, &draft)?)).await?;
                return applying.carry_out(engine, out, review).await;
            }
            Some(Verb::Discard { draft }) => {
                let reference = find(engine, &draft)?;
                engine.discard_draft(&reference)?;
                let answer = serde_json::json!({"ref": reference});
                out.answer(&answer, || vec![format!("Discarded the draft of {draft}.")]);
            }
        }
        Ok(())
    }
}

fn show(out: &Output, drafts: &[SavedDraft]) {
    let cells = |it: &SavedDraft| {
        let changes: Vec<_> = it.changes.iter().map(Change::summary).collect();
        let changes = match (&it.replaces, it.creates) {
            (Some(old), _) => format!("Replaces {old}"),
            (None, true) => "New".into(),
            (None, false) => changes.join("; "),
        };
        let (name, account) = (it.subject.name.clone(), it.subject.account.clone());
        [name, account, age(it.saved_at), in_words(it.standing), changes, it.note.clone()]
    };
    let titles = ["NAME", "ACCOUNT", "SAVED", "STANDING", "CHANGES", "NOTE"];
    out.answer(&drafts, || table::titled(titles, drafts.iter().map(cells)));
}

fn find(engine: &Engine, text: &str) -> Result<Ref> {
    let subjects = engine.saved_drafts()?.into_iter().map(|it| it.subject);
    let named = subjects.filter(|it| [it.reference.as_str(), &it.name].contains(&text));
    match &named.map(|it| it.reference).collect::<Vec<_>>()[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::invalid(format!(
            "There is no draft \"{text}\". `nodeyardctl drafts` lists them."
        ))),
        several => {
            let refs = words::list(&several.iter().map(Ref::to_string).collect::<Vec<_>>(), "or");
            Err(Error::invalid(format!("Several drafts match \"{text}\". Use a ref: {refs}.")))
        }
    }
}
