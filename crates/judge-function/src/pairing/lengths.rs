//! Reads the `lengths` entries, each an expression in a function's integer parameters.

use crate::model::{RustFunction, RustType};
use crate::solution::Solution;
use judge_problem::Lengths;
use quote::ToTokens;
use syn::{BinOp, Expr};

/// An entry as a formula.
#[derive(Clone, Debug)]
pub(crate) enum Length {
    Number(usize),
    /// The parameter at this place.
    Param(usize),
    Operation(Box<Self>, String, Box<Self>),
}

/// The entries for the parameters of `function`, in their order.
pub(super) fn of(
    function: &RustFunction,
    lengths: &Lengths,
    solution: &Solution,
) -> Result<Vec<Option<Length>>, String> {
    let mut found = vec![None; function.params.len()];
    let name = function.plain_name();
    for (param, text) in lengths.get(name).into_iter().flatten() {
        let wrong = |why: String| format!("fix `lengths.{name}.{param}` in Cargo.toml: {why}");
        let at = position(function, param)
            .ok_or_else(|| wrong(format!("`{function}` has no `{param}`")))?;
        let expression = syn::parse_str(text).map_err(|_| text.clone());
        let length = expression.and_then(|expression| parse(&expression, function, solution));
        found[at] = Some(length.map_err(|part| {
            wrong(format!(
                "`{part}` is not a number, a `const`, an integer parameter of `{function}`, or \
                 arithmetic on those"
            ))
        })?);
    }
    Ok(found)
}

fn position(function: &RustFunction, name: &str) -> Option<usize> {
    let params = || function.params.iter();
    let exact = params().position(|param| param.name == name);
    exact.or_else(|| params().position(|param| param.plain_name() == name.trim_start_matches("r#")))
}

pub(super) fn is_integer(ty: &RustType) -> bool {
    matches!(ty, RustType::Scalar(scalar) if scalar.is_integer())
}

/// Reads an expression as a length. The error is the part that it does not know.
fn parse(
    expression: &Expr,
    function: &RustFunction,
    solution: &Solution,
) -> Result<Length, String> {
    let parse = |inner: &Expr| parse(inner, function, solution);
    let text = expression.to_token_stream().to_string();
    match (expression, position(function, &text)) {
        (_, Some(at)) if is_integer(&function.params[at].ty) => Ok(Length::Param(at)),
        (Expr::Paren(inner), _) => parse(&inner.expr),
        (Expr::Cast(cast), _) => parse(&cast.expr),
        (Expr::Binary(binary), _) if is_arithmetic(&binary.op) => {
            let operator = binary.op.to_token_stream().to_string();
            Ok(Length::Operation(
                parse(&binary.left)?.into(),
                operator,
                parse(&binary.right)?.into(),
            ))
        }
        _ => solution.evaluate(expression).map(Length::Number).ok_or(text),
    }
}

fn is_arithmetic(operator: &BinOp) -> bool {
    use BinOp::{Add, Div, Mul, Rem, Shl, Shr, Sub};
    matches!(operator, Add(_) | Sub(_) | Mul(_) | Div(_) | Rem(_) | Shl(_) | Shr(_))
}
