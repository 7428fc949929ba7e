//! Turns what was built for a problem, and the commands in its settings, into programs.

use crate::Program;
use anyhow::{Result, anyhow};
use judge_problem::{Built, Problem, Role, short_path};

impl From<Built> for Program {
    fn from(Built { folder, file }: Built) -> Self {
        Self::temporary(folder, file)
    }
}

impl Program {
    /// The command that plays `role` in the problem's settings, or else what `build` gives. A
    /// command, a checker and an interactor run in the problem's folder.
    pub fn helper(
        problem: &Problem,
        role: Role,
        build: impl FnOnce(&Problem, Role) -> Result<Built>,
    ) -> Result<Self> {
        let command = problem.settings.command(role);
        let program = match command {
            Some(line) => Self::parse(line).map_err(|reason| {
                anyhow!(
                    "fix `{role}` in {}: {reason}",
                    short_path(problem.file_of_setting(&role.to_string()))
                )
            })?,
            None => build(problem, role)?.into(),
        };
        let needs_folder = command.is_some() || [Role::Checker, Role::Interactor].contains(&role);
        Ok(if needs_folder {
            program.in_folder(problem.folder_of_setting(&role.to_string()))
        } else {
            program
        })
    }
}
