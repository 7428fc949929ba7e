use std::ffi::c_long;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Signed,
    Unsigned,
    Float,
    Bool,
    Char,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scalar {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) bytes: usize,
}

const CPP: [(&str, Kind, usize); 14] = [
    ("signed char", Kind::Signed, 1),
    ("short", Kind::Signed, 2),
    ("int", Kind::Signed, 4),
    ("long", Kind::Signed, size_of::<c_long>()),
    ("long long", Kind::Signed, 8),
    ("unsigned char", Kind::Unsigned, 1),
    ("unsigned short", Kind::Unsigned, 2),
    ("unsigned int", Kind::Unsigned, 4),
    ("unsigned long", Kind::Unsigned, size_of::<c_long>()),
    ("unsigned long long", Kind::Unsigned, 8),
    ("float", Kind::Float, 4),
    ("double", Kind::Float, 8),
    ("bool", Kind::Bool, 1),
    ("char", Kind::Char, 1),
];

const RUST: [(&str, Kind, usize); 16] = [
    ("i8", Kind::Signed, 1),
    ("i16", Kind::Signed, 2),
    ("i32", Kind::Signed, 4),
    ("i64", Kind::Signed, 8),
    ("i128", Kind::Signed, 16),
    ("isize", Kind::Signed, 8),
    ("u8", Kind::Unsigned, 1),
    ("u16", Kind::Unsigned, 2),
    ("u32", Kind::Unsigned, 4),
    ("u64", Kind::Unsigned, 8),
    ("u128", Kind::Unsigned, 16),
    ("usize", Kind::Unsigned, 8),
    ("f32", Kind::Float, 4),
    ("f64", Kind::Float, 8),
    ("bool", Kind::Bool, 1),
    ("char", Kind::Char, 4),
];

impl Scalar {
    pub(crate) fn of_cpp(name: &str) -> Option<Self> {
        scalars(&CPP).find(|scalar| scalar.name == name)
    }

    pub(crate) fn of_rust(name: &str) -> Option<Self> {
        scalars(&RUST).find(|scalar| scalar.name == name)
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Signed | Kind::Unsigned)
    }

    /// The Rust type with the same bytes as this C++ type.
    pub(crate) fn rust_twin(self) -> Self {
        let kind = if self.kind == Kind::Char { Kind::Unsigned } else { self.kind };
        let twin = scalars(&RUST).find(|rust| (rust.kind, rust.bytes) == (kind, self.bytes));
        twin.expect("Rust has every width that C++ has")
    }
}

fn scalars(table: &[(&'static str, Kind, usize)]) -> impl Iterator<Item = Scalar> {
    table.iter().map(|&(name, kind, bytes)| Scalar { name, kind, bytes })
}
