//! The generator and the reference that a search uses.

use super::{StressFailure, StressOptions};
use crate::create::is_starter_helper;
use crate::{Advice, Error, Reporter, Result};
use judge_problem::{Problem, Role, text};
use judge_runner::Program;
use std::path::PathBuf;

pub(super) struct Helpers {
    pub(super) generator: Program,
    pub(super) reference: Option<Program>,
    /// The reference's file, if it is still the example that `judge new` wrote.
    pub(super) starter_reference: Option<PathBuf>,
}

impl Helpers {
    /// Builds the problem's own generator and reference, where `options` name no other. The example
    /// generator is refused before any build, since its inputs are not valid for the problem.
    pub(super) fn build(
        problem: &Problem,
        options: &StressOptions,
        reporter: Reporter,
    ) -> Result<Self> {
        let _step =
            reporter.step(format_args!("building the generator and reference of {}", problem.name));
        let untouched = |role, given: &Option<Program>| {
            let file = problem.examples.get(&role).map(|example| example.main_file.clone());
            let is_used = given.is_none() && problem.settings.command(role).is_none();
            file.filter(|file| {
                is_used && text::read(file).is_ok_and(|text| is_starter_helper(&text))
            })
        };
        let starter_reference = untouched(Role::Reference, &options.reference);
        if let Some(generator) = untouched(Role::Generator, &options.generator) {
            return Err(StressFailure::StarterGenerator {
                generator,
                reference: starter_reference,
            }
            .into());
        }
        let is_optional = options.size.is_some() || !problem.needs_answers();
        let is_usable = problem.has(Role::Reference)
            && starter_reference.is_none()
            && !problem.has(Role::Interactor);
        let own = |role| match Program::helper(problem, role, Problem::build_helper) {
            Err(error) if !problem.has(role) => {
                Err(Error::avoidable(error, Advice::NameHelper(role)))
            }
            built => Ok(built?),
        };
        let reference = match options.reference.clone() {
            None if is_usable || !is_optional => Some(own(Role::Reference)?),
            given => given,
        };
        let generator = options.generator.clone().map_or_else(|| own(Role::Generator), Ok)?;
        let starter_reference = starter_reference.filter(|_| reference.is_some());
        Ok(Self { generator, reference, starter_reference })
    }
}
