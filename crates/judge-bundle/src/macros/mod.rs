//! Tools for macros that several stages share: finding definitions, expanding calls, and hygiene.

mod callers;
mod definition;
mod expander;
mod format;
pub(crate) mod hygiene;
mod matcher;
mod procedural;
mod scope;
mod select;
mod splice;
mod template;
mod trim;
pub(crate) mod variables;

pub(crate) use self::callers::{CallSite, Callers};
pub(crate) use self::definition::{
    Definition, computes_feature, is_standard, map_templates, rules,
};
pub(crate) use self::expander::{Expander, replace_dollar_crate};
pub(crate) use self::format::captures;
pub(crate) use self::matcher::fragment_length;
pub(crate) use self::procedural::{ProcMacro, ProcMacroKind};
pub(crate) use self::scope::MacroScope;
pub(crate) use self::select::{map_conditions, select};
pub(crate) use self::splice::Output;
pub(crate) use self::trim::{SourceRange, Start, Trim, template_items};
