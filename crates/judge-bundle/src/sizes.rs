//! What takes a bundle's bytes, for a file that is over its judge's limit.

use std::cmp::Reverse;

use itertools::Itertools;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, ImplItem, Item, Pat, TraitItem};

use crate::model::{Bundle, Program, Size, nesting};
use crate::print::Text;

/// A shorter variable counts for its function.
const MIN_LOCAL_TABLE_BYTES: usize = 1_000;

impl Bundle {
    /// The solution and each inlined library with its licence notice, largest first.
    pub fn crate_sizes(&self) -> Vec<Size> {
        largest_first(self.crates.clone())
    }

    /// The functions, tables, macros and types in [`Self::source`], largest first. An item inside
    /// another is not counted twice. Each call parses the source.
    pub fn item_sizes(&self) -> Vec<Size> {
        let measure = || {
            let mut items = Items::default();
            syn::parse_str(&self.source).iter().for_each(|file| items.visit_file(file));
            Ok(items.sizes)
        };
        largest_first(nesting::on_large_stack(measure).unwrap_or_default())
    }
}

fn largest_first(mut sizes: Vec<Size>) -> Vec<Size> {
    sizes.sort_by_key(|size| Reverse(size.bytes));
    sizes
}

/// The header comment, and the modules that the bundler adds, count for the binary.
pub(crate) fn of_crates(text: &Text, program: &Program) -> Vec<Size> {
    let parts = program.files().enumerate().map(|(part, (_, unit, _))| Size {
        kind: "crate",
        name: unit.name.clone(),
        bytes: text.range_of(part).len(),
    });
    let mut sizes = parts.collect_vec();
    sizes[0].bytes = text.source.len() - sizes[1..].iter().map(|it| it.bytes).sum::<usize>();
    sizes
}

#[derive(Default)]
struct Items {
    /// The modules, types and functions around the current item.
    path: Vec<String>,
    sizes: Vec<Size>,
}

impl Items {
    fn within(&mut self, name: String, visit: impl FnOnce(&mut Self)) {
        self.path.push(name);
        visit(self);
        self.path.pop();
    }

    fn measure(
        &mut self,
        kind: &'static str,
        name: &syn::Ident,
        code: &dyn ToTokens,
        visit: impl FnOnce(&mut Self),
    ) {
        let first_inner = self.sizes.len();
        self.within(name.to_string(), visit);
        let inner: usize = self.sizes[first_inner..].iter().map(|size| size.bytes).sum();
        let name = self.path.iter().cloned().chain([name.to_string()]).join("::");
        self.sizes.push(Size { kind, name, bytes: length(code).saturating_sub(inner) });
    }
}

impl Visit<'_> for Items {
    fn visit_item(&mut self, item: &Item) {
        let inner = |items: &mut Self| visit::visit_item(items, item);
        let (kind, name) = match item {
            Item::Fn(it) => ("function", &it.sig.ident),
            Item::Const(it) => ("table", &it.ident),
            Item::Static(it) => ("table", &it.ident),
            Item::Enum(it) => ("type", &it.ident),
            Item::Struct(it) => ("type", &it.ident),
            Item::Macro(it) => ("macro", it.ident.as_ref().unwrap_or(last_ident(&it.mac.path))),
            Item::Mod(it) => return self.within(it.ident.to_string(), inner),
            Item::Trait(it) => return self.within(it.ident.to_string(), inner),
            Item::Impl(it) => return self.within(type_name(&it.self_ty), inner),
            _ => return,
        };
        self.measure(kind, name, item, inner);
    }

    fn visit_impl_item(&mut self, member: &ImplItem) {
        let (kind, name) = match member {
            ImplItem::Fn(it) => ("function", &it.sig.ident),
            ImplItem::Const(it) => ("table", &it.ident),
            _ => return,
        };
        self.measure(kind, name, member, |items| visit::visit_impl_item(items, member));
    }

    fn visit_trait_item(&mut self, member: &TraitItem) {
        let (kind, name) = match member {
            TraitItem::Fn(it) => ("function", &it.sig.ident),
            TraitItem::Const(it) => ("table", &it.ident),
            _ => return,
        };
        self.measure(kind, name, member, |items| visit::visit_trait_item(items, member));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let pattern = if let Pat::Type(typed) = &local.pat { &*typed.pat } else { &local.pat };
        match (pattern, &local.init) {
            (Pat::Ident(variable), Some(init))
                if is_data(&init.expr) && length(local) >= MIN_LOCAL_TABLE_BYTES =>
            {
                self.measure("table", &variable.ident, local, |_| {});
            }
            _ => visit::visit_local(self, local),
        }
    }
}

fn length(code: &dyn ToTokens) -> usize {
    code.span().byte_range().len()
}

fn is_data(expr: &Expr) -> bool {
    match expr {
        Expr::Array(_) | Expr::Lit(_) => true,
        Expr::Macro(call) => call.mac.path.is_ident("vec"),
        Expr::Reference(reference) => is_data(&reference.expr),
        _ => false,
    }
}

fn last_ident(path: &syn::Path) -> &syn::Ident {
    &path.segments[path.segments.len() - 1].ident
}

fn type_name(ty: &syn::Type) -> String {
    match ty {
        syn::Type::Path(ty) => last_ident(&ty.path).to_string(),
        other => other.to_token_stream().to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    #[test]
    fn names_what_takes_the_bytes() {
        let local = format!("let squares = [{}];", "1, ".repeat(1_000));
        let table = format!("pub const WORDS: &str = \"{}\";", "가".repeat(2_000));
        let method = format!("pub fn f() {{ {} }}", "WORDS.len();".repeat(100));
        let app = format!("// Header.\nfn main() {{ {local} kit::S::f() }}");
        let kit = format!("{table} pub struct S; impl S {{ {method} }}");
        let bundle = Sample::new(&app, &kit).bundle().unwrap();

        let items = bundle.item_sizes();
        let items = items.iter().map(|it| (it.kind, it.name.as_str(), it.bytes)).collect_vec();
        let expected = [
            ("table", "kit::WORDS", table.len()),
            ("table", "main::squares", local.len()),
            ("function", "kit::S::f", method.len()),
            ("function", "main", "fn main() {  kit::S::f() }".len()),
            ("type", "kit::S", "pub struct S;".len()),
        ];
        assert_eq!(items, expected);

        let [kit, app] = &bundle.crate_sizes()[..] else { panic!("there are two crates") };
        assert_eq!((&*kit.name, &*app.name), ("kit", "app"));
        assert_eq!(app.bytes, bundle.source.find("pub mod kit").unwrap());
        assert_eq!(app.bytes + kit.bytes, bundle.source.len());
    }
}
