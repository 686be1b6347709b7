//! Listings. A page token names the last item given, so a deletion between pages hides no other item.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Map, Value};

use super::invalid;
use crate::{
    wire::{Answer, Call, Reply},
    world::World,
};

/// A client that does not URL-encode the token turns this into something else.
const TOKEN_TAIL: &str = "+/==";

pub struct Page {
    /// The key of the last item of the page before.
    pub after: String,
    size: usize,
    name: Option<String>,
    path: String,
}

impl Page {
    /// `params` are what the call takes besides the paging parameters.
    pub fn of(world: &World, call: &Call, params: &[&str]) -> Answer<Self> {
        let known =
            |key: &str| params.contains(&key) || ["pageSize", "pageToken", "filter"].contains(&key);
        if let Some((key, _)) = call.params().iter().find(|(key, _)| !known(key)) {
            return Err(invalid(key, "unknown parameter"));
        }
        let size = match call.param("pageSize").map_or(Ok(0), |size| size.parse()) {
            Ok(0) => 100,
            Ok(size @ ..=1000) => size,
            _ => return Err(invalid("pageSize", "must be from 0 to 1000")),
        };
        let path = call.uri.path().to_owned();
        let after = call.param("pageToken").map(|token| {
            let cursor =
                token.strip_suffix(TOKEN_TAIL).and_then(|token| STANDARD.decode(token).ok());
            let key = cursor.and_then(|cursor| {
                String::from_utf8(cursor.strip_prefix(path.as_bytes())?.into()).ok()
            });
            key.ok_or_else(|| invalid("pageToken", "invalid page token"))
        });
        let name = call.param("filter").map(|filter| {
            let name = filter.split_once('=').filter(|(field, _)| field.trim() == "name");
            let name = name.and_then(|(_, name)| name.trim().strip_prefix('"')?.strip_suffix('"'));
            name.map(str::to_owned)
                .ok_or_else(|| invalid("filter", "only name=\"value\" is supported"))
        });
        let after = after.transpose()?.unwrap_or_default();
        Ok(Self {
            after,
            size: size.min(world.quirks().max_page_size),
            name: name.transpose()?,
            path,
        })
    }

    /// A page of `items`, which come in the order of their keys. Only those on the page are shown.
    pub fn keyed<K: AsRef<str>, T>(
        &self,
        field: &str,
        items: impl Iterator<Item = (K, T)>,
        show: impl Fn(&str, T) -> Value,
    ) -> Reply {
        let mut items = items
            .skip_while(|(key, _)| key.as_ref() <= self.after.as_str())
            .map(|(key, item)| (show(key.as_ref(), item), key))
            .filter(|(item, _)| self.name.as_ref().is_none_or(|name| item["name"] == *name));
        let (page, keys): (Vec<_>, Vec<_>) = items.by_ref().take(self.size).unzip();
        let mut body = Map::new();
        if let Some(last) = keys.last() {
            body.insert(field.into(), page.into());
            if items.next().is_some() {
                let token = STANDARD.encode(format!("{}{}", self.path, last.as_ref())) + TOKEN_TAIL;
                body.insert("nextPageToken".into(), token.into());
            }
        }
        Reply::ok(body.into())
    }

    /// A page of items that come in the order of their numbers.
    pub fn numbered(&self, field: &str, items: impl Iterator<Item = (u64, Value)>) -> Reply {
        self.keyed(field, items.map(|(number, item)| (format!("{number:020}"), item)), |_, item| {
            item
        })
    }

    /// A page of a list that never changes.
    pub fn fixed(&self, field: &str, items: impl IntoIterator<Item = Value>) -> Reply {
        self.numbered(field, (0..).zip(items))
    }
}
