//! What Nodeyard knows and decides, with no I/O: time and readings are passed in.

pub mod act;
pub mod change;
pub mod check;
pub mod context;
pub mod draft;
pub mod edit;
pub mod effect;
pub mod field;
pub mod impact;
pub mod kubernetes;
pub mod machines;
pub mod node;
pub mod plan;
pub mod proposal;
pub mod query;
pub mod read_back;
pub mod reference;
pub mod resource;
pub mod row;
pub mod rules;
pub mod run;
pub mod secret;
pub mod seed;
pub mod timeline;
pub mod typed;
pub mod value;
pub mod window;
pub mod words;

pub use act::{Act, Action};
pub use context::{Aged, Context};
pub use draft::Draft;
pub use edit::Edit;
pub use effect::{Effect, EffectKind};
pub use field::{Choice, Field, FieldKind, Section};
pub use node::{Node, NodeState};
pub use proposal::Proposal;
pub use reference::{Kind, Ref, ScopeRef};
pub use resource::{Resource, State};
pub use rules::{Advice, Gate, Home, Reach, Request, Rules};
pub use value::{Rollout, Scale, Taint, Value, Values};
pub use window::Window;

pub type Time = chrono::DateTime<chrono::Utc>;
