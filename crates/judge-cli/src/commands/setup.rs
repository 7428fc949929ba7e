//! `judge setup`.

use crate::render;
use crate::terminal::{self, say};
use itertools::Itertools;
use judge_engine::{Engine, Result, Tool};
use judge_problem::Judges;
use judge_problem::find::Overrides;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A judge, a Rust version such as 1.89, or `cpp` for C++ files [default: what your problems need]
    #[arg(value_name = "WHAT")]
    names: Vec<String>,
}

impl Args {
    pub(super) fn run(self, engine: Engine) -> Result<bool> {
        let mut tools = Vec::new();
        if self.names.is_empty() {
            let found = engine.finder.select(&[], &Overrides::default())?;
            let problems = found.into_iter().flat_map(|found| found.problem);
            tools.extend(problems.filter_map(|it| Tool::of(&it.judge, it.language())));
        }
        for name in self.names {
            tools.extend(if name == "cpp" {
                Some(Tool::Cpp)
            } else if name.starts_with(|letter: char| letter.is_ascii_digit()) {
                Some(Tool::Rust(name))
            } else {
                let own = engine.finder.workspace().map(|workspace| workspace.judges.clone());
                let judges = own.or_else(|_| Judges::built_in())?;
                let judge = judges.get(Some(&name))?;
                Tool::of(judge, judge.language)
            });
        }
        if tools.is_empty() {
            say("Your own Rust is all that is needed.");
        }
        let mut has_all = true;
        for tool in tools.iter().unique() {
            match engine.set_up(tool) {
                Ok(found) => say(format_args!(
                    "Rust {} is ready: {}",
                    found.version(),
                    found.rustc().display()
                )),
                Err(error) => {
                    terminal::error(render::error(&error));
                    has_all = false;
                }
            }
        }
        Ok(has_all)
    }
}
