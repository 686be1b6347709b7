//! The part of the fleet that the calendar is looking at, copied out of the index.
//!
//! It holds whole lanes, with the groups in view marked: a share of a cluster's nodes, or the groups
//! that its window takes along, must not depend on a filter.

use super::keeper::Keeper;
use crate::{Engine, Error, Result, fleet, provider};
use chrono::{Days, Utc};
use nodeyard_clouds::ProviderInfo;
use nodeyard_model::{
    Kind, Proposal, Reach, Ref, Resource, Time, Window,
    calendar::{
        Attachment, Schedule, Zone, describe_window,
        week::Week,
        zone::{self, Shift},
    },
    field::id,
    row::Row,
    window::Span,
};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::collections::{BTreeSet, HashMap};

/// What the calendar is looking at.
#[derive(Clone, Debug, Default, Deserialize, Type)]
pub struct CalendarView {
    /// In the fleet's syntax.
    pub query: String,
    /// If there are any, only these. The draft of a new group, or a preset, can be one.
    pub resources: Vec<Ref>,
    /// With none, the user's.
    pub zone: Option<String>,
    /// Any date in the week; with none, today.
    pub date: Option<String>,
    /// Sees the windows as the clouds have them, rather than as drafted.
    #[serde(skip)]
    pub without_drafts: bool,
    /// Judges them as at this time, rather than now.
    #[serde(skip)]
    pub as_at: Option<Time>,
}

impl CalendarView {
    pub fn applied(&self) -> CalendarView {
        CalendarView { without_drafts: true, ..self.clone() }
    }
}

/// Why a group has no place on the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Unplaced {
    AnyTime,
    NoMaintenance,
    NotLoaded,
}

pub(super) struct Survey {
    pub week: Week,
    pub now: Time,
    /// By account and title.
    pub lanes: Vec<Lane>,
    pub schedule: Schedule,
}

/// A cluster, or the groups of one account and provider that are in none.
pub(super) struct Lane {
    pub id: String,
    pub title: String,
    pub account: String,
    pub provider: ProviderInfo,
    pub cluster: Option<Ref>,
    /// By name.
    pub groups: Vec<Group>,
    pub keepers: Vec<Keeper>,
    /// The cluster's own window, where it is not that of its groups.
    pub control_plane: Option<Keeper>,
}

pub(super) struct Group {
    pub reference: Ref,
    pub name: String,
    pub nodes: Option<u32>,
    pub shown: bool,
    /// Among the lane's keepers; none where the cloud keeps no windows.
    pub keeper: Option<usize>,
}

/// A group's row, and whether it is in view.
type Member<'a> = (&'a Row, bool);

impl Engine {
    pub(super) fn survey_windows(&self, view: &CalendarView) -> Result<Survey> {
        self.survey_around(view, None)
    }

    /// With `around`, only the lanes of those resources, whether they are in view or not.
    pub(super) fn survey_around(
        &self,
        view: &CalendarView,
        around: Option<&[&Ref]>,
    ) -> Result<Survey> {
        let (week, query) = (self.week_of(view)?, fleet::parse(&view.query)?);
        let chosen = BTreeSet::from_iter(&view.resources);
        let unborn = chosen.iter().filter(|it| it.is_unborn()).map(|it| self.unborn_row(it));
        let unborn = unborn.collect::<Result<Vec<_>>>()?;
        let mut drafted = HashMap::new();
        if !view.without_drafts {
            drafted.extend(self.store.drafts_editing(id::WINDOW)?.into_iter().filter_map(
                |draft| {
                    let edit = draft.edits.into_iter().find(|it| it.field == id::WINDOW)?;
                    Some((draft.subject, edit.to?.as_window()?.clone()))
                },
            ));
        }

        let mut lanes = self.with_fleet(|index| {
            let row = |it: &Ref| {
                unborn.iter().find(|row| row.reference == *it).or(index.get(it).map(|it| &*it.row))
            };
            let is_chosen = |row: &Row| {
                chosen.is_empty()
                    || [&row.reference]
                        .into_iter()
                        .chain(&row.cluster_ref)
                        .any(|it| chosen.contains(it))
            };
            let focus =
                around.unwrap_or(&[]).iter().chain(chosen.iter().filter(|_| around.is_none()));
            let mut members: HashMap<&str, (&Row, Vec<Member>)> =
                focus.filter_map(|it| row(it)).map(|row| (lane_id(row), (row, vec![]))).collect();
            let anywhere = around.is_none() && chosen.is_empty();
            let mut matching = index.matching(&query).map(|(slot, _)| slot).peekable();
            let groups =
                index.entries().map(|(slot, it)| (&*it.row, matching.next_if_eq(&slot).is_some()));
            for (row, matches) in groups.chain(unborn.iter().map(|row| (row, true))) {
                let lane = match anywhere {
                    true => Some(members.entry(lane_id(row)).or_insert((row, vec![]))),
                    false => members.get_mut(lane_id(row)),
                };
                if let Some((_, groups)) = lane {
                    groups.push((row, matches && is_chosen(row)));
                }
            }
            members.retain(|_, (_, groups)| !anywhere || groups.iter().any(|(_, shown)| *shown));
            let lane = |(sample, groups): (&Row, _)| {
                Lane::of(sample, cluster_of(sample).and_then(row), groups, &drafted)
            };
            members.into_values().filter_map(lane).collect::<Vec<_>>()
        })?;
        // Lanes with nothing to draw go last. A draft moves no lane.
        let is_bare = |lane: &Lane| {
            !lane.shown_keepers().any(|it| {
                it.applied.as_ref().is_some_and(|it| *it != Window::AnyTime)
                    && !it.facts.unscheduled
            })
        };
        lanes.sort_by_cached_key(|it| {
            (is_bare(it), it.account.clone(), it.title.clone(), it.id.clone())
        });
        let now = view.as_at.unwrap_or_else(Utc::now);
        Ok(Survey { week, now, lanes, schedule: self.schedule()? })
    }

    pub(super) fn week_of(&self, view: &CalendarView) -> Result<Week> {
        let zone = self.zone(view.zone.as_deref())?;
        let date = view.date.as_deref().map_or(Ok(zone.clock(Utc::now()).date()), zone::date);
        Ok(Week::of(zone, date.map_err(Error::invalid)?))
    }

    /// The group that a draft would create.
    fn unborn_row(&self, reference: &Ref) -> Result<Row> {
        let context = self.cached(reference, Reach::Nothing)?;
        let edits = self.draft_on(&context)?.edits;
        let proposal = Proposal::new(provider(reference.provider())?, &context, &edits);
        let name = Some(proposal.title());
        let row = fleet::row_of(
            &Resource { name, values: proposal.after, ..context.resource.clone() },
            None,
        );
        Ok(Row { window: row.window.or(Some(Window::AnyTime)), nodes: None, ..row })
    }
}

fn cluster_of(row: &Row) -> Option<&Ref> {
    if row.kind == Kind::Cluster { Some(&row.reference) } else { row.cluster_ref.as_ref() }
}

/// A fixed size is known before the nodes are loaded.
fn node_count(row: &Row) -> Option<u32> {
    row.nodes.or(row.wanted())
}

fn lane_id(row: &Row) -> &str {
    let account_and_provider =
        || &row.reference.as_str()[..row.account.len() + 1 + row.provider.len()];
    cluster_of(row).map_or_else(account_and_provider, Ref::as_str)
}

impl Lane {
    /// `sample` is anything that is in it.
    fn of(
        sample: &Row,
        cluster: Option<&Row>,
        mut rows: Vec<Member>,
        drafted: &HashMap<Ref, Window>,
    ) -> Option<Lane> {
        let provider = nodeyard_clouds::provider(&sample.provider)?;
        let keeper = |row: &Row, nodes: u32, shown: bool| {
            Some(Keeper {
                habits: provider.habits()?,
                reference: row.reference.clone(),
                id: row.id.clone(),
                name: row.name.clone(),
                facts: row.upkeep.clone(),
                applied: row.window.clone(),
                drafted: drafted
                    .get(&row.reference)
                    .filter(|it| Some(*it) != row.window.as_ref())
                    .cloned(),
                forced: cluster.is_some_and(|it| it.upkeep.forces_upgrades),
                nodes,
                shown,
            })
        };
        rows.sort_unstable_by_key(|(row, _)| (&row.name, &row.reference));
        let nodes = rows.iter().filter_map(|(row, _)| node_count(row)).sum();
        let of_cluster = cluster.and_then(|it| keeper(it, nodes, true));
        let shared = provider.habits().is_some_and(|it| it.keeper == Kind::Cluster);
        let (keepers, control_plane): (Vec<_>, _) = match shared {
            true => (of_cluster.into_iter().collect(), None),
            false => {
                let own = |(row, shown): &Member| {
                    keeper(row, node_count(row).unwrap_or_default(), *shown)
                };
                (rows.iter().filter_map(own).collect(), of_cluster)
            }
        };
        let group = |(at, (row, shown)): (usize, &Member)| Group {
            reference: row.reference.clone(),
            name: row.name.clone(),
            nodes: node_count(row),
            shown: *shown,
            keeper: (!keepers.is_empty()).then_some(if shared { 0 } else { at }),
        };
        Some(Lane {
            id: lane_id(sample).into(),
            title: cluster.map_or_else(|| provider.info().label.into(), |it| it.name.clone()),
            account: sample.account.clone(),
            provider: provider.info(),
            cluster: cluster_of(sample).cloned(),
            groups: rows.iter().enumerate().map(group).collect(),
            keepers,
            control_plane,
        })
    }

    pub fn shown(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|it| it.shown)
    }

    pub fn shown_keepers(&self) -> impl Iterator<Item = &Keeper> {
        self.keepers.iter().filter(|it| it.shown)
    }

    pub fn keeper_of(&self, group: &Group) -> Option<&Keeper> {
        self.keepers.get(group.keeper?)
    }

    pub fn over(&self, group: &Group) -> Vec<Attachment> {
        Attachment::over(&group.reference, self.cluster.as_ref())
    }

    pub fn nodes(&self) -> u32 {
        self.groups.iter().filter_map(|it| it.nodes).sum()
    }

    /// The window in which the cloud works on the group, or why there is none.
    pub fn window_of(&self, group: &Group) -> std::result::Result<&Window, Unplaced> {
        let keeps_windows =
            || nodeyard_clouds::provider(self.provider.id).is_some_and(|it| it.habits().is_some());
        match self.keeper_of(group) {
            Some(keeper) => keeper.in_use(),
            None if keeps_windows() => Err(Unplaced::NotLoaded),
            None => Err(Unplaced::NoMaintenance),
        }
    }
}

impl Survey {
    pub fn zone(&self) -> &Zone {
        &self.week.zone
    }

    pub fn groups(&self) -> impl Iterator<Item = (&Lane, &Group)> {
        self.lanes.iter().flat_map(|lane| lane.shown().map(move |group| (lane, group)))
    }

    pub fn keepers(&self) -> impl Iterator<Item = (&Lane, &Keeper)> {
        self.lanes.iter().flat_map(|lane| lane.shown_keepers().map(move |keeper| (lane, keeper)))
    }

    /// The seven days from now.
    pub fn ahead(&self) -> Span {
        Span { start: self.now, end: self.now + Days::new(7) }
    }

    /// The next change of the user's clock, if there is one within a year.
    pub fn next_shift(&self) -> Option<Shift> {
        self.zone().next_shift(self.now).filter(|it| it.at < self.now + Days::new(366))
    }

    /// A window on the user's clock, as it falls in the days ahead: "Thu 02:00–05:00".
    pub fn describe(&self, window: &Window) -> String {
        describe_window(window, self.zone().offset(self.now))
    }
}
