//! Writes a program as C++11.
//!
//! The parts are first written with spaces and descriptive `$` names, then compacted together.

mod compact;
mod data;
mod expression;
mod function;
mod library;
mod runtime;
mod tokens;
mod words;

#[cfg(test)]
pub(crate) use expression::carrier_name;
pub(crate) use function::function_name;

use crate::error::Result;
use crate::ir::{Callee, Function, FunctionId, Stmt};
use crate::options::Options;
use crate::program::{Data, Pointers, Program};
use expression::{Scope, type_name};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use words::RefusedWords;

const MAX_TITLE_LEN: usize = 100;
const OPTIMIZE: &str = "#pragma GCC optimize(\"O3\")\n";

/// What `-Wall` says of the compact style and of addresses held as numbers. Avoiding it would take
/// far more bytes than these lines.
const IGNORE_WARNINGS: &str = "#pragma GCC diagnostic ignored \"-Wparentheses\"
#pragma GCC diagnostic ignored \"-Wsign-compare\"
#pragma GCC diagnostic ignored \"-Wmisleading-indentation\"
#pragma GCC diagnostic ignored \"-Warray-bounds\"
";

/// A file whose `main` runs the module's, with no arguments.
pub(crate) fn program_file(
    program: &Program,
    main: FunctionId,
    options: &Options,
) -> Result<String> {
    let refused = RefusedWords::new(&options.refused_words);
    let signature = &program.functions[&main].signature;
    let status = if signature.results.is_empty() { ", 0" } else { "" };
    let args = signature.params.iter().map(|_| 0).join(", ");
    let main = format!(
        "int main() {{ $use_binary_streams(); $initialize(); $exit(({}({args}){status})); }}",
        function_name(main)
    );
    let code = runtime::for_program(&definitions(program, &refused), &main, program, options);
    // Without that setting, the judge may refuse any pragma.
    let pragmas = if options.optimize_pragma { [IGNORE_WARNINGS, OPTIMIZE] } else { ["", ""] };
    finish(&(pragmas.concat() + &code), options, &refused)
}

/// A file with no `main`, which offers `exports` under their names.
pub(crate) fn library_file(
    program: &Program,
    exports: &BTreeMap<&str, FunctionId>,
    options: &Options,
) -> Result<String> {
    let entries = (exports.iter())
        .map(|(name, &id)| library::export(name, id, &program.functions[&id].signature));
    let names = exports.keys().copied().collect_vec();
    library_file_with(program, &entries.format("\n").to_string(), &names, options)
}

/// Writes a file without `main`. `entries` defines the functions `names`, which must call
/// `$initialize` once before any other.
pub(crate) fn library_file_with(
    program: &Program,
    entries: &str,
    names: &[&str],
    options: &Options,
) -> Result<String> {
    let refused = RefusedWords::new(&options.refused_words);
    let code = format!("{}\n{entries}", definitions(program, &refused));
    let mut code = library::around(&code, names, program, options);
    if options.optimize_pragma {
        // The judge's own code may follow, and must keep its options.
        code = format!("#pragma GCC push_options\n{OPTIMIZE}{code}\n#pragma GCC pop_options");
    }
    finish(&code, options, &refused)
}

/// About how many bytes of a file the function takes.
pub(crate) fn function_len(id: FunctionId, definition: &Function) -> usize {
    let refused = RefusedWords::new(&[]);
    compact::compact(&function::definition(id, definition, &refused), &refused).len()
}

/// About how many bytes of a file this data takes.
pub(crate) fn data_len(bytes: &[u8]) -> usize {
    let text = data::initializer(&Data { start: 0, bytes: bytes.into() }, &RefusedWords::new(&[]));
    // Small data shares one call.
    text.len().saturating_sub(r#"$unpack("");"#.len())
}

fn finish(code: &str, options: &Options, refused: &RefusedWords) -> Result<String> {
    let file = header(options, refused) + &compact::compact(code, refused);
    refused.check(&file)?;
    Ok(file)
}

fn header(options: &Options, refused: &RefusedWords) -> String {
    let title = options.title.trim().chars().take(MAX_TITLE_LEN).collect::<String>();
    let lines = [&title, "Generated from Rust. Do not edit: change the Rust source instead."];
    let mut header = String::new();
    for line in lines.into_iter().chain(options.notices.lines()).filter(|line| !line.is_empty()) {
        header += "// ";
        for character in line.chars() {
            // A backslash, which `??/` also spells, would join the next line to the comment.
            let is_safe = matches!(character, ' '..='~') && !matches!(character, '\\' | '?');
            header.push(if is_safe { character } else { '_' });
            if refused.occur_at_end_of(&header) {
                header.replace_range(header.len() - 1.., "_");
            }
        }
        header.push('\n');
    }
    header
}

fn definitions(program: &Program, refused: &RefusedWords) -> String {
    let scope = Scope::default();
    let globals = program.globals.iter().map(|(&global, initial)| {
        format!("{} {};", type_name(global.ty), scope.assignment(global, initial))
    });
    let prototypes = (used_before_definition(program).into_iter())
        .map(|id| function::prototype(id, &program.functions[&id].signature));
    let dispatchers = (program.dispatches.iter())
        .map(|(dispatch, callees)| function::dispatcher(dispatch, callees));
    let functions = (program.functions.iter())
        .map(|(&id, definition)| function::definition(id, definition, refused));
    let data = data::initializer(&program.data, refused);
    let pointers = program.pointers.iter().filter(|pointers| !pointers.span.is_empty());
    let pointers: String = pointers
        .map(|Pointers { span, marks, .. }| {
            format!("$relocate({}, {marks}, {});", span.start, span.end - span.start)
        })
        .collect();
    let start = program.start.map_or(String::new(), |id| format!("{}();", function_name(id)));
    let initialize = format!("void $initialize() {{ $allocate(); {data} {pointers} {start} }}");
    globals.chain(prototypes).chain(dispatchers).chain(functions).chain([initialize]).join("\n")
}

fn used_before_definition(program: &Program) -> BTreeSet<FunctionId> {
    let called = program.functions.iter().flat_map(|(&caller, function)| {
        function.body.iter().filter_map(move |statement| match *statement {
            Stmt::Call { callee: Callee::Function(id), .. } if id > caller => Some(id),
            _ => None,
        })
    });
    called
        .chain(program.dispatches.values().flat_map(|callees| callees.values().copied()))
        .collect()
}
