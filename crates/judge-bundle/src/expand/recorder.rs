//! Runs procedural macros, on stable Rust.
//!
//! A macro's crate is compiled once more, with an extra macro that calls any of the others and
//! writes its output to a file. rustc then compiles a file that only calls the extra macro.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use proc_macro2::{Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::quote;

use crate::cargo::Build;
use crate::macros::{ProcMacro, ProcMacroKind, hygiene};
use crate::model::{self, Crate, CrateId, Program, SpannedError, Unit};
use crate::tokens::{Tokens, name, trees, walk, without_invisible_groups};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub(super) struct Recorder<'a> {
    build: &'a Build,
    /// For each macro crate, the library that has the extra macro.
    copies: HashMap<CrateId, PathBuf>,
    /// Keyed by the calling crate and the macro's crate, in the order of expansion.
    uses: BTreeMap<(CrateId, CrateId), Vec<Use>>,
}

/// A procedural macro, as code names it.
pub(super) struct Callee {
    pub(super) krate: CrateId,
    pub(super) declaration: ProcMacro,
    pub(super) written: Ident,
}

/// One use of a procedural macro.
pub(super) struct Request<'a> {
    pub(super) callee: &'a Callee,
    pub(super) caller: CrateId,
    /// The arguments of an attribute.
    pub(super) attribute: TokenStream,
    pub(super) input: TokenStream,
    /// The caller's identifiers, which the macro's hygienic variables must avoid.
    pub(super) reserved: HashSet<String>,
}

struct Use {
    written: Ident,
    call: TokenStream,
    record: String,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(build: &'a Build) -> Self {
        Self { build, copies: HashMap::new(), uses: BTreeMap::new() }
    }

    /// The macro's output. A token that comes from its input keeps its span, and so its layout.
    pub(super) fn run(
        &mut self,
        program: &Program,
        request: Request,
    ) -> model::Result<TokenStream> {
        let Request { callee, caller, attribute, input, reserved } = request;
        let Callee { krate, declaration: ProcMacro { function, .. }, written } = callee;
        let refuse = |cause: &str| refusal(program, *krate, written, cause);
        let given = without_invisible_groups(quote!({#attribute} {#input}));
        let call = quote!(#function #given);
        let records = self.record(program, (caller, *krate), [&call]);
        let record = records.map_err(|cause| refuse(&cause.to_string()))?.remove(0);

        let mut places = Vec::new();
        walk(given, &mut |tokens, at| places.push(tokens[at].span()));
        let own = trees("own".parse().expect("this is a word"))[0].span();
        let output = record.parse().ok().and_then(|record| decode(record, &places, own));
        let output = output.ok_or_else(|| refuse("its output is malformed"))?;
        let done = Use { written: written.clone(), call, record };
        self.uses.entry((caller, *krate)).or_default().push(done);
        hygiene::separate(output, &|span| span.file() == own.file(), &reserved)
            .map_err(|clash| clash.error(written))
    }

    /// Refuses a macro that keeps state between uses. Each use ran in a process of its own, whereas
    /// in Cargo's build they share one, so they are run again together and compared.
    pub(super) fn refuse_shared_state(mut self, program: &Program) -> model::Result<()> {
        // Order is ignored, since a macro that iterates over a hash table varies it.
        let sorted = |text: &str| text.lines().map(String::from).sorted().collect_vec();
        for (crates, uses) in std::mem::take(&mut self.uses) {
            let [_, .., last] = &uses[..] else { continue };
            let refuse = |at: &Use, cause: &str| refusal(program, crates.1, &at.written, cause);
            let together = self.record(program, crates, uses.iter().map(|it| &it.call));
            let together = together.map_err(|cause| refuse(last, &cause.to_string()))?;
            let mut pairs = uses.iter().zip(&together);
            if let Some((changed, _)) = pairs.find(|(it, new)| sorted(&it.record) != sorted(new)) {
                let cause = "its output changes from one use to the next, which a bundle cannot \
                             follow; write the output out";
                return Err(refuse(changed, cause));
            }
        }
        Ok(())
    }

    /// The output of each of `calls`, when one rustc process expands them in order.
    fn record<'c>(
        &mut self,
        program: &Program,
        (caller, krate): (CrateId, CrateId),
        calls: impl IntoIterator<Item = &'c TokenStream>,
    ) -> Result<Vec<String>> {
        if !self.copies.contains_key(&krate) {
            self.copies.insert(krate, self.copy(&program.crates[krate])?);
        }
        let lines = calls.into_iter().enumerate();
        let lines = lines.map(|(at, call)| format!("copy::__record! {{ {at} {call} }}\n"));
        let lines = lines.collect_vec();
        let folder = tempfile::tempdir()?;
        let source = folder.path().join("call.rs");
        fs::write(&source, lines.concat())?;
        let caller = &program.crates[caller].unit;
        let mut command = self.rustc(caller)?;
        command
            .args(["--crate-type=lib", "--emit=metadata", "--out-dir"])
            .args([folder.path(), &source]);
        command.arg(format!("--extern=copy={}", self.copies[&krate].display()));
        command.env("JUDGE_BUNDLE_RECORDS", folder.path());
        succeed(command.current_dir(&caller.package_root))?;
        let read = |at: usize| fs::read_to_string(folder.path().join(at.to_string()));
        Ok((0..lines.len()).map(read).try_collect()?)
    }

    /// Builds the crate with the extra macro, unless that is cached.
    fn copy(&self, Crate { unit, file }: &Crate) -> Result<PathBuf> {
        let source = fs::read_to_string(&unit.root_file)?
            + &entry_point(file.iter().flat_map(|it| &it.items));
        let original = self.build.macro_library(unit)?;
        let folder =
            self.build.cache().path(&(&source, &original, original.metadata()?.modified()?));
        let copy = folder.join(format!("{DLL_PREFIX}{}{DLL_SUFFIX}", unit.name));
        if copy.is_file() {
            return Ok(copy);
        }
        fs::create_dir_all(&folder)?;
        let scratch = tempfile::tempdir_in(folder)?;
        let [root, built] = ["root.rs", "built"].map(|file| scratch.path().join(file));
        fs::write(&root, source)?;
        let mut unit = unit.clone();
        self.build.configure(&mut unit)?;
        let mut command = self.rustc(&unit)?;
        command.args([
            "--crate-type=proc-macro",
            "--extern=proc_macro",
            "--crate-name",
            &unit.name,
        ]);
        command.args(self.build.macro_arguments(&unit)?).arg("-o").arg(&built);
        // Given its root on standard input, rustc finds the modules in the working directory.
        command.arg("-").stdin(File::open(root)?);
        succeed(command.current_dir(unit.root_file.parent().unwrap_or(Path::new("."))))?;
        fs::rename(built, &copy)?;
        Ok(copy)
    }

    fn rustc(&self, unit: &Unit) -> Result<Command> {
        let mut command = Command::new(self.build.rustc()?);
        judge_cargo::seal(&mut command);
        command.args(["--cap-lints=allow", "--edition", &unit.edition.to_string()]);
        command.envs(unit.environment.variables());
        Ok(command)
    }
}

fn refusal(program: &Program, krate: CrateId, written: &Ident, cause: &str) -> SpannedError {
    SpannedError::proc_macro(
        written.span(),
        &name(written),
        &program.crates[krate].unit.package,
        cause,
    )
}

fn entry_point<'a>(items: impl Iterator<Item = &'a syn::Item>) -> String {
    let arms = items.filter_map(ProcMacro::of).map(|ProcMacro { function, kind, .. }| {
        let (name, attribute) = (
            function.to_string(),
            (kind == ProcMacroKind::Attribute).then(|| quote!(__attribute,)),
        );
        quote!(#name => #function(#attribute __input),)
    });
    let function = quote! {
        #[proc_macro]
        pub fn __record(call: __recorder::api::TokenStream) -> __recorder::api::TokenStream {
            __recorder::record(call, |__name, __attribute, __input| match __name { #(#arms)* _ => __input });
            __recorder::api::TokenStream::new()
        }
    };
    format!("{}{function}", include_str!("recorder.rs.template"))
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(());
    }
    Err(format!("rustc says\n{}", String::from_utf8_lossy(&output.stderr).trim_end()).into())
}

/// Parses what `write` in `recorder.rs.template` wrote. Hygienic tokens get the span `own`.
fn decode(record: TokenStream, places: &[Span], own: Span) -> Option<TokenStream> {
    let mut output = TokenStream::new();
    for entry in trees(record).chunks_exact(3) {
        let span = match entry[0].to_string().as_str() {
            "new" => Span::call_site(),
            "own" => own,
            number => *places.get(number.parse::<usize>().ok()?)?,
        };
        let tokens = match &entry[2] {
            TokenTree::Group(text) if entry.is_word(1, "text") => trees(text.stream()),
            TokenTree::Group(group) => {
                vec![Group::new(group.delimiter(), decode(group.stream(), places, own)?).into()]
            }
            character => {
                let character = syn::parse2::<syn::LitChar>(character.clone().into()).ok()?.value();
                let spacing =
                    if entry.is_word(1, "joint") { Spacing::Joint } else { Spacing::Alone };
                vec![Punct::new(character, spacing).into()]
            }
        };
        output.extend(tokens.into_iter().map(|mut token| {
            token.set_span(span);
            token
        }));
    }
    Some(output)
}
