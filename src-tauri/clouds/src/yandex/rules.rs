//! The pure half of Yandex Cloud.

use super::{Yandex, fields::*, limits, platforms::PLATFORMS, requests, shape};
use crate::planning;
use nodeyard_model::{
    Act, Advice, Choice, Context, Edit, Effect, EffectKind, Field, Gate, Kind, Proposal, Request,
    Rules, Scale, State, Value, edit::diff_field, field::id, words,
};

impl Rules for Yandex {
    fn fields(&self, kind: Kind) -> &[Field] {
        match kind {
            Kind::Group => &GROUP,
            Kind::Cluster => &CLUSTER,
            Kind::Template => &[],
        }
    }

    fn advise(&self, field: &Field, proposal: &Proposal) -> Advice {
        let part = shape::FIELDS.iter().position(|id| *id == field.id);
        let mut advice = part.map(|part| shape::advise(part, proposal)).unwrap_or_default();
        advice.errors.extend(limits::errors(field.id, proposal));
        if field.effect.as_ref().is_some_and(|effect| effect.kind == EffectKind::Restarts) {
            advice.effect = may_replace(proposal);
        }
        let mut hint = |text: &str| advice.hint = Some(text.into());
        match field.id {
            PLATFORM => {
                advice.options =
                    choices(field, proposal, PLATFORMS.iter().map(|it| (it.id, it.hardware)))
            }
            DISK_TYPE => {
                advice.options = choices(field, proposal, limits::KNOWN_DISK_TYPES.into_iter())
            }
            DISK_SIZE if limits::disk_comes_in_blocks(proposal) => hint("In steps of 93 GiB."),
            DISK_SIZE if proposal.after(DISK_SIZE).and_then(Value::as_number) < Some(64.0) => {
                hint("Yandex Cloud may refuse less than 64 GiB.");
            }
            id::AUTO_UPGRADE if limits::is_rapid(proposal) => {
                hint("Always on in the RAPID channel.")
            }
            INITIAL_SIZE => {
                advice.hidden = !matches!(proposal.scales(), Some((Scale::Auto { .. }, _)))
            }
            REVISION => advice.hidden = proposal.before(REVISION).is_none(),
            _ => {}
        }
        advice
    }

    fn implied(&self, proposal: &Proposal) -> Vec<Edit> {
        [shape::implied(proposal), initial_size_within_bounds(proposal)].concat()
    }

    fn request(&self, proposal: &Proposal) -> Request {
        requests::update(proposal)
    }

    fn gate(&self, context: &Context, _: &Act) -> Gate {
        planning::gate(context, |resource, noun| match resource.state {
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
fn choices<'a>(
    field: &Field,
    proposal: &Proposal,
    known: impl Iterator<Item = (&'a str, &'a str)>,
) -> Vec<Choice> {
    let mut choices: Vec<_> =
        known.map(|(id, hint)| Choice::new(Value::text(id), Some(hint.into()))).collect();
    let own = proposal.before(field.id).filter(|own| choices.iter().all(|it| it.value != **own));
    choices.extend(own.map(|own| Choice::new(own.clone(), None)));
    choices
}

fn initial_size_within_bounds(proposal: &Proposal) -> Vec<Edit> {
    let before = proposal.before(INITIAL_SIZE);
    match (proposal.scales(), before) {
        (Some((_, Scale::Auto { min, max })), Some(Value::Number(size)))
            if min <= max && proposal.touches(id::SCALE) && !proposal.touches(INITIAL_SIZE) =>
        {
            diff_field(
                INITIAL_SIZE,
                before,
                Some(&Value::Number(size.clamp(min.into(), max.into()))),
            )
        }
        _ => vec![],
    }
}
