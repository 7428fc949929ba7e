//! The types and functions of the two sides, as each side declares them.

mod cpp;
mod layout;
mod rust;
mod scalar;

pub(crate) use cpp::{
    CppFunction, CppParam, CppStruct, CppStructs, CppType, Field, ONLY_PLAIN_STRUCTS,
};
pub(crate) use layout::Layout;
pub(crate) use rust::{Receiver, RustFunction, RustParam, RustStruct, RustType};
pub(crate) use scalar::{Kind, Scalar};

/// Drops the `m` that starts most of SWEA's names, as in `mId`. Others write `m_id`.
pub(crate) fn without_prefix(name: &str) -> &str {
    let starts_word = |letter: char| letter.is_uppercase() || letter == '_';
    name.strip_prefix('m').filter(|rest| rest.starts_with(starts_word)).unwrap_or(name)
}

/// The name without letter case and underscores, by which functions are matched.
pub(crate) fn match_key(name: &str) -> String {
    name.trim_start_matches("r#").replace('_', "").to_lowercase()
}
