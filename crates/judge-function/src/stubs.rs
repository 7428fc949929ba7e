//! Writes a library that matches a grader, for the user to fill in.

use crate::compiler::Compiler;
use crate::grader::Grader;
use crate::model::{
    CppFunction, CppStruct, CppStructs, CppType, ONLY_PLAIN_STRUCTS, Receiver, RustFunction,
    RustParam, RustType, match_key,
};
use crate::suggest;
use anyhow::{Result, bail};
use itertools::Itertools;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const ARRAY_NOTE: &str = "\
// C++ does not tell which arrays the solution writes. For those, take `&mut String` in place of
// `&str`, `&mut Vec<T>` in place of `&[T]`, or `&mut [T; N]`.
";

const CALLBACK_ARRAY_NOTE: &str = "\
// C++ does not tell which arrays the grader writes. For those, take `&mut String` in place of
// `&str`, `&mut [T]` or `&mut [T; N]`. A write to any other panics.
";

pub struct Stubs {
    /// The text of `lib.rs`.
    pub library: String,
    /// The `lengths` keys that the user must give values, such as `lengths.init.ids`.
    pub open_lengths: Vec<String>,
    /// The grader, and the headers of its own that it includes.
    pub files: BTreeSet<PathBuf>,
}

impl Stubs {
    pub fn of(grader: &Path, compiler: &Compiler) -> Result<Self> {
        let grader = Grader::compile(grader, compiler)?;
        let missing = grader.wanted()?;
        // A function that the grader never uses is there for the solution.
        let unused = grader.offered().filter(|function| !grader.uses(function.name));
        let mut offered = grader.describe(&unused.collect_vec())?;
        let structs = grader.structs(missing.iter().chain(&offered))?;
        check_expressible(&missing, &structs)?;
        offered.retain(|function| unknown_type(function, &structs).is_none());
        let has_state = missing.iter().any(|function| match_key(&function.name) == "init");

        let as_callback = |cpp| RustFunction {
            receiver: Receiver::Mutable,
            ..suggest::function(cpp, &structs, false)
        };
        let callbacks = offered.iter().map(as_callback).collect_vec();
        let mut functions =
            missing.iter().map(|cpp| suggest::function(cpp, &structs, has_state)).collect_vec();
        let mut parts = vec!["#![allow(unused_variables)]\n".to_owned()];
        parts.extend(structs.iter().map(|(name, found)| structure(name, found, &structs)));
        if !callbacks.is_empty() {
            let methods = callbacks.iter().map(|method| format!("    {method};\n")).join("");
            parts.extend(has_writable_arrays(&offered).then(|| CALLBACK_ARRAY_NOTE.into()));
            parts.push(format!(
                "/// The functions of {}.\npub trait Grader {{\n{methods}}}\n",
                grader.name
            ));
            let ty =
                RustType::Reference { to: RustType::Trait("Grader".into()).into(), is_mut: true };
            for function in &mut functions {
                function.params.push(RustParam { name: "grader".into(), ty: ty.clone() });
            }
        }
        parts.extend(has_writable_arrays(&missing).then(|| ARRAY_NOTE.into()));
        let bodies = functions
            .iter()
            .map(|function| format!("pub {function} {{\n    todo!()\n}}\n"))
            .join("\n");
        parts.push(if has_state { state(&bodies) } else { bodies });

        let open_lengths = functions.iter().chain(&callbacks).flat_map(|function| {
            let slices = function
                .params
                .iter()
                .filter(|param| matches!(param.ty.referent().0, RustType::Slice(_)));
            slices.map(|param| format!("lengths.{}.{}", function.plain_name(), param.plain_name()))
        });
        let (library, files) = (parts.join("\n"), grader.files().clone());
        Ok(Self { library, open_lengths: open_lengths.collect(), files })
    }
}

fn check_expressible(functions: &[CppFunction], structs: &CppStructs) -> Result<()> {
    for function in functions {
        if let Some(ty) = unknown_type(function, structs) {
            bail!(
                "`{}` uses `{ty}`, so this problem cannot be solved in Rust: {ONLY_PLAIN_STRUCTS}",
                function.name
            );
        }
    }
    Ok(())
}

/// A type in the signature that has no Rust twin. Behind a pointer, any will do.
fn unknown_type<'a>(function: &'a CppFunction, structs: &CppStructs) -> Option<&'a str> {
    let types = function.params.iter().map(|param| &param.ty).chain([&function.result]);
    let values = types.filter(|ty| !matches!(ty.value(), CppType::Pointer(_)));
    values.flat_map(CppType::parts).find_map(|part| match part {
        CppType::Named(name) if !structs.contains_key(name) => Some(&**name),
        _ => None,
    })
}

fn has_writable_arrays(functions: &[CppFunction]) -> bool {
    let mut params = functions.iter().flat_map(|function| &function.params);
    params.any(|param| matches!(&param.ty, CppType::Pointer(item) if !item.is_const()))
}

fn state(methods: &str) -> String {
    let indented =
        methods.lines().map(|line| format!("    {line}").trim_end().to_owned()).join("\n");
    format!(
        "/// Each `init` replaces it.\npub struct Solution {{}}\n\nimpl Solution {{\n{indented}\n}}\n"
    )
}

fn structure(name: &str, cpp: &CppStruct, structs: &CppStructs) -> String {
    let names = suggest::distinct_names(cpp.fields.iter().map(|field| Some(&*field.name)), "field");
    let types = cpp.fields.iter().map(|field| suggest::value(&field.ty, structs));
    let fields =
        names.iter().zip(types).map(|(name, ty)| format!("    pub {name}: {ty},\n")).join("");
    let name = suggest::struct_name(name);
    format!("#[repr(C)]\n#[derive(Clone, Copy, Debug)]\npub struct {name} {{\n{fields}}}\n")
}
