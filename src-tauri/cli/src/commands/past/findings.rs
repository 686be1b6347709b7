use crate::{
    applying::Applying,
    commands::list,
    output::{self, Output},
    table::{self, or_dash},
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use nodeyard_engine::{
    Engine, Error, Result,
    findings::{Finding, FindingFilter},
};
use nodeyard_model::{Kind, finding::FindingKind, words};
use serde_json::json;
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl findings
  nodeyardctl findings --query cluster:prod --kind at-maximum
  nodeyardctl findings fix auto-repair-off web
  nodeyardctl findings dismiss one-zone --query account:staging";

/// List what needs attention, from the cache; fix or dismiss it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Findings {
    #[command(subcommand)]
    verb: Option<Verb>,
    /// Of the groups that match, as in `list`, and their clusters
    #[arg(long, value_name = "Q", allow_hyphen_values = true)]
    query: Option<String>,
    /// Only those of one kind
    #[arg(long, value_parser = kind())]
    kind: Option<FindingKind>,
    /// Those that were dismissed, in place of the others
    #[arg(long)]
    dismissed: bool,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Show what the fix would do, ask, then make it
    Fix {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        applying: Applying,
    },
    /// Hide findings until their reasons change
    Dismiss(Which),
    /// Bring dismissed findings back
    Restore(Which),
}

#[derive(clap::Args)]
struct Which {
    #[arg(value_parser = kind())]
    kind: FindingKind,
    /// The ref, id or name of a group or a cluster
    #[arg(required_unless_present = "query", conflicts_with = "query")]
    name: Option<String>,
    /// Of every cached group that matches, as in `list`, and their clusters
    #[arg(long, value_name = "Q", allow_hyphen_values = true)]
    query: Option<String>,
}

impl Findings {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        match self.verb {
            None => {
                let Findings { query, kind, dismissed, .. } = self;
                let query = query.unwrap_or_default();
                show(engine, out, &FindingFilter { query, kind, dismissed, ..Default::default() })
            }
            Some(Verb::Dismiss(which)) => which.toggle(engine, out, false),
            Some(Verb::Restore(which)) => which.toggle(engine, out, true),
            Some(Verb::Fix { which, applying }) => {
                let fix = engine.fix_findings(&which.filter(engine, &applying)?)?;
                let left = words::count(fix.left, "finding");
                output::note((fix.left > 0).then(|| format!("This review leaves out {left}.")));
                applying.run(engine, out, fix.errand.into(), Some(Default::default())).await
            }
        }
    }
}

impl Which {
    fn filter(self, engine: &Engine, applying: &Applying) -> Result<FindingFilter> {
        let query = self.query.unwrap_or_default();
        let subject = match self.name.as_deref() {
            Some(name)
                if engine.find(Kind::Group, name).is_err()
                    && engine.find(Kind::Cluster, name).is_ok() =>
            {
                Some(applying.find(engine, Kind::Cluster, name)?)
            }
            Some(name) => Some(applying.find(engine, Kind::Group, name)?),
            // An unset shell variable must not select the whole fleet.
            None if query.trim().is_empty() => return Err(Error::invalid("The query is empty.")),
            None => None,
        };
        Ok(FindingFilter { query, subject, kind: Some(self.kind), ..Default::default() })
    }

    fn toggle(self, engine: &Engine, out: &Output, dismissed: bool) -> Result<()> {
        let filter = FindingFilter { dismissed, ..self.filter(engine, &Applying::dry_run())? };
        let (sort, done) =
            if dismissed { ("dismissed", "Restored") } else { ("open", "Dismissed") };
        let count = engine.toggle_findings(&filter)?;
        if count == 0 {
            return Err(Error::invalid(format!("There is no such {sort} finding.")));
        }
        out.answer(&json!({"count": count}), || {
            vec![format!("{done} {}.", words::count(count, "finding"))]
        });
        Ok(())
    }
}

fn show(engine: &Engine, out: &Output, filter: &FindingFilter) -> Result<()> {
    let sections = engine.findings(filter, u32::MAX)?.sections.into_iter();
    let findings: Vec<_> = sections.flat_map(|it| it.findings).collect();
    let cells = |Finding { finding, reason, fix, subject, .. }: &Finding| {
        let fix = or_dash(fix.as_ref().map(|it| &it.label));
        [
            finding.as_str().into(),
            subject.name.clone(),
            subject.account.clone(),
            fix,
            reason.clone(),
        ]
    };
    let titles = ["KIND", "NAME", "ACCOUNT", "FIX", "REASON"];
    out.answer(&findings, || table::titled(titles, findings.iter().map(cells)));
    list::note_gaps(engine)
}

fn kind() -> impl TypedValueParser<Value = FindingKind> {
    let named = |name: String| FindingKind::ALL.into_iter().find(|kind| kind.as_str() == name);
    PossibleValuesParser::new(FindingKind::ALL.map(FindingKind::as_str))
        .try_map(move |name| named(name).ok_or("there is no such kind"))
}
