//! Writes a library: functions for other C++ to call, in one namespace and with no `main`.

use super::function::{NAMESPACE, function_name};
use super::runtime;
use crate::ir::{FunctionId, Signature, Type};
use crate::options::Options;
use crate::program::Program;
use itertools::Itertools;

/// Puts `code` in the namespace, where only the callbacks and `exported` can be seen.
pub(super) fn around(
    code: &str,
    exported: &[&str],
    program: &Program,
    options: &Options,
) -> String {
    let (includes, code) = runtime::for_library(code, program, options);
    let callbacks = (program.callbacks.iter())
        .map(|(name, signature)| format!("{};", head(name, signature)))
        .join("\n");
    let exported = exported.iter().map(|name| format!("using runtime::{name};")).join("\n");
    format!(
        "{includes}\nnamespace {{ namespace {NAMESPACE} {{ {callbacks}\n\
         namespace runtime {{\n{code}}} {exported} }} }}"
    )
}

/// The first call sets the library up. A static's constructor could run after the judge's own.
pub(super) fn export(name: &str, id: FunctionId, signature: &Signature) -> String {
    let args = (0..signature.params.len()).map(|index| format!("a{index}")).join(", ");
    format!(
        "{} {{ if (!$stack) $initialize(); return {}({args}); }}",
        head(name, signature),
        function_name(id)
    )
}

fn head(name: &str, Signature { params, results }: &Signature) -> String {
    let spell = |ty: &Type| match ty {
        Type::I32 => "unsigned",
        Type::I64 => "unsigned long long",
        Type::F32 => "float",
        Type::F64 => "double",
    };
    let params = params.iter().enumerate().map(|(index, ty)| format!("{} a{index}", spell(ty)));
    format!("{} {name}({})", results.first().map_or("void", spell), params.format(", "))
}
