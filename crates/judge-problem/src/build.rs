//! Describes a problem's programs to `judge-cargo`, which builds them.

use crate::{EntryPoint, Language, MEGABYTE, Problem, ProvidedCrate, Role, short_path};
use anyhow::{Result, bail, ensure};
use judge_cargo::Dependency;
use judge_cargo::program::{self, Flags, Member, Origin, Request, Target};
pub use judge_cargo::program::{Built, Profile};

/// A program does not compile. The compiler's errors have been reported by then.
#[derive(Debug, thiserror::Error)]
#[error("{name} does not build; fix the errors above{advice}")]
pub struct BuildFailed {
    name: String,
    advice: String,
}

/// Builds the solutions of problems that have a `main`, together where that is possible.
pub fn build_solutions(problems: &[&Problem], profile: Profile) -> Vec<Result<Built>> {
    let requests: Vec<_> = problems.iter().map(|problem| problem.request(profile)).collect();
    let outcomes = problems.iter().zip(program::build(&requests));
    outcomes.map(|(problem, built)| problem.or_failure(built?, &problem.name)).collect()
}

impl Problem {
    /// Builds the solution, which must have a `main`.
    pub fn build_solution(&self, profile: Profile) -> Result<Built> {
        ensure!(
            self.sources.entry_point != EntryPoint::Functions,
            "{} is function-style, and only `judge test` runs the cases of such a problem",
            self.name
        );
        build_solutions(&[self], profile).remove(0)
    }

    /// Builds the example that plays `role`.
    pub fn build_helper(&self, role: Role) -> Result<Built> {
        let Some(example) = self.examples.get(&role) else {
            let mut path = self.example_prefix.clone().into_os_string();
            path.push(format!("{role}.rs"));
            bail!("{} has no `{role}` program; write {}", self.name, short_path(path.as_ref()));
        };
        let mut request = self.request(Profile::Dev);
        (request.name, request.main_file) = (example.name.clone(), example.main_file.clone());
        if let Origin::Package(member, target) = &mut request.origin {
            member.features.extend(example.required_features.iter().cloned());
            (member.has_dependencies, *target) = (true, Target::Example);
        }
        self.or_failure(program::build(&[request]).remove(0)?, &example.name)
    }

    /// Builds `source` as a static library that knows the solution's library as `solution`.
    pub fn build_wrapper(&self, source: String, profile: Profile) -> Result<Built> {
        let mut request = Request { name: "judge_native".into(), ..self.request(profile) };
        if let Origin::Package(_, target) = &mut request.origin {
            *target = Target::Wrapper(source);
        }
        self.or_failure(program::build(&[request]).remove(0)?, &self.name)
    }

    /// Makes sure that there is a package at the sources' `manifest_path`.
    pub fn write_package(&self) -> Result<()> {
        Ok(self.request(Profile::Release).write_loose_package(&self.sources.workspace_root)?)
    }

    /// The solution, with its judge's flags.
    pub fn request(&self, profile: Profile) -> Request {
        let (sources, rust) = (&self.sources, self.judge.compiler(Language::Rust));
        let origin = match &sources.package_id {
            None => Origin::Loose(
                rust.crates.iter().map(|it| (it.library_name(), it.as_dependency())).collect(),
            ),
            Some(id) => {
                let member = Member {
                    manifest_path: sources.manifest_path.clone(),
                    name: sources.package.clone(),
                    id: id.clone(),
                    features: sources.features.clone(),
                    no_default_features: sources.no_default_features,
                    has_dependencies: !sources.dependencies.is_empty(),
                    batch_key: sources.batch_key.clone(),
                };
                let is_example = sources.entry_point == EntryPoint::Example;
                Origin::Package(member, if is_example { Target::Example } else { Target::Binary })
            }
        };
        let command = shlex::split(&rust.command).unwrap_or_default();
        let root = match origin {
            Origin::Loose(_) => sources.main_file.parent().unwrap_or(&self.root),
            Origin::Package(..) => &sources.workspace_root,
        };
        Request {
            name: sources.binary.clone(),
            main_file: sources.main_file.clone(),
            edition: sources.edition.clone(),
            origin,
            flags: Flags::new(profile, &command, &rust.cfg).and(self.stack_flag(Language::Rust)),
            root: root.into(),
            builds_dir: self.builds_dir(),
        }
    }

    /// The flag that has the linker of `language` set the stack's size. Only Windows needs one,
    /// since it has no limit to set when a program starts.
    pub fn stack_flag(&self, language: Language) -> Option<String> {
        let bytes = self.limits().stack_mb.filter(|_| cfg!(windows))?.saturating_mul(MEGABYTE);
        Some(match language {
            Language::Rust if cfg!(target_env = "msvc") => format!("-Clink-arg=/STACK:{bytes}"),
            Language::Rust => format!("-Clink-arg=-Wl,--stack,{bytes}"),
            Language::Cpp => format!("-Wl,--stack,{bytes}"),
        })
    }

    fn or_failure(&self, built: Option<Built>, name: &str) -> Result<Built> {
        let advice = self.sources.build_advice.as_ref().map(|advice| format!(". {advice}"));
        Ok(built.ok_or(BuildFailed { name: name.into(), advice: advice.unwrap_or_default() })?)
    }
}

impl ProvidedCrate {
    /// A dependency on the judge's exact version, with the judge's features.
    pub fn as_dependency(&self) -> Dependency {
        Dependency::from_crates_io(&self.name, &self.version).with_features(&self.features, true)
    }
}
