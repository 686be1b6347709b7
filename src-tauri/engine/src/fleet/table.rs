//! The fleet as a table: filtered, sorted, grouped and paged here, so the window holds only the
//! lines in view.

use super::{
    index::{Entry, Index, Slot},
    order::{Order, Rank, SortBy},
};
use crate::{Engine, Result, accounts::Account};
use nodeyard_model::{Ref, State, query::Query, row::Row};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Clone, Debug, PartialEq, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct FleetView {
    pub query: String,
    pub sort: SortBy,
    pub descending: bool,
    pub group_by: Option<GroupBy>,
    /// Keys of the headings whose groups are folded away.
    pub collapsed: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum GroupBy {
    Cluster,
    Account,
    State,
    Version,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct FleetPage {
    pub offset: u32,
    pub lines: Vec<Line>,
    pub line_count: u32,
    pub summary: Summary,
    /// The rows are current, but their order is being held: ask again without `hold`.
    pub held: bool,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Line {
    Heading {
        key: String,
        title: String,
        /// Set where all its groups share them.
        account: Option<String>,
        provider: Option<String>,
        groups: u32,
        collapsed: bool,
    },
    Group {
        row: Box<Row>,
        drafted: bool,
        /// The name or address of the node that the query found it by.
        node: Option<String>,
    },
    /// Holds the place of a group that was deleted while the order was held.
    Gone,
}

/// Totals of the groups that match.
#[derive(Clone, Debug, Default, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub groups: u32,
    /// Groups in the whole fleet.
    pub fleet: u32,
    pub nodes: u32,
    pub vcpu: u32,
    /// GiB.
    pub ram: u32,
    pub changing: u32,
    pub attention: u32,
    /// Groups that a linked state holds.
    pub managed: u32,
    /// Groups left out of `nodes`, which is then a lower bound.
    pub size_unknown: u32,
    /// Groups left out of `vcpu` and `ram`.
    pub capacity_unknown: u32,
}

pub struct Layout {
    view: FleetView,
    query: Query,
    generation: u64,
    places: Vec<Place>,
    /// Every match, folded away or not.
    members: Vec<Slot>,
}

enum Place {
    Heading(Line),
    Group(Slot),
}

impl Engine {
    /// With `hold`, rows keep their places though the fleet changes, as they must under a pointer.
    pub fn fleet_page(
        &self,
        view: &FleetView,
        offset: u32,
        limit: u32,
        hold: bool,
    ) -> Result<FleetPage> {
        let drafted = self.store.drafted()?;
        let page = self.with_layout(view, hold, |index, layout| {
            let line = |place: &Place| match place {
                Place::Heading(heading) => heading.clone(),
                Place::Group(slot) => index.at(*slot).map_or(Line::Gone, |entry| Line::Group {
                    drafted: drafted.contains(&entry.row.reference),
                    node: layout.query.found_node(&entry.row).map(Into::into),
                    row: index.stamped(entry).into(),
                }),
            };
            FleetPage {
                offset,
                lines: layout
                    .places
                    .iter()
                    .skip(offset as usize)
                    .take(limit as usize)
                    .map(line)
                    .collect(),
                line_count: layout.places.len() as u32,
                summary: Summary::of(index, &layout.members),
                held: layout.generation != index.generation(),
            }
        })?;
        let shown = page.lines.iter().filter_map(|line| match line {
            Line::Group { row, .. } => Some(row.reference.clone()),
            _ => None,
        });
        self.loops.attention.show_rows(shown.collect());
        Ok(page)
    }

    /// The groups on a span of lines, for selections that reach beyond the lines in view.
    pub fn fleet_refs(&self, view: &FleetView, offset: u32, limit: u32) -> Result<Vec<Ref>> {
        self.with_layout(view, true, |index, layout| {
            let places = layout.places.iter().skip(offset as usize).take(limit as usize);
            places.filter_map(|place| Some(place.entry(index)?.row.reference.clone())).collect()
        })
    }

    /// The line that a group is on, unless it is filtered out or folded away.
    pub fn fleet_line_of(&self, view: &FleetView, group: &Ref) -> Result<Option<u32>> {
        self.with_layout(view, true, |index, layout| {
            let is_it =
                |place: &Place| place.entry(index).is_some_and(|it| it.row.reference == *group);
            layout.places.iter().position(is_it).map(|line| line as u32)
        })
    }

    fn with_layout<T>(
        &self,
        view: &FleetView,
        hold: bool,
        read: impl FnOnce(&Index, &Layout) -> T,
    ) -> Result<T> {
        let query = super::parse(&view.query)?;
        let accounts = self.store.accounts()?;
        self.with_fleet(|index| {
            let mut kept = self.index.layout.lock();
            kept.take_if(|it| {
                let held = hold && !it.places.is_empty();
                it.view != *view || it.generation != index.generation() && !held
            });
            let lay_out =
                || Layout::of(index, &mut self.index.order.lock(), view, &query, &accounts);
            read(index, kept.get_or_insert_with(lay_out))
        })
    }
}

impl Layout {
    /// Headings follow the order of `accounts`, as the rail does.
    fn of(
        index: &Index,
        order: &mut Order,
        view: &FleetView,
        query: &Query,
        accounts: &[Account],
    ) -> Layout {
        let mut found = vec![false; index.slot_count()];
        index.matching(query).for_each(|(slot, _)| found[slot] = true);
        let mut members = order.by(index, view.sort, view.descending).to_vec();
        members.retain(|slot| found[*slot]);

        let places = match view.group_by {
            None => members.iter().copied().map(Place::Group).collect(),
            Some(by) => {
                let mut sections = FxHashMap::<&str, (&Row, Vec<Slot>)>::default();
                for (slot, Entry { row, .. }) in
                    members.iter().filter_map(|it| Some((it, index.at(*it)?)))
                {
                    sections.entry(by.key(row)).or_insert((row, vec![])).1.push(*slot);
                }
                let mut sections: Vec<_> = sections.into_iter().collect();
                sections.sort_by_cached_key(|(key, (row, _))| (by.rank(row, accounts), *key));
                let section = |(key, (first, slots)): (&str, (&Row, Vec<Slot>))| {
                    let collapsed = view.collapsed.iter().any(|it| it == key);
                    let heading = by.heading(first, slots.len() as u32, collapsed);
                    let groups = slots.into_iter().filter(move |_| !collapsed).map(Place::Group);
                    std::iter::once(Place::Heading(heading)).chain(groups)
                };
                sections.into_iter().flat_map(section).collect()
            }
        };
        Layout {
            view: view.clone(),
            query: query.clone(),
            generation: index.generation(),
            places,
            members,
        }
    }
}

impl Place {
    fn entry<'a>(&self, index: &'a Index) -> Option<&'a Entry> {
        if let Place::Group(slot) = self { index.at(*slot) } else { None }
    }
}

impl GroupBy {
    fn key(self, row: &Row) -> &str {
        match self {
            GroupBy::Cluster => row.cluster_ref.as_ref().map_or(&row.account, Ref::as_str),
            GroupBy::Account => &row.account,
            GroupBy::State => row.state.as_str(),
            GroupBy::Version => row.version.as_deref().unwrap_or_default(),
        }
    }

    fn rank<'a>(self, row: &'a Row, accounts: &[Account]) -> (Option<usize>, Option<Rank<'a>>) {
        let account = || accounts.iter().position(|it| it.name == row.account);
        match self {
            GroupBy::Cluster => (account(), SortBy::Cluster.rank(row)),
            GroupBy::Account => (account(), None),
            GroupBy::State => (None, SortBy::State.rank(row)),
            GroupBy::Version => (None, SortBy::Version.rank(row)),
        }
    }

    fn heading(self, row: &Row, groups: u32, collapsed: bool) -> Line {
        let title = match self {
            GroupBy::Cluster if row.cluster_ref.is_none() => "No cluster".into(),
            GroupBy::Cluster => row.cluster.as_deref().unwrap_or("Unknown cluster").into(),
            GroupBy::Account => row.account.clone(),
            GroupBy::State => nodeyard_model::words::capitalised(row.state.as_str()),
            GroupBy::Version => row.version.as_deref().unwrap_or("Unknown version").into(),
        };
        let one_account = matches!(self, GroupBy::Cluster | GroupBy::Account);
        Line::Heading {
            key: self.key(row).into(),
            title,
            account: one_account.then(|| row.account.clone()),
            provider: (self == GroupBy::Cluster).then(|| row.provider.clone()),
            groups,
            collapsed,
        }
    }
}

impl Summary {
    fn of(index: &Index, members: &[Slot]) -> Summary {
        let mut summary = Summary { fleet: index.entries().count() as u32, ..Summary::default() };
        let (mut vcpu, mut ram) = (0.0, 0.0);
        for Entry { row, .. } in members.iter().filter_map(|slot| index.at(*slot)) {
            summary.groups += 1;
            summary.changing += u32::from(row.state == State::Changing);
            summary.attention += u32::from(row.needs_attention());
            summary.managed += u32::from(row.managed.is_some());
            summary.nodes = summary.nodes.saturating_add(row.wanted().unwrap_or_default());
            summary.size_unknown += u32::from(row.wanted().is_none());
            match (row.wanted().map(f64::from), row.vcpu, row.ram) {
                (Some(nodes), Some(each_vcpu), Some(each_ram)) => {
                    vcpu += nodes * each_vcpu;
                    ram += nodes * each_ram;
                }
                _ => summary.capacity_unknown += 1,
            }
        }
        Summary { vcpu: vcpu as u32, ram: ram as u32, ..summary }
    }
}
