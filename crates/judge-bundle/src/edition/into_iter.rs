//! `x.into_iter()` yields references if `x` is an array before edition 2021, or a boxed slice
//! before 2024, and values from then on.
//!
//! Only rustc knows the type of `x`. So it is shown a draft in which each such call goes through
//! a probe, whose methods are deprecated with the kind of their receiver as the note. The probe is
//! a method of whatever has an `into_iter`, so rustc dereferences `x` as far as for the call
//! itself.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::diagnostics::Finding;
use super::draft::unchecked;
use super::migration::Migration;
use super::rustc::Rustc;
use super::shims::Shim;
use crate::model::Edition::{self, E2015, E2021, E2024};
use crate::model::{Part, Result, SpannedError};
use crate::print::Printer;
use crate::tokens::{Tokens, descend, find, mentions, regroup, respan, trees};

/// The notes for the receivers whose meaning changes, each with the edition that changed it.
const RECEIVERS: [(&str, Edition); 2] =
    [("probed an array", E2021), ("probed a boxed slice", E2024)];
const OTHER_RECEIVER: &str = "probed something else";

/// The number of a call among the probes themselves, which rustc is sure to flag.
const CANARY: usize = 0;

/// Returns a doubt if the receiver of a call stays unknown.
pub(super) fn keep_meaning(
    parts: &mut Vec<Part>,
    to: Edition,
    printer: &Printer,
    rustc: &Rustc,
) -> Result<Option<SpannedError>> {
    let mut draft = parts.clone();
    let calls = rewrite_calls(&mut draft, to, |index, migration, _| {
        let (probe, index) = (probe_name(migration.from), Literal::usize_unsuffixed(index));
        Ok(quote!(__probe().#probe(#index).into_iter))
    })?;
    if calls == 0 {
        return Ok(None);
    }
    for part in &mut draft {
        part.tokens = probe_own_methods(part.tokens.clone());
    }
    Shim { name: "__probes", items: probes(), triggers: &["__probe"] }.install(
        &mut draft,
        to,
        |_| true,
    );
    let source = Printer { minify: true, ..*printer }.print(&draft).source;
    let findings = rustc.lint(&source, to, &["deprecated"])?;
    let receivers = receivers(&findings, &source);
    // A call gets no note if it is in a macro's rule that is never used, or if rustc stopped early.
    let obstacle = findings.iter().find(|it| it.is_error()).map(Finding::message);
    let obstacle =
        obstacle.or((!receivers.contains_key(&CANARY)).then_some("no `deprecated` lint"));
    let mut doubt = None;

    // A type that dereferences to an array can have an `iter` of its own.
    let may_hide_iter = parts.iter().any(|part| {
        mentions(part.tokens.clone(), &["Deref"])
            && find(part.tokens.clone(), |it, at| defines(it, at, "iter")).is_some()
    });
    rewrite_calls(parts, to, |index, migration, span| {
        let changes = |note: &&str| {
            RECEIVERS.iter().any(|&(it, edition)| it == *note && migration.crosses(edition))
        };
        if let Some(cause) = obstacle.filter(|_| !receivers.contains_key(&index)) {
            doubt.get_or_insert_with(|| unchecked(span, to, cause));
        }
        let notes = receivers.get(&index).into_iter().flatten();
        match (notes.clone().any(changes), notes.clone().all(changes)) {
            (false, _) => Ok(quote!(into_iter)),
            (true, true) if migration.from < migration.to && may_hide_iter => {
                Ok(quote!(into_iter_by_ref))
            }
            (true, true) if migration.from < migration.to => Ok(quote!(iter)),
            (true, true) => Ok(quote!(into_iter_by_value)),
            (true, false) => Err(SpannedError::at(
                span,
                format!(
                    "this macro calls `into_iter()` both on an array or boxed slice, for which \
                     edition {to} differs, and on other types; use `IntoIterator::into_iter(..)`"
                ),
            )),
        }
    })?;
    let items = quote! {
        pub trait IntoIterByValue<I> { fn into_iter_by_value(self) -> I; }
        impl<T, const N: usize> IntoIterByValue<::std::array::IntoIter<T, N>> for [T; N] {
            fn into_iter_by_value(self) -> ::std::array::IntoIter<T, N> { IntoIterator::into_iter(self) }
        }
        // A boxed slice is `IntoIterator` only since Rust 1.80.
        impl<T> IntoIterByValue<::std::vec::IntoIter<T>> for Box<[T]> {
            fn into_iter_by_value(self) -> ::std::vec::IntoIter<T> { self.into_vec().into_iter() }
        }
    };
    Shim { name: "by_value", items, triggers: &["into_iter_by_value"] }
        .install(parts, to, |_| true);
    let items = quote! {
        pub trait IntoIterByRef<T> { fn into_iter_by_ref(&self) -> ::std::slice::Iter<'_, T>; }
        impl<T> IntoIterByRef<T> for [T] {
            fn into_iter_by_ref(&self) -> ::std::slice::Iter<'_, T> { self.iter() }
        }
    };
    Shim { name: "by_ref", items, triggers: &["into_iter_by_ref"] }.install(parts, to, |_| true);
    Ok(doubt)
}

fn defines(tokens: &[TokenTree], at: usize, function: &str) -> bool {
    tokens.is_word(at, "fn") && tokens.is_word(at + 1, function)
}

/// Puts a probe beside each `into_iter` that a type or a trait declares for itself.
fn probe_own_methods(tokens: TokenStream) -> TokenStream {
    let tokens = trees(tokens);
    let probed = tokens.iter().enumerate().map(|(at, token)| {
        let token = descend(token, probe_own_methods);
        let TokenTree::Group(body) = &token else { return token };
        let items = trees(body.stream());
        if !(0..items.len()).any(|at| defines(&items, at, "into_iter")) {
            return token;
        }
        let is_edge =
            |at| tokens.is_op(at, ";") || tokens.delimited(at, Delimiter::Brace).is_some();
        let header = (0..at).rev().take_while(|&at| !is_edge(at));
        let has = |word| {
            header
                .clone()
                .any(|at| tokens.is_word(at, word) && !tokens.is_op(at.wrapping_sub(1), "$"))
        };
        let probe = quote!(
            fn __probe(self) -> __Probe<Self>
            where
                Self: Sized,
            {
                loop {}
            }
        );
        match (has("trait"), has("impl") && !has("for")) {
            (true, _) => regroup(body, quote!(#(#items)* #probe)),
            (_, true) => regroup(body, quote!(#(#items)* pub #probe)),
            _ => token,
        }
    });
    probed.collect()
}

/// Replaces the name in each `.into_iter()` that crosses one of the two editions, and counts them.
fn rewrite_calls(
    parts: &mut [Part],
    to: Edition,
    mut replace: impl FnMut(usize, Migration, Span) -> Result<TokenStream>,
) -> Result<usize> {
    fn rewrite(tokens: TokenStream, replace: &mut impl FnMut(Span) -> TokenStream) -> TokenStream {
        let tokens = trees(tokens);
        let rewritten = tokens.iter().enumerate().map(|(at, token)| {
            let is_call = tokens.is_op(at.wrapping_sub(1), ".") && tokens.group(at + 1).is_some();
            if is_call && tokens.is_word(at, "into_iter") {
                return respan(replace(token.span()), token.span());
            }
            descend(token, |inner| rewrite(inner, replace)).into()
        });
        rewritten.collect()
    }
    let (mut count, mut failure) = (0, None);
    for part in parts {
        let migration = Migration { from: part.edition, to };
        if migration.crosses(E2021) || migration.crosses(E2024) {
            part.tokens = rewrite(part.tokens.clone(), &mut |span| {
                count += 1;
                replace(count, migration, span)
                    .map_err(|error| failure = Some(error))
                    .unwrap_or_default()
            });
        }
    }
    failure.map_or(Ok(count), Err)
}

fn probe_name(edition: Edition) -> Ident {
    format_ident!("__as_in_{}", if edition < E2021 { E2015 } else { edition }.to_string())
}

/// The traits whose methods stand in for `into_iter`. Each returns something that iterates as the
/// original did, so that types are still inferred further on.
fn probes() -> TokenStream {
    let [(array, _), (boxed, _)] = RECEIVERS;
    let (other, canary) = (OTHER_RECEIVER, Literal::usize_unsuffixed(CANARY));
    let editions = [E2015, E2021, E2024];
    let names = editions.map(probe_name);
    let methods = |note: &str, by_value_since: Edition| {
        let methods = editions.iter().zip(&names).map(|(&edition, name)| {
            let is_by_value = edition >= by_value_since;
            let output = if is_by_value { quote!(Vec<T>) } else { quote!(&'a [T]) };
            quote! {
                #[deprecated(note = #note)]
                pub fn #name<'a>(self, _: usize) -> #output { loop {} }
            }
        });
        methods.collect::<TokenStream>()
    };
    let (array, boxed) = (methods(array, E2021), methods(boxed, E2024));
    quote! {
        pub struct __Probe<T>(T);
        pub trait __Probed: Sized { fn __probe(self) -> __Probe<Self> { loop {} } }
        impl<T: IntoIterator> __Probed for T {}
        impl<T, const N: usize> __Probe<[T; N]> { #array }
        impl<T> __Probe<Box<[T]>> { #boxed }
        pub trait __Other<T>: Sized {
            #(#[deprecated(note = #other)] fn #names(self, _: usize) -> T { loop {} })*
        }
        impl<T> __Other<T> for __Probe<T> {}
        fn __canary() { [0].__probe().__as_in_2015(#canary); }
    }
}

/// The notes that rustc gave for each call. A call in a macro can have several.
fn receivers(findings: &[Finding], source: &str) -> BTreeMap<usize, BTreeSet<&'static str>> {
    let mut receivers = BTreeMap::<_, BTreeSet<_>>::new();
    for finding in findings {
        let mut notes = RECEIVERS.iter().map(|receiver| receiver.0).chain([OTHER_RECEIVER]);
        let note = notes.find(|note| finding.has_note(note));
        let index = finding.place().and_then(|name| {
            let arguments = source.get(name.end..)?.strip_prefix('(')?;
            arguments.split_once(')')?.0.trim().parse().ok()
        });
        if let (Some(note), Some(index)) = (note, index) {
            receivers.entry(index).or_default().insert(note);
        }
    }
    receivers
}
