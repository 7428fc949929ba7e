use super::{Layout, Scalar};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::fmt;

/// A type in the solution, with aliases and constants resolved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RustType {
    Scalar(Scalar),
    Str,
    String,
    Vec(Box<Self>),
    Slice(Box<Self>),
    Array(Box<Self>, usize),
    Tuple(Vec<Self>),
    Reference {
        to: Box<Self>,
        is_mut: bool,
    },
    Pointer {
        to: Box<Self>,
        is_mut: bool,
    },
    /// `c_void`.
    Void,
    /// One of the crate's structs, with its path from the crate's root.
    Struct {
        name: String,
        path: String,
    },
    /// `impl Trait`, `dyn Trait` or a type parameter, for one of the crate's traits.
    Trait(String),
    /// What cannot cross, as it is written, and why.
    Other {
        text: String,
        why: &'static str,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct RustStruct {
    pub(crate) is_repr_c: bool,
    pub(crate) fields: Vec<RustParam>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Receiver {
    None,
    Shared,
    Mutable,
    Owned,
}

#[derive(Clone, Debug)]
pub(crate) struct RustFunction {
    /// The name as it is written, with any `r#`.
    pub(crate) name: String,
    pub(crate) receiver: Receiver,
    pub(crate) params: Vec<RustParam>,
    pub(crate) result: RustType,
}

#[derive(Clone, Debug)]
pub(crate) struct RustParam {
    pub(crate) name: String,
    pub(crate) ty: RustType,
}

impl RustType {
    pub(crate) const UNIT: Self = Self::Tuple(Vec::new());

    pub(crate) fn is_byte(&self) -> bool {
        matches!(self, Self::Scalar(scalar) if scalar.name == "u8")
    }

    /// What it refers to, if it is a reference, and whether it may change that.
    pub(crate) fn referent(&self) -> (&Self, bool) {
        if let Self::Reference { to, is_mut } = self { (to, *is_mut) } else { (self, false) }
    }

    /// A type that holds a copy of what this one refers to.
    pub(crate) fn owned(&self) -> Self {
        match self.referent().0 {
            Self::Str => Self::String,
            Self::Slice(item) => Self::Vec(item.clone()),
            owned => owned.clone(),
        }
    }

    /// The size and alignment of a type that is only its own bytes. `structs` lacks those that it is in.
    fn layout(&self, structs: &BTreeMap<String, RustStruct>) -> Option<(usize, usize)> {
        match self {
            Self::Scalar(scalar) => Some((scalar.bytes, scalar.bytes)),
            Self::Pointer { .. } => Some((8, 8)),
            Self::Array(item, count) => {
                item.layout(structs).and_then(|(size, by)| Some((size.checked_mul(*count)?, by)))
            }
            Self::Struct { path, .. } => {
                let mut others = structs.clone();
                others.remove(path)?.layout(&others).map(|found| (found.bytes, found.alignment))
            }
            _ => None,
        }
    }

    /// Spells the type as a crate that depends on the solution writes it.
    pub(crate) fn qualified(&self) -> String {
        self.spell(true)
    }

    fn spell(&self, is_qualified: bool) -> String {
        let spell = |ty: &Self| ty.spell(is_qualified);
        match self {
            Self::Scalar(scalar) => scalar.name.into(),
            Self::Str => "str".into(),
            Self::String => "String".into(),
            Self::Vec(item) => format!("Vec<{}>", spell(item)),
            Self::Slice(item) => format!("[{}]", spell(item)),
            Self::Array(item, count) => format!("[{}; {count}]", spell(item)),
            Self::Tuple(items) => format!("({})", items.iter().map(spell).join(", ")),
            Self::Reference { to, is_mut: true } => format!("&mut {}", spell(to)),
            Self::Reference { to, is_mut: false } => format!("&{}", spell(to)),
            Self::Pointer { to, is_mut: true } => format!("*mut {}", spell(to)),
            Self::Pointer { to, is_mut: false } => format!("*const {}", spell(to)),
            Self::Void => "std::ffi::c_void".into(),
            Self::Struct { path, .. } if is_qualified => format!("solution::{path}"),
            Self::Struct { name, .. } => name.clone(),
            Self::Trait(name) => format!("impl {name}"),
            Self::Other { text, .. } => text.clone(),
        }
    }
}

impl RustStruct {
    pub(crate) fn layout(&self, structs: &BTreeMap<String, Self>) -> Option<Layout> {
        Layout::of_fields(self.fields.iter().map(|field| field.ty.layout(structs)))
    }
}

impl RustFunction {
    /// The name without any `r#`.
    pub(crate) fn plain_name(&self) -> &str {
        self.name.trim_start_matches("r#")
    }
}

impl RustParam {
    /// The name by which a `lengths` entry knows it.
    pub(crate) fn plain_name(&self) -> &str {
        self.name.trim_start_matches("r#").trim_start_matches('_')
    }
}

impl fmt::Display for RustType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.spell(false))
    }
}

impl fmt::Display for RustParam {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.name, self.ty)
    }
}

impl fmt::Display for RustFunction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let receiver = match self.receiver {
            Receiver::None => None,
            Receiver::Shared => Some("&self".into()),
            Receiver::Mutable => Some("&mut self".into()),
            Receiver::Owned => Some("self".into()),
        };
        let params = receiver.into_iter().chain(self.params.iter().map(RustParam::to_string));
        write!(formatter, "fn {}({})", self.name, params.format(", "))?;
        if self.result != RustType::UNIT {
            write!(formatter, " -> {}", self.result)?;
        }
        Ok(())
    }
}
