//! Reading single resources from the cloud. Whatever is read also goes to the store.

use crate::{Code, Engine, Error, Result, store::Observation};
use chrono::Utc;
use nodeyard_model::{Aged, Context, Node, Ref, Resource};

impl Engine {
    /// The resource, with its nodes if the reply holds them.
    pub(crate) async fn read(&self, reference: &Ref) -> Result<Context> {
        let connection = self.connection(reference.account()).await?;
        let began = Utc::now();
        match connection.session(reference.provider()).read(reference).await.map_err(Error::from) {
            Ok(reading) => {
                let nodes = reading.nodes.clone().map(|value| Aged { value, at: began });
                let context = Context { nodes, ..Context::of(reading.resource.clone(), began) };
                self.store.observe(began, Observation::Read(reading.into()))?;
                Ok(context)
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
        let reference = &group.reference;
        let connection = self.connection(reference.account()).await?;
        let at = Utc::now();
        let value = connection.session(reference.provider()).nodes(group).await?;
        self.store.observe(at, Observation::Nodes(reference.clone(), value.clone()))?;
        Ok(Aged { value, at })
    }

    /// The resource and its nodes. Nodes that cannot be read are unknown.
    pub(crate) async fn read_with_nodes(&self, reference: &Ref) -> Result<Context> {
        let mut context = self.read(reference).await?;
        if context.nodes.is_none() && reference.kind() == nodeyard_model::Kind::Group {
            context.nodes = self.read_nodes(&context.resource).await.ok();
        }
        Ok(context)
    }

    /// Everything that planning may know, fresh from the cloud.
    pub(crate) async fn read_context(&self, reference: &Ref) -> Result<Context> {
        let mut context = self.read_with_nodes(reference).await?;
        if let Some(cluster) = &context.resource.cluster {
            let cluster = self.read(cluster).await?;
            context.cluster = Some(Aged { value: cluster.resource, at: cluster.read_at });
        }
        context.lookups = self.store.context(reference)?.map(|it| it.lookups).unwrap_or_default();
        Ok(context)
    }

    pub(crate) fn cached_context(&self, reference: &Ref) -> Result<Context> {
        let gone = || Error::new(Code::NotFound, "This group is no longer in the fleet.");
        self.store.context(reference)?.ok_or_else(gone)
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
