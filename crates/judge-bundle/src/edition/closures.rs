//! From edition 2021 on, a closure captures only the fields that it uses. Before, it captured the
//! whole value, so the other fields were dropped with the closure.

use super::diagnostics::{Effect, Finding};
use super::draft::{Draft, bytes};
use crate::macros;
use crate::model::Result;
use crate::print::Edit;
use crate::tokens::{Tokens, stream, walk};

pub(super) const LINT: &str = "rust_2021_incompatible_closure_captures";

/// Moves each field into a variable of its own, just before the closure that starts at `offset`.
pub(super) fn downgrade(draft: &mut Draft, finding: &Finding, offset: usize) -> Result<Vec<Edit>> {
    match finding.closure_effect() {
        Effect::Harmless => Ok(Vec::new()),
        Effect::Unknown => {
            draft.note_unchecked(draft.text.span_at(offset), finding.message());
            Ok(Vec::new())
        }
        Effect::ChangesMeaning => capture_fields(draft, finding, offset).ok_or_else(|| {
            let advice = "move what it uses into a variable before it";
            draft.refusal(offset, "this closure drops a value at another time", advice)
        }),
    }
}

fn capture_fields(draft: &Draft, finding: &Finding, offset: usize) -> Option<Vec<Edit>> {
    let fields = finding.captured_fields()?;
    let (.., tokens) = draft.around(offset).into_iter().next()?;
    let tokens = &tokens[tokens.iter().position(|token| bytes(token).start == offset)?..];
    let closure = &tokens[..macros::fragment_length("expr", tokens)?];
    let (mut edits, mut declarations) = (Vec::new(), String::new());
    for field in fields {
        let (root, _) = field.split_once('.')?;
        let variable = format!("__{}", field.replace('.', "_"));
        let (mut uses, mut is_whole_used) = (Vec::new(), false);
        walk(stream(closure), &mut |tokens, at| {
            let is_member =
                tokens.is_op(at.wrapping_sub(1), ".") && !tokens.is_op(at.wrapping_sub(2), "..");
            if tokens.is_word(at, root) && !is_member {
                is_whole_used |= !tokens.is_op(at + 1, ".");
                let start = bytes(&tokens[at]).start;
                let rest = draft.text.source[start..].strip_prefix(field);
                let is_field = rest
                    .is_some_and(|it| !it.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
                uses.extend(is_field.then(|| Edit::replace(start..start + field.len(), &variable)));
            }
        });
        // A pattern captures the field, or another variable has the same name.
        if is_whole_used || uses.is_empty() {
            return None;
        }
        edits.extend(uses);
        declarations += &format!("let mut {variable} = {field}; ");
    }
    edits.push(Edit::insert(offset, format!("{{ {declarations}")));
    edits.push(Edit::insert(bytes(closure.last()?).end, " }"));
    Some(edits)
}
