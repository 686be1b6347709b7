//! The pure model, against a made-up provider with one field of each kind.

mod drafts;
mod fixture;
mod forecasts;
mod plans;
mod queries;
mod timelines;
mod typing;
mod windows;
