//! Runs procedural macros, on stable Rust.
//!
//! A macro's crate is compiled once more, with an entry point that calls any of the others and
//! writes down the result. rustc then compiles a file that holds nothing but a call of that.

use std::collections::{HashMap, HashSet};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use proc_macro2::{Group, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::quote;

use crate::cargo::Build;
use crate::macros::{Entry, Form, hygiene};
use crate::model::{Crate, CrateId, Program, Unit};
use crate::tokens::{Tokens, trees, unseal, walk};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub(super) struct Recorder<'a> {
    build: &'a Build,
    /// The recording copy of each crate.
    copies: HashMap<CrateId, PathBuf>,
    /// The macros that have been used, by crate and function.
    used: HashSet<(CrateId, String)>,
}

/// One use of a procedural macro.
pub(super) struct Request<'a> {
    pub(super) krate: CrateId,
    pub(super) entry: &'a Entry,
    pub(super) caller: &'a Unit,
    /// The arguments of an attribute.
    pub(super) attribute: TokenStream,
    pub(super) input: TokenStream,
    /// The caller's words, which the macro's hygienic variables must not be named like.
    pub(super) foreign: HashSet<String>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(build: &'a Build) -> Self {
        Self { build, copies: HashMap::new(), used: HashSet::new() }
    }

    /// The macro's output. A token that it passed on keeps its place, and so its layout.
    pub(super) fn run(&mut self, program: &Program, request: Request) -> Result<TokenStream> {
        let Request { krate, entry, caller, attribute, input, foreign } = request;
        if !self.copies.contains_key(&krate) {
            self.copies.insert(krate, self.copy(&program.crates[krate])?);
        }
        let (function, given) = (&entry.function, unseal(quote!({#attribute} {#input})));
        let folder = tempfile::tempdir()?;
        let [source, record, repeat] =
            ["call.rs", "record", "repeat"].map(|file| folder.path().join(file));
        fs::write(&source, quote!(copy::__record! { #function #given }).to_string())?;
        let mut command = self.rustc(caller)?;
        command
            .args(["--crate-type=lib", "--emit=metadata", "--out-dir"])
            .args([folder.path(), &source]);
        command.arg(format!("--extern=copy={}", self.copies[&krate].display()));
        let is_reused = !self.used.insert((krate, function.to_string()));
        command.envs(is_reused.then_some(("JUDGE_BUNDLE_REPEAT", &repeat)));
        succeed(command.env("JUDGE_BUNDLE_RECORD", &record).current_dir(&caller.package_root))?;
        let record = fs::read_to_string(record)?;
        // A macro that goes through a hash table varies in order alone.
        let sorted = |text: &str| text.lines().map(String::from).sorted().collect_vec();
        if is_reused && sorted(&record) != sorted(&fs::read_to_string(repeat)?) {
            return Err("its output changes from one use to the next, which a bundle cannot \
                        follow; write the output out"
                .into());
        }

        let mut places = Vec::new();
        walk(given, &mut |tokens, at| places.push(tokens[at].span()));
        let own = "own".parse::<TokenStream>()?.into_iter().next().ok_or("no token")?.span();
        let output = decode(record.parse()?, &places, own);
        let output = output.ok_or("its output is malformed")?;
        Ok(hygiene::separate(output, &|span| span.file() == own.file(), &foreign))
    }

    /// Builds the copy, unless there is one of this very build of the crate.
    fn copy(&self, Crate { unit, file }: &Crate) -> Result<PathBuf> {
        let source = fs::read_to_string(&unit.root_file)?
            + &entry_point(file.iter().flat_map(|it| &it.items));
        let original = self.build.library(unit)?;
        let mut hasher = DefaultHasher::new();
        (&source, original, original.metadata()?.modified()?).hash(&mut hasher);
        let folder = self.build.folder();
        let copy =
            folder.join(format!("{DLL_PREFIX}{}-{:016x}{DLL_SUFFIX}", unit.name, hasher.finish()));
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
        // Read from the standard input, a root finds its modules in the working directory.
        command.arg("-").stdin(File::open(root)?);
        succeed(command.current_dir(unit.root_file.parent().unwrap_or(Path::new("."))))?;
        fs::rename(built, &copy)?;
        Ok(copy)
    }

    fn rustc(&self, unit: &Unit) -> Result<Command> {
        let mut command = Command::new(self.build.rustc()?);
        command.args(["--cap-lints=allow", "--edition", &unit.edition.to_string()]);
        command.envs(unit.environment.variables());
        Ok(command)
    }
}

fn entry_point<'a>(items: impl Iterator<Item = &'a syn::Item>) -> String {
    let arms = items.filter_map(Entry::of).map(|Entry { function, form, .. }| {
        let (name, attribute) =
            (function.to_string(), (form == Form::Attribute).then(|| quote!(__attribute,)));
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

/// Reads what the template's `write` wrote. Hygienic tokens are placed at `own`.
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
