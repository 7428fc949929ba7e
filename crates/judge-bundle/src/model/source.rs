//! The files that were read, so that a token can be traced to its file, line and nearby comments.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use proc_macro2::{Span, TokenStream, TokenTree};

use super::error::{Result, SpannedError};
use super::nesting;
use crate::tokens::{Tokens, stream, trees, walk};

pub(crate) struct Sources {
    workspace_root: PathBuf,
    /// The folder of the binary's root file, if that lies outside the workspace.
    outside_folder: Option<PathBuf>,
    /// The parsed files by `Span::file`, which is a name that proc-macro2 generates for each parsed
    /// text.
    files: HashMap<String, SourceFile>,
    /// The paths of all files that were read, including those of `include_str!` and the like.
    paths: RefCell<BTreeSet<PathBuf>>,
}

pub(crate) struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    /// Whether the file is part of the binary, whose comments are kept.
    pub(crate) is_solution: bool,
    /// Where the text after the header comment starts, once the header has been taken.
    body_start: usize,
    tokens: TokenStream,
    /// Where tokens start, and where they end, each in ascending order.
    edges: OnceCell<(Vec<usize>, Vec<usize>)>,
}

impl Sources {
    pub(crate) fn new(workspace_root: &Path, main_file: &Path) -> Self {
        let is_outside = !main_file.starts_with(workspace_root);
        Self {
            workspace_root: workspace_root.to_owned(),
            outside_folder: is_outside.then(|| main_file.with_file_name("")),
            files: HashMap::new(),
            paths: RefCell::default(),
        }
    }

    /// Reads the file that the token at `wanted_by` asks for.
    pub(crate) fn read(
        &mut self,
        path: &Path,
        wanted_by: Span,
        is_solution: bool,
    ) -> Result<TokenStream> {
        let text = fs::read_to_string(path).map_err(|error| {
            SpannedError::at(
                wanted_by,
                format!("cannot read {}: {error}", self.shorten(path).display()),
            )
        })?;
        self.note(path);
        let text = normalise(&text);
        let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
            let place = format!("{}:{}", self.shorten(path).display(), error.span().start().line);
            let cause = "an unbalanced bracket or a malformed token; `cargo check` says more";
            SpannedError::at(Span::call_site(), format!("{place}: {cause}"))
        })?;
        if let Some(first) = tokens.clone().into_iter().next() {
            let file = SourceFile {
                path: path.to_owned(),
                text,
                is_solution,
                body_start: 0,
                tokens: tokens.clone(),
                edges: OnceCell::new(),
            };
            self.files.insert(first.span().file(), file);
        }
        nesting::check(tokens.clone())?;
        Ok(tokens)
    }

    /// Records that the bundle depends on a file.
    pub(crate) fn note(&self, path: &Path) {
        let path = path.strip_prefix(&self.workspace_root).unwrap_or(path);
        self.paths.borrow_mut().insert(path.to_owned());
    }

    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.paths.borrow().iter().cloned().collect()
    }

    /// Splits a file's tokens into the text of the comments that open it, and the rest.
    pub(crate) fn take_header(&mut self, tokens: TokenStream) -> (String, TokenStream) {
        let tokens = trees(tokens);
        let Some(file) = tokens.first().and_then(|first| self.files.get_mut(&first.span().file()))
        else {
            return Default::default();
        };
        let start = |at: usize| tokens.get(at).map(|token| token.span().byte_range().start);
        let mut at = 0;
        // A `//!` comment is read as the three tokens of `#![doc = "..."]`.
        while tokens.is_op(at + 1, "!") && start(at).is_some_and(|at| file.is_comment(at)) {
            at += 3;
        }
        file.body_start = start(at).unwrap_or(file.text.len());
        (file.text[..file.body_start].trim().to_owned(), stream(&tokens[at..]))
    }

    /// The file that a token was read from. Tokens that a pass generated have none.
    pub(crate) fn file(&self, span: Span) -> Option<&SourceFile> {
        self.files.get(&span.file())
    }

    /// `file:line: message`, or the message alone for a generated token.
    pub(crate) fn at(&self, span: Span, message: &str) -> String {
        match self.file(span) {
            Some(file) => {
                format!("{}:{}: {message}", self.shorten(&file.path).display(), span.start().line)
            }
            None => message.into(),
        }
    }

    /// The path as messages show it.
    pub(crate) fn shorten<'a>(&self, path: &'a Path) -> &'a Path {
        let mut bases = [&self.workspace_root].into_iter().chain(&self.outside_folder);
        bases.find_map(|base| path.strip_prefix(base).ok()).unwrap_or(path)
    }
}

impl SourceFile {
    /// The white space and plain comments before the token that starts at `offset`.
    pub(crate) fn gap_before(&self, offset: usize) -> &str {
        let ends = &self.edges().1;
        let start = ends[..ends.partition_point(|&end| end <= offset)].last().copied();
        &self.text[start.unwrap_or(0).max(self.body_start).min(offset)..offset]
    }

    /// The white space and plain comments after the token that ends at `offset`.
    pub(crate) fn gap_after(&self, offset: usize) -> &str {
        let starts = &self.edges().0;
        let end = starts.get(starts.partition_point(|&start| start < offset)).copied();
        &self.text[offset..end.unwrap_or(self.text.len())]
    }

    /// The white space that opens the line with `offset` in it.
    pub(crate) fn indentation(&self, offset: usize) -> &str {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |at| at + 1)..offset];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub(crate) fn is_comment(&self, offset: usize) -> bool {
        self.text[offset..].starts_with("//") || self.text[offset..].starts_with("/*")
    }

    fn edges(&self) -> &(Vec<usize>, Vec<usize>) {
        self.edges.get_or_init(|| {
            let (mut starts, mut ends) = (Vec::new(), Vec::new());
            let mut add = |Range { start, end }| {
                starts.push(start);
                ends.push(end);
            };
            walk(self.tokens.clone(), &mut |tokens, at| match &tokens[at] {
                TokenTree::Group(group) if !self.is_comment(group.span().byte_range().start) => {
                    add(group.span_open().byte_range());
                    add(group.span_close().byte_range());
                }
                token => add(token.span().byte_range()),
            });
            starts.sort_unstable();
            ends.sort_unstable();
            (starts, ends)
        })
    }
}

/// The text as rustc sees it: no byte-order mark, no CRLF and no `#!` line.
fn normalise(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let is_script = text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
    let start = if is_script { text.find('\n').unwrap_or(text.len()) } else { 0 };
    text[start..].replace("\r\n", "\n")
}
