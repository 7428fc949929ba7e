//! What build scripts tell the compiler.

use cargo_metadata::{BuildScript, Message};

use super::command::{Selection, output};
use crate::model::{Error, Unit};

/// Has Cargo run the build scripts, the first time that a crate needs one.
pub(crate) struct BuildScripts<'a> {
    selection: &'a Selection,
    results: Option<Vec<BuildScript>>,
}

impl<'a> BuildScripts<'a> {
    pub(crate) fn new(selection: &'a Selection) -> Self {
        Self { selection, results: None }
    }

    /// Adds the cfgs and variables from the crate's build script, if it has one.
    pub(crate) fn configure(&mut self, unit: &mut Unit) -> Result<(), Error> {
        let Some(package) = &unit.scripted else { return Ok(()) };
        let results = match &mut self.results {
            Some(results) => results,
            empty => empty.insert(run(self.selection)?),
        };
        // A package that build scripts use as well is built for them first.
        if let Some(result) = results.iter().rfind(|result| result.package_id == *package) {
            result.cfgs.iter().for_each(|cfg| unit.cfg.enable(cfg));
            result.env.iter().for_each(|(name, value)| unit.environment.set(name, value));
            unit.environment.set("OUT_DIR", result.out_dir.as_str());
        }
        Ok(())
    }
}

fn run(selection: &Selection) -> Result<Vec<BuildScript>, Error> {
    let mut command = selection.command("check");
    command.args(["--release", "--bin", &selection.binary]);
    command.args(["--message-format", "json-render-diagnostics"]);
    let messages = output(&mut command)?;
    let results = Message::parse_stream(messages.as_bytes()).filter_map(|message| match message {
        Ok(Message::BuildScriptExecuted(result)) => Some(result),
        _ => None,
    });
    Ok(results.collect())
}
