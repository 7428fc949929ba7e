//! With no grader, the types of `solution` decide those of the C++ function.

use super::{Call, Crossing, Pair, Pairing, Role};
use crate::model::{CppFunction, CppParam, CppType, Kind, RustType, Scalar};
use crate::solution::Solution;
use anyhow::{Context, Result};

const NAME: &str = "solution";

pub(crate) fn without_grader(solution: &Solution) -> Result<Pairing> {
    let offered = solution.functions.iter().filter(|it| it.is_public && !it.is_method);
    let rust = offered.map(|it| &it.function).find(|function| function.name == NAME).context(
        "the library has no `pub fn solution`; write one, or if the judge gives you its `main`, \
         name that file in [package.metadata.judge] as `grader = \"main.cpp\"`",
    )?;
    let translate = |ty: &RustType, place: String| {
        cpp_type(ty.referent().0).with_context(|| {
            format!(
                "{place} of `{rust}` has no C++ type; use integers, `f64`, `bool`, `String`, and \
                 `Vec`s or pairs of those"
            )
        })
    };
    let params = rust.params.iter().map(|param| {
        let ty = translate(&param.ty, format!("the parameter `{}`", param.name))?;
        Ok(CppParam { name: Some(param.name.clone()), ty, bound: None })
    });
    let cpp = CppFunction {
        name: NAME.into(),
        symbol: String::new(),
        params: params.collect::<Result<_>>()?,
        result: translate(&rust.result, "the result".into())?,
    };
    let crossings = vec![(Crossing::Value, None); rust.params.len()];
    let pair = Pair { cpp, rust: rust.clone(), crossings };
    Ok(Pairing { calls: vec![Call { pair, role: Role::Free, grader: None }], ..Pairing::default() })
}

fn cpp_type(rust: &RustType) -> Option<CppType> {
    match rust {
        RustType::Scalar(scalar) => {
            let name = match scalar.kind {
                Kind::Char => return None,
                Kind::Bool => "bool",
                Kind::Float => "double",
                _ if scalar.bytes <= 4 || scalar.name.ends_with("size") => "int",
                _ => "long long",
            };
            Scalar::of_cpp(name).map(CppType::Scalar)
        }
        RustType::String | RustType::Str => Some(CppType::String),
        RustType::Reference { to, is_mut: false } if **to == RustType::Str => Some(CppType::String),
        RustType::Vec(item) | RustType::Slice(item) => {
            Some(CppType::Vector(cpp_type(item)?.into()))
        }
        RustType::Tuple(halves) => match &halves[..] {
            [first, second] => Some(CppType::Pair([cpp_type(first)?, cpp_type(second)?].into())),
            _ => None,
        },
        _ => None,
    }
}
