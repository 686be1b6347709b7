use crate::{
    output::{self, Output, in_words},
    table,
};
use clap::builder::NonEmptyStringValueParser;
use nodeyard_engine::{
    Engine, Error, Result,
    review::{Review, Wish},
};
use nodeyard_model::{
    Ref, Request,
    change::Change,
    check::Check,
    field::id,
    plan::{self, Subject},
    words,
};
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl plan web --size 5
  nodeyardctl plan web --set ram=48 --label tier=web --taint gpu:NoSchedule-
  nodeyardctl plan --query 'cluster:staging scale:auto' --max 4";

/// Show what a change would do, and send nothing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Plan {
    /// A ref, or an id or name that matches exactly one group
    #[arg(value_name = "GROUP", required_unless_present = "query", conflicts_with = "query")]
    groups: Vec<String>,
    /// Every cached group that matches, as in `list`
    #[arg(long, value_name = "Q", allow_hyphen_values = true)]
    query: Option<String>,
    #[command(flatten)]
    edits: Edits,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct Edits {
    /// The number of nodes of a fixed group
    #[arg(long, value_name = "N", conflicts_with_all = ["min", "max"], help_heading = "Edits")]
    size: Option<u32>,
    /// The autoscaler's minimum
    #[arg(long, value_name = "N", help_heading = "Edits")]
    min: Option<u32>,
    /// The autoscaler's maximum
    #[arg(long, value_name = "N", help_heading = "Edits")]
    max: Option<u32>,
    /// Set a Kubernetes node label, or remove one with KEY-
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Edits")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    label: Vec<String>,
    /// Set a taint, or remove one with KEY:Effect-
    #[arg(long, value_name = "KEY=VALUE:Effect", help_heading = "Edits")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    taint: Vec<String>,
    /// Set any field that `fields` lists
    #[arg(long, value_name = "FIELD=VALUE", value_parser = assignment, help_heading = "Edits")]
    set: Vec<Wish>,
}

fn assignment(text: &str) -> std::result::Result<Wish, &'static str> {
    let (id, text) = text.split_once('=').ok_or("it takes FIELD=VALUE")?;
    Ok(Wish::Field { id: id.trim().into(), text: text.into() })
}

impl Edits {
    fn wishes(self) -> Vec<Wish> {
        let Edits { size, min, max, label, taint, mut set } = self;
        set.extend(size.map(Wish::Size));
        set.extend(min.or(max).map(|_| Wish::Bounds { min, max }));
        for (id, entries) in [(id::LABELS, label), (id::TAINTS, taint)] {
            set.extend(entries.into_iter().map(|text| Wish::Field { id: id.into(), text }));
        }
        set
    }
}

impl Plan {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let review = self.review(engine, |text| Ok(engine.find_group(text)?.reference)).await?;
        if !out.is_json() {
            out.tell(lines(&review.plan));
        }
        out.conclude(&review.plan, review.refusal)
    }

    pub async fn review(
        self,
        engine: &Arc<Engine>,
        find: impl Fn(&str) -> Result<Ref>,
    ) -> Result<Review> {
        let groups: Vec<_> = match self.query.as_deref().map(str::trim) {
            // An unset shell variable must not select the whole fleet.
            Some("") => return Err(Error::invalid("The query is empty. Nothing was sent.")),
            Some(query) => engine.rows(query)?.into_iter().map(|row| row.reference).collect(),
            None => self.groups.iter().map(|text| find(text)).collect::<Result<_>>()?,
        };
        if groups.is_empty() {
            return Err(Error::invalid("No cached group matches the query. Nothing was sent."));
        }
        let _spinner = output::spinner(&format!("Reading {}", words::count(groups.len(), "group")));
        engine.review_wishes(&groups, &self.edits.wishes()).await
    }
}

pub fn lines(plan: &plan::Plan) -> Vec<String> {
    let mut lines = vec![plan.headline.clone()];
    for (index, subject) in (0..).zip(&plan.subjects) {
        let place = subject.cluster.as_ref().map(|it| format!(" / {it}")).unwrap_or_default();
        lines.extend([String::new(), format!("{} ({}{place})", subject.name, subject.account)]);
        if plan.subjects.len() > 1 {
            lines.push(format!("  {}", subject.headline));
        }
        let steps = plan.lanes().filter(|lane| lane.subject == index).flat_map(|lane| &lane.steps);
        let requests = steps.filter_map(|step| step.preview.as_ref()).flat_map(request).collect();
        let checks = table::indented(subject.checks.iter().map(check));
        for (title, body) in
            [("Changes", diff(subject)), ("Checks", checks), ("Requests", requests)]
        {
            lines.extend((!body.is_empty()).then(|| format!("  {title}")));
            lines.extend(body.iter().map(|line| format!("  {line}")));
        }
    }
    if let Some(wanted) = &plan.confirmation {
        let (why, phrase) = (wanted.reasons.join(" "), &wanted.phrases[0]);
        lines.extend([String::new(), format!("{why} This takes typed confirmation: {phrase}")]);
    }
    lines
}

fn diff(subject: &Subject) -> Vec<String> {
    let change = |change: &Change| {
        let (label, note) = change.effect.clone().map(|it| (it.label, it.note)).unwrap_or_default();
        [change.summary(), format!("[{label}]"), note.unwrap_or_default()]
    };
    table::indented(subject.assessment.changes.iter().map(change))
}

fn check(check: &Check) -> [String; 2] {
    [in_words(check.verdict), format!("{}: {}", check.title, check.detail)]
}

pub fn request(Request { method, path, body }: &Request) -> Vec<String> {
    let body = body.iter().flat_map(|body| body.lines()).map(|line| format!("  {line}"));
    [format!("  {method} {path}")].into_iter().chain(body).collect()
}
