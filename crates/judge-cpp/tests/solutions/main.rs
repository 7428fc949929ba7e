//! Uses the library as the `judge` command does.

mod as_is;
mod building;
mod cases;
mod compiler;
mod fixtures;
mod library;
mod modules;
mod ordinary;
mod programs;
mod stack;
mod threads;
