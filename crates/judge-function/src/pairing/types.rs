//! Decides how one value crosses between a C++ type and a Rust type, or why it cannot.

use super::order;
use crate::model::{
    CppParam, CppStructs, CppType, Kind, Layout, ONLY_PLAIN_STRUCTS, RustStruct, RustType, Scalar,
};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};

/// Which side calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Caller {
    Judge,
    Solution,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Crossing {
    /// Converted and copied.
    Value,
    /// The same, and copied back after the call.
    ValueAndBack,
    /// A reference to the caller's own value or whole array.
    InPlace,
    /// A slice of the caller's own array.
    Slice,
    /// A `char[]` that is read.
    Text,
    /// A `char[]` that is written.
    TextOut,
    /// A `T[]` that is written.
    ItemsOut,
}

impl Crossing {
    pub(super) fn takes_length(self) -> bool {
        matches!(self, Self::Slice | Self::Text | Self::TextOut | Self::ItemsOut)
    }
}

pub(super) enum Misfit {
    /// The two types differ, in a way that this may explain.
    Types(Option<String>),
    /// The types would fit if the parameter had a `lengths` entry.
    NoLength,
}

type Checked<T = ()> = Result<T, Misfit>;

#[derive(Clone)]
pub(super) struct Checker<'a> {
    pub(super) cpp_structs: &'a CppStructs,
    pub(super) rust_structs: &'a BTreeMap<String, RustStruct>,
    /// The C++ name and Rust path of each pair of structs that has been met.
    pub(super) paired_structs: BTreeSet<(String, String)>,
}

impl Checker<'_> {
    pub(super) fn param(
        &mut self,
        cpp: &CppParam,
        rust: &RustType,
        has_length: bool,
        caller: Caller,
    ) -> Checked<Crossing> {
        let (referent, is_mut) = rust.referent();
        known(referent)?;
        let is_reference = matches!(rust, RustType::Reference { .. });
        if cpp.ty.points_to_const() && is_mut && caller == Caller::Judge {
            return because("the grader passes it as `const`, so it cannot be `&mut`");
        }
        match &cpp.ty {
            CppType::Pointer(item) if !matches!(rust, RustType::Pointer { .. }) => {
                self.array(item.without_const(), cpp.bound, rust, has_length, caller)
            }
            CppType::Reference(_)
                if is_reference
                    && matches!(cpp.ty.value(), CppType::Array(..) | CppType::Named(_)) =>
            {
                self.same_layout(cpp.ty.value(), referent).map(|()| Crossing::InPlace)
            }
            CppType::Reference(target) if is_mut && !target.is_const() => {
                self.returned(target, referent, caller).map(|()| Crossing::ValueAndBack)
            }
            ty => {
                self.value(ty.value(), referent)?;
                if is_mut && !matches!(ty, CppType::Reference(_)) {
                    return because(format!(
                        "C++ passes it by value, so no change would reach the caller; write `{}`",
                        rust.owned()
                    ));
                }
                Ok(Crossing::Value)
            }
        }
    }

    pub(super) fn result(&mut self, cpp: &CppType, rust: &RustType, caller: Caller) -> Checked {
        match (cpp, caller) {
            (CppType::Void, _) => fits(*rust == RustType::UNIT),
            (_, Caller::Judge) => self.value(cpp, rust.referent().0),
            (_, Caller::Solution) => self.returned(cpp, rust, caller),
        }
    }

    /// A value that the called function hands back.
    fn returned(&mut self, cpp: &CppType, rust: &RustType, caller: Caller) -> Checked {
        if caller == Caller::Solution && rust.to_string().contains('&') {
            return because("what the grader returns is copied, so it must be an owned type");
        }
        self.value(cpp, rust)
    }

    fn array(
        &mut self,
        item: &CppType,
        bound: Option<usize>,
        rust: &RustType,
        has_length: bool,
        caller: Caller,
    ) -> Checked<Crossing> {
        let (referent, is_mut) = rust.referent();
        let is_text = matches!(item, CppType::Scalar(scalar) if scalar.kind == Kind::Char);
        // The solution must make room for what the grader writes.
        let with_room = |crossing| match caller == Caller::Judge || has_length || bound.is_some() {
            true => Ok(crossing),
            false => Err(Misfit::NoLength),
        };
        match referent {
            RustType::String if is_text && is_mut => with_room(Crossing::TextOut),
            RustType::String | RustType::Str if is_text && !is_mut => Ok(Crossing::Text),
            RustType::Vec(rust_item) if is_mut && !item.is_container() => {
                self.value(item, rust_item).and_then(|()| with_room(Crossing::ItemsOut))
            }
            _ if !matches!(rust, RustType::Reference { .. }) => Err(Misfit::Types(None)),
            RustType::Slice(byte) if is_text && byte.is_byte() && !is_mut && !has_length => {
                Ok(Crossing::Text)
            }
            RustType::Slice(rust_item) => {
                self.same_layout(item, rust_item)?;
                if has_length { Ok(Crossing::Slice) } else { Err(Misfit::NoLength) }
            }
            RustType::Array(rust_item, count) => {
                self.same_layout(item, rust_item)?;
                match bound {
                    Some(bound) if bound == *count => Ok(Crossing::InPlace),
                    Some(bound) => {
                        because(format!("it has {bound} items in C++ and {count} in Rust"))
                    }
                    None => because(format!(
                        "the grader does not declare its length, so {count} cannot be checked; \
                         take a slice, with \"{count}\" as its `lengths` entry"
                    )),
                }
            }
            RustType::Scalar(_) | RustType::Struct { .. }
                if caller == Caller::Judge && bound.is_none() =>
            {
                self.same_layout(item, referent).map(|()| Crossing::InPlace)
            }
            _ => Err(Misfit::Types(None)),
        }
    }

    /// Whether each converts to the other.
    fn value(&mut self, cpp: &CppType, rust: &RustType) -> Checked {
        known(rust)?;
        match (cpp, rust) {
            (CppType::Scalar(cpp), RustType::Scalar(rust)) => fits(converts(*cpp, *rust)),
            (CppType::String, RustType::String | RustType::Str) => Ok(()),
            (CppType::String, RustType::Reference { to, is_mut: false }) => {
                fits(**to == RustType::Str)
            }
            (CppType::String, RustType::Vec(byte) | RustType::Slice(byte)) => fits(byte.is_byte()),
            (CppType::Vector(cpp), RustType::Vec(rust) | RustType::Slice(rust)) => {
                self.value(cpp, rust)
            }
            (CppType::Pair(cpp), RustType::Tuple(rust)) if rust.len() == 2 => {
                cpp.iter().zip(rust).try_for_each(|(cpp, rust)| self.value(cpp, rust))
            }
            _ => self.same_layout(cpp, rust),
        }
    }

    /// Whether the bytes of one are a value of the other.
    fn same_layout(&mut self, cpp: &CppType, rust: &RustType) -> Checked {
        known(rust)?;
        match (cpp.without_const(), rust) {
            (CppType::Scalar(cpp), RustType::Scalar(rust))
                if converts(*cpp, *rust) && cpp.bytes != rust.bytes =>
            {
                because(format!(
                    "it is not converted, so widths must be equal, and `{}` has {} bits where `{}` has {}; use `{}`",
                    cpp.name,
                    cpp.bytes * 8,
                    rust.name,
                    rust.bytes * 8,
                    cpp.rust_twin().name
                ))
            }
            (CppType::Scalar(cpp), RustType::Scalar(rust))
                if cpp.is_integer() && rust.is_integer() && cpp.kind != rust.kind =>
            {
                because(format!(
                    "it is not converted, and only one of `{}` and `{}` has a sign; use `{}`",
                    cpp.name,
                    rust.name,
                    cpp.rust_twin().name
                ))
            }
            (CppType::Scalar(cpp), RustType::Scalar(rust)) => fits(converts(*cpp, *rust)),
            (CppType::Array(cpp, cpp_count), RustType::Array(rust, rust_count)) => {
                if cpp_count != rust_count {
                    return because(format!(
                        "an array has {cpp_count} items in C++ and {rust_count} in Rust"
                    ));
                }
                self.same_layout(cpp, rust)
            }
            (CppType::Pointer(cpp), RustType::Pointer { to, .. }) => {
                let is_untyped = *cpp.without_const() == CppType::Void || **to == RustType::Void;
                if is_untyped { Ok(()) } else { self.same_layout(cpp, to) }
            }
            (CppType::Named(name), _) if !self.cpp_structs.contains_key(name) => {
                because(format!("`{name}` cannot be checked: {ONLY_PLAIN_STRUCTS}"))
            }
            (CppType::Named(cpp), RustType::Struct { path, .. }) => {
                let pair = (cpp.clone(), path.clone());
                // A struct may point to another of its kind.
                if !self.paired_structs.insert(pair.clone()) {
                    return Ok(());
                }
                self.same_struct(cpp, path).inspect_err(|_| _ = self.paired_structs.remove(&pair))
            }
            _ => Err(Misfit::Types(None)),
        }
    }

    fn same_struct(&mut self, cpp_name: &str, rust_name: &str) -> Checked {
        let (cpp, rust) = (&self.cpp_structs[cpp_name], &self.rust_structs[rust_name]);
        if !rust.is_repr_c {
            return because(format!("`{rust_name}` needs `#[repr(C)]`, and no other `repr`"));
        }
        let rust_structs = self.rust_structs;
        let differ = |how: String| {
            let cpp_fields =
                cpp.fields.iter().map(|field| field.ty.declare(&field.name, &str::to_owned));
            let rust_size = rust.layout(rust_structs).map(|it| format!(", of {} bytes", it.bytes));
            because(format!(
                "{how}\n  C++:  struct {cpp_name} {{ {}; }}, of {} bytes\n  \
                 Rust: struct {rust_name} {{ {} }}{}",
                cpp_fields.format("; "),
                cpp.bytes,
                rust.fields.iter().format(", "),
                rust_size.unwrap_or_default()
            ))
        };
        if cpp.fields.len() != rust.fields.len() {
            return differ("the structs must have the same fields in the same order".into());
        }
        for (cpp_field, rust_field) in cpp.fields.iter().zip(&rust.fields) {
            if let Err(misfit) = self.same_layout(&cpp_field.ty, &rust_field.ty) {
                let fields =
                    format!("the field `{}` does not match `{}`", rust_field.name, cpp_field.name);
                return differ(match misfit {
                    Misfit::Types(Some(why)) => format!("{fields}: {why}"),
                    _ => fields,
                });
            }
        }
        let cpp_names: Vec<_> = cpp.fields.iter().map(|field| Some(&*field.name)).collect();
        let rust_names: Vec<_> = rust.fields.iter().map(|field| &*field.name).collect();
        if let Some((at, _)) = order::misplaced(&cpp_names, &rust_names).next() {
            return differ(format!(
                "the field `{}` is where C++ has `{}`; put the fields in the grader's order",
                rust_names[at], cpp.fields[at].name
            ));
        }
        let fields = cpp.fields.iter().map(|field| field.ty.layout(self.cpp_structs));
        let offsets = cpp.fields.iter().map(|field| field.offset).collect();
        if Layout::of_fields(fields)
            != Some(Layout { bytes: cpp.bytes, alignment: cpp.alignment, offsets })
        {
            return differ(format!(
                "`{cpp_name}` is packed or aligned unlike a `#[repr(C)]` struct"
            ));
        }
        Ok(())
    }
}

fn converts(cpp: Scalar, rust: Scalar) -> bool {
    cpp.kind == rust.kind || rust.is_integer() && (cpp.is_integer() || cpp.kind == Kind::Char)
}

fn known(rust: &RustType) -> Checked {
    match rust {
        RustType::Other { text, why } => because(format!("`{text}` cannot be used, as {why}")),
        _ => Ok(()),
    }
}

fn fits(does: bool) -> Checked {
    if does { Ok(()) } else { Err(Misfit::Types(None)) }
}

fn because<T>(why: impl Into<String>) -> Checked<T> {
    Err(Misfit::Types(Some(why.into())))
}
