//! The only module that reads what rustc says.
//!
//! rustc's wording changes between releases. So an answer is [`Effect::Harmless`] only if the
//! diagnostic was understood in full, and anything unfamiliar is [`Effect::Unknown`].

use std::collections::HashMap;
use std::ops::Range;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use itertools::Itertools;

use crate::model::Error;
use crate::print::Edit;

/// The name of the file that rustc is given.
pub(super) const DRAFT: &str = "draft.rs";

/// What another edition does to the code that a lint flags. The worst of several is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    Harmless,
    Unknown,
    ChangesMeaning,
}

/// An error or a lint's warning.
pub(super) struct Finding(Diagnostic);

pub(super) fn parse(stderr: &str) -> Result<Vec<Finding>, Error> {
    let parse = |line| {
        serde_json::from_str(line).map(Finding).map_err(|error| {
            Error::new(format!("cannot understand this from rustc ({error}); update judge\n{line}"))
        })
    };
    // A procedural macro can print other lines.
    stderr.lines().filter(|line| line.starts_with("{\"")).map(parse).collect()
}

impl Finding {
    pub(super) fn is_error(&self) -> bool {
        self.0.level == DiagnosticLevel::Error
    }

    /// The name of the lint, or the number of the error.
    pub(super) fn code(&self) -> &str {
        self.0.code.as_ref().map_or("", |code| &code.code)
    }

    pub(super) fn message(&self) -> &str {
        &self.0.message
    }

    /// The bytes of the draft that it is about: within another crate's macro, those of the call.
    pub(super) fn place(&self) -> Option<Range<usize>> {
        let primary = self.0.spans.iter().find(|span| span.is_primary);
        std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span)).find_map(range)
    }

    pub(super) fn start(&self) -> Option<usize> {
        Some(self.place()?.start)
    }

    /// Whether any of its labels starts within `bytes`.
    pub(super) fn points_into(&self, bytes: &Range<usize>) -> bool {
        self.0.spans.iter().filter_map(range).any(|it| bytes.contains(&it.start))
    }

    /// Whether it complains of a flag, as it does of a lint that was renamed or removed.
    pub(super) fn is_about_a_flag(&self) -> bool {
        self.0.spans.is_empty() && !self.code().is_empty() && !self.is_error()
    }

    /// The lint that an error comes from. One that has an error number is named only in a note,
    /// and only the first time among `all`.
    pub(super) fn lint<'a>(&'a self, all: &'a [Self]) -> Option<&'a str> {
        if self.code().starts_with(char::is_lowercase) {
            return Some(self.code());
        }
        let mut notes =
            all.iter().filter(|it| it.code() == self.code()).flat_map(|it| &it.0.children);
        notes.find_map(|note| Some(note.message.strip_prefix("`#[deny(")?.split_once(')')?.0))
    }

    /// The first change that rustc offers, if all of it lies in the draft.
    pub(super) fn suggestion(&self) -> Option<Vec<Edit>> {
        let edit = |span: &DiagnosticSpan| {
            Some(Edit::replace(range(span)?, span.suggested_replacement.as_ref()?))
        };
        let mut helps = self.0.children.iter().filter(|help| !help.spans.is_empty());
        helps.find_map(|help| help.spans.iter().map(edit).collect())
    }

    /// Whether this warning of deprecation carries a note that the bundler wrote.
    pub(super) fn has_note(&self, note: &str) -> bool {
        !self.is_error() && self.0.message.contains(note)
    }

    /// What the change that the lint on closures reports does to the program. A change in `Send`
    /// and the like is harmless, since it can only fail to compile.
    pub(super) fn closure_effect(&self) -> Effect {
        match self.0.message.split_once(" will affect ").map(|(_, what)| what) {
            Some("which traits the closure implements") => Effect::Harmless,
            Some(what) if what.contains("drop order") => Effect::ChangesMeaning,
            _ => Effect::Unknown,
        }
    }

    /// The fields, such as `pair.0`, that the lint on closures says edition 2021 captures alone.
    pub(super) fn captured_fields(&self) -> Option<Vec<&str>> {
        let labels = self.0.spans.iter().filter_map(|span| span.label.as_deref());
        let captures = labels.filter(|label| !label.contains("dropped here"));
        let fields = captures.map(|label| label.split_once("only capture `")?.1.strip_suffix('`'));
        fields.unique().collect::<Option<Vec<_>>>().filter(|fields| !fields.is_empty())
    }

    /// The effect of dropping sooner the temporary that the lint on a block's last expression
    /// reports. `of_draft` judges the `Drop` impl at an offset in the draft.
    pub(super) fn drop_effect(
        &self,
        standard: &StandardDestructors,
        of_draft: impl Fn(usize) -> Effect,
    ) -> Effect {
        let effect = |destructor| match destructor {
            Destructor::InDraft(offset) => of_draft(offset),
            Destructor::OfHiddenType => Effect::Unknown,
            Destructor::Outside(location) => match standard.0.get(&location) {
                Some(Action::Releases) => Effect::Harmless,
                Some(Action::Flushes) => Effect::ChangesMeaning,
                None => Effect::Unknown,
            },
        };
        self.destructors()
            .and_then(|all| all.into_iter().map(effect).max())
            .unwrap_or(Effect::Unknown)
    }

    /// What dropping the temporary runs. None if a note on it is unfamiliar.
    fn destructors(&self) -> Option<Vec<Destructor>> {
        let label = self.0.spans.iter().find(|span| span.is_primary)?.label.as_ref()?;
        let temporary = format!("`{}` ", label.split('`').nth(1)?);
        let mut destructors = Vec::new();
        for note in &self.0.children {
            match (note.message.strip_prefix(&temporary), &note.spans[..]) {
                (None, _) => {}
                (Some("invokes this custom destructor"), [span]) => {
                    let outside = || Destructor::Outside((span.file_name.clone(), span.byte_start));
                    destructors
                        .push(range(span).map_or_else(outside, |it| Destructor::InDraft(it.start)));
                }
                (Some(text), _) if text.contains("trait object") => {
                    destructors.push(Destructor::OfHiddenType);
                }
                _ => return None,
            }
        }
        // A type parameter gets no note.
        destructors.extend(destructors.is_empty().then_some(Destructor::OfHiddenType));
        Some(destructors)
    }
}

/// The bytes of the draft that a span covers, unless it is in another file.
fn range(span: &DiagnosticSpan) -> Option<Range<usize>> {
    (span.file_name == DRAFT).then_some(span.byte_start as usize..span.byte_end as usize)
}

/// A file, and an offset in it.
type Location = (String, u32);

enum Destructor {
    InDraft(usize),
    /// A destructor in std, or in one of the judge's crates.
    Outside(Location),
    /// The destructor of a type parameter or a trait object.
    OfHiddenType,
}

/// What one of std's destructors does.
#[derive(Clone, Copy)]
enum Action {
    /// It frees a lock, a borrow or a file, for which sooner is as good.
    Releases,
    Flushes,
}

const SAMPLES: [(&str, Action); 11] = [
    ("io::BufWriter<Vec<u8>>", Action::Flushes),
    ("cell::Ref<u8>", Action::Releases),
    ("cell::RefMut<u8>", Action::Releases),
    ("collections::binary_heap::PeekMut<u8>", Action::Releases),
    ("fs::File", Action::Releases),
    ("io::StdinLock", Action::Releases),
    ("io::StdoutLock", Action::Releases),
    ("string::Drain", Action::Releases),
    ("sync::MutexGuard<u8>", Action::Releases),
    ("sync::RwLockReadGuard<u8>", Action::Releases),
    ("sync::RwLockWriteGuard<u8>", Action::Releases),
];

/// Where this rustc says that std's common destructors are. It is asked, since std's files move.
pub(super) struct StandardDestructors(HashMap<Location, Action>);

impl StandardDestructors {
    /// Code in which each line has a temporary of one sample type.
    pub(super) fn sample_code() -> String {
        let function = |(number, (ty, _))| {
            let body = "let _local = std::io::stdin().lock(); make(&0).is_some()";
            format!("fn f{number}(make: fn(&u8) -> Option<std::{ty}>) -> bool {{ {body} }}\n")
        };
        SAMPLES.into_iter().enumerate().map(function).collect()
    }

    /// Reads the destructors' places from what the lint on a block's last expression says of
    /// [`Self::sample_code`].
    pub(super) fn learn(findings: &[Finding]) -> Self {
        let code = Self::sample_code();
        let mut known = HashMap::new();
        for finding in findings {
            let line = finding.start().map(|start| code[..start].matches('\n').count());
            for destructor in finding.destructors().into_iter().flatten() {
                if let (Destructor::Outside(location), Some(line)) = (destructor, line) {
                    known.insert(location, SAMPLES[line].1);
                }
            }
        }
        Self(known)
    }
}
