//! What Google's lists leave out, as gaps; and what both providers do in reading an item.

use super::{Listed, links, text};
use crate::{Error, ErrorKind, Listing, Result, wire};
use nodeyard_model::{Kind, Ref};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

impl Listed {
    /// The error, if nothing at all could be read.
    pub fn total_failure(&self) -> Option<Error> {
        self.failure.as_ref().filter(|_| self.items.is_empty()).map(|it| it.error.clone())
    }

    /// `under` gives the reference that covers a place, or with none the whole list.
    pub fn add_gaps(
        &self,
        listing: &mut Listing,
        nouns: &str,
        under: impl Fn(Option<&str>) -> Ref,
    ) {
        for place in self.unreachable.iter().map(|entry| links::place(entry)) {
            let name = place.unwrap_or("every location");
            let message = format!("Google Cloud could not reach {name} to list the {nouns}.");
            listing.add(under(place), Err(Error::new(ErrorKind::Unanswered, message)));
        }
        if let Some(failure) = &self.failure {
            let error =
                failure.error.clone().after(format!("Not all the {nouns} could be listed."));
            listing.add(under(None), Err(error));
        }
    }
}

/// The typed view of an item.
pub fn decode<T: DeserializeOwned>(kind: Kind, item: &Json) -> Result<T> {
    wire::decode(item).map_err(|fault| {
        let name = wire::one_line(links::last(text(&item["name"])));
        let subject = format!("The {} {name}", kind.as_str());
        Error::new(ErrorKind::Malformed, format!("{} cannot be read: {fault}.", subject.trim_end()))
    })
}
