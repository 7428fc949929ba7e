//! Runs the real `judge` in scratch workspaces. The scripted programs need a POSIX shell.
#![cfg(unix)]

mod bundle;
mod cpp;
mod create;
mod manage;
mod problems;
mod rust;
mod sandbox;
mod stress;
mod supervision;
mod verdicts;
