//! Finds the procedural macros that a `macro_rules!` declares.

use syn::Item;

use crate::macros::{Expander, MacroScope};
use crate::model::Unit;

/// rustc's own limit.
const MAX_DEPTH: usize = 128;

/// The items of a crate's root, with the calls of the root's own macros expanded.
pub(super) fn with_expanded_items(items: Vec<Item>, unit: &Unit) -> Vec<Item> {
    let (mut expanders, mut found) = (MacroScope::default(), Vec::new());
    let mut pending: Vec<_> = items.into_iter().rev().map(|item| (item, 0)).collect();
    while let Some((item, depth)) = pending.pop() {
        let Item::Macro(syn::ItemMacro { ident, mac, .. }) = item else {
            found.push(item);
            continue;
        };
        if let Some(ident) = ident {
            expanders.define(&ident, Expander::new(mac.tokens, unit.edition));
        } else if depth < MAX_DEPTH
            && let Some(expander) = mac.path.get_ident().and_then(|it| expanders.get(it))
            && let Some(Ok(mut made)) = expander.expand(mac.tokens).map(syn::parse2::<syn::File>)
        {
            unit.cfg.strip_file(&mut made);
            pending.extend(made.items.into_iter().rev().map(|item| (item, depth + 1)));
        }
    }
    found
}
