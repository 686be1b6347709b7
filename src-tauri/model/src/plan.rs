//! A plan is an immutable value: what will change, what that does, and the steps that do it.
//!
//! Stages run one after another, the lanes of a stage side by side, and the steps of a lane in
//! order. Every kind of change is a builder of this one shape.

use crate::{
    Context, Draft, Edit, Proposal, Ref, Request, Resource, Rules, Time,
    change::{self, Assessment, Change},
    check::{self, Check, Verdict},
    draft::{self, Conflict},
    impact::Impact,
    words,
};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub made_at: Time,
    /// Names the run in lists: "RAM 32 GiB → 48 GiB".
    pub title: String,
    /// One plain sentence on what happens to the nodes.
    pub headline: String,
    /// The act as an order, for the button.
    pub order: String,
    pub subjects: Vec<Subject>,
    pub stages: Vec<Stage>,
    pub confirmation: Option<Confirmation>,
}

/// One resource that the plan concerns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    #[serde(rename = "ref")]
    pub reference: Ref,
    pub id: String,
    pub name: String,
    pub account: String,
    pub provider: String,
    pub cluster: Option<String>,
    pub read_at: Time,
    pub headline: String,
    pub assessment: Assessment,
    pub conflicts: Vec<Conflict>,
    /// Most urgent first.
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Stage {
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Lane {
    /// Index into the plan's subjects.
    pub subject: u32,
    pub steps: Vec<Step>,
}

/// The position of a step among all the steps of its plan.
pub type StepId = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Step {
    pub id: StepId,
    pub title: String,
    pub target: Target,
    pub intent: Intent,
    /// As reviewed. The step does not start if its impact has grown since.
    pub impact: Impact,
    /// The request is built again, from a fresh reading, just before it is sent.
    pub preview: Option<Request>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Target {
    Existing {
        #[serde(rename = "ref")]
        reference: Ref,
        id: String,
    },
    /// Whatever an earlier step left behind, such as a group that it created.
    ResultOf { step: StepId },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Intent {
    Update { edits: Vec<Edit> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Confirmation {
    /// What may be typed; the first is the one to show.
    pub phrases: Vec<String>,
    pub reasons: Vec<String>,
}

/// What the edit builder needs for one resource.
pub struct Input<'a> {
    pub rules: &'a dyn Rules,
    pub context: &'a Context,
    pub draft: &'a Draft,
    /// Why the context is not fresh from the cloud, if it is not.
    pub stale: Option<String>,
    pub read_only: bool,
}

impl Target {
    pub fn of(resource: &Resource) -> Self {
        Target::Existing { reference: resource.reference.clone(), id: resource.id.clone() }
    }
}

impl Plan {
    /// Edits existing resources: one stage, with a lane for each resource that changes.
    pub fn edit(inputs: &[Input], now: Time) -> Plan {
        let (mut subjects, mut lanes, mut next_id) = (vec![], vec![], 0);
        for (index, input) in (0..).zip(inputs) {
            let proposal = Proposal::complete(input.rules, input.context, &input.draft.edits);
            let subject = subject(input, &proposal);
            if !proposal.edits.is_empty() && subject.assessment.errors.is_empty() {
                let steps = steps(input.rules, &proposal, next_id);
                next_id += steps.len() as StepId;
                lanes.push(Lane { subject: index, steps });
            }
            subjects.push(subject);
        }

        let changing: Vec<_> =
            subjects.iter().filter(|it| !it.assessment.changes.is_empty()).collect();
        let groups = words::count(changing.len(), "group");
        let (title, headline, order) = match changing.as_slice() {
            [] => {
                ("No changes".into(), "Nothing differs, so nothing is sent.".into(), "Apply".into())
            }
            [only] => {
                let Assessment { changes, impact, .. } = &only.assessment;
                let apply = || format!("Apply {}", words::count(changes.len(), "change"));
                (title(changes), only.headline.clone(), impact.order().unwrap_or_else(apply))
            }
            several => {
                let harsh = several.iter().filter(|it| it.assessment.impact.is_destructive());
                let headline =
                    format!("Changes {groups}; nodes are interrupted in {}.", harsh.count());
                (format!("Edit {groups}"), headline, format!("Change {groups}"))
            }
        };
        let confirmation = confirmation(&changing);
        Plan {
            made_at: now,
            title,
            headline,
            order,
            confirmation,
            subjects,
            stages: vec![Stage { lanes }],
        }
    }

    pub fn lanes(&self) -> impl Iterator<Item = &Lane> {
        self.stages.iter().flat_map(|stage| &stage.lanes)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.lanes().flat_map(|lane| &lane.steps)
    }
}

impl Subject {
    /// The checks that keep the plan from running.
    pub fn blockers(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.verdict == Verdict::Blocked)
    }
}

impl Confirmation {
    pub fn accepts(&self, typed: &str) -> bool {
        self.phrases.iter().any(|phrase| phrase == typed.trim())
    }
}

fn subject(input: &Input, proposal: &Proposal) -> Subject {
    let Context { resource, read_at, .. } = input.context;
    let assessment = change::assess(input.rules, proposal);
    let conflicts = draft::conflicts(proposal.fields, &resource.values, &input.draft.edits);

    let blocked = |title, detail: String| Check::new(Verdict::Blocked, title, detail);
    let mut checks = vec![];
    if input.draft.base.as_ref() != Some(&resource.id) {
        let detail = "The group that you edited is gone, and its name now belongs to another.";
        checks.push(blocked("Another group", detail.into()));
    }
    match &input.stale {
        Some(why) => checks.push(blocked("Not read from the cloud", why.clone())),
        None if proposal.edits.is_empty() && conflicts.is_empty() => {}
        None => checks.push(check::competition(&conflicts, input.rules.gate(input.context))),
    }
    if !proposal.edits.is_empty() {
        if input.read_only {
            let account = resource.reference.account();
            checks.push(blocked("Read-only account", format!("{account} is set to read-only.")));
        }
        checks.extend(check::values(&assessment));
        checks.extend(check::consequences(proposal, &assessment));
    }
    checks.sort_by_key(|check| check.verdict);

    Subject {
        reference: resource.reference.clone(),
        id: resource.id.clone(),
        name: resource.title(),
        account: resource.reference.account().into(),
        provider: resource.reference.provider().into(),
        cluster: input.context.cluster().map(Resource::title),
        read_at: *read_at,
        headline: assessment.impact.headline(),
        assessment,
        conflicts,
        checks,
    }
}

fn steps(rules: &dyn Rules, proposal: &Proposal, first_id: StepId) -> Vec<Step> {
    let mut context = proposal.context.clone();
    let step = |(id, edits): (StepId, Vec<Edit>)| {
        let write = Proposal::new(rules, &context, &edits);
        let Assessment { changes, impact, .. } = change::assess(rules, &write);
        let step = Step {
            id,
            title: title(&changes),
            target: Target::of(&context.resource),
            impact,
            preview: Some(rules.request(&write)),
            intent: Intent::Update { edits: write.edits },
        };
        // The next write is planned against the resource as this one leaves it.
        context.resource.values = write.after;
        step
    };
    (first_id..).zip(rules.split(proposal)).map(step).collect()
}

fn title(changes: &[Change]) -> String {
    match changes {
        [] => "No changes".into(),
        [only] => only.summary(),
        [first, rest @ ..] => format!("{}, and {} more", first.summary(), rest.len()),
    }
}

fn confirmation(changing: &[&Subject]) -> Option<Confirmation> {
    let hazards: BTreeSet<_> =
        changing.iter().flat_map(|it| &it.assessment.impact.hazards).collect();
    (!hazards.is_empty()).then(|| Confirmation {
        phrases: match changing {
            [only] => vec![only.name.clone(), only.id.clone()],
            several => vec![several.len().to_string()],
        },
        reasons: hazards.iter().map(|hazard| hazard.explain().into()).collect(),
    })
}
