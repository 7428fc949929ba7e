use super::Scalar;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CppType {
    Void,
    Scalar(Scalar),
    Const(Box<Self>),
    Array(Box<Self>, usize),
    Pointer(Box<Self>),
    Reference(Box<Self>),
    String,
    Vector(Box<Self>),
    Pair(Box<[Self; 2]>),
    /// Any other type, by the name that the compiler gives it. It is a struct if [`CppStructs`] has
    /// it.
    Named(String),
}

/// Why a type that [`CppStructs`] lacks is refused.
pub(crate) const ONLY_PLAIN_STRUCTS: &str = "only a struct of plain public fields can pass between C++ and Rust, and no enum, \
    union, or struct with a base class, bit-field or copy constructor";

/// The grader's plain structs, by name.
pub(crate) type CppStructs = BTreeMap<String, CppStruct>;

#[derive(Clone, Debug)]
pub(crate) struct CppStruct {
    pub(crate) bytes: usize,
    pub(crate) alignment: usize,
    pub(crate) fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) offset: usize,
    pub(crate) ty: CppType,
}

#[derive(Clone, Debug)]
pub(crate) struct CppFunction {
    pub(crate) name: String,
    /// The linker's name for it. With C linkage that is `name`.
    pub(crate) symbol: String,
    pub(crate) params: Vec<CppParam>,
    pub(crate) result: CppType,
}

#[derive(Clone, Debug)]
pub(crate) struct CppParam {
    pub(crate) name: Option<String>,
    /// The type, in which an array has become a pointer.
    pub(crate) ty: CppType,
    /// The `N` of a parameter that is declared as `T[N]`.
    pub(crate) bound: Option<usize>,
}

impl CppType {
    pub(crate) fn without_const(&self) -> &Self {
        if let Self::Const(inner) = self { inner } else { self }
    }

    pub(crate) fn is_const(&self) -> bool {
        matches!(self, Self::Const(_))
    }

    /// Whether it is a pointer or a reference through which nothing may be changed.
    pub(crate) fn points_to_const(&self) -> bool {
        matches!(self, Self::Pointer(target) | Self::Reference(target) if target.is_const())
    }

    /// The type without the `const` and `&` around it.
    pub(crate) fn value(&self) -> &Self {
        if let Self::Reference(inner) = self { inner.without_const() } else { self }
    }

    /// Whether its value is more than its own bytes.
    pub(crate) fn is_container(&self) -> bool {
        matches!(self, Self::String | Self::Vector(_) | Self::Pair(_))
    }

    /// This type and all that are written inside it.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Const(inner)
            | Self::Array(inner, _)
            | Self::Pointer(inner)
            | Self::Reference(inner)
            | Self::Vector(inner) => inner.parts(),
            Self::Pair(halves) => halves.iter().flat_map(Self::parts).collect(),
            Self::Void | Self::Scalar(_) | Self::String | Self::Named(_) => Vec::new(),
        };
        [vec![self], inner].concat()
    }

    /// The size and alignment of a type that is only its own bytes.
    pub(crate) fn layout(&self, structs: &CppStructs) -> Option<(usize, usize)> {
        match self {
            Self::Scalar(scalar) => Some((scalar.bytes, scalar.bytes)),
            Self::Pointer(_) => Some((8, 8)),
            Self::Const(inner) => inner.layout(structs),
            Self::Array(item, count) => item.layout(structs).map(|(size, by)| (size * count, by)),
            Self::Named(name) => structs.get(name).map(|found| (found.bytes, found.alignment)),
            _ => None,
        }
    }

    /// Declares `declarator`, which may be empty. `rename` spells each [`Self::Named`].
    pub(crate) fn declare(&self, declarator: &str, rename: &dyn Fn(&str) -> String) -> String {
        let spell = |ty: &Self| ty.declare("", rename);
        let base = match self {
            Self::Void => "void".into(),
            Self::Scalar(scalar) => scalar.name.into(),
            Self::String => "std::string".into(),
            Self::Vector(item) => format!("std::vector<{}>", spell(item)),
            Self::Pair(halves) => format!("std::pair<{}>", halves.iter().map(spell).join(", ")),
            Self::Named(name) => rename(name),
            Self::Const(inner) => {
                return match &**inner {
                    Self::Pointer(_) => inner.declare(&format!("const {declarator}"), rename),
                    Self::Array(item, count) => {
                        let item = Self::Const(item.clone());
                        Self::Array(item.into(), *count).declare(declarator, rename)
                    }
                    _ => format!("const {}", inner.declare(declarator, rename)),
                };
            }
            Self::Array(item, count) if declarator.starts_with(['*', '&']) => {
                return item.declare(&format!("({declarator})[{count}]"), rename);
            }
            Self::Array(item, count) => {
                return item.declare(&format!("{declarator}[{count}]"), rename);
            }
            Self::Pointer(inner) => return inner.declare(&format!("*{declarator}"), rename),
            Self::Reference(inner) => return inner.declare(&format!("&{declarator}"), rename),
        };
        format!("{base} {declarator}").trim_end().into()
    }
}

impl CppFunction {
    /// Every type that its signature mentions.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &CppType> {
        self.params.iter().map(|param| &param.ty).chain([&self.result]).flat_map(CppType::parts)
    }
}

impl fmt::Display for CppType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.declare("", &str::to_owned))
    }
}

impl fmt::Display for CppParam {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let declared = match (&self.ty, self.bound) {
            (CppType::Pointer(item), Some(bound)) => &CppType::Array(item.clone(), bound),
            (ty, _) => ty,
        };
        formatter.write_str(&declared.declare(self.name.as_deref().unwrap_or(""), &str::to_owned))
    }
}

impl fmt::Display for CppFunction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let declarator = format!("{}({})", self.name, self.params.iter().join(", "));
        formatter.write_str(&self.result.declare(&declarator, &str::to_owned))
    }
}
