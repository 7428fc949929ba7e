//! Checks translations of arbitrary modules, by calling their exports from a C++ driver.

#[path = "../../tests/solutions/compiler.rs"]
mod compiler;
mod differential;
mod generator;
mod scripts;

use crate::ir::{FunctionId, Signature, Type};
use crate::program::Program;
use crate::wasm::Module;
use crate::{Options, cpp};
use compiler::Executable;
use itertools::Itertools;

/// Lets the driver go on after a trap, which calls `exit`.
const EXIT_JUMPS: &str =
    "#include <setjmp.h>\n#include <stdio.h>\n#define exit jump\njmp_buf trapped;
    extern \"C\" __attribute__((noreturn)) void jump(int) noexcept { longjmp(trapped, 1); }\n";
const MAIN: &str = "int main() { return judge_rust::drive(); }";

/// Values are given as their bits.
struct Call {
    function: FunctionId,
    args: Vec<u64>,
}

/// The results of a call, or `None` if it trapped.
type Outcome = Option<Vec<u64>>;

/// Makes the calls one after another, on one instance.
fn run(module: &Module, calls: &[Call], flags: &str) -> Vec<Outcome> {
    let roots = calls.iter().map(|call| call.function).unique().collect_vec();
    let program = Program::reached_from(module, &roots).unwrap();
    let driver = driver(&program, &roots);
    let source =
        cpp::library_file_with(&program, &driver, &["drive"], &Options::default()).unwrap();
    let executable = Executable::compile(&format!("{EXIT_JUMPS}{source}{MAIN}"), flags);
    let mut lines = (calls.iter()).map(|Call { function, args }| {
        format!("{function} {} {}", args.len(), args.iter().join(" "))
    });
    let output = compiler::run(&executable.path(), &lines.join("\n"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let parse = |line: &str| line.split_whitespace().map(|bits| bits.parse().unwrap()).collect();
    let outcomes = (String::from_utf8(output.stdout).unwrap().lines())
        .map(|line| (line != "trap").then(|| parse(line)))
        .collect_vec();
    assert_eq!(outcomes.len(), calls.len());
    outcomes
}

fn driver(program: &Program, roots: &[FunctionId]) -> String {
    let cases = roots.iter().map(|&id| {
        format!("case {id}: {} break;", print_call(id, &program.functions[&id].signature))
    });
    format!(
        r#"void print($u64 bits) {{ printf("%llu ", bits); }}
        int drive() {{
            $initialize();
            $u64 args[1000];
            for (int function, count; scanf("%d%d", &function, &count) == 2; puts("")) {{
                for (int i = 0; i < count; i++) if (scanf("%llu", args + i) != 1) return 1;
                if (setjmp(trapped)) printf("trap"); else switch (function) {{ {} }}
            }}
            return 0;
        }}"#,
        cases.format("\n")
    )
}

fn print_call(id: FunctionId, signature: &Signature) -> String {
    let convert = |ty, direction, value: String| match ty {
        Type::F32 | Type::F64 => format!("$f{}_{direction}_bits({value})", ty.bits()),
        Type::I32 | Type::I64 => value,
    };
    let args = (signature.params.iter().enumerate())
        .map(|(index, &ty)| convert(ty, "from", format!("args[{index}]")));
    let call = format!("{}({})", cpp::function_name(id), args.format(", "));
    if signature.results.is_empty() {
        return call + ";";
    }
    let results = signature.results.iter().enumerate().map(|(index, &ty)| {
        let value = if index == 0 { call.clone() } else { cpp::carrier_name(index, ty) };
        format!("print({});", convert(ty, "to", value))
    });
    results.collect()
}
