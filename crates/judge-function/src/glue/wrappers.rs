//! The C++ half of the glue, in C++11. It defines the judge's functions, and all else is in the
//! translator's namespace. In it, `aN` is the argument at place `N`, and `s[N]` is its address.

use super::{Route, callback_name, export_name};
use crate::model::{CppFunction, CppType};
use crate::pairing::{Crossing, Pair, Pairing, Param};
use itertools::Itertools;

const STREAMS: &str = include_str!("../../runtime/streams.hpp");

/// Sends Rust's last unfinished line at the program's end.
const NATIVE_FLUSH: &str = "extern \"C\" void judge_flush();\n\
                            static struct last { ~last() { judge_flush(); } } at_exit;";

pub(crate) fn wrappers(pairing: &Pairing, route: Route) -> String {
    let glue = Glue { pairing };
    let has_strings = glue.types().any(|ty| *ty == CppType::String);
    let has_containers = glue.types().any(CppType::is_container);
    let headers =
        [("string", has_strings), ("utility", has_containers), ("vector", has_containers)];
    let headers = headers.iter().filter(|(_, is_needed)| *is_needed);
    let mut lines = headers.map(|(name, _)| format!("#include <{name}>")).collect_vec();

    let (open, close, linkage) = match route {
        Route::Native => ("namespace judge_rust {", "}", "extern \"C\" "),
        Route::File => ("namespace { namespace judge_rust {", "}}", ""),
    };
    lines.extend([open.into(), "typedef unsigned long long slot;".into()]);
    if route == Route::Native {
        let exports = (0..pairing.calls.len()).map(export_name);
        lines.extend(exports.map(|name| format!("{linkage}void {name}(slot);")));
        lines.push(NATIVE_FLUSH.into());
    }
    if has_containers {
        let code = STREAMS.lines().filter(|line| !line.starts_with("//"));
        lines.extend(
            code.filter(|line| has_strings || !line.contains("std::string"))
                .map(|line| line.trim().into()),
        );
    }
    lines.extend(glue.width_checks());
    lines.extend(glue.struct_definitions());
    lines.push(close.into());

    let callbacks = pairing.all_callbacks().collect_vec();
    if !callbacks.is_empty() {
        lines.extend(callbacks.iter().map(|pair| glue.signature(&pair.cpp) + ";"));
        lines.push(open.into());
        lines.extend(
            callbacks
                .iter()
                .enumerate()
                .map(|(number, pair)| linkage.to_owned() + &glue.callback(number, pair)),
        );
        lines.push(close.into());
    }
    lines.extend(
        pairing.calls.iter().enumerate().map(|(number, call)| glue.wrapper(number, &call.pair)),
    );
    lines.join("\n") + "\n"
}

struct Glue<'a> {
    pairing: &'a Pairing,
}

impl Glue<'_> {
    fn types(&self) -> impl Iterator<Item = &CppType> {
        let fields = self.struct_names().flat_map(|name| &self.pairing.cpp_structs[name].fields);
        self.pairing
            .cpp_functions()
            .flat_map(CppFunction::parts)
            .chain(fields.flat_map(|field| field.ty.parts()))
    }

    fn struct_names(&self) -> impl Iterator<Item = &String> {
        self.pairing.paired_structs.iter().map(|(name, _)| name).dedup()
    }

    fn declare(&self, ty: &CppType, declarator: &str) -> String {
        // What is not a paired struct is only pointed to.
        ty.declare(declarator, &|name| match self.struct_names().position(|known| known == name) {
            Some(number) => format!("judge_rust::record{number}"),
            None => "char".into(),
        })
    }

    /// The shim was written for this machine's widths, which the judge's may not have.
    fn width_checks(&self) -> Vec<String> {
        let pairs =
            self.pairing.calls.iter().map(|call| &call.pair).chain(self.pairing.all_callbacks());
        let has_raw_pointers =
            pairs.map(|pair| pair.rust.to_string()).any(|rust| rust.contains('*'));
        let longs = self.types().filter_map(|ty| match ty {
            CppType::Scalar(scalar) if ["long", "unsigned long"].contains(&scalar.name) => {
                Some(("long", scalar.bytes))
            }
            _ => None,
        });
        let widths = longs.take(1).chain(has_raw_pointers.then_some(("void*", 8)));
        widths.map(|(ty, bytes)| size_check(ty, bytes)).collect()
    }

    /// Defines the structs that cross. They get names of our own, as the grader's definitions may
    /// follow in the same file.
    fn struct_definitions(&self) -> Vec<String> {
        let mut lines = (0..self.struct_names().count())
            .map(|number| format!("struct record{number};"))
            .collect_vec();
        let mut defined = Vec::new();
        self.struct_names().for_each(|name| self.define_struct(name, &mut defined, &mut lines));
        lines
    }

    /// Defines one struct, after the structs that it holds.
    fn define_struct<'a>(
        &'a self,
        name: &'a String,
        defined: &mut Vec<&'a String>,
        lines: &mut Vec<String>,
    ) {
        if defined.contains(&name) {
            return;
        }
        defined.push(name);
        let found = &self.pairing.cpp_structs[name];
        let mut fields = Vec::new();
        for (at, field) in found.fields.iter().enumerate() {
            let parts = field.ty.parts();
            if let Some(CppType::Named(held)) =
                parts.last().filter(|_| !parts.iter().any(|ty| matches!(ty, CppType::Pointer(_))))
            {
                self.define_struct(held, defined, lines);
            }
            fields.push(self.declare(field.ty.without_const(), &format!("f{at}")));
        }
        let own_name = self.declare(&CppType::Named(name.clone()), "");
        let own_name = own_name.trim_start_matches("judge_rust::");
        lines.push(format!("struct {own_name} {{ {}; }};", fields.join("; ")));
        lines.push(size_check(own_name, found.bytes));
    }

    /// A function whose signature has a struct goes by its symbol, so that it is the grader's
    /// function to the linker, but is no second declaration of it to the compiler.
    fn name<'a>(&self, function: &'a CppFunction) -> &'a str {
        let has_struct = function.parts().any(|ty| matches!(ty, CppType::Named(_)));
        if has_struct { &function.symbol } else { &function.name }
    }

    fn signature(&self, function: &CppFunction) -> String {
        let name = self.name(function);
        let params = function.params.iter().enumerate();
        let params =
            params.map(|(at, param)| self.declare(&param.ty, &format!("a{at}"))).join(", ");
        let linkage = if name == function.symbol { "extern \"C\" " } else { "" };
        format!("{linkage}{}", self.declare(&function.result, &format!("{name}({params})")))
    }

    fn wrapper(&self, number: usize, pair: &Pair) -> String {
        let (mut before, mut slots, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for param in pair.params() {
            let at = param.at;
            if param.cpp.ty.value().is_container() {
                before.push(format!("judge_rust::writer w{at};"));
                slots.push(format!("w{at}.send(a{at})"));
                if param.crossing == Crossing::ValueAndBack {
                    after.push(format!("judge_rust::reader(s[{at}]).get(a{at});"));
                }
            } else {
                slots.push(format!(
                    "judge_rust::slot({}a{at})",
                    if is_address(&param) { "" } else { "&" }
                ));
            }
        }
        let (result, last) = (&pair.cpp.result, slots.len());
        let is_in_place = *result != CppType::Void && !result.is_container();
        slots.push(if is_in_place { "judge_rust::slot(&r)" } else { "0" }.into());
        if *result != CppType::Void {
            before.push(self.declare(result, "r") + ";");
            after.extend(
                result.is_container().then(|| format!("judge_rust::reader(s[{last}]).get(r);")),
            );
            after.push("return r;".into());
        }
        let call = [
            format!("judge_rust::slot s[] = {{{}}};", slots.join(", ")),
            format!("judge_rust::{}(judge_rust::slot(s));", export_name(number)),
        ];
        block(&self.signature(&pair.cpp), [before, call.into(), after].concat())
    }

    fn callback(&self, number: usize, pair: &Pair) -> String {
        let (mut before, mut arguments, mut after) =
            (vec!["slot *s = (slot *)p;".to_owned()], Vec::new(), Vec::new());
        let pointer_to = |ty: &CppType| self.declare(&CppType::Pointer(ty.clone().into()), "");
        for param in pair.params() {
            let (at, declared) = (param.at, &param.cpp.ty);
            arguments.push(if declared.value().is_container() {
                before.push(format!(
                    "{}; reader(s[{at}]).get(a{at});",
                    self.declare(declared.value(), &format!("a{at}"))
                ));
                if param.crossing == Crossing::ValueAndBack {
                    after.push(format!("static writer w{at}; s[{at}] = w{at}.send(a{at});"));
                } else if param.is_writable() {
                    // The slot tells the shim whether the grader changed its copy.
                    before.push(format!("writer v{at}, w{at}; v{at}.put(a{at});"));
                    after.push(format!("w{at}.put(a{at}); s[{at}] = v{at}.bytes != w{at}.bytes;"));
                }
                if matches!(declared, CppType::Reference(_)) {
                    format!("a{at}")
                } else {
                    format!("std::move(a{at})")
                }
            } else if is_address(&param) {
                format!("({})s[{at}]", self.declare(declared, ""))
            } else {
                format!("*({})s[{at}]", pointer_to(declared.value()))
            });
        }
        let (last, call) =
            (arguments.len(), format!("::{}({})", self.name(&pair.cpp), arguments.join(", ")));
        before.push(match &pair.cpp.result {
            CppType::Void => format!("{call};"),
            result if result.is_container() => {
                format!("static writer r; s[{last}] = r.send({call});")
            }
            result => format!("*({})s[{last}] = {call};", pointer_to(result)),
        });
        block(&format!("void {}(slot p)", callback_name(number)), [before, after].concat())
    }
}

/// Whether the argument is itself the address that crosses.
fn is_address(param: &Param) -> bool {
    matches!(param.cpp.ty, CppType::Pointer(_)) && param.crossing != Crossing::Value
}

fn size_check(ty: &str, bytes: usize) -> String {
    format!("static_assert(sizeof({ty}) == {bytes}, \"this file was made for other widths\");")
}

fn block(head: &str, statements: Vec<String>) -> String {
    format!("{head} {{\n{}\n}}", statements.join("\n"))
}
