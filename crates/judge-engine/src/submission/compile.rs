//! Compiles a submission with its judge's command, in an empty folder outside the workspace.

use super::compiler::LocalCompiler;
use super::provided;
use super::refusal::Refusal;
use super::request::{Request, Submission};
use crate::{Error, Result, interrupt, store};
use anyhow::Context;
use itertools::Itertools;
use judge_cpp::Exhaustion;
use judge_problem::Limit;
use judge_problem::{Case, Language};
use judge_runner::Program;
use judge_runner::{Judged, Rules, Verdict};
use std::cell::{Cell, OnceCell};
use std::env::consts::EXE_SUFFIX;
use std::process::{Command, Output};

/// How many times the limit a slow build gets, once, to learn how long it takes.
const TIME_FACTOR: u32 = 5;

pub(crate) struct Compiled<'a> {
    pub(crate) request: Request<'a>,
    pub(crate) submission: Submission,
    pub(crate) compiler: LocalCompiler,
    pub(crate) program: Program,
    optimized: OnceCell<Program>,
    has_warned: Cell<bool>,
}

impl<'a> Compiled<'a> {
    /// Compiles `submission`. Fails with a [`Refusal`] if the fault is in the file.
    pub(super) fn new(request: Request<'a>, submission: Submission) -> Result<Self> {
        let (judges, command) = (&request.compiler().command, request.compiler().local_command());
        let (program, compiler) = compile(&request, &submission, command)?;
        if command != judges {
            let (judge, program) =
                (&request.judge().name, judges.split(' ').next().unwrap_or(judges));
            request.reporter.note(format_args!(
                "{judge} compiles with {program}, which is not installed here; checked the file with {compiler}"
            ));
        }
        Ok(Self {
            request,
            submission,
            compiler,
            program,
            optimized: OnceCell::new(),
            has_warned: Cell::new(false),
        })
    }

    /// How the compiler differs from the judge's. That is said once in a workspace, unless it
    /// leaves the file unchecked.
    pub(crate) fn caveat(&self) -> Option<String> {
        let is_due = |note: &String| {
            self.compiler.unchecked_for().is_some()
                || store::is_new_note(self.request.problem, note)
        };
        self.compiler.caveat(&self.request).filter(is_due)
    }

    /// The `rules` with the judge's own stack.
    pub(crate) fn own_rules(&self, rules: &Rules) -> Rules {
        let mut rules = rules.clone();
        rules.limits.stack_mb = self.request.problem.submission_limits().stack_mb;
        rules
    }

    /// If the stack that overflowed is the C++ file's own, gives that one's size as the limit.
    pub(crate) fn name_own_stack(&self, mut judged: Judged) -> Judged {
        if Exhaustion::reported_in(&judged.run.stderr) == Some(Exhaustion::Stack) {
            judged.limits.stack_mb = Some(self.request.problem.cpp_stack_mb());
        }
        judged
    }

    /// Judges the file on `case`. Where the judge's flags are only a cautious guess, a case that is too slow with them is
    /// judged on the optimised build.
    pub(crate) fn judge(&self, rules: &Rules, case: &Case) -> Result<Judged> {
        let profile = self.request.compiler();
        let run = |rules: &Rules, program| {
            rules.judge(program, case).map_err(|error| Error::in_case(&case.name, error))
        };
        let rules = self.own_rules(rules);
        let judged = self.name_own_stack(run(&rules, &self.program)?);
        let (Verdict::Exceeded(Limit::Time), Some(command)) =
            (&judged.verdict, &profile.optimized_command)
        else {
            return Ok(judged);
        };
        let optimized = match self.optimized.get() {
            Some(program) => program,
            None => {
                let (program, _) = compile(&self.request, &self.submission, command)?;
                self.optimized.get_or_init(|| program)
            }
        };
        let fast = run(&rules, optimized)?;
        if !fast.verdict.is_accepted() || self.has_warned.replace(true) {
            return Ok(fast);
        }
        let mut patient = rules.clone();
        patient.limits.time *= TIME_FACTOR;
        let slow = run(&patient, &self.program)?;
        let slow_time = match slow.verdict {
            _ if slow.verdict.is_accepted() => slow.run.time.as_millis().to_string(),
            Verdict::Exceeded(Limit::Time) => format!("over {}", patient.limits.time.as_millis()),
            _ => return Ok(slow),
        };
        let shown = |command: &str| {
            command.split(' ').filter(|word| *word != "-o" && !word.contains('{')).join(" ")
        };
        let (judge, table) = (&self.request.judge().name, self.request.judge().table(".cpp"));
        let advice = match (self.request.language, profile.optimize_pragma) {
            (Language::Rust, _) | (_, true) => String::new(),
            (Language::Cpp, false) => format!(
                ". With `optimize-pragma = true` under {table}, the \
                 file asks for optimisation itself. The judge may refuse that, so try the file \
                 with its Compile button, which spends no submission"
            ),
        };
        self.request.reporter.warning(format_args!(
            "{}: the case {} takes {slow_time} ms after `{}`, and {} ms after `{}`. The limit is {} ms, \
             and {judge}'s flags are unknown, so it may be too slow there{advice}",
            self.request.problem.name,
            case.name,
            shown(&profile.command),
            fast.run.time.as_millis(),
            shown(command),
            rules.limits.time.as_millis(),
        ));
        Ok(fast)
    }
}

fn compile(
    request: &Request,
    submission: &Submission,
    template: &str,
) -> Result<(Program, LocalCompiler)> {
    interrupt::block_if_interrupted();
    let source = format!("submission.{}", request.language.extension());
    let binary = format!("submission{EXE_SUFFIX}");
    let command_line = template
        .replace("{edition}", &submission.edition)
        .replace("{source}", &source)
        .replace("{binary}", &binary);
    let words = shlex::split(&command_line).unwrap_or_default();
    let (name, flags) = words.split_first().with_context(|| {
        format!("`{template}` is no command; fix {}", request.judge().table(""))
    })?;
    let has_crates = !submission.external_crates.is_empty();
    let compiler = LocalCompiler::find(if has_crates { "rustc" } else { name }, request)?;

    let _step =
        request.reporter.step(format_args!("compiling {} with {compiler}", request.problem.name));
    let folder = tempfile::tempdir()?;
    let (errors, command_line) = if has_crates {
        let toolchain = compiler.toolchain.as_ref().context("cannot find rustc's toolchain")?;
        let errors =
            provided::compile(request, submission, toolchain, &folder.path().join(&binary))?;
        (errors, "cargo build --release".into())
    } else {
        std::fs::write(folder.path().join(&source), &submission.source)?;
        let mut command = Command::new(&compiler.path);
        // A program that is no compiler is the user's own choice, and may need their variables.
        if compiler.toolchain.is_some() || name.contains("++") {
            judge_cargo::seal(&mut command);
        }
        command.env("RUSTC_BOOTSTRAP", request.bootstrap_value());
        // macOS has no static C library to link.
        let flags = flags.iter().filter(|flag| !cfg!(target_os = "macos") || *flag != "-static");
        command.args(flags).args(request.problem.stack_flag(request.language));
        if let Some(interface) = &submission.interface {
            let optimization = words.iter().rfind(|word| word.starts_with("-O"));
            command.args(interface.harness(optimization.map_or("-O0", |flag| flag))?);
        }
        command.current_dir(&folder).env("TMPDIR", folder.path());
        command.args(compiler.toolchain.iter().flat_map(|it| request.rustc_flags(it)));
        let Output { status, stderr, .. } = command.output()?;
        ((!status.success()).then(|| String::from_utf8_lossy(&stderr).into_owned()), command_line)
    };
    match errors {
        None => Ok((Program::temporary(folder, binary), compiler)),
        Some(errors) => Err(Error::Refused(
            Refusal::new(request, submission, &compiler, command_line, &errors).into(),
        )),
    }
}
