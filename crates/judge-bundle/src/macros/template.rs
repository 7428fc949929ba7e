//! Fills in the template of a rule.

use proc_macro2::{Punct, Spacing, TokenStream, TokenTree};

use super::matcher::{Binding, Bindings, Repetition};
use crate::tokens::{Tokens, name, regroup, trees, walk};

/// Fills a template's variables in. It fails if one is used at another repetition depth than it was
/// matched at.
pub(super) fn fill(template: TokenStream, bindings: &Bindings) -> Option<TokenStream> {
    Filler { bindings, rounds: Vec::new() }.fill(template)
}

struct Filler<'a> {
    bindings: &'a Bindings,
    /// The current round of each enclosing repetition.
    rounds: Vec<usize>,
}

impl<'a> Filler<'a> {
    fn fill(&mut self, template: TokenStream) -> Option<TokenStream> {
        let tokens = trees(template);
        let mut filled = TokenStream::new();
        let mut at = 0;
        while at < tokens.len() {
            if let Some(repetition) = Repetition::at(&tokens, at) {
                for round in 0..self.round_count(repetition.body.stream())? {
                    if round > 0 {
                        let separator = repetition.separator;
                        let last = separator.len().wrapping_sub(1);
                        let tokens = separator.iter().enumerate();
                        filled.extend(tokens.map(|(at, token)| detach(token, at == last)));
                    }
                    self.rounds.push(round);
                    filled.extend(self.fill(repetition.body.stream())?);
                    self.rounds.pop();
                }
                at = repetition.end;
            } else if let Some(binding) = self.variable(&tokens, at) {
                let Binding::One(value) = binding else { return None };
                let value = trees(value.clone());
                let tokens = value.iter().enumerate();
                filled.extend(tokens.map(|(at, token)| detach(token, at + 1 == value.len())));
                at += 2;
            } else {
                filled.extend([match &tokens[at] {
                    TokenTree::Group(group) => regroup(group, self.fill(group.stream())?),
                    token => detach(token, tokens.is_op(at + 1, "$")),
                }]);
                at += 1;
            }
        }
        Some(filled)
    }

    /// What the `$name` at `at` stands for in the current round.
    fn variable(&self, tokens: &[TokenTree], at: usize) -> Option<&'a Binding> {
        let variable = tokens.ident(at + 1).filter(|_| tokens.is_op(at, "$"))?;
        let outermost = self.bindings.get(&name(variable))?;
        self.rounds.iter().try_fold(outermost, |binding, &round| match binding {
            Binding::Many(values) => values.get(round),
            one => Some(one),
        })
    }

    fn round_count(&self, body: TokenStream) -> Option<usize> {
        let mut count = None;
        walk(body, &mut |tokens, at| {
            if let Some(Binding::Many(values)) = self.variable(tokens, at) {
                count = count.max(Some(values.len()));
            }
        });
        count
    }
}

/// Copies a token. If it `is_last`, it is kept from forming one operator with the token that will
/// follow.
fn detach(token: &TokenTree, is_last: bool) -> TokenTree {
    match token {
        TokenTree::Punct(punct) if is_last && punct.as_char() != '\'' => {
            let mut alone = Punct::new(punct.as_char(), Spacing::Alone);
            alone.set_span(punct.span());
            alone.into()
        }
        other => other.clone(),
    }
}
