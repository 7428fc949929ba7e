//! Runs the real `judge` in scratch workspaces. The scripted programs need a POSIX shell.
#![cfg(unix)]

mod accept;
mod builds;
mod bundle;
mod checkers;
mod cpp;
mod create;
mod functions;
mod keeping;
mod manage;
mod problems;
mod rust;
mod sandbox;
mod stress;
mod supervision;
mod verdicts;
