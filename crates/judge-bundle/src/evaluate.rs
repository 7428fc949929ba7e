//! Evaluates the built-in macros that read files or the environment, such as `include_str!`.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::model::{Result, Sources, SpannedError, Unit};
use crate::tokens::{TokenPath, Tokens, name, split_commas, trees};

/// The variables whose values are folders on this machine.
const LOCAL_PATHS: [&str; 3] = ["CARGO_MANIFEST_DIR", "CARGO_MANIFEST_PATH", "OUT_DIR"];

pub(crate) struct Evaluator<'a> {
    pub(crate) unit: &'a Unit,
    pub(crate) sources: &'a Sources,
    /// The outermost macro call, which paths are relative to.
    pub(crate) call_site: Span,
}

impl Evaluator<'_> {
    /// The expression that stands for `name!(arguments)`, if it is one of these macros.
    pub(crate) fn value(&self, name: &str, arguments: TokenStream) -> Result<Option<TokenStream>> {
        Ok(Some(match name {
            "include_str" => Literal::string(&self.read(arguments, |it| fs::read_to_string(it))?)
                .into_token_stream(),
            "include_bytes" => {
                Literal::byte_string(&self.read(arguments, |it| fs::read(it))?).into_token_stream()
            }
            "env" => {
                let variable = self.portable_variable(arguments)?;
                Literal::string(&self.variable(&variable)?).into_token_stream()
            }
            "option_env" => match self.unit.environment.get(&self.portable_variable(arguments)?) {
                Some(value) => quote!(::std::option::Option::Some(#value)),
                None => quote!(::std::option::Option::None::<&'static str>),
            },
            "include" => {
                self.read(arguments, |it| fs::read(it))?;
                return Err(self.error("cannot follow this `include!`; move it out of the macro"));
            }
            _ => return Ok(None),
        }))
    }

    /// The file that the arguments of `include!` name.
    pub(crate) fn path(&self, arguments: TokenStream) -> Result<PathBuf> {
        let caller = self.sources.file(self.call_site).map_or(&self.unit.root_file, |it| &it.path);
        Ok(caller.with_file_name("").join(self.first_text(arguments)?))
    }

    /// What `file!()` gives, except that a path outside the workspace starts at its package.
    pub(crate) fn file_name(&self) -> String {
        let path = self.sources.file(self.call_site).map_or(&self.unit.root_file, |it| &it.path);
        let mut short = self.sources.shorten(path).to_owned();
        if short.is_absolute() || !path.starts_with(&self.unit.package_root) {
            let inside = path.strip_prefix(&self.unit.package_root).ok();
            let inside = inside.or(path.file_name().map(Path::new)).unwrap_or(path);
            short = Path::new(&self.unit.package).join(inside);
        }
        short.to_string_lossy().replace('\\', "/")
    }

    fn read<T>(&self, arguments: TokenStream, read: fn(&Path) -> std::io::Result<T>) -> Result<T> {
        let path = self.path(arguments)?;
        self.sources.note(&path);
        read(&path).map_err(|error| {
            self.error(format!("cannot read {}: {error}", self.sources.shorten(&path).display()))
        })
    }

    fn portable_variable(&self, arguments: TokenStream) -> Result<String> {
        let variable = self.first_text(arguments)?;
        if LOCAL_PATHS.contains(&variable.as_str()) {
            return Err(self.error(format!(
                "`{variable}` is a path on this machine, which the judge does not have; \
                 embed the file with `include_str!` instead"
            )));
        }
        Ok(variable)
    }

    fn variable(&self, variable: &str) -> Result<String> {
        self.unit.environment.get(variable).ok_or_else(|| {
            self.error(format!("the environment variable `{variable}` is not set on the judge; write its value into the source, or use `option_env!`"))
        })
    }

    fn first_text(&self, arguments: TokenStream) -> Result<String> {
        self.text(split_commas(&trees(arguments)).next().unwrap_or_default())
    }

    /// The text of a literal, or of `concat!`, `env!` or `stringify!` over literals.
    fn text(&self, tokens: &[TokenTree]) -> Result<String> {
        let unknown = || self.error("cannot work out this argument; write it as a string literal");
        match tokens {
            [TokenTree::Group(group)] => return self.text(&trees(group.stream())),
            [TokenTree::Literal(literal)] => {
                return match syn::Lit::new(literal.clone()) {
                    syn::Lit::Str(string) => Ok(string.value()),
                    syn::Lit::Char(character) => Ok(character.value().into()),
                    syn::Lit::Int(integer) => Ok(integer.base10_digits().into()),
                    _ => Err(unknown()),
                };
            }
            _ => {}
        }
        let callee = TokenPath::at(tokens, 0).ok_or_else(unknown)?;
        let arguments = tokens.arguments(callee.end).ok_or_else(unknown)?.stream();
        match (name(callee.last()).as_str(), &trees(arguments.clone())[..]) {
            ("concat", pieces) => split_commas(pieces).map(|piece| self.text(piece)).collect(),
            ("env", _) => self.variable(&self.first_text(arguments)?),
            ("stringify", [word]) => Ok(word.to_string()),
            _ => Err(unknown()),
        }
    }

    fn error(&self, message: impl Into<String>) -> SpannedError {
        SpannedError::at(self.call_site, message)
    }
}
