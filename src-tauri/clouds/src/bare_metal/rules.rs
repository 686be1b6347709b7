//! The pure half of bare metal.

use super::{BareMetal, fields::*, limits, requests};
use crate::{google::names, planning};
use nodeyard_model::{
    Act, Advice, Choice, Context, Edit, Field, Gate, Kind, Proposal, Reach, Request, Resource,
    Rollout, Rules, Scale, State, Value, Values, field::id, kubernetes, words,
};
use std::collections::BTreeMap;

const LONGEST_NAME: usize = 40;
const MOST_AT_ONCE: u32 = 15;
const ANNOTATIONS_KIB: usize = 256;

const KNOWN_MEMBERS: [(&str, &str); 5] = [
    (
        "",
        "name uid displayName annotations nodePoolConfig upgradePolicy state status reconciling etag createTime updateTime deleteTime",
    ),
    ("/nodePoolConfig", "nodeConfigs labels taints operatingSystem kubeletConfig"),
    ("/nodePoolConfig/kubeletConfig", "registryPullQps registryBurst serializeImagePullsDisabled"),
    ("/upgradePolicy", "parallelUpgradeConfig"),
    ("/upgradePolicy/parallelUpgradeConfig", "concurrentNodes minimumAvailableNodes"),
];

impl Rules for BareMetal {
    fn fields(&self, kind: Kind) -> &[Field] {
        match kind {
            Kind::Group => &POOL,
            Kind::Cluster => &CLUSTER,
            Kind::Template => &[],
        }
    }

    fn advise(&self, field: &Field, proposal: &Proposal) -> Advice {
        let mut advice = Advice::default();
        if proposal.touches(field.id) {
            advice.errors = errors(field.id, proposal);
        }
        match field.id {
            OPERATING_SYSTEM => {
                let linux = Choice::new(Value::text(LINUX), None);
                advice.options = vec![Choice { label: Some("Linux".into()), ..linux }];
            }
            CONCURRENT_NODES | MINIMUM_AVAILABLE => advise_upgrade(field.id, proposal, &mut advice),
            ERROR | DELETED => advice.hidden = proposal.before(field.id).is_none(),
            _ => {}
        }
        advice
    }

    fn request(&self, proposal: &Proposal) -> Request {
        requests::request(proposal)
    }

    fn gate(&self, context: &Context, act: &Act) -> Gate {
        planning::gate(context, |resource, noun| match resource.state {
            _ if resource.reference.is_unborn() => Gate::Open,
            State::Ready | State::Degraded => Gate::Open,
            _ if resource.status == "STOPPING" => {
                Gate::Closed(format!("The {noun} is being deleted."))
            }
            State::Changing => planning::busy(resource, noun),
            State::Failed if *act == Act::Delete => Gate::Open,
            State::Failed => Gate::Closed(format!("The {noun} has failed and cannot recover.")),
            _ => planning::unknown_status(resource, noun),
        })
    }

    fn reach(&self, kind: Kind) -> Reach {
        if kind == Kind::Group { Reach::Scope } else { Reach::Nothing }
    }

    fn defaults(&self, _: &Context) -> Values {
        [(OPERATING_SYSTEM.into(), Value::text(LINUX)), (PARALLEL_PULLS.into(), Value::Flag(false))]
            .into()
    }

    fn adapt(&self, _: &Context, source: Option<&Resource>, values: &mut Values) -> Vec<String> {
        names::fit(values, LONGEST_NAME);
        Vec::from_iter(source.and_then(|it| names::unknown_members(it, &KNOWN_MEMBERS)))
    }

    fn derive(&self, proposal: &Proposal, outcome: &mut Values) {
        if proposal.context.resource.reference.kind() == Kind::Group {
            let size = size(proposal.after(id::MACHINES));
            outcome.insert(id::SCALE.into(), Value::Scale(Scale::Fixed { size }));
        }
    }

    fn limits(&self, proposal: &Proposal) -> Option<Rollout> {
        Some(limits::of(proposal))
    }

    fn limit_fields(&self) -> &'static [&'static str] {
        &[CONCURRENT_NODES, MINIMUM_AVAILABLE]
    }

    /// The upgrade policy is a write of its own, placed so that it suits the pool's size throughout.
    fn split(&self, proposal: &Proposal) -> Vec<Vec<Edit>> {
        let (policy, rest) =
            proposal.edits.iter().cloned().partition(requests::is_of_upgrade_policy);
        let writes: [Vec<_>; 2] = if grows(proposal) { [rest, policy] } else { [policy, rest] };
        writes.into_iter().filter(|edits| !edits.is_empty()).collect()
    }

    /// Google may leave a zero out of its reply, or send one for what is not set.
    fn shows(&self, edit: &Edit, resource: &Resource) -> Option<bool> {
        let current = edit.current(&resource.values);
        let unless_zero =
            |value: &Option<Value>| value.clone().filter(|it| *it != Value::Number(0.0));
        (current == edit.to || unless_zero(&current) != unless_zero(&edit.to))
            .then_some(current == edit.to)
    }
}

pub fn size(machines: Option<&Value>) -> u32 {
    machines.and_then(Value::as_map).map_or(0, BTreeMap::len) as u32
}

pub fn grows(proposal: &Proposal) -> bool {
    size(proposal.after(id::MACHINES)) > size(proposal.before(id::MACHINES))
}

fn shrinks(proposal: &Proposal) -> bool {
    size(proposal.after(id::MACHINES)) < size(proposal.before(id::MACHINES))
}

fn errors(field: &str, proposal: &Proposal) -> Vec<String> {
    let whole = |value, least| planning::whole_number(value, least, Some(i32::MAX as u32));
    Vec::from_iter(match (field, proposal.after(field)) {
        (id::NAME, Some(Value::Text(name))) if is_like_uuid(name) => {
            Some("The name must not look like a UUID.".into())
        }
        (id::NAME, Some(Value::Text(name))) => names::check(name, LONGEST_NAME),
        (OPERATING_SYSTEM, Some(Value::Text(system))) if system != LINUX => {
            Some(format!("The only operating system is {LINUX}."))
        }
        (ANNOTATIONS, Some(Value::Map(all))) => return annotation_errors(all, proposal),
        (CONCURRENT_NODES, Some(value)) => whole(value, 1),
        (_, Some(value)) => whole(value, 0),
        _ => None,
    })
}

fn is_like_uuid(name: &str) -> bool {
    name.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && name.chars().all(|it| it == '-' || it.is_ascii_hexdigit())
}

fn annotation_errors(own: &BTreeMap<String, String>, proposal: &Proposal) -> Vec<String> {
    let set: Vec<_> = proposal.edits_of(ANNOTATIONS).filter(|edit| edit.to.is_some()).collect();
    let faulty = set.iter().filter_map(|Edit { key, .. }| match key.starts_with(GOOGLES_PREFIX) {
        true => Some(format!("Keys that begin with {GOOGLES_PREFIX} are Google's own.")),
        false => kubernetes::check_label(key, "").err(),
    });
    let googles = proposal.before(GOOGLE_ANNOTATIONS).and_then(Value::as_map).into_iter().flatten();
    let bytes: usize = own.iter().chain(googles).map(|(key, value)| key.len() + value.len()).sum();
    let too_long = (!set.is_empty() && bytes > ANNOTATIONS_KIB << 10)
        .then(|| format!("Together, annotations may take up to {ANNOTATIONS_KIB} KiB."));
    faulty.chain(too_long).collect()
}

/// The limits depend on the number of machines, so shrinking a pool checks them too.
fn advise_upgrade(field: &str, proposal: &Proposal, advice: &mut Advice) {
    let nodes = size(proposal.after(id::MACHINES));
    if nodes == 0 {
        return;
    }
    let number = |field| proposal.after(field).and_then(Value::as_number).map(|it| it as u32);
    let (most, touched) = match field {
        CONCURRENT_NODES => ((nodes / 2).clamp(1, MOST_AT_ONCE), proposal.touches(field)),
        _ => (
            nodes.saturating_sub(number(CONCURRENT_NODES).unwrap_or(1)),
            proposal.touches(field) || proposal.touches(CONCURRENT_NODES),
        ),
    };
    let limit = format!("With {}, this can be at most {most}.", words::count(nodes, "machine"));
    match (touched || shrinks(proposal)) && number(field) > Some(most) {
        true => advice.errors.push(limit),
        false => advice.hint = Some(limit),
    }
}
