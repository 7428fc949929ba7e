//! Finding problems in trees as people and their tools leave them. No solution is built.

mod cases;
mod judges;
mod problems;
mod records;
mod tree;
