//! Compiles and runs C++ with `$CXX` (by default g++) or with clang.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, io::Seek, io::Write};
use tempfile::TempDir;

pub(crate) const STRICT: &str = "-O3 -pedantic-errors --std=c++0x";
pub(crate) const SANITIZED: &str =
    "-O0 -std=c++14 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all";

pub(crate) struct Executable(TempDir);

impl Executable {
    pub(crate) fn compile(source: &str, flags: &str) -> Self {
        Self::try_compile(source, flags).unwrap_or_else(|complaint| panic!("{complaint}"))
    }

    #[allow(dead_code, reason = "the unit tests share this file")]
    pub(crate) fn compile_with_clang(source: &str, flags: &str) -> Self {
        Self::build("clang++".as_ref(), source, flags)
            .unwrap_or_else(|complaint| panic!("{complaint}"))
    }

    pub(crate) fn try_compile(source: &str, flags: &str) -> Result<Self, String> {
        Self::build(&env::var_os("CXX").unwrap_or("g++".into()), source, flags)
    }

    fn build(compiler: &OsStr, source: &str, flags: &str) -> Result<Self, String> {
        let executable = Self(tempfile::tempdir().unwrap());
        let file = executable.0.path().join("main.cpp");
        fs::write(&file, source).unwrap();
        let mut compiler = Command::new(compiler);
        compiler.arg(file).args(flags.split(' ')).arg("-o").arg(executable.path());
        let output = compiler.output().expect("a C++ compiler is installed");
        let complaint = String::from_utf8_lossy(&output.stderr);
        if output.status.success() { Ok(executable) } else { Err(complaint.into()) }
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.0.path().join("main").with_extension(env::consts::EXE_EXTENSION)
    }
}

pub(crate) fn run(program: &Path, input: &str) -> Output {
    Command::new(program).stdin(file_of(input)).output().unwrap()
}

pub(crate) fn file_of(text: &str) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file.rewind().unwrap();
    file
}
