//! Runs the C++ compiler and `nm`, and keeps each object file for the next time.

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use judge_problem::{Judge, Language};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The starts of the flags that an object file must share with the judge's command.
const MEANINGFUL_FLAGS: [&str; 5] = ["-std", "--std", "-D", "-f", "-m"];
const SHOWN_DIAGNOSTIC_LINES: usize = 30;

/// A C++ compiler that takes g++'s flags.
#[derive(Clone, Debug)]
pub struct Compiler {
    pub program: String,
    /// The flags that decide what a source means, such as `-std=c++14`.
    pub flags: Vec<String>,
    /// Where object files are kept. It may be deleted at any time.
    pub cache: PathBuf,
}

/// The compiler ran and failed, with these words.
pub(crate) type Refusable<T> = Result<std::result::Result<T, String>>;

/// One line of `nm`'s list.
pub(crate) struct Symbol {
    /// The letter that `nm` gives: `U` if it is undefined, `T` for an ordinary function, and so on.
    pub(crate) kind: char,
    pub(crate) mangled: String,
    pub(crate) demangled: String,
}

impl Compiler {
    /// The one that stands in for the judge's here.
    pub fn of(judge: &Judge, cache: PathBuf) -> Result<Self> {
        let command = judge.compiler(Language::Cpp).local_command();
        let mut words = shlex::split(command).unwrap_or_default().into_iter();
        let program = words
            .next()
            .with_context(|| format!("`{command}` is no command; fix {}", judge.table(".cpp")))?;
        let flags =
            words.filter(|word| MEANINGFUL_FLAGS.iter().any(|start| word.starts_with(start)));
        Ok(Self { program, flags: flags.collect(), cache })
    }

    /// The file with its headers and macros expanded.
    pub(crate) fn preprocess(&self, file: &Path) -> Refusable<Vec<u8>> {
        run(self.command().args(["-E", "-x", "c++"]).arg(file))
    }

    /// Compiles `text`, which needs no file but the standard headers.
    pub(crate) fn object(&self, text: &[u8], optimization: &str) -> Refusable<PathBuf> {
        let mut hasher = DefaultHasher::new();
        (&self.program, &self.flags, optimization, text).hash(&mut hasher);
        let object = self.cache.join(format!("{:016x}.o", hasher.finish()));
        if object.exists() {
            return Ok(Ok(object));
        }
        let folder = self.scratch()?;
        let [source, made] = ["text.cpp", "text.o"].map(|name| folder.path().join(name));
        fs::write(&source, text)?;
        let compiled = run(self.command().args([optimization, "-c", "-o"]).args([&made, &source]))?;
        if compiled.is_ok() {
            fs::rename(made, &object)?;
        }
        Ok(compiled.map(|_| object))
    }

    /// Links object files, and Rust's static libraries after them.
    pub(crate) fn link(&self, inputs: &[PathBuf], program: &Path) -> Refusable<Vec<u8>> {
        let mut command = self.command();
        command.args(inputs).arg("-o").arg(program).arg("-pthread");
        // Otherwise most of the time goes to copying the unused parts of Rust's library.
        command.args(cfg!(target_os = "linux").then_some("-Wl,--gc-sections,--strip-debug"));
        run(command.args(cfg!(target_os = "linux").then_some("-ldl")))
    }

    pub(crate) fn scratch(&self) -> Result<tempfile::TempDir> {
        fs::create_dir_all(&self.cache)
            .and_then(|()| tempfile::tempdir_in(&self.cache))
            .with_context(|| format!("cannot write in {}", self.cache.display()))
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.flags).arg("-w");
        command
    }
}

pub(crate) fn symbols(object: &Path) -> Result<Vec<Symbol>> {
    let list = |flags: &[&str]| {
        let listed = run(Command::new("nm").arg("-p").args(flags).arg(object))?;
        let listed =
            listed.map_err(|words| anyhow!("nm cannot read {}: {words}", object.display()))?;
        anyhow::Ok(String::from_utf8_lossy(&listed).into_owned())
    };
    // An undefined symbol has blanks in place of its address.
    let entry = |line: &str| {
        let (kind, name) = line.split_once(' ')?.1.trim_start().split_once(' ')?;
        // Apple's systems put an underscore before every name.
        let name = name.strip_prefix('_').filter(|_| cfg!(target_vendor = "apple")).unwrap_or(name);
        Some((kind.parse().ok()?, name.to_owned()))
    };
    let (mangled, demangled) = (list(&[])?, list(&["-C"])?);
    let symbols = mangled.lines().zip(demangled.lines()).filter_map(|(mangled, demangled)| {
        let ((kind, mangled), (_, demangled)) = (entry(mangled)?, entry(demangled)?);
        Some(Symbol { kind, mangled, demangled })
    });
    Ok(symbols.collect())
}

/// The start of what a compiler said.
pub(crate) fn excerpt(words: &str) -> String {
    words.lines().take(SHOWN_DIAGNOSTIC_LINES).join("\n")
}

fn run(command: &mut Command) -> Refusable<Vec<u8>> {
    let output = command.env("LC_ALL", "C").output().with_context(|| {
        let program = command.get_program().display();
        format!("a function-style problem needs {program}, which cannot be run; install it")
    })?;
    let words = String::from_utf8_lossy(&output.stderr).into_owned();
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(words) })
}
