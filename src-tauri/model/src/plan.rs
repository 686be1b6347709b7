//! A plan is an immutable value: what will change, what that does, and the steps that do it.
//!
//! Stages run one after another, the lanes of a stage side by side, and the steps of a lane in
//! order. Every kind of change is a builder of this one shape.

use crate::{
    Act, Context, Draft, Edit, EffectKind, Proposal, Ref, Request, Resource, Rules, Scale, Time,
    Value,
    change::{self, Assessment, Change},
    check::{self, Check, Verdict},
    draft::{self, Conflict},
    estimate::{Estimate, Precedent},
    field::{self, id},
    impact::Impact,
    quota, words,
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
    /// For all its steps; none if it has none.
    pub estimate: Option<Estimate>,
    /// The fields that set its rollout limits, if nodes are restarted or recreated.
    pub limit_fields: Vec<String>,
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
    pub estimate: Estimate,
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
    Write { act: Act, edits: Vec<Edit> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Confirmation {
    /// What may be typed; the first is the one to show.
    pub phrases: Vec<String>,
    pub reasons: Vec<String>,
}

/// What the builder needs for one resource.
pub struct Input<'a> {
    pub rules: &'a dyn Rules,
    pub context: &'a Context,
    pub draft: &'a Draft,
    pub act: Act,
    /// Why the context is not fresh from the cloud, if it is not.
    pub stale: Option<String>,
    pub read_only: bool,
    /// Newest first.
    pub precedents: &'a [Precedent],
}

impl Target {
    pub fn of(resource: &Resource) -> Self {
        Target::Existing { reference: resource.reference.clone(), id: resource.id.clone() }
    }
}

impl Plan {
    /// One stage, with a lane for each resource that something happens to.
    pub fn side_by_side(inputs: &[Input], now: Time) -> Plan {
        let (mut subjects, mut lanes, mut next_id) = (vec![], vec![], 0);
        let mut changing = vec![];
        for (index, input) in (0..).zip(inputs) {
            let proposal = Proposal::complete(input.rules, input.context, &input.draft.edits);
            let proposal = Proposal { act: input.act.clone(), ..proposal };
            let mut subject = subject(input, &proposal);
            if !proposal.does_nothing() {
                let Assessment { changes, impact, .. } = &subject.assessment;
                let words = (title(&proposal, changes), order(&proposal, changes, impact));
                changing.push((index as usize, words));
                if subject.assessment.errors.is_empty() {
                    let steps = steps(input, &proposal, &subject.limit_fields, next_id);
                    subject.estimate =
                        steps.iter().map(|step| step.estimate).reduce(Estimate::then);
                    next_id += steps.len() as StepId;
                    lanes.push(Lane { subject: index, steps });
                }
            }
            subjects.push(subject);
        }

        let (changing, mut words): (Vec<_>, Vec<_>) =
            changing.into_iter().map(|(index, words)| (&subjects[index], words)).unzip();
        let (title, headline, order) = match changing.as_slice() {
            [] => {
                ("No changes".into(), "Nothing differs, so nothing is sent.".into(), "Apply".into())
            }
            [only] => {
                let (title, order) = words.remove(0);
                (title, only.headline.clone(), order)
            }
            several => {
                let groups = words::count(several.len(), "group");
                let verb = if inputs[0].act == Act::Delete { "Delete" } else { "Change" };
                let harsh =
                    several.iter().filter(|it| it.assessment.impact.is_destructive()).count();
                let headline = format!("{verb}s {groups}; nodes are interrupted in {harsh}.");
                (format!("{verb} {groups}"), headline, format!("{verb} {groups}"))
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
    if input.draft.base.as_ref().is_some_and(|base| *base != resource.id) {
        let detail = "The group that you edited is gone, and its name now belongs to another.";
        checks.push(blocked("Another group", detail.into()));
    }
    match &input.stale {
        Some(why) => checks.push(blocked("Not read from the cloud", why.clone())),
        None if proposal.does_nothing() && conflicts.is_empty() => {}
        None => {
            checks.push(check::competition(&conflicts, input.rules.gate(input.context, &input.act)))
        }
    }
    if !proposal.does_nothing() {
        if input.read_only {
            let account = resource.reference.account();
            checks.push(blocked("Read-only account", format!("{account} is set to read-only.")));
        }
        if !proposal.edits.is_empty() || !assessment.errors.is_empty() {
            checks.extend(check::values(&assessment));
        }
        let notes = input.draft.notes.iter();
        let lost = if proposal.creates() { "Not carried over" } else { "Cannot come back" };
        checks.extend(notes.map(|note| Check::new(Verdict::Warning, lost, note)));
        checks.extend(quota::checks(input.rules, proposal, &assessment.impact));
        checks.extend(input.rules.checks(proposal));
        checks.extend(check::consequences(proposal, &assessment));
    }
    checks.sort_by_key(|check| check.verdict);

    let rolls = assessment.impact.worst >= EffectKind::Restarts && input.act == Act::Update;
    let limit_fields = input
        .rules
        .limit_fields()
        .iter()
        .filter(|id| rolls && field::find(proposal.fields, id).is_some());
    Subject {
        reference: resource.reference.clone(),
        id: resource.id.clone(),
        name: proposal.title(),
        account: resource.reference.account().into(),
        provider: resource.reference.provider().into(),
        cluster: input.context.cluster().map(Resource::title),
        read_at: *read_at,
        headline: assessment.impact.headline(),
        estimate: None,
        limit_fields: limit_fields.map(|id| id.to_string()).collect(),
        assessment,
        conflicts,
        checks,
    }
}

fn steps(
    input: &Input,
    proposal: &Proposal,
    limit_fields: &[String],
    first_id: StepId,
) -> Vec<Step> {
    let rules = input.rules;
    let writes: Vec<(Act, Vec<Edit>)> = match &proposal.act {
        Act::Update => {
            let limits_first = |edits: Vec<Edit>| -> [Vec<_>; 2] {
                let (limits, rest) =
                    edits.into_iter().partition(|it| limit_fields.contains(&it.field));
                [limits, rest]
            };
            let writes = rules.split(proposal).into_iter().flat_map(limits_first);
            let writes = writes.filter(|edits| !edits.is_empty());
            writes.map(|edits| (Act::Update, edits)).collect()
        }
        Act::Action { id, nodes } if proposal.action(rules).is_some_and(|it| it.one_by_one) => {
            let alone = |node: &String| Act::Action { id: id.clone(), nodes: vec![node.clone()] };
            nodes.iter().map(|node| (alone(node), vec![])).collect()
        }
        act => vec![(act.clone(), proposal.edits.clone())],
    };
    let mut context = proposal.context.clone();
    let step = |(id, (act, edits)): (StepId, (Act, Vec<Edit>))| {
        let write = Proposal { act, ..Proposal::new(rules, &context, &edits) };
        let Assessment { changes, impact, .. } = change::assess(rules, &write);
        let (title, preview) = (title(&write, &changes), Some(rules.request(&write)));
        let (target, outcome) = (Target::of(&context.resource), write.outcome(rules));
        let Proposal { act, edits, .. } = write;

        // The next write is planned against the resource as this one leaves it.
        context.resource.values = outcome;
        if let Some(size) = impact.after.nodes.filter(|_| impact.removed != Some(0)) {
            context.resource.size = Some(size);
            context
                .nodes
                .iter_mut()
                .for_each(|it| it.value.retain(|node| !act.nodes().contains(&node.id)));
            if let Some(Value::Scale(Scale::Fixed { size: fixed })) =
                context.resource.values.get_mut(id::SCALE)
            {
                *fixed = size;
            }
        }
        let estimate = Estimate::of(&context.resource.reference, &impact, input.precedents);
        Step { id, title, target, impact, estimate, preview, intent: Intent::Write { act, edits } }
    };
    (first_id..).zip(writes).map(step).collect()
}

fn title(proposal: &Proposal, changes: &[Change]) -> String {
    match (&proposal.act, changes) {
        (Act::Create, _) if proposal.name().is_none() => {
            format!("Create a {}", proposal.context.resource.reference.kind().as_str())
        }
        (Act::Create, _) => format!("Create {}", proposal.title()),
        (Act::Delete, _) => format!("Delete {}", proposal.title()),
        (_, []) => "No changes".into(),
        (Act::Action { .. }, [first, ..]) => {
            let nodes = changes.iter().filter_map(|it| it.before.clone().or(it.after.clone()));
            let nodes = words::list(&nodes.collect::<Vec<_>>(), "and");
            format!("{} {nodes}", first.label).trim_end().into()
        }
        (_, [only]) => only.summary(),
        (_, [first, rest @ ..]) => format!("{}, and {} more", first.summary(), rest.len()),
    }
}

fn order(proposal: &Proposal, changes: &[Change], impact: &Impact) -> String {
    match (&proposal.act, changes) {
        (Act::Action { nodes, .. }, [action, ..]) if nodes.is_empty() => action.label.clone(),
        (Act::Action { nodes, .. }, [action, ..]) => {
            format!("{} {}", action.label, words::count(nodes.len(), "node"))
        }
        _ => impact
            .order()
            .unwrap_or_else(|| format!("Apply {}", words::count(changes.len(), "change"))),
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
