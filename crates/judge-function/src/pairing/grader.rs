//! Pairs a grader's functions with the solution's by name, and reports every mistake at once.

use super::types::{Caller, Checker, Misfit};
use super::{Call, Pair, Pairing, Role, lengths, order};
use crate::grader::Grader;
use crate::model::{
    CppFunction, CppStructs, CppType, Receiver, RustFunction, RustParam, RustType, match_key,
};
use crate::solution::{Offered, Solution};
use crate::suggest;
use anyhow::{Result, ensure};
use itertools::Itertools;
use judge_problem::Lengths;
use std::collections::BTreeSet;

/// A result whose error says what is wrong, in the user's terms.
type Paired<T> = std::result::Result<T, String>;

struct Matcher<'a> {
    grader: &'a str,
    solution: &'a Solution,
    lengths: &'a Lengths,
    checker: Checker<'a>,
}

pub(crate) fn with_grader(
    grader: &Grader,
    solution: &Solution,
    lengths: &Lengths,
) -> Result<Pairing> {
    let missing = grader.wanted()?;
    let methods = || solution.traits.values().flatten().map(|method| &method.function);
    let wanted: BTreeSet<_> = methods().map(|method| match_key(&method.name)).collect();
    let offered = grader.offered().filter(|function| wanted.contains(&match_key(function.name)));
    let offered = grader.describe(&offered.collect_vec())?;
    let cpp_structs = grader.structs(missing.iter().chain(&offered))?;
    let checker = Checker {
        cpp_structs: &cpp_structs,
        rust_structs: &solution.structs,
        paired_structs: BTreeSet::new(),
    };
    let mut matcher = Matcher { grader: &grader.name, solution, lengths, checker };

    let (calls, mut mistakes): (Vec<_>, Vec<_>) =
        missing.iter().map(|function| matcher.call(function, &missing)).partition_result();
    let mut pairing = Pairing { calls, ..Pairing::default() };
    for handle in pairing.calls.iter().filter_map(|call| call.grader.as_ref()) {
        if let RustType::Trait(path) = handle.referent().0
            && !pairing.callbacks.contains_key(path)
        {
            let (pairs, wrong): (Vec<_>, Vec<_>) =
                matcher.callbacks(path, &offered).into_iter().partition_result();
            pairing.callbacks.insert(path.clone(), pairs);
            mistakes.extend(wrong);
        }
    }
    let functions = solution.functions.iter().map(|offered| &offered.function).chain(methods());
    let names: BTreeSet<_> = functions.map(RustFunction::plain_name).collect();
    mistakes.extend(lengths.keys().filter(|name| !names.contains(name.as_str())).map(|name| {
        format!("fix `lengths.{name}` in Cargo.toml: in Rust, no function is named `{name}`")
    }));
    ensure!(mistakes.is_empty(), "{}", mistakes.iter().unique().join("\n\n"));
    let paired_structs = matcher.checker.paired_structs;
    Ok(Pairing { state: solution.state.clone(), cpp_structs, paired_structs, ..pairing })
}

impl<'a> Matcher<'a> {
    fn structs(&self) -> &'a CppStructs {
        self.checker.cpp_structs
    }

    fn call(&mut self, cpp: &CppFunction, all: &[CppFunction]) -> Paired<Call> {
        let grader = self.grader;
        let Offered { function: written, is_method, .. } = self.offered(cpp)?;
        let mut rust = written.clone();
        let is_grader = |ty: &RustType| matches!(ty.referent().0, RustType::Trait(_));
        let handle = rust.params.pop_if(|last| is_grader(&last.ty)).map(|last| last.ty);
        if rust.params.iter().any(|param| is_grader(&param.ty)) {
            return Err(format!("in `{written}`, move the parameter for the grader to the end"));
        }
        if rust.receiver == Receiver::Owned {
            return Err(format!("`{written}` would end the state; take `&self` or `&mut self`"));
        }
        let is_init = |name: &str| match_key(name) == "init";
        let role = match is_method {
            false => Role::Free,
            true if is_init(&rust.name) => self.take_state(&mut rust)?,
            true => Role::Method,
        };
        if rust.receiver != Receiver::None && !all.iter().any(|other| is_init(&other.name)) {
            return Err(format!(
                "{grader} never calls `init`, so `{written}` has no state; write it as a \
                 `pub fn` outside the `impl`"
            ));
        }
        Ok(Call { pair: self.pair(cpp, rust, written, Caller::Judge)?, role, grader: handle })
    }

    fn offered(&self, cpp: &CppFunction) -> Paired<&'a Offered> {
        let grader = self.grader;
        let namesakes = self.solution.functions.iter();
        let namesakes = namesakes.filter(|it| match_key(&it.function.name) == match_key(&cpp.name));
        let (public, private): (Vec<_>, Vec<_>) = namesakes.partition(|it| it.is_public);
        // A `cfg` may choose between two of one name.
        let public =
            public.into_iter().unique_by(|it| (it.is_method, &it.function.name)).collect_vec();
        match (&public[..], &private[..]) {
            ([only], _) => Ok(only),
            ([first, second, ..], _) => Err(format!(
                "both `{}` and `{}` match {grader}'s `{}`; rename one, or remove its `pub`",
                first.function, second.function, cpp.name
            )),
            ([], [hidden, ..]) => {
                Err(format!("{grader} calls `{}`; add `pub` to `{}`", cpp.name, hidden.function))
            }
            ([], []) => {
                let state = self.solution.state.as_ref();
                let place = state.map_or("the library".into(), |state| format!("`impl {state}`"));
                let function = suggest::function(cpp, self.structs(), state.is_some());
                Err(format!(
                    "{grader} calls `{cpp}`, which the solution lacks; add this to {place}:\n  pub {function}"
                ))
            }
        }
    }

    /// Leaves in the result of `init` only what goes to the judge.
    fn take_state(&self, init: &mut RustFunction) -> Paired<Role> {
        let is_state = |ty: &RustType| Some(ty) == self.solution.state.as_ref();
        let (result, role) = match (&init.result, init.receiver) {
            (state, Receiver::None) if is_state(state) => (RustType::UNIT, Role::Init),
            (RustType::Tuple(both), Receiver::None) if both.len() == 2 && is_state(&both[0]) => {
                (both[1].clone(), Role::InitWithResult)
            }
            _ => {
                return Err(format!(
                    "`{init}` must make the state: take no `self`, and return `Self`, or `(Self, R)` \
                     if the grader's `init` has a result"
                ));
            }
        };
        init.result = result;
        Ok(role)
    }

    fn callbacks(&mut self, path: &str, offered: &[CppFunction]) -> Vec<Paired<Pair>> {
        let grader = self.grader;
        let pairs = self.solution.traits[path].iter().filter_map(|method| {
            let rust = &method.function;
            let namesakes =
                offered.iter().filter(|cpp| match_key(&cpp.name) == match_key(&rust.name));
            // Of overloads, the first that fits is meant.
            let pairs = namesakes.map(|cpp| self.pair(cpp, rust.clone(), rust, Caller::Solution));
            pairs.find_or_first(Paired::is_ok).or_else(|| {
                (!method.has_default).then(|| {
                    Err(format!(
                        "`{path}` has `{rust}`, but {grader} defines no such function that another \
                         file can call; remove it, or give it a body"
                    ))
                })
            })
        });
        pairs.collect()
    }

    /// Checks one function against its C++ counterpart. `written` is `rust` as the user wrote it.
    fn pair(
        &mut self,
        cpp: &CppFunction,
        rust: RustFunction,
        written: &RustFunction,
        caller: Caller,
    ) -> Paired<Pair> {
        let (grader, structs, name) = (self.grader, self.structs(), rust.plain_name());
        let mismatch = |what: String, why: Option<String>, fitting: String| {
            let advice = why.unwrap_or_else(|| format!("write {fitting}"));
            format!("{what} does not match {grader}\n  C++:  {cpp}\n  Rust: {written}\n  {advice}")
        };
        if cpp.params.len() != rust.params.len() {
            let fitting = suggest::function(cpp, structs, false).params.iter().join(", ");
            return Err(mismatch(
                format!("the number of parameters of `{name}`"),
                None,
                format!("`({fitting})`"),
            ));
        }
        let lengths = lengths::of(&rust, self.lengths, self.solution)?;
        let mut crossings = Vec::new();
        for (at, length) in lengths.into_iter().enumerate() {
            let (cpp_param, rust_param) = (&cpp.params[at], &rust.params[at]);
            let param = format!("the parameter `{}` of `{name}`", rust_param.name);
            let key = format!("lengths.{name}.{}", rust_param.plain_name());
            let checked = self.checker.param(cpp_param, &rust_param.ty, length.is_some(), caller);
            let crossing = checked.map_err(|misfit| match misfit {
                Misfit::NoLength => no_length(&param, &key, (&rust, &rust_param.ty), caller),
                Misfit::Types(why) => mismatch(
                    param.clone(),
                    why,
                    format!("`{}`", suggest::param(cpp_param, structs)),
                ),
            })?;
            if length.is_some() && !crossing.takes_length() {
                return Err(format!("{param} needs no length; remove `{key}` from Cargo.toml"));
            }
            crossings.push((crossing, length));
        }
        let cpp_names = cpp.params.iter().map(|param| param.name.as_deref()).collect_vec();
        let rust_names = rust.params.iter().map(|param| &*param.name).collect_vec();
        // If the other place has a type that does not fit, the name is only a coincidence.
        let fits = |rust_at: usize, cpp_at: usize| {
            let (ty, has_length) = (&rust.params[rust_at].ty, crossings[rust_at].1.is_some());
            self.checker.clone().param(&cpp.params[cpp_at], ty, has_length, caller).is_ok()
        };
        if let Some((at, other)) =
            order::misplaced(&cpp_names, &rust_names).find(|it| fits(it.0, it.1))
        {
            let why = format!(
                "`{}` is parameter {}, and `{}` is parameter {}; put them in the grader's order, or \
                 rename it if it means something else",
                rust_names[at],
                at + 1,
                cpp_names[other].unwrap_or_default(),
                other + 1
            );
            let what = format!("the order of the parameters of `{name}`");
            return Err(mismatch(what, Some(why), String::new()));
        }
        if let Err(Misfit::Types(why)) = self.checker.result(&cpp.result, &rust.result, caller) {
            let fitting = suggest::value(&cpp.result, structs);
            let (fitting, why) = match &cpp.result {
                CppType::Reference(_) => {
                    (String::new(), Some("a result cannot be a reference".into()))
                }
                CppType::Void if rust.result == written.result => ("no result".into(), why),
                CppType::Void => ("`-> Self`".into(), why),
                _ if rust.result == written.result => (format!("`-> {fitting}`"), why),
                _ => (format!("`-> (Self, {fitting})`"), why),
            };
            return Err(mismatch(format!("the result of `{name}`"), why, fitting));
        }
        Ok(Pair { cpp: cpp.clone(), rust, crossings })
    }
}

/// The message for an array that lacks a length. It suggests no value, since a wrong guess would
/// read past the array.
fn no_length(
    param: &str,
    key: &str,
    (function, ty): (&RustFunction, &RustType),
    caller: Caller,
) -> String {
    let counts = function.params.iter().filter(|param| lengths::is_integer(&param.ty));
    let form = match &*counts.map(RustParam::plain_name).join(", ") {
        "" => "a number".into(),
        counts => format!("a number, or arithmetic on {counts}"),
    };
    let or_else = match (caller, ty.referent().0) {
        (Caller::Judge, _) => {
            "\nIf the solution only writes that array, take a `&mut Vec` instead."
        }
        (Caller::Solution, RustType::Slice(_)) => {
            "\nThe whole slice is passed, and a shorter one than that panics. If the length \
             depends on something else, give the least that it can be."
        }
        (Caller::Solution, _) => "",
    };
    format!(
        "{param} needs its length from the statement; add this to [package.metadata.judge] in \
         Cargo.toml, and fill it in:\n  {key} = \"?\"    # {form}{or_else}"
    )
}
