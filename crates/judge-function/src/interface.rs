//! A solution's functions, checked against the `main` that calls them.

use crate::compiler::{Compiler, excerpt};
use crate::glue::{self, Route};
use crate::grader::Grader;
use crate::pairing::{self, Pairing};
use crate::solution::Solution;
use crate::table::Columns;
use anyhow::{Result, anyhow, ensure};
use judge_problem::Lengths;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Linked ahead of the C library, this keeps a grader on the standard streams.
const NO_FREOPEN: &str =
    "extern \"C\" void* freopen(const char*, const char*, void* stream) { return stream; }\n";

pub struct Interface {
    pairing: Pairing,
    compiler: Compiler,
    /// C++ that has the `main`.
    main: Vec<u8>,
    grader_files: BTreeSet<PathBuf>,
}

impl Interface {
    /// Reads a solution's functions and pairs them with its grader's. `library` is the solution's
    /// crate root. With no grader, `solution` is called on JSON values.
    pub fn read(
        library: &Path,
        grader: Option<&Path>,
        lengths: &Lengths,
        compiler: Compiler,
    ) -> Result<Self> {
        let solution = Solution::read(library)?;
        let (pairing, main, grader_files) = match grader {
            Some(grader) => {
                let grader = Grader::compile(grader, &compiler)?;
                let files = grader.files().clone();
                (pairing::with_grader(&grader, &solution, lengths)?, grader.text, files)
            }
            None => {
                ensure!(
                    lengths.is_empty(),
                    "`lengths` is for a grader's arrays; remove it, or set `grader`"
                );
                let pairing = pairing::without_grader(&solution)?;
                let main = glue::json_caller(&pairing.calls[0].pair.cpp).into();
                (pairing, main, BTreeSet::new())
            }
        };
        Ok(Self { pairing, compiler, main, grader_files })
    }

    /// The grader, and the headers of its own that it includes.
    pub fn grader_files(&self) -> &BTreeSet<PathBuf> {
        &self.grader_files
    }

    /// The text of a crate that depends on the library under the name `solution`.
    pub fn shim(&self, route: Route) -> String {
        glue::shim(&self.pairing, route)
    }

    /// The C++ that defines the judge's functions. For a file, it follows the translated shim.
    pub fn wrappers(&self, route: Route) -> String {
        glue::wrappers(&self.pairing, route)
    }

    /// The object files that make a program of a submitted file.
    pub fn harness(&self, optimization: &str) -> Result<Vec<PathBuf>> {
        Ok(vec![self.object(&self.main, optimization)?, self.object(NO_FREOPEN.as_bytes(), "-O0")?])
    }

    /// Makes a program of the native shim's static library.
    pub fn link(&self, shim: &Path, program: &Path) -> Result<()> {
        let wrappers = self.object(self.wrappers(Route::Native).as_bytes(), "-O2")?;
        let inputs = [self.harness("-O2")?, vec![wrappers, shim.into()]].concat();
        self.compiler.link(&inputs, program)?.map(drop).map_err(|words| {
            anyhow!(
                "the grader needs more than functions; a solution cannot define its globals or \
                 the methods of its classes. The linker says:\n{}",
                excerpt(&words)
            )
        })
    }

    fn object(&self, text: &[u8], optimization: &str) -> Result<PathBuf> {
        self.compiler.object(text, optimization)?.map_err(|words| {
            anyhow!(
                "{} cannot compile the code that calls the solution:\n{}",
                self.compiler.program,
                excerpt(&words)
            )
        })
    }
}

impl Columns {
    /// Reads the columns that a library's `solution` needs.
    pub fn read(library: &Path) -> Result<Self> {
        let pairing = pairing::without_grader(&Solution::read(library)?)?;
        let pair = &pairing.calls[0].pair;
        Ok(Self::new(&pair.cpp, &pair.rust))
    }
}
