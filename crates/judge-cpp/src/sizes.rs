//! Tells what takes the bytes of a C++ file, by the names that it has in Rust.

use crate::ir::{Expr, Pointee};
use crate::program::{Data, Program};
use crate::wasm::{Module, Symbols};
use crate::{Built, Error, cpp};
use itertools::Itertools;
use judge_bundle::{Bundle, Size};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// The crates that users know as std.
const STD: [&str; 4] = ["std", "core", "alloc", "compiler_builtins"];

/// The crates of a module's C++ file, then its functions and tables, then the source tables,
/// each largest first.
///
/// The kinds are `crate`, `function`, `table`, and `constants in` for those of a function, which
/// have no name. A `source table` is one in the bundler's Rust file, and may be what those constants
/// are. A function includes all its instances, and those that were inlined into it.
///
/// # Errors
///
/// As for [`translate`](crate::translate).
pub fn sizes(built: &Built) -> Result<Vec<Size>, Error> {
    let module = Module::parse(&built.wasm)?;
    let exports = || module.exports.values().copied().collect_vec();
    let roots = module.main().map_or_else(|_| exports(), |main| vec![main]);
    let program = Program::reached_from(&module, &roots)?;
    let mut items = module.symbols.as_ref().map(|it| items(&program, it)).unwrap_or_default();
    let inlined = built.bundle.iter().flat_map(Bundle::crate_sizes).map(|it| it.name).collect_vec();
    items.iter_mut().for_each(|item| item.name = as_written(&item.name, &inlined).into());
    let crates = items
        .iter()
        .map(|Size { name, bytes, .. }| Size::new("crate", crate_of(name).into(), *bytes));
    let in_source = built.bundle.iter().flat_map(Bundle::item_sizes);
    let source_tables = (in_source.filter(|item| item.kind == "table"))
        .map(|table| Size::new("source table", table.name, table.bytes));
    Ok([crates.collect(), items, source_tables.collect()].map(largest_first).concat())
}

fn items(program: &Program, symbols: &Symbols) -> Vec<Size> {
    let (mut items, mut pointees) = (Vec::new(), Vec::new());
    for (&id, function) in &program.functions {
        let Some(name) = symbols.names(id).first().map(|name| plain_path(name)) else {
            continue;
        };
        for node in function.body.iter().flat_map(|it| it.operands()).flat_map(Expr::nodes) {
            if let Expr::Const { pointee: Some(pointee), .. } = node {
                pointees.push((pointee, "constants in", name.clone()));
            }
        }
        items.push(Size::new("function", name, cpp::function_len(id, function)));
    }
    // Data with no name counts for the first function or table that points at it.
    let mut seen = HashSet::new();
    while let Some((pointee, kind, owner)) = pointees.pop() {
        let Pointee::Data(addresses) = pointee else { continue };
        if seen.insert(addresses) {
            let named = symbols.static_at(addresses.start).map(|name| ("table", name.into()));
            let (kind, name) = named.unwrap_or((kind, owner));
            let inner = symbols.pointers_in_data(addresses.clone());
            pointees.extend(inner.map(|(_, pointee)| (pointee, kind, name.clone())));
            let Data { start, bytes } = &program.data;
            let offset = |address: u64| bytes.len().min(address.saturating_sub(*start) as usize);
            let bytes = cpp::data_len(&bytes[offset(addresses.start)..offset(addresses.end)]);
            items.push(Size::new(kind, name, bytes));
        }
    }
    items
}

fn largest_first(parts: Vec<Size>) -> Vec<Size> {
    let mut totals = BTreeMap::new();
    for Size { kind, name, bytes, .. } in parts {
        *totals.entry((name, kind)).or_default() += bytes;
    }
    let sizes = totals.into_iter().map(|((name, kind), bytes)| Size::new(kind, name, bytes));
    sizes.filter(|size| size.bytes > 0).sorted_by_key(|size| Reverse(size.bytes)).collect()
}

/// A demangled name as a plain path: `<kit::Tree<u8> as Trait>::walk::<F>` is `kit::Tree::walk`.
fn plain_path(name: &str) -> String {
    let name = name.replace("->", "");
    let (mut path, mut depth) = (String::new(), 0);
    for character in name.strip_prefix('<').unwrap_or(&name).chars() {
        match character {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => path.push(character),
            _ => {}
        }
    }
    if let Some((owner, method)) = path.split_once('>') {
        let (self_type, of_trait) = owner.split_once(" as ").unwrap_or((owner, owner));
        // A type such as `[T]` or `&u8` belongs to no crate.
        let is_path = self_type.starts_with(char::is_alphabetic) && self_type.contains("::");
        path = format!("{}{method}", if is_path { self_type } else { of_trait });
    }
    path.split("::").filter(|segment| !segment.is_empty()).join("::")
}

fn is_primitive(name: &str) -> bool {
    let is_number = name.strip_prefix(['i', 'u', 'f']).is_some_and(|it| it.parse::<u8>().is_ok());
    is_number || name.starts_with(['[', '*']) || ["str", "char", "usize", "isize"].contains(&name)
}

/// The bundler makes each of the `inlined` crates a module of the binary.
fn as_written<'a>(path: &'a str, inlined: &[String]) -> &'a str {
    let is_inlined =
        |path: &str| path.split_once("::").is_some_and(|it| inlined.contains(&it.0.into()));
    match path.split_once("::") {
        Some((_, rest)) if is_inlined(path) && is_inlined(rest) => rest,
        _ => path,
    }
}

fn crate_of(path: &str) -> &str {
    match path.split_once("::") {
        Some((name, _)) if !STD.contains(&name) && !is_primitive(name) => name,
        // Only std has functions with C names, and methods of types such as `str`.
        _ => "std",
    }
}

#[cfg(test)]
#[rstest::rstest]
#[case("core::slice::sort::run::<u8, fn(u8) -> u8>", "core::slice::sort::run", "std")]
#[case("<app::kit::Tree<u8> as core::fmt::Debug>::fmt", "kit::Tree::fmt", "kit")]
#[case("<&[u8] as rand::Fill>::fill::<u8>::{closure#0}", "rand::Fill::fill::{closure#0}", "rand")]
#[case("<app::Grid>::new", "app::Grid::new", "app")]
#[case("<str>::trim", "str::trim", "std")]
fn a_symbol_has_a_path_and_a_crate(#[case] symbol: &str, #[case] path: &str, #[case] name: &str) {
    assert_eq!(as_written(&plain_path(symbol), &["app".into(), "kit".into()]), path);
    assert_eq!(crate_of(path), name);
}
