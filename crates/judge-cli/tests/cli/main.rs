//! Runs the real `judge` in scratch workspaces. The scripted programs need a POSIX shell.
#![cfg(unix)]

mod accept;
mod builds;
mod bundle;
mod causes;
mod checkers;
mod compete;
mod cpp;
mod create;
mod defaults;
mod dependencies;
mod everyday;
mod filters;
mod functions;
mod jobs;
mod keeping;
mod layouts;
mod limits;
mod loose;
mod machine;
mod manage;
mod problems;
mod regression;
mod rust;
mod sandbox;
mod stress;
mod supervision;
mod toolchains;
mod verdicts;
mod watch;
mod workspaces;
