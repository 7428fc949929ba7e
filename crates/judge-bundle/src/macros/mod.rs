//! `macro_rules!`: finding definitions among tokens, expanding calls, and knowing who calls what.

mod callers;
mod definition;
mod expander;
mod matcher;
mod template;

pub(crate) use self::callers::{Callers, Site};
pub(crate) use self::definition::{
    Definition, computes_feature, is_standard, map_templates, rules,
};
pub(crate) use self::expander::{Expander, replace_dollar_crate};
