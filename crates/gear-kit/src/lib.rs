//! What the gear problems' examples and tests share: the textbook method, its published
//! mistakes, random input and the drawing. Never part of a submission, and internal to this
//! workspace: its interface may change in any release.

pub mod boj;
mod draw;
mod mistakes;
mod random;
pub mod swea;
mod textbook;

pub use mistakes::Mistake;
pub use textbook::Puzzle;
