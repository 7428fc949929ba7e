//! The Rust that best fits a C++ declaration.

use crate::model::{
    CppFunction, CppParam, CppStructs, CppType, Kind, Receiver, RustFunction, RustParam, RustType,
    match_key, without_prefix,
};
use heck::{ToSnakeCase, ToUpperCamelCase};

/// Names that a struct would hide or collide with.
const TAKEN_TYPE_NAMES: [&str; 12] = [
    "Box", "Clone", "Default", "From", "Grader", "Iterator", "Option", "Result", "Self",
    "Solution", "String", "Vec",
];

pub(crate) fn function(cpp: &CppFunction, structs: &CppStructs, is_method: bool) -> RustFunction {
    let names = distinct_names(cpp.params.iter().map(|param| param.name.as_deref()), "arg");
    let params =
        cpp.params.iter().zip(names).map(|(cpp, name)| RustParam { name, ty: param(cpp, structs) });
    let state = RustType::Struct { name: "Self".into(), path: String::new() };
    let (receiver, result) = match (is_method, value(&cpp.result, structs)) {
        (false, result) => (Receiver::None, result),
        (true, result) if match_key(&cpp.name) != "init" => (Receiver::Mutable, result),
        (true, result) if result == RustType::UNIT => (Receiver::None, state),
        (true, result) => (Receiver::None, RustType::Tuple(vec![state, result])),
    };
    RustFunction { name: identifier(&cpp.name), receiver, params: params.collect(), result }
}

pub(crate) fn param(cpp: &CppParam, structs: &CppStructs) -> RustType {
    let shared = |to: RustType| RustType::Reference { to: to.into(), is_mut: false };
    match &cpp.ty {
        CppType::Pointer(item) => match (item.without_const(), cpp.bound) {
            (CppType::Scalar(scalar), _) if scalar.kind == Kind::Char => shared(RustType::Str),
            (item, _) if item.layout(structs).is_none() => value(&cpp.ty, structs),
            (item, Some(count)) => shared(RustType::Array(value(item, structs).into(), count)),
            (item, None) => shared(RustType::Slice(value(item, structs).into())),
        },
        CppType::Reference(target)
            if target.is_const() && !matches!(cpp.ty.value(), CppType::Array(..)) =>
        {
            value(target, structs)
        }
        ty => value(ty, structs),
    }
}

pub(crate) fn value(cpp: &CppType, structs: &CppStructs) -> RustType {
    let inner = |ty: &CppType| Box::new(value(ty, structs));
    match cpp {
        CppType::Void => RustType::UNIT,
        CppType::Scalar(scalar) => RustType::Scalar(scalar.rust_twin()),
        CppType::Const(ty) => value(ty, structs),
        CppType::Array(item, count) => RustType::Array(inner(item), *count),
        CppType::Pointer(target) => {
            let to = if target.layout(structs).is_some() {
                inner(target)
            } else {
                RustType::Void.into()
            };
            RustType::Pointer { to, is_mut: !target.is_const() }
        }
        CppType::Reference(target) => {
            RustType::Reference { to: inner(target), is_mut: !target.is_const() }
        }
        CppType::String => RustType::String,
        CppType::Vector(item) => RustType::Vec(inner(item)),
        CppType::Pair(halves) => {
            RustType::Tuple(halves.iter().map(|half| value(half, structs)).collect())
        }
        CppType::Named(name) => RustType::Struct { name: struct_name(name), path: String::new() },
    }
}

pub(crate) fn struct_name(cpp: &str) -> String {
    let name = cpp.to_upper_camel_case();
    if TAKEN_TYPE_NAMES.contains(&&*name) { name + "Data" } else { name }
}

/// Turns C++ names into Rust ones. Those that are missing or repeated become `fallback` and a
/// number.
pub(crate) fn distinct_names<'a>(
    cpp: impl Iterator<Item = Option<&'a str>>,
    fallback: &str,
) -> Vec<String> {
    let mut names = Vec::new();
    for name in cpp {
        let name = name.map(without_prefix).map(identifier).filter(|name| !names.contains(name));
        names.push(name.unwrap_or_else(|| format!("{fallback}{}", names.len() + 1)));
    }
    names
}

/// Turns `IDs` into `IDS`, or its `Ds` would be taken for a word.
fn with_whole_plurals(name: &str) -> String {
    let is_plural = |at: usize| {
        matches!(name.as_bytes()[..=at], [.., b'A'..=b'Z', b'A'..=b'Z', b's'])
            && !name[at + 1..].starts_with(char::is_lowercase)
    };
    name.char_indices().map(|(at, letter)| if is_plural(at) { 'S' } else { letter }).collect()
}

fn identifier(cpp: &str) -> String {
    let name = with_whole_plurals(cpp).to_snake_case();
    // syn takes `gen`, which edition 2024 reserves.
    let spellings = [name.clone(), format!("r#{name}"), format!("_{name}_")];
    let is_valid =
        |spelling: &String| spelling != "gen" && syn::parse_str::<syn::Ident>(spelling).is_ok();
    spellings.into_iter().find(is_valid).unwrap_or(name)
}
