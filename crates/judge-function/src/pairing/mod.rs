//! Pairs each of the judge's functions with one of the solution's. After this, every type on one
//! side has been checked against its counterpart, and the glue cannot fail.

mod grader;
mod json;
mod lengths;
mod order;
mod types;

pub(crate) use grader::with_grader;
pub(crate) use json::without_grader;
pub(crate) use lengths::Length;
pub(crate) use types::Crossing;

use crate::model::{CppFunction, CppParam, CppStructs, CppType, RustFunction, RustParam, RustType};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Pairing {
    /// The solution's functions, which the judge calls.
    pub(crate) calls: Vec<Call>,
    /// The grader's functions, which the solution calls, by the path of their trait.
    pub(crate) callbacks: BTreeMap<String, Vec<Pair>>,
    pub(crate) state: Option<RustType>,
    pub(crate) cpp_structs: CppStructs,
    /// The C++ name and the Rust path of the structs that cross.
    pub(crate) paired_structs: BTreeSet<(String, String)>,
}

pub(crate) struct Call {
    pub(crate) pair: Pair,
    pub(crate) role: Role,
    /// The type of the last parameter, if that stands for the grader.
    pub(crate) grader: Option<RustType>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Free,
    /// A function of the state's struct, other than `init`.
    Method,
    Init,
    /// An `init` that returns `(Self, R)`.
    InitWithResult,
}

pub(crate) struct Pair {
    pub(crate) cpp: CppFunction,
    /// The Rust function, without the parameter for the grader, and without the state in its
    /// result.
    pub(crate) rust: RustFunction,
    /// How each parameter crosses, and its length if it needs one.
    pub(crate) crossings: Vec<(Crossing, Option<Length>)>,
}

/// One parameter of a [`Pair`].
pub(crate) struct Param<'a> {
    pub(crate) at: usize,
    pub(crate) cpp: &'a CppParam,
    pub(crate) rust: &'a RustParam,
    pub(crate) crossing: Crossing,
    pub(crate) length: Option<&'a Length>,
}

impl Param<'_> {
    /// Whether C++ lets the called function change what the caller passed.
    pub(crate) fn is_writable(&self) -> bool {
        matches!(&self.cpp.ty, CppType::Pointer(to) | CppType::Reference(to) if !to.is_const())
    }
}

impl Pairing {
    /// The grader's functions that the solution calls, in the order that numbers them.
    pub(crate) fn all_callbacks(&self) -> impl Iterator<Item = &Pair> {
        self.callbacks.values().flatten()
    }

    pub(crate) fn cpp_functions(&self) -> impl Iterator<Item = &CppFunction> {
        self.calls.iter().map(|call| &call.pair).chain(self.all_callbacks()).map(|pair| &pair.cpp)
    }
}

impl Pair {
    pub(crate) fn params(&self) -> impl Iterator<Item = Param<'_>> {
        self.crossings.iter().enumerate().map(|(at, (crossing, length))| Param {
            at,
            cpp: &self.cpp.params[at],
            rust: &self.rust.params[at],
            crossing: *crossing,
            length: length.as_ref(),
        })
    }
}
