//! Learns from the C++ compiler which functions a grader calls and offers, and their exact types.

mod outline;
mod probe;

use crate::compiler::{self, Compiler, Symbol, excerpt};
use crate::model::{CppFunction, CppParam, CppStruct, CppStructs, CppType, Field, match_key};
use anyhow::{Error, Result, anyhow, ensure};
use itertools::Itertools;
use outline::Outline;
use probe::{Answer, Question};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) struct Grader<'a> {
    compiler: &'a Compiler,
    /// Its file's name.
    pub(crate) name: String,
    /// Its source after preprocessing.
    pub(crate) text: Vec<u8>,
    outline: Outline,
    object: PathBuf,
    symbols: Vec<Symbol>,
}

/// A global function, as far as its symbol tells.
pub(crate) struct Linked<'a> {
    pub(crate) name: &'a str,
    symbol: &'a str,
    /// The parameters' types as the symbol spells them. With C linkage it has none.
    params: Option<&'a str>,
}

impl<'a> Grader<'a> {
    pub(crate) fn compile(path: &Path, compiler: &'a Compiler) -> Result<Self> {
        ensure!(
            path.is_file(),
            "there is no grader at {}; put the judge's file there",
            path.display()
        );
        let name = path.file_name().unwrap_or_default().display().to_string();
        let refused = |words: String| {
            anyhow!(
                "the grader {name} does not compile; {} says:\n{}",
                compiler.program,
                excerpt(&words)
            )
        };
        let text = compiler.preprocess(&std::path::absolute(path)?)?.map_err(refused)?;
        // Optimising would drop the calls that it finds unreachable.
        let object = compiler.object(&text, "-O0")?.map_err(refused)?;
        let symbols = compiler::symbols(&object)?;
        ensure!(
            symbols.iter().any(|symbol| symbol.mangled == "main" && symbol.kind == 'T'),
            "{name} has no `main`; the grader is the judge's file that calls your functions"
        );
        let outline = Outline::new(&String::from_utf8_lossy(&text));
        Ok(Self { compiler, name, text, outline, object, symbols })
    }

    /// Its file, and the headers of its own that it includes.
    pub(crate) fn files(&self) -> &BTreeSet<PathBuf> {
        &self.outline.files
    }

    /// The functions that it calls and leaves to the solution, in the order of their declarations.
    /// Two that would have one name in Rust are an error.
    pub(crate) fn wanted(&self) -> Result<Vec<CppFunction>> {
        let functions = self.describe(&self.missing()?)?;
        for [first, second] in functions.iter().array_combinations() {
            ensure!(
                match_key(&first.name) != match_key(&second.name),
                "{} calls both `{first}` and `{second}`, which would be one function in Rust, so \
                 this problem cannot be solved in Rust",
                self.name
            );
        }
        Ok(functions)
    }

    /// The symbols of the functions that it calls and does not define.
    fn missing(&self) -> Result<Vec<Linked<'_>>> {
        let (mut missing, with_c_linkage): (Vec<_>, Vec<_>) =
            self.functions('U').partition(|function| function.params.is_some());
        // Only the linker knows which of these the C library has.
        let mut declared = with_c_linkage
            .into_iter()
            .filter(|it| self.outline.position(it.name).is_some())
            .peekable();
        if declared.peek().is_some() {
            let folder = self.compiler.scratch()?;
            let linked = self
                .compiler
                .link(std::slice::from_ref(&self.object), &folder.path().join("alone"))?;
            let words = linked.err().unwrap_or_default();
            let quoted = words.split(['`', '\'', '"', ' ', '\n']).collect_vec();
            missing.extend(declared.filter(|it| {
                quoted.contains(&it.name) || quoted.contains(&&*format!("_{}", it.name))
            }));
        }
        ensure!(
            !missing.is_empty(),
            "{} calls no function that it leaves to the solution. Only plain functions can be \
             written in Rust: no methods of a C++ class, and no shared globals",
            self.name
        );
        missing.sort_by_key(|function| self.outline.position(function.name));
        Ok(missing)
    }

    /// The functions that it defines, and that a solution could call.
    pub(crate) fn offered(&self) -> impl Iterator<Item = Linked<'_>> {
        self.functions('T').filter(|function| function.name != "main")
    }

    /// Whether its own code uses this name.
    pub(crate) fn uses(&self, name: &str) -> bool {
        self.outline.uses(name)
    }

    fn functions(&self, kind: char) -> impl Iterator<Item = Linked<'_>> {
        self.symbols.iter().filter(move |symbol| symbol.kind == kind).filter_map(|symbol| {
            let Some(encoding) = symbol.mangled.strip_prefix("_Z") else {
                return Some(Linked {
                    name: &symbol.mangled,
                    symbol: &symbol.mangled,
                    params: None,
                });
            };
            // A name in a namespace or a class does not start with its length.
            encoding.starts_with(|first: char| first.is_ascii_digit()).then_some(())?;
            let (name, params) = symbol.demangled.strip_suffix(')')?.split_once('(')?;
            // A tag such as `[abi:cxx11]` may follow the name.
            Some(Linked {
                name: name.split('[').next()?,
                symbol: &symbol.mangled,
                params: Some(params),
            })
        })
    }

    pub(crate) fn describe(&self, functions: &[Linked]) -> Result<Vec<CppFunction>> {
        let questions = functions.iter().map(|Linked { name, params, .. }| Question {
            declarations: String::new(),
            expression: match params {
                Some(params) => format!("judge_probe::Overload<{params}>::pick(::{name})"),
                None => format!("judge_probe::only(::{name})"),
            },
        });
        let answers = self.ask(&questions.collect_vec())?;
        let described = functions.iter().zip(answers).map(|(function, answer)| {
            let mut types = answer.arguments.iter().map(Answer::to_type);
            CppFunction {
                name: function.name.into(),
                symbol: function.symbol.into(),
                result: types.next().map_or(CppType::Void, |ty| ty.without_const().clone()),
                params: types.map(|ty| CppParam { name: None, ty, bound: None }).collect(),
            }
        });
        let mut described = described.collect_vec();
        self.add_names_and_bounds(&mut described)?;
        Ok(described)
    }

    /// An array parameter's type is a pointer, but a variable declared in the same words is an array.
    fn add_names_and_bounds(&self, functions: &mut [CppFunction]) -> Result<()> {
        let (mut pointers, mut questions) = (Vec::new(), Vec::new());
        for function in functions {
            let declared = self.outline.params(&function.name, function.params.len());
            for (param, declared) in function.params.iter_mut().zip(declared.unwrap_or_default()) {
                param.name = declared.name;
                if let (CppType::Pointer(_), Some(variable)) = (&param.ty, declared.as_variable) {
                    questions.push(Question {
                        declarations: format!("namespace {{id}} {{ extern {variable}; }}"),
                        expression: "(judge_probe::List<judge_probe::Of<decltype({id}::it)>>*)0"
                            .into(),
                    });
                    pointers.push(param);
                }
            }
        }
        for (param, answer) in pointers.into_iter().zip(self.ask(&questions)?) {
            let declared = answer.arguments.first().map(Answer::to_type).unwrap_or(CppType::Void);
            if let (CppType::Array(item, bound), CppType::Pointer(target)) =
                (declared.without_const(), &param.ty)
                && **item == *target.without_const()
            {
                param.bound = Some(*bound);
            }
        }
        Ok(())
    }

    /// The plain structs that these functions mention, and those inside them.
    pub(crate) fn structs<'b>(
        &self,
        functions: impl Iterator<Item = &'b CppFunction>,
    ) -> Result<CppStructs> {
        let name_of =
            |ty: &CppType| if let CppType::Named(name) = ty { Some(name.clone()) } else { None };
        let mut waiting = functions.flat_map(CppFunction::parts).filter_map(name_of).collect_vec();
        let (mut structs, mut seen) = (CppStructs::new(), BTreeSet::new());
        while let Some(name) = waiting.pop() {
            if seen.insert(name.clone())
                && let Some(found) = self.plain_struct(&name)?
            {
                waiting.extend(
                    found.fields.iter().flat_map(|field| field.ty.parts()).filter_map(name_of),
                );
                structs.insert(name, found);
            }
        }
        Ok(structs)
    }

    /// Describes a struct, if the compiler confirms that it is only its fields, and is copied as
    /// bytes.
    fn plain_struct(&self, name: &str) -> Result<Option<CppStruct>> {
        let Some(names) = self.outline.fields(name) else { return Ok(None) };
        let number = |value: String| format!("judge_probe::Number<{value}>");
        let fields = names.iter().map(|field| {
            let offset = number(format!("__builtin_offsetof(::{name}, {field})"));
            format!("judge_probe::List<{offset}, judge_probe::Of<decltype(::{name}::{field})>>")
        });
        let facts = ["sizeof", "alignof"].map(|of| number(format!("{of}(::{name})")));
        let question = Question {
            // A structured binding compiles only with one name for each field.
            declarations: format!(
                "static_assert(__is_trivially_copyable(::{name}), \"\");\n\
                 void {{id}}(::{name}& judge_whole) {{ auto& [{}] = judge_whole; }}",
                names.join(", ")
            ),
            expression: format!(
                "(judge_probe::List<{}>*)0",
                facts.into_iter().chain(fields).join(", ")
            ),
        };
        let answers = probe::ask(self.compiler, &self.text, &[question])?.unwrap_or_default();
        Ok(answers.first().and_then(|answer| {
            let [bytes, alignment, fields @ ..] = &answer.arguments[..] else { return None };
            let fields = names.into_iter().zip(fields).map(|(name, field)| {
                let [offset, ty] = &field.arguments[..] else { return None };
                Some(Field { name, offset: offset.number()?, ty: ty.to_type() })
            });
            let fields = fields.collect::<Option<_>>()?;
            Some(CppStruct { bytes: bytes.number()?, alignment: alignment.number()?, fields })
        }))
    }

    fn ask(&self, questions: &[Question]) -> Result<Vec<Answer>> {
        probe::ask(self.compiler, &self.text, questions)?.map_err(|words| self.uncheckable(&words))
    }

    fn uncheckable(&self, words: &str) -> Error {
        anyhow!(
            "cannot check the types of {}'s functions, which must be declared outside any \
             function; {} says:\n{}",
            self.name,
            self.compiler.program,
            excerpt(words)
        )
    }
}
