//! What CLOCKSYNC's examples and tests share: the textbook method, random input and the drawing.
//! Never part of a submission, and internal to this workspace: its interface may change in any
//! release.

mod draw;
mod random;
mod textbook;

pub use draw::explain;
pub use random::generate;
pub use textbook::{Hours, answer_with, press, search, solve};
