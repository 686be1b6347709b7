//! A group's operations with their authors' names, and the request to cancel one.

use super::{calls::Account, wire};
use crate::{
    Result,
    activity::{self, Told},
    http::address,
    wire::{non_empty, one_line},
};
use nodeyard_model::{Ref, operation::Operation};
use reqwest::{Method, StatusCode};
use serde_json::Value as Json;
use std::collections::HashMap;
use tokio::sync::Mutex;

/// IAM's collections, and where each keeps a name. An id does not tell which it is in.
const ACCOUNTS: [(&str, &[&str]); 2] = [
    ("serviceAccounts", &["/name"]),
    ("userAccounts", &["/yandexPassportUserAccount/login", "/samlUserAccount/nameId"]),
];

/// What each account id is shown as.
pub type Authors = Mutex<HashMap<String, String>>;

impl Account {
    pub(super) async fn latest_operations(&self, group: &Ref) -> Result<Vec<Operation>> {
        let mut operations = activity::latest(self.history(group).await?.iter().map(told));
        let mut authors = self.authors.lock().await;
        for author in operations.iter_mut().filter_map(|it| it.author.as_mut()) {
            if !authors.contains_key(author) {
                // IAM is asked again the next time, and until then ids will do.
                let Ok(name) = self.name_of(author).await else { break };
                authors.insert(author.clone(), name.unwrap_or_else(|| author.clone()));
            }
            *author = authors[author].clone();
        }
        Ok(operations)
    }

    /// None if IAM will not tell.
    async fn name_of(&self, id: &str) -> Result<Option<String>> {
        for (collection, places) in ACCOUNTS {
            let url = self.url("iam", &address::path(&["iam", "v1", collection, id])).await?;
            match self.api.fetch(&url).await {
                Ok(reply) => {
                    let account: Json = reply.json()?;
                    let name = places.iter().find_map(|it| account.pointer(it)?.as_str());
                    return Ok(name.map(one_line).filter(|it| !it.is_empty()));
                }
                Err(failure) if failure.is_refusal() => {}
                Err(failure) => return Err(failure.error),
            }
        }
        Ok(None)
    }

    /// Yandex's schema says GET, and its guide POST.
    pub(super) async fn ask_to_cancel(&self, id: &str) -> Result<()> {
        let url = self.url("operation", &(address::path(&["operations", id]) + ":cancel")).await?;
        let reply = match self.api.once(Method::GET, &url).await {
            Err(it) if it.is(StatusCode::NOT_FOUND) || it.is(StatusCode::METHOD_NOT_ALLOWED) => {
                self.api.once(Method::POST, &url).await
            }
            outcome => outcome,
        };
        reply?.acknowledged()
    }
}

fn told(operation: &wire::Operation) -> Told<'_> {
    Told {
        id: &operation.id,
        title: non_empty(&one_line(&operation.description)).unwrap_or("Change node group".into()),
        author: &operation.created_by,
        started: &operation.created_at,
        ended: &operation.modified_at,
        progress: operation.progress(),
    }
}
