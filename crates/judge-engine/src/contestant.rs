//! The program that a command judges.

use crate::submission::{Choices, Compiled, LocalCompiler};
use crate::{Error, Reporter, Result, programs};
use judge_problem::{Case, Problem, Profile};
use judge_runner::{Judged, Program, Rules};

/// Which program stands for a problem's solution.
#[derive(Clone, Debug, Default)]
pub enum Subject {
    /// Cargo's build, with the judge's flags.
    #[default]
    Solution,
    /// Cargo's build, with overflow checks and debug assertions.
    Checked,
    /// The file that would be submitted, compiled as its judge does.
    Submission(Choices),
    /// Any program of the user's.
    Command(Program),
}

impl Subject {
    /// The profile that Cargo builds it in, if it is Cargo's build.
    pub(crate) fn profile(&self) -> Option<Profile> {
        match self {
            Self::Solution => Some(Profile::Release),
            Self::Checked => Some(Profile::Checked),
            Self::Submission(_) | Self::Command(_) => None,
        }
    }
}

pub(crate) enum Contestant<'a> {
    Program(Program),
    Submission(Box<Compiled<'a>>),
}

impl<'a> Contestant<'a> {
    pub(crate) fn build(
        problem: &'a Problem,
        subject: &Subject,
        reporter: Reporter<'a>,
    ) -> Result<Self> {
        let native = |profile| programs::solution(problem, profile, reporter).map(Self::Program);
        match subject {
            Subject::Solution => native(Profile::Release),
            Subject::Checked => native(Profile::Checked),
            Subject::Command(program) => Ok(Self::Program(program.clone())),
            Subject::Submission(choices) => {
                let compiled = choices.request(problem, reporter).compiled()?;
                compiled.caveat().iter().for_each(|caveat| reporter.note(caveat));
                Ok(Self::Submission(compiled.into()))
            }
        }
    }

    pub(crate) fn program(&self) -> &Program {
        match self {
            Self::Program(program) => program,
            Self::Submission(compiled) => &compiled.program,
        }
    }

    /// The compiler that built it, if it is the file to submit.
    pub(crate) fn compiler(&self) -> Option<&LocalCompiler> {
        match self {
            Self::Program(_) => None,
            Self::Submission(compiled) => Some(&compiled.compiler),
        }
    }

    /// The `rules` as they hold for a plain run of [`Self::program`].
    pub(crate) fn own_rules(&self, rules: &Rules) -> Rules {
        match self {
            Self::Program(_) => rules.clone(),
            Self::Submission(compiled) => compiled.own_rules(rules),
        }
    }

    /// Adds to such a run what only the contestant knows.
    pub(crate) fn amend(&self, judged: Judged) -> Judged {
        match self {
            Self::Program(_) => judged,
            Self::Submission(compiled) => compiled.name_own_stack(judged),
        }
    }

    pub(crate) fn judge(&self, rules: &Rules, case: &Case) -> Result<Judged> {
        match self {
            Self::Program(program) => {
                rules.judge(program, case).map_err(|error| Error::in_case(&case.name, error))
            }
            Self::Submission(compiled) => compiled.judge(rules, case),
        }
    }
}
