//! What the gear problems' examples and tests share: the textbook method, its published
//! mistakes, random input and the drawing. Never part of a submission, and internal to this
//! workspace: its interface may change in any release.

mod draw;
mod mistakes;
mod random;
mod textbook;

pub use draw::draw;
pub use mistakes::Mistake;
pub use random::{random_gears, random_moves};
pub use textbook::{Gears, Puzzle};
