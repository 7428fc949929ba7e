//! Evaluates `cfg_select!`. The judge's compiler cannot, since it does not know the crate's
//! features.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use super::definition::Definition;
use super::splice::Output;
use crate::model::{Cfg, Truth};
use crate::tokens::{TokenPath, Tokens, regroup, stream, trees};

/// Replaces each call with its arm. If the arm depends on the target, the call stays with only
/// those conditions. Templates are skipped, since the calling crate's options apply to them.
pub(crate) fn select(tokens: TokenStream, cfg: &Cfg) -> TokenStream {
    within(tokens, true, cfg)
}

fn within(tokens: TokenStream, is_braced: bool, cfg: &Cfg) -> TokenStream {
    let tokens = trees(tokens);
    let mut output = Output::new(is_braced);
    let mut at = 0;
    while at < tokens.len() {
        if let Some(definition) = Definition::at(&tokens, at) {
            output.tokens.extend_from_slice(&tokens[at..definition.end]);
            at = definition.end;
        } else if let Some(run) =
            TokenPath::at(&tokens, at).filter(|run| run.last() == "cfg_select")
            && let Some(list) = tokens.arguments(run.end)
            && let Some(arms) = possible_arms(list, cfg)
        {
            at = if let [(None, body)] = &arms[..] {
                output.splice(&tokens, run.end + 1, body.clone())
            } else {
                let arms = arms.into_iter().map(|(predicate, body)| {
                    let predicate = predicate.unwrap_or(quote!(_));
                    quote!(#predicate => { #body })
                });
                output.tokens.extend_from_slice(&tokens[at..=run.end]);
                output.tokens.push(regroup(list, arms.collect()));
                run.end + 2
            };
        } else {
            output.tokens.push(match tokens.group(at) {
                Some(group) => {
                    let is_braced = group.delimiter() == Delimiter::Brace;
                    regroup(group, within(group.stream(), is_braced, cfg))
                }
                None => tokens[at].clone(),
            });
            at += 1;
        }
    }
    output.finish()
}

/// The arms that can be taken, each with what is left of its condition. None if they are malformed.
fn possible_arms(list: &Group, cfg: &Cfg) -> Option<Vec<(Option<TokenStream>, TokenStream)>> {
    let tokens = trees(list.stream());
    let arrow_from = |start| (start..tokens.len()).find(|&at| tokens.is_op(at, "=>"));
    let (mut arms, mut start) = (Vec::new(), 0);
    while start < tokens.len() {
        let arrow = arrow_from(start)?;
        let (body, end) =
            match (tokens.delimited(arrow + 2, Delimiter::Brace), arrow_from(arrow + 2)) {
                (Some(body), _) => (body.stream(), arrow + 3),
                (None, next) => {
                    let last = next.unwrap_or(tokens.len());
                    let comma = (arrow..last).rfind(|&at| tokens.is_op(at, ","));
                    let end =
                        comma.filter(|comma| next.is_some() || comma + 1 == last).unwrap_or(last);
                    (stream(tokens.get(arrow + 2..end)?), end)
                }
            };
        let is_default = tokens.is_word(start, "_");
        match if is_default { Truth::Known(true) } else { cfg.evaluate(&tokens[start..arrow]) } {
            Truth::Known(false) => {}
            Truth::Known(true) => {
                arms.push((None, select(body, cfg)));
                break;
            }
            Truth::Undecided(rest) => arms.push((Some(rest), select(body, cfg))),
        }
        start = end + usize::from(tokens.is_op(end, ","));
    }
    Some(arms)
}

/// The arms of a call that stays, with `change` applied to each condition but `_`.
pub(crate) fn map_conditions<E>(
    arms: TokenStream,
    change: &impl Fn(&[TokenTree]) -> Result<TokenStream, E>,
) -> Result<TokenStream, E> {
    let tokens = trees(arms);
    let (mut mapped, mut start) = (Vec::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        if tokens.is_op(at, "=>") && !mapped.is_word(start, "_") {
            let condition = mapped.split_off(start);
            mapped.extend(change(&condition)?);
        }
        mapped.push(match tokens.group(at).filter(|_| tokens.is_op(at.wrapping_sub(1), "$")) {
            Some(repeated) => regroup(repeated, map_conditions(repeated.stream(), change)?),
            None => token.clone(),
        });
        if tokens.is_op(at, ",") || tokens.delimited(at, Delimiter::Brace).is_some() {
            start = mapped.len();
        }
    }
    Ok(stream(&mapped))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::Sample;

    #[rstest]
    #[case::items(
        r#"cfg_select! { feature = "on" => { pub fn f() { a } } _ => {} }"#,
        "{ pub fn f() { a } }"
    )]
    #[case::operand(
        r#"pub fn f() { 2 * std::cfg_select!(test => 0, _ => a + g::<A, B>(),) }"#,
        "2 * (a + g::<A, B>())"
    )]
    #[case::target(
        r#"pub fn f() { cfg_select! { test => { a } all(unix, feature = "on") => b, _ => c } }"#,
        "cfg_select! { all(unix) => { b } _ => { c } }"
    )]
    #[case::template(
        r#"macro_rules! m { () => { cfg_select! { feature = "on" => { a } _ => { b } } } } pub fn f() { m!() }"#,
        "() => { a }"
    )]
    #[case::made_by_macro(
        r#"macro_rules! m { () => { cfg_select! { feature = "on" => { pub fn f() { a } fn g() {} } } } } m!();"#,
        "{ pub fn f() { a } }"
    )]
    fn takes_the_arm_for_the_crate(#[case] kit: &str, #[case] expected: &str) {
        Sample::new("fn main() { kit::f() }", kit).assert_has(expected);
    }
}
