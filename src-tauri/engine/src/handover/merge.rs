//! Merging a workspace file: all of it is weighed first, and only then is anything written.

use super::{
    SharedAccount, WorkspaceFile,
    homes::{Home, Homes, same_name},
};
use crate::{
    Engine, Result, accounts::Account, presets::PresetFile, store::schedule::Named, views::View,
};
use nodeyard_model::{
    Ref,
    calendar::{Attachment, ChangeWindow, Freeze},
    query,
};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

#[derive(Clone, Debug, Default, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct MergeChoices {
    /// For an account of the file: the one here that it stands for, or none to await it.
    pub accounts: BTreeMap<String, Option<String>>,
    /// Where both have something of one name, the file's wins. Freezes of other dates both stay.
    pub replace: bool,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct MergeReport {
    pub accounts: Vec<MergedAccount>,
    pub items: Vec<MergeItem>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct MergedAccount {
    pub name: String,
    pub cloud: String,
    /// The accounts here that it stands for. With none, it is awaited.
    pub into: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Type)]
pub struct MergeItem {
    pub kind: SharedKind,
    pub name: String,
    pub outcome: MergeOutcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum SharedKind {
    Scope,
    Cluster,
    Nickname,
    View,
    Preset,
    ChangeWindow,
    Freeze,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum MergeOutcome {
    Added,
    /// A change window or freeze that is here gets the file's attachments too.
    Extended,
    Replaced,
    /// The one that is here differs, and stays.
    Kept,
    Same,
    /// Until its account is added.
    Waiting,
}

/// A change window or a freeze.
trait Attached: Named + Clone + PartialEq {
    const KIND: SharedKind;

    fn on(&mut self) -> &mut Vec<Attachment>;
}

impl Attached for ChangeWindow {
    const KIND: SharedKind = SharedKind::ChangeWindow;

    fn on(&mut self) -> &mut Vec<Attachment> {
        &mut self.on
    }
}

impl Attached for Freeze {
    const KIND: SharedKind = SharedKind::Freeze;

    fn on(&mut self) -> &mut Vec<Attachment> {
        &mut self.on
    }
}

/// What to do about a namesake that differs.
#[derive(Clone, Copy, PartialEq)]
enum Clash {
    Keep,
    Replace,
    /// Keeps it, but attaches it to the file's places too: the user accepted those earlier.
    Extend,
}

struct Merge<'a> {
    engine: &'a Arc<Engine>,
    homes: &'a Homes<'a>,
    clash: Clash,
    items: Vec<MergeItem>,
}

impl Engine {
    pub(super) fn merge(
        self: &Arc<Self>,
        file: WorkspaceFile,
        choices: &MergeChoices,
    ) -> Result<MergeReport> {
        let own = self.store.accounts()?;
        let homes = Homes::of(&file.accounts, &own, &choices.accounts)?;
        let clash = if choices.replace { Clash::Replace } else { Clash::Keep };
        let items = Merge { engine: self, homes: &homes, clash, items: vec![] }
            .run(&file, choices.dry_run)?;
        let merged = |Home { shared, own }: &Home| MergedAccount {
            name: shared.name.clone(),
            cloud: shared.cloud.clone(),
            into: own.iter().map(|account| account.name.clone()).collect(),
        };
        Ok(MergeReport { accounts: homes.0.iter().map(merged).collect(), items })
    }

    /// Merges whatever was waiting for this account, which has just been added or changed.
    pub(crate) fn welcome(self: &Arc<Self>, name: &str) -> Result<()> {
        for part in self.store.awaited()? {
            let own = [self.store.account(name)?];
            let homes = Homes::of(&part.accounts, &own, &BTreeMap::new())?;
            if homes.0.iter().all(|home| !home.own.is_empty()) {
                Merge { engine: self, homes: &homes, clash: Clash::Extend, items: vec![] }
                    .run(&part, false)?;
            }
        }
        Ok(())
    }
}

impl Merge<'_> {
    fn run(mut self, file: &WorkspaceFile, dry_run: bool) -> Result<Vec<MergeItem>> {
        let accounts = self.accounts();
        let nicknames = self.nicknames(&file.nicknames)?;
        let views = self.views(&file.views)?;
        let presets = self.presets(&file.presets)?;
        let windows = self.attached(&file.change_windows)?;
        let freezes = self.attached(&self.told_apart(&file.freezes)?)?;
        if dry_run {
            return Ok(self.items);
        }

        let (engine, store) = (self.engine, &self.engine.store);
        // What restrains runs comes before the scopes that it restrains them in.
        for freeze in freezes {
            let was = store.named::<Freeze>(&freeze.name)?.map(|it| it.name);
            engine.save_freeze(freeze, was.as_deref())?;
        }
        windows.iter().try_for_each(|window| store.save_named(window, None))?;
        store.set_nicknames(&nicknames)?;
        views.iter().try_for_each(|view| store.save_view(view))?;
        presets.iter().try_for_each(|preset| engine.put_preset(preset))?;
        for Account { name, settings, .. } in accounts {
            store.update_account(&name, |it| {
                (it.settings.scopes, it.settings.clusters) = (settings.scopes, settings.clusters);
                Ok(())
            })?;
        }
        for Home { shared, own } in &self.homes.0 {
            store.set_awaited(
                shared,
                own.is_empty().then(|| self.part_for(shared, file)).as_ref(),
            )?;
        }
        engine.match_loops_to_accounts()?;
        Ok(self.items)
    }

    fn accounts(&mut self) -> Vec<Account> {
        let mut changed = BTreeMap::<&str, Account>::new();
        let homes = self.homes;
        for home @ Home { shared, own } in &homes.0 {
            let unwatched = home.unwatched();
            let mut settings = own.first().map(|&first| {
                &mut changed.entry(&first.name).or_insert_with(|| first.clone()).settings
            });
            for scope in &shared.scopes {
                let list = settings.as_mut().map(|it| &mut it.scopes);
                let outcome =
                    if unwatched.contains(scope) { add(list, scope) } else { MergeOutcome::Same };
                self.note(SharedKind::Scope, scope.name.as_ref().unwrap_or(&scope.id), outcome);
            }
            for cluster in &shared.clusters {
                let outcome = add(settings.as_mut().map(|it| &mut it.clusters), cluster);
                self.note(SharedKind::Cluster, cluster, outcome);
            }
        }
        changed.into_values().collect()
    }

    fn nicknames(&mut self, theirs: &BTreeMap<Ref, String>) -> Result<Vec<(Ref, String)>> {
        let (own, homes) = (self.engine.store.nicknames()?, self.homes);
        let weigh = |(group, name): (&Ref, &String)| {
            let group = homes.reference(group);
            let mine = group.as_ref().and_then(|group| own.get(group));
            let taken =
                self.weigh(SharedKind::Nickname, name, mine, group.as_ref().map(|_| name.clone()));
            group.zip(taken)
        };
        Ok(theirs.iter().filter_map(weigh).collect())
    }

    fn views(&mut self, theirs: &[View]) -> Result<Vec<View>> {
        let (own, homes) = (self.engine.views()?, self.homes);
        let weigh = |view: &View| {
            let mine = own.iter().find(|it| same_name(&it.name, &view.name));
            let here = homes.query(&view.query).map(|query| View { query, ..view.clone() });
            self.weigh(SharedKind::View, &view.name, mine, here)
        };
        Ok(theirs.iter().filter_map(weigh).collect())
    }

    fn presets(&mut self, theirs: &[PresetFile]) -> Result<Vec<PresetFile>> {
        let engine = self.engine;
        let own = engine.presets()?.into_iter().map(|preset| engine.preset_file(&preset.name));
        let own = own.collect::<Result<Vec<_>>>()?;
        let weigh = |preset: &PresetFile| {
            let mine = own.iter().find(|it| it.name == preset.name);
            self.weigh(SharedKind::Preset, &preset.name, mine, Some(preset.clone()))
        };
        Ok(theirs.iter().filter_map(weigh).collect())
    }

    /// The file's freezes, each under a name that no freeze of other dates has. One that is here
    /// already, under any of its names, is spelled as it is here.
    fn told_apart(&self, theirs: &[Freeze]) -> Result<Vec<Freeze>> {
        let own = self.engine.store.all_named::<Freeze>()?;
        let mine = |name: &String| own.iter().find(|it| it.name == *name);
        let mut taken: HashSet<_> = theirs.iter().map(|it| it.name.clone()).collect();
        let place = |freeze: &Freeze| {
            let names = freeze.names().filter(|it| *it == freeze.name || !taken.contains(it));
            let names: Vec<_> = names.take(own.len() + 1).collect();
            let placed = match names.iter().filter_map(mine).find(|it| it.span() == freeze.span()) {
                Some(same) => Freeze { on: freeze.on.clone(), ..same.clone() },
                None => {
                    let free = names.into_iter().find(|it| mine(it).is_none());
                    Freeze { name: free.expect("more names than freezes"), ..freeze.clone() }
                }
            };
            taken.insert(placed.name.clone());
            placed
        };
        Ok(theirs.iter().map(place).collect())
    }

    /// Attachments only ever add up, so a merge never lifts a freeze from anything.
    fn attached<T: Attached>(&mut self, theirs: &[T]) -> Result<Vec<T>> {
        let mut taken = vec![];
        for mut item in theirs.iter().cloned() {
            let mine = self.engine.store.named::<T>(item.name())?;
            let mut on = self.homes.attachments(item.on());
            on.extend(mine.clone().iter_mut().flat_map(|mine| mine.on().clone()));
            on.sort();
            on.dedup();
            let with_all = |mut it: T| {
                it.on().clone_from(&on);
                it
            };
            let (name, item) = (item.name().to_owned(), with_all(item));
            let extended = mine.clone().map(with_all).filter(|it| Some(it) != mine.as_ref());
            match extended.filter(|it| *it == item || self.clash == Clash::Extend) {
                Some(extended) => {
                    self.note(T::KIND, &name, MergeOutcome::Extended);
                    taken.push(extended);
                }
                None => taken.extend(self.weigh(
                    T::KIND,
                    &name,
                    mine.as_ref(),
                    (!on.is_empty()).then_some(item),
                )),
            }
        }
        Ok(taken)
    }

    /// Returns the file's, if it is to be written. `theirs` is none while its account is awaited.
    fn weigh<T: PartialEq>(
        &mut self,
        kind: SharedKind,
        name: &str,
        mine: Option<&T>,
        theirs: Option<T>,
    ) -> Option<T> {
        let outcome = match (mine, &theirs) {
            (_, None) => MergeOutcome::Waiting,
            (None, _) => MergeOutcome::Added,
            (Some(mine), Some(theirs)) if mine == theirs => MergeOutcome::Same,
            _ if self.clash == Clash::Replace => MergeOutcome::Replaced,
            _ => MergeOutcome::Kept,
        };
        self.note(kind, name, outcome);
        theirs.filter(|_| matches!(outcome, MergeOutcome::Added | MergeOutcome::Replaced))
    }

    fn note(&mut self, kind: SharedKind, name: &str, outcome: MergeOutcome) {
        self.items.push(MergeItem { kind, name: name.into(), outcome });
    }

    /// What waits for one account, without what the user has turned down.
    fn part_for(&self, account: &SharedAccount, file: &WorkspaceFile) -> WorkspaceFile {
        let was = |kind, name: &str, outcome| {
            self.items.contains(&MergeItem { kind, name: name.into(), outcome })
        };
        let mut part = WorkspaceFile { presets: vec![], ..file.clone() };
        part.keep_accounts(|name| name == Some(&account.name));
        part.views.retain(|view| {
            was(SharedKind::View, &view.name, MergeOutcome::Waiting)
                && query::accounts_asked(&view.query).iter().any(|it| same_name(it, &account.name))
        });
        part.change_windows
            .retain(|it| !was(SharedKind::ChangeWindow, &it.name, MergeOutcome::Kept));
        part
    }
}

/// `list` is none while its account is awaited.
fn add<T: Clone + PartialEq>(list: Option<&mut Vec<T>>, item: &T) -> MergeOutcome {
    match list {
        None => MergeOutcome::Waiting,
        Some(list) if list.contains(item) => MergeOutcome::Same,
        Some(list) => {
            list.push(item.clone());
            MergeOutcome::Added
        }
    }
}
