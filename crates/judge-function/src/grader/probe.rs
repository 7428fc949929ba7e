//! Asks the compiler about a grader's types, by compiling questions after its text and reading the
//! answers from the names of the symbols. Nothing is run.

use crate::compiler::{self, Compiler, Refusable};
use crate::model::{CppType, Scalar};
use anyhow::Context;
use itertools::Itertools;
use std::collections::BTreeMap;

const PRELUDE: &str = include_str!("../../runtime/probe.hpp");

pub(super) struct Question {
    /// The C++ that goes at the file's level. In it, `{id}` stands for a name that no other
    /// question has.
    pub(super) declarations: String,
    /// An expression of a pointer to the answer.
    pub(super) expression: String,
}

/// A type as `nm` prints it.
#[derive(Debug)]
pub(super) struct Answer {
    text: String,
    /// The text before the template arguments.
    name: String,
    pub(super) arguments: Vec<Answer>,
}

pub(super) fn ask(
    compiler: &Compiler,
    grader: &[u8],
    questions: &[Question],
) -> Refusable<Vec<Answer>> {
    if questions.is_empty() {
        return Ok(Ok(Vec::new()));
    }
    let mut text = format!("\n#line 1 \"(a check of the types)\"\n{PRELUDE}");
    for (number, Question { declarations, expression }) in questions.iter().enumerate() {
        let code = format!(
            "{declarations}\n\
             void {{id}}_ask() {{ judge_probe::answer<{number}>(decltype({expression})()); }}\n"
        );
        text += &code.replace("{id}", &format!("judge_probe_{number}"));
    }
    let object = match compiler.object(&[grader, text.as_bytes()].concat(), "-O0")? {
        Ok(object) => object,
        Err(words) => return Ok(Err(words)),
    };
    let told = compiler::symbols(&object)?.into_iter().filter_map(|symbol| {
        let call = symbol.demangled.strip_prefix("void judge_probe::tell")?.strip_suffix("()")?;
        let [list] = Answer::parse(call).arguments.try_into().ok()?;
        let [number, answer] = list.arguments.try_into().ok()?;
        Some((number.number()?, answer))
    });
    let mut told: BTreeMap<_, _> = told.collect();
    let answers = (0..questions.len()).map(|number| told.remove(&number));
    answers.collect::<Option<_>>().map(Ok).context("nm does not show the grader's types")
}

impl Answer {
    fn parse(text: &str) -> Self {
        let text = text.trim();
        let (name, inner) =
            text.strip_suffix('>').and_then(|it| it.split_once('<')).unwrap_or((text, ""));
        let mut depth = 0;
        let arguments = inner.split(|letter| {
            depth += i32::from("<(".contains(letter)) - i32::from(">)".contains(letter));
            letter == ',' && depth == 0
        });
        let arguments =
            arguments.filter(|argument| !argument.is_empty()).map(Self::parse).collect();
        Self { text: text.into(), name: name.into(), arguments }
    }

    pub(super) fn number(&self) -> Option<usize> {
        self.arguments.first()?.text.trim_end_matches(char::is_alphabetic).parse().ok()
    }

    pub(super) fn to_type(&self) -> CppType {
        let inner = |answer: &Self| Box::new(answer.to_type());
        let is_allocator = |answer: &Self| answer.plain_name() == "std::allocator";
        match (&*self.plain_name(), &self.arguments[..]) {
            ("void", []) => CppType::Void,
            ("judge_probe::Const", [ty]) => CppType::Const(inner(ty)),
            ("judge_probe::Pointer", [ty]) => CppType::Pointer(inner(ty)),
            ("judge_probe::Reference", [ty]) => CppType::Reference(inner(ty)),
            ("judge_probe::Array", [item, count]) => {
                CppType::Array(inner(item), count.number().unwrap_or_default())
            }
            ("std::vector", [item, allocator]) if is_allocator(allocator) => {
                CppType::Vector(inner(item))
            }
            ("std::pair", [first, second]) => {
                CppType::Pair([first, second].map(Self::to_type).into())
            }
            ("std::basic_string", [letter, _, allocator])
                if letter.text == "char" && is_allocator(allocator) =>
            {
                CppType::String
            }
            _ => Scalar::of_cpp(&self.text)
                .map_or_else(|| CppType::Named(self.text.clone()), CppType::Scalar),
        }
    }

    /// The name without the namespaces that version a standard library, such as `__cxx11`.
    fn plain_name(&self) -> String {
        self.name.split("::").filter(|part| !part.starts_with("__")).join("::")
    }
}
