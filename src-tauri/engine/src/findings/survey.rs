//! Every finding of the fleet, kept in memory. A change is worked through for its own cluster alone.

use crate::{Engine, Result, store::findings::Dismissals};
use nodeyard_model::{
    Kind, Ref, ScopeRef,
    finding::{self, Checkup, Symptom},
    row::Flag,
};
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

#[derive(Default)]
pub(crate) struct Memo(Mutex<Survey>);

#[derive(Default)]
pub(crate) struct Survey {
    /// Of the cache, as far as it has been read.
    revision: i64,
    grounds: Grounds,
    dismissals: Dismissals,
    /// By their heads.
    families: FxHashMap<Ref, Family>,
    heads: FxHashMap<Ref, Ref>,
    /// Groups' flags that the index has yet to take.
    flags: FxHashMap<Ref, Vec<Flag>>,
}

/// What findings rest on beside the checkups.
#[derive(Default, PartialEq)]
struct Grounds {
    dismissals: (i64, i64),
    /// Only in these can it be told that a cluster has no other groups.
    whole_scopes: BTreeSet<ScopeRef>,
    stale_links: Vec<(Ref, Symptom)>,
}

/// A cluster, which is the head, with its groups; or a resource that is in no cluster, alone.
#[derive(Default)]
struct Family {
    checkups: FxHashMap<Ref, Checkup>,
    /// By kind.
    found: Vec<Found>,
}

#[derive(Clone)]
pub(crate) struct Found {
    pub subject: Ref,
    pub symptom: Symptom,
    pub dismissed: bool,
}

impl Memo {
    /// The open findings, their clusters' among them, of the groups surveyed since the last call.
    pub fn take_flags(&self) -> FxHashMap<Ref, Vec<Flag>> {
        std::mem::take(&mut self.0.lock().flags)
    }
}

impl Engine {
    /// Caught up with the cache. Let go of it before using the index.
    pub(crate) fn survey(&self) -> Result<MutexGuard<'_, Survey>> {
        let whole = self.store.scopes()?.into_iter().filter(|it| it.ever_whole);
        let grounds = Grounds {
            dismissals: self.store.dismissals_version()?,
            whole_scopes: whole.map(|it| it.scope).collect(),
            stale_links: self.stale_links()?,
        };
        let mut survey = self.findings.0.lock();
        let written = self.store.checkups_since(survey.revision)?;
        let mut outdated = FxHashSet::default();
        if grounds != survey.grounds {
            survey.dismissals = self.store.dismissals()?;
            survey.grounds = grounds;
            outdated.extend(survey.families.keys().cloned());
        }
        for (revision, reference, checkup) in written {
            survey.revision = survey.revision.max(revision);
            survey.put(reference, checkup, &mut outdated);
        }
        outdated.iter().for_each(|head| survey.examine(head));
        Ok(survey)
    }
}

impl Survey {
    /// By kind, account and name.
    pub fn found(&self, wanted: impl Fn(&Found) -> bool) -> Vec<Found> {
        let mut named = vec![];
        for Family { checkups, found } in self.families.values() {
            let found = found.iter().filter(|it| wanted(it));
            named.extend(found.map(|it| (&checkups[&it.subject].name, it)));
        }
        named.sort_by_cached_key(|&(name, it)| {
            (it.symptom.kind, it.subject.account(), name, &it.subject)
        });
        named.into_iter().map(|(_, found)| found.clone()).collect()
    }

    pub fn count_open(&self) -> usize {
        self.families.values().flat_map(|it| &it.found).filter(|it| !it.dismissed).count()
    }

    /// Notes the heads of the families that this changes.
    fn put(&mut self, reference: Ref, checkup: Option<Checkup>, outdated: &mut FxHashSet<Ref>) {
        if let Some(family) = self.heads.get(&reference).and_then(|it| self.families.get_mut(it)) {
            if family.checkups.get(&reference) == checkup.as_ref() {
                return;
            }
            family.checkups.remove(&reference);
            outdated.extend(self.heads.remove(&reference));
        }
        if let Some(mut checkup) = checkup {
            let family =
                self.families.entry(checkup.cluster.as_ref().unwrap_or(&reference).clone());
            // A family shares one copy of its head's reference.
            let head = family.key().clone();
            checkup.cluster = checkup.cluster.map(|_| head.clone());
            self.heads.insert(reference.clone(), head.clone());
            family.or_default().checkups.insert(reference, checkup);
            outdated.insert(head);
        }
    }

    fn examine(&mut self, head: &Ref) {
        let Some(Family { checkups, found }) = self.families.get_mut(head) else { return };
        let links = self.grounds.stale_links.iter().filter(|(it, _)| checkups.contains_key(it));
        let mut symptoms: Vec<_> = links.cloned().collect();
        for (reference, checkup) in &*checkups {
            symptoms.extend(checkup.symptoms.iter().map(|it| (reference.clone(), it.clone())));
        }
        if checkups.contains_key(head) && self.grounds.whole_scopes.contains(&head.scope()) {
            let groups = checkups.values().filter(|it| it.cluster.is_some());
            let footings: Vec<_> = groups.filter_map(|it| it.footing.as_ref()).collect();
            symptoms
                .extend(finding::of_cluster(&footings).into_iter().map(|it| (head.clone(), it)));
        }
        symptoms.sort_by_key(|(subject, symptom)| (symptom.kind, subject == head));

        let judged = |(subject, symptom): (Ref, Symptom)| Found {
            dismissed: self.dismissals.get(&(subject.clone(), symptom.kind))
                == Some(&symptom.reason),
            subject,
            symptom,
        };
        *found = symptoms.into_iter().map(judged).collect();
        for group in checkups.keys().filter(|it| it.kind() == Kind::Group) {
            let open =
                found.iter().filter(|it| !it.dismissed && [group, head].contains(&&it.subject));
            let mut flags: Vec<_> = open.map(Found::flag).collect();
            flags.dedup();
            self.flags.insert(group.clone(), flags);
        }
    }
}

impl Found {
    fn flag(&self) -> Flag {
        Flag { kind: self.symptom.kind.as_str().into(), reason: self.symptom.reason.clone() }
    }
}
