//! The pure half of Yandex Cloud.

use super::{
    Yandex, creating,
    fields::*,
    limits, master, naming,
    network::{self, is_on, rows},
    network_rules, placement,
    platforms::PLATFORMS,
    prices, quotas, requests, shape, versions,
};
use crate::planning::{self, upgrade};
use nodeyard_model::{
    Act, Action, Advice, Choice, Context, Edit, Effect, EffectKind, Field, Gate, Kind, Proposal,
    Reach, Request, Resource, Rules, Scale, State, Value, Values,
    check::{Check, Verdict},
    edit::diff_field,
    field::id,
    impact::Price,
    words,
};
use std::collections::BTreeMap;

impl Rules for Yandex {
    fn fields(&self, kind: Kind) -> &[Field] {
        match kind {
            Kind::Group => &GROUP,
            Kind::Cluster => &CLUSTER,
            Kind::Template => &[],
        }
    }

    fn lookups(&self, kind: Kind) -> Vec<&'static str> {
        upgrade::lookups(kind, self.fields(kind))
    }

    fn advise(&self, field: &Field, proposal: &Proposal) -> Advice {
        if proposal.context.resource.reference.kind() != Kind::Group {
            return if field.id == id::VERSION {
                master::advise(proposal)
            } else {
                Advice::default()
            };
        }
        let mut advice = match (field.id, shape::FIELDS.iter().position(|id| *id == field.id)) {
            (_, Some(part)) => shape::advise(part, proposal),
            (id::VERSION, _) => versions::advise(proposal),
            (id::ZONES, _) => network_rules::zones(proposal),
            (INTERFACES, _) => network_rules::interfaces(proposal),
            (DNS_RECORDS, _) => network_rules::records(proposal),
            (NAME_PATTERN, _) => naming::advise(proposal),
            _ => Advice {
                options: options(field.id, proposal),
                hint: hint(field.id, proposal).map(Into::into),
                hidden: is_hidden(field.id, proposal),
                ..Advice::default()
            },
        };
        advice.errors.extend(limits::errors(field.id, proposal));
        let effect = advice.effect.as_ref().or(field.effect.as_ref());
        if effect.is_some_and(|effect| effect.kind == EffectKind::Restarts) {
            advice.effect = may_replace(proposal).or(advice.effect);
        }
        advice
    }

    /// Enough for the form to catch a taken name. Review looks at the whole folder.
    fn reach(&self, _: Kind) -> Reach {
        Reach::Cluster
    }

    fn is_namesake(&self, creation: &Proposal, other: &Resource) -> bool {
        creation.name().is_some() && creation.name() == other.name.as_deref()
    }

    fn defaults(&self, context: &Context) -> Values {
        creating::defaults(context)
    }

    fn adapt(
        &self,
        context: &Context,
        source: Option<&Resource>,
        values: &mut Values,
    ) -> Vec<String> {
        creating::adapt(context, source, values)
    }

    fn implied(&self, proposal: &Proposal) -> Vec<Edit> {
        [shape::implied, initial_size_within_bounds, network_rules::implied]
            .iter()
            .flat_map(|implied| implied(proposal))
            .collect()
    }

    fn derive(&self, proposal: &Proposal, outcome: &mut Values) {
        if proposal.touches(INTERFACES) || proposal.touches(DNS_RECORDS) {
            outcome.extend(network::summary(rows(proposal.after(INTERFACES))));
            outcome.remove(ADDRESS_SPEC);
        }
        if proposal.touches(id::VERSION) {
            outcome.retain(|id, _| ![REVISION, VERSION_DEPRECATED, NODE_VERSION].contains(&&**id));
        }
    }

    fn size_after(&self, proposal: &Proposal) -> Option<u32> {
        let size = proposal.after(id::INITIAL_SIZE).filter(|_| proposal.creates())?;
        size.as_number().map(|size| size as u32)
    }

    fn price(&self, values: &Values) -> Option<Price> {
        prices::of_node(values)
    }

    fn demand(&self, context: &Context, values: &Values) -> BTreeMap<String, f64> {
        quotas::demand(context, values)
    }

    fn checks(&self, proposal: &Proposal) -> Vec<Check> {
        if let Some(irreversible) = upgrade::check(proposal) {
            return vec![irreversible];
        }
        let has_nodes = proposal.context.node_count() != Some(0);
        let warning = |applies: bool, title, detail| {
            (applies && has_nodes).then(|| Check::new(Verdict::Warning, title, detail))
        };
        let undrained = warning(
            proposal.act == Act::Delete,
            nodeyard_model::check::UNDRAINED,
            "Yandex Cloud deletes the nodes without draining them. To let pods move first, have Nodeyard drain them, or scale the group to 0.",
        );
        let retainted = warning(
            proposal.act == Act::Update && proposal.touches(id::TAINTS),
            "A safer way to change taints",
            "Clone the group with the new taints, scale this one to 0, then delete it.",
        );
        [undrained, retainted, placement::spread_check(proposal), versions::skew_check(proposal)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn actions(&self, context: &Context) -> Vec<Action> {
        versions::actions(context)
    }

    fn action_shows(&self, _: &str, _: &[String], context: &Context) -> Option<bool> {
        Some(context.resource.value(REVISION).is_none())
    }

    fn shows(&self, edit: &Edit, resource: &Resource) -> Option<bool> {
        if edit.field == DNS_RECORDS {
            return Some(network::as_read(edit.to.as_ref()) == rows(resource.value(DNS_RECORDS)));
        }
        (!resource.unknown.contains(&edit.field)).then(|| edit.holds_in(&resource.values))
    }

    fn request(&self, proposal: &Proposal) -> Request {
        if upgrade::is_proposed(proposal) {
            master::request(proposal)
        } else {
            requests::request(proposal)
        }
    }

    /// Yandex has no failed status, so a deletion needs nothing that an update does not.
    fn gate(&self, context: &Context, act: &Act) -> Gate {
        if context.resource.reference.kind() == Kind::Cluster && *act != Act::Update {
            return Gate::Closed("Nodeyard only upgrades a cluster's master.".into());
        }
        planning::gate(context, |resource, noun| match resource.state {
            _ if resource.reference.is_unborn() => Gate::Open,
            State::Ready | State::Degraded => Gate::Open,
            _ if resource.status == "DELETING" => {
                Gate::Closed(format!("The {noun} is being deleted."))
            }
            State::Changing => planning::busy(resource, noun),
            State::Stopped => {
                Gate::Closed(format!("The {noun} is stopped. Start the cluster first."))
            }
            _ => planning::unknown_status(resource, noun),
        })
    }
}

/// With room for extra nodes, the instance group may replace a node rather than restart it.
fn may_replace(proposal: &Proposal) -> Option<Effect> {
    let limits = [proposal.before(id::ROLLOUT), proposal.after(id::ROLLOUT)].into_iter().flatten();
    let extra =
        limits.filter_map(Value::as_rollout).map(|it| it.extra).max().filter(|it| *it > 0)?;
    Some(Effect::from(EffectKind::RestartsOrRecreates).because(format!(
        "This group allows {}, so Yandex Cloud may replace nodes instead.",
        words::count(extra, "extra node")
    )))
}

/// The known options, and the group's own value if that is not among them.
fn options(field: &str, proposal: &Proposal) -> Vec<Choice> {
    let known = match field {
        PLATFORM => PLATFORMS.iter().map(|it| (it.id, it.hardware)).collect(),
        DISK_TYPE => limits::KNOWN_DISK_TYPES.to_vec(),
        ACCELERATION => limits::ACCELERATIONS.to_vec(),
        GPU_ENVIRONMENT => limits::GPU_ENVIRONMENTS.to_vec(),
        RUNTIME => vec![(CONTAINERD, "containerd")],
        _ => return vec![],
    };
    let choice = |(id, hint): (&str, &str)| Choice::new(Value::text(id), Some(hint.into()));
    let mut choices: Vec<_> = known.into_iter().map(choice).collect();
    let own = proposal.before(field).filter(|own| choices.iter().all(|it| it.value != **own));
    choices.extend(own.map(|own| Choice::new(own.clone(), None)));
    choices
}

fn hint(field: &str, proposal: &Proposal) -> Option<&'static str> {
    Some(match field {
        DISK_SIZE if limits::disk_comes_in_blocks(proposal) => "In steps of 93 GiB.",
        DISK_SIZE if proposal.after(DISK_SIZE)?.as_number()? < 64.0 => {
            "Yandex Cloud may refuse less than 64 GiB."
        }
        id::AUTO_UPGRADE if limits::is_rapid(proposal.context) => "Always on in the RAPID channel.",
        id::WINDOW if !is_on(proposal.after(id::AUTO_UPGRADE)) => {
            "It has no effect while auto-upgrade is off."
        }
        _ => return None,
    })
}

fn is_hidden(field: &str, proposal: &Proposal) -> bool {
    let unset = proposal.before(field).or(proposal.after(field)).is_none();
    match field {
        id::INITIAL_SIZE => {
            let scale = proposal.scales().map(|(before, _)| before).or(proposal.scale());
            !scale.is_some_and(Scale::is_auto)
        }
        GPU_CLUSTER | GPU_ENVIRONMENT => {
            unset && proposal.after(id::GPUS).and_then(Value::as_number).unwrap_or(0.0) == 0.0
        }
        REVISION | VERSION_DEPRECATED | NODE_VERSION | ADDRESS_SPEC => unset,
        _ => false,
    }
}

fn initial_size_within_bounds(proposal: &Proposal) -> Vec<Edit> {
    let before = proposal.before(id::INITIAL_SIZE);
    let size = before.and_then(Value::as_number).or(proposal.creates().then_some(0.0));
    match (proposal.scale(), size) {
        (Some(Scale::Auto { min, max }), Some(size))
            if min <= max && proposal.touches(id::SCALE) =>
        {
            let size = Value::Number(size.clamp(min.into(), max.into()));
            diff_field(id::INITIAL_SIZE, before, Some(&size))
        }
        _ => vec![],
    }
}
