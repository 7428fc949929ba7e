//! The `main` for a problem with no grader.

use crate::model::CppFunction;
use itertools::Itertools;

const RUNTIME: &str = include_str!("../../runtime/caller.hpp");

pub(crate) fn json_caller(function: &CppFunction) -> String {
    let CppFunction { name, params, result, .. } = function;
    let reads = params.iter().enumerate().map(|(at, param)| {
        let name = param.name.as_deref().unwrap_or_default();
        format!("    auto a{at} = in.argument<{}>(\"at `{name}`\");\n", param.ty)
    });
    format!(
        "{RUNTIME}\n{result} {name}({types});\n\nint main() {{\n    judge_json::Reader in;\n{reads}    \
         in.finish();\n    judge_json::Writer out;\n    return out.finish({name}({arguments}));\n}}\n",
        types = params.iter().map(|param| &param.ty).format(", "),
        reads = reads.format(""),
        arguments = (0..params.len()).map(|at| format!("std::move(a{at})")).format(", "),
    )
}
