//! Reading single resources from the cloud. Whatever is read also goes to the store.

use crate::{Code, Engine, Error, Result, Topic, provider, store::Observation};
use chrono::Utc;
use futures::future::join_all;
use nodeyard_model::{Aged, Context, Kind, Node, Reach, Ref, Resource, quota::Quota};
use std::{borrow::Cow, collections::BTreeSet, time::Duration};

const LOOKUP_LIFE: Duration = Duration::from_secs(60);

impl Engine {
    /// The resource, with its nodes if the reply holds them.
    pub(crate) async fn read(&self, reference: &Ref) -> Result<Context> {
        let connection = self.connection(reference.account()).await?;
        let began = Utc::now();
        match connection.session(reference.provider()).read(reference).await.map_err(Error::from) {
            Ok(mut reading) => {
                let nodes = reading.nodes.clone().map(|value| Aged { value, at: began });
                let secrets = std::mem::take(&mut reading.secrets);
                let context =
                    Context { nodes, secrets, ..Context::of(reading.resource.clone(), began) };
                self.loops
                    .attention
                    .stir(self.store.observe(began, Observation::Read(reading.into()))?.stirred);
                self.nicknamed(context)
            }
            Err(error) => {
                if error.code == Code::NotFound {
                    self.store.observe(began, Observation::Gone(reference.clone()))?;
                }
                Err(self.noting_sign_out(reference, error))
            }
        }
    }

    pub(crate) async fn read_nodes(&self, group: &Resource) -> Result<Aged<Vec<Node>>> {
        let nodes = self.read_nodes_quietly(group).await?;
        self.store.announce(Topic::Fleet);
        Ok(nodes)
    }

    /// Leaves it to the caller to announce them.
    pub(crate) async fn read_nodes_quietly(&self, group: &Resource) -> Result<Aged<Vec<Node>>> {
        let reference = &group.reference;
        let connection = self.connection(reference.account()).await?;
        let at = Utc::now();
        let mut value = connection.session(reference.provider()).nodes(group).await?;
        let messages: Vec<_> = value.iter_mut().filter_map(|node| node.message.as_mut()).collect();
        if !messages.is_empty() {
            // A node may complain by quoting its metadata.
            let live = self.read(reference).await?;
            for message in messages {
                *message = self.redact(message, &[], Some(&live)).await;
            }
        }
        self.store.observe(at, Observation::Nodes(reference.clone(), value.clone()))?;
        Ok(Aged { value, at })
    }

    /// The resource and its nodes. Nodes that cannot be read are unknown.
    pub(crate) async fn read_with_nodes(&self, reference: &Ref) -> Result<Context> {
        let mut context = self.read(reference).await?;
        if context.nodes.is_none()
            && reference.kind() == Kind::Group
            && context.resource.lists_nodes
        {
            context.nodes = self.read_nodes(&context.resource).await.ok();
        }
        Ok(context)
    }

    /// Everything that planning may know, fresh from the cloud but for lookups and, unless the
    /// resource is unborn, its neighbours.
    pub(crate) async fn read_context(&self, reference: &Ref) -> Result<Context> {
        let mut context = match reference.is_unborn() {
            true => Context::of(Resource::unborn(reference.clone()), Utc::now()),
            false => self.read_with_nodes(reference).await?,
        };
        if let Some(cluster) = &context.resource.cluster {
            let cluster = self.read(cluster).await?;
            context.cluster = Some(Aged { value: cluster.resource, at: cluster.read_at });
        }
        if let Ok(cached) = self.cached_context(reference) {
            (context.lookups, context.neighbours) = (cached.lookups, cached.neighbours);
        }
        if reference.is_unborn() {
            let beside = self.read_beside(reference).await?;
            let elsewhere = |it: &Resource| {
                it.reference.kind() != reference.kind() || it.cluster != context.resource.cluster
            };
            context
                .neighbours
                .retain(|it| elsewhere(it) && beside.iter().all(|fresh| fresh.id != it.id));
            context.neighbours.extend(beside);
        }
        Ok(context)
    }

    pub(crate) async fn read_beside(&self, unborn: &Ref) -> Result<Vec<Resource>> {
        let connection = self.connection(unborn.account()).await?;
        let beside = connection.session(unborn.provider()).beside(unborn).await;
        beside.map_err(|error| self.noting_sign_out(unborn, error.into()))
    }

    pub(crate) async fn read_quotas(
        &self,
        context: &Context,
    ) -> std::result::Result<Vec<Quota>, String> {
        let reference = &context.resource.reference;
        let read = async {
            Ok::<_, Error>(
                self.connection(reference.account())
                    .await?
                    .session(reference.provider())
                    .quotas(context)
                    .await?,
            )
        };
        match read.await {
            Ok(none) if none.is_empty() => Err("This cloud does not report its quotas.".into()),
            read => read.map_err(|error| format!("The quotas could not be read. {error}")),
        }
    }

    /// Fetches the lookups that are missing or old. One that fails keeps the options that it has.
    pub(crate) async fn look_up(&self, context: &mut Context) -> Result<()> {
        let reference = &context.resource.reference;
        let connection = self.connection(reference.account()).await?;
        let session = connection.session(reference.provider());
        let mut names =
            BTreeSet::from_iter(provider(reference.provider())?.lookups(reference.kind()));
        names.retain(|name| {
            context.lookups.get(*name).is_none_or(|it| self.clock.has_passed(LOOKUP_LIFE, it.at))
        });
        if names.is_empty() {
            return Ok(());
        }

        // The options are kept for the whole cluster, and some are known only from its other groups.
        let (at, whole) = (Utc::now(), self.among_neighbours(context));
        let lookups: Vec<_> = names.iter().map(|name| session.lookup(&whole, name)).collect();
        let outcomes = join_all(lookups).await;
        for (name, value) in names.into_iter().zip(outcomes) {
            if let Ok(value) = value {
                let found = Aged { value, at };
                self.store.save_lookup(&context.resource, name, &found)?;
                context.lookups.insert(name.into(), found);
            }
        }
        Ok(())
    }

    pub(crate) fn cached_context(&self, reference: &Ref) -> Result<Context> {
        self.nicknamed(
            self.cached(reference, provider(reference.provider())?.reach(reference.kind()))?,
        )
    }

    /// With the other groups of its cluster, if it was read without them.
    pub(crate) fn among_neighbours<'a>(&self, group: &'a Context) -> Cow<'a, Context> {
        let cached = || self.cached(&group.resource.reference, Reach::Cluster).ok();
        match group.neighbours.is_empty().then(cached).flatten() {
            Some(Context { neighbours, .. }) => Cow::Owned(Context { neighbours, ..group.clone() }),
            None => Cow::Borrowed(group),
        }
    }

    pub(crate) fn cached(&self, reference: &Ref, reach: Reach) -> Result<Context> {
        let gone = || format!("This {} is no longer in the fleet.", reference.kind().as_str());
        self.store.context(reference, reach)?.ok_or_else(|| Error::new(Code::NotFound, gone()))
    }

    pub(crate) fn nicknamed(&self, mut context: Context) -> Result<Context> {
        if context.resource.name.is_none() {
            let mut nicknames = self.store.nicknames()?;
            for resource in context.neighbours.iter_mut().chain([&mut context.resource]) {
                resource.name =
                    resource.name.take().or_else(|| nicknames.remove(&resource.reference));
            }
        }
        Ok(context)
    }

    /// Shows a refused sign-in on the account at once, rather than at its next sync.
    fn noting_sign_out(&self, reference: &Ref, error: Error) -> Error {
        match error.code {
            Code::SignedOut => {
                self.store.fail_scope(&reference.scope(), &error).err().unwrap_or(error)
            }
            _ => error,
        }
    }
}
