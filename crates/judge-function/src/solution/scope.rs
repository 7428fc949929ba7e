//! Resolves the types that are written in one place of the crate.

use super::items::{Items, Located};
use crate::model::{Receiver, RustFunction, RustParam, RustType, Scalar};
use quote::ToTokens;
use syn::{
    BinOp, Expr, FnArg, GenericArgument, Generics, Item, Lit, Pat, PathArguments,
    PointerMutability, ReceiverKind, ReturnType, Signature, Type, TypeParamBound, WherePredicate,
};

/// Ends a circle of aliases or constants, which rustc then reports.
const DEEPEST_DEFINITION: usize = 32;

const NOT_IN_TABLE: &str = "it is not one of the types that can pass between C++ and Rust";

#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    items: &'a Items,
    module: &'a [String],
    self_type: Option<&'a RustType>,
    generics: Option<&'a Generics>,
    depth: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn new(items: &'a Items, module: &'a [String]) -> Self {
        Self { items, module, self_type: None, generics: None, depth: 0 }
    }

    pub(super) fn with_self(self, self_type: &'a RustType) -> Self {
        Self { self_type: Some(self_type), ..self }
    }

    pub(super) fn function(self, signature: &'a Signature) -> RustFunction {
        let scope = Self { generics: Some(&signature.generics), ..self };
        let receiver = match signature.receiver().map(|receiver| &receiver.kind) {
            None => Receiver::None,
            Some(ReceiverKind::Reference(_, _, None)) => Receiver::Shared,
            Some(ReceiverKind::Reference(..)) => Receiver::Mutable,
            Some(_) => Receiver::Owned,
        };
        let params = signature.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(param) => Some(param),
            FnArg::Receiver(_) => None,
        });
        let params = params.enumerate().map(|(index, param)| RustParam {
            name: match &*param.pat {
                Pat::Ident(binding) => binding.ident.to_string(),
                _ => format!("arg{}", index + 1),
            },
            ty: if param.ty.to_token_stream().to_string().contains("'static") {
                other(&param.ty, "it would outlive the judge's copy; take an owned value")
            } else {
                scope.resolve(&param.ty)
            },
        });
        let result = match &signature.output {
            ReturnType::Default => RustType::UNIT,
            ReturnType::Type(_, result) => scope.resolve(result),
        };
        RustFunction {
            name: signature.ident.to_string(),
            receiver,
            params: params.collect(),
            result,
        }
    }

    pub(super) fn resolve(self, ty: &Type) -> RustType {
        let inner = |ty: &Type| Box::new(self.resolve(ty));
        let resolved = match ty {
            Type::Paren(ty) => Some(self.resolve(&ty.elem)),
            Type::Slice(slice) => Some(RustType::Slice(inner(&slice.elem))),
            Type::Tuple(tuple) => {
                Some(RustType::Tuple(tuple.elems.iter().map(|ty| self.resolve(ty)).collect()))
            }
            Type::Array(array) => Some(match self.evaluate(&array.len) {
                Some(count) => RustType::Array(inner(&array.elem), count),
                None => {
                    other(ty, "its length must be arithmetic on numbers and this crate's `const`s")
                }
            }),
            Type::Reference(reference) => {
                let is_mut = reference.mutability.is_some();
                Some(RustType::Reference { to: inner(&reference.elem), is_mut })
            }
            Type::Ptr(pointer) => {
                let is_mut = matches!(pointer.mutability, PointerMutability::Mut(_));
                Some(RustType::Pointer { to: inner(&pointer.elem), is_mut })
            }
            Type::ImplTrait(ty) => self.own_trait(&ty.bounds),
            Type::TraitObject(ty) => self.own_trait(&ty.bounds),
            Type::Path(ty) if ty.qself.is_none() => self.named(&ty.path),
            _ => None,
        };
        resolved.unwrap_or_else(|| other(ty, NOT_IN_TABLE))
    }

    fn named(self, path: &syn::Path) -> Option<RustType> {
        if path.is_ident("Self") {
            return self.self_type.cloned();
        }
        if let Some(bounded) = self.type_parameter(path) {
            return Some(bounded);
        }
        match self.definition(path) {
            Some((Item::Type(alias), scope)) if alias.generics.type_params().count() == 0 => {
                Some(scope.resolve(&alias.ty))
            }
            Some((Item::Struct(item), scope)) if item.generics.params.is_empty() => {
                let path = self.items.public_path(scope.module, &item.ident);
                Some(RustType::Struct { name: item.ident.to_string(), path })
            }
            Some(_) => None,
            None => self.standard(path.segments.last()?),
        }
    }

    fn standard(self, segment: &syn::PathSegment) -> Option<RustType> {
        let name = segment.ident.to_string();
        let scalar = match (&*name, &segment.arguments) {
            ("Vec", PathArguments::AngleBracketed(arguments)) => {
                let GenericArgument::Type(item) = arguments.args.first()? else { return None };
                return Some(RustType::Vec(self.resolve(item).into()));
            }
            ("String", _) => return Some(RustType::String),
            ("str", _) => return Some(RustType::Str),
            ("c_void", _) => return Some(RustType::Void),
            ("c_char", _) if std::ffi::c_char::MIN == 0 => "u8",
            ("c_char", _) => "i8",
            ("c_int", _) => "i32",
            ("c_uint", _) => "u32",
            ("c_longlong", _) => "i64",
            ("c_double", _) => "f64",
            (name, _) => name,
        };
        Scalar::of_rust(scalar).map(RustType::Scalar)
    }

    fn type_parameter(self, path: &syn::Path) -> Option<RustType> {
        let generics = self.generics?;
        let parameter = generics.type_params().find(|parameter| path.is_ident(&parameter.ident))?;
        let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let later_bounds = clauses.filter_map(|predicate| match predicate {
            WherePredicate::Type(clause) => match &clause.bounded_ty {
                Type::Path(bounded) if bounded.path.is_ident(&parameter.ident) => {
                    Some(&clause.bounds)
                }
                _ => None,
            },
            _ => None,
        });
        self.own_trait(parameter.bounds.iter().chain(later_bounds.flatten()))
    }

    fn own_trait<'b>(
        self,
        bounds: impl IntoIterator<Item = &'b TypeParamBound>,
    ) -> Option<RustType> {
        bounds.into_iter().find_map(|bound| {
            let TypeParamBound::Trait(bound) = bound else { return None };
            let (Item::Trait(item), scope) = self.definition(&bound.path)? else { return None };
            Some(RustType::Trait(self.items.public_path(scope.module, &item.ident)))
        })
    }

    /// The value of a constant expression.
    pub(super) fn evaluate(self, expression: &Expr) -> Option<usize> {
        match expression {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Paren(inner) => self.evaluate(&inner.expr),
            Expr::Cast(cast) => self.evaluate(&cast.expr),
            Expr::Path(name) => match self.definition(&name.path)? {
                (Item::Const(constant), scope) => scope.evaluate(&constant.expr),
                _ => None,
            },
            Expr::Binary(binary) => {
                let (left, right) = (self.evaluate(&binary.left)?, self.evaluate(&binary.right)?);
                match binary.op {
                    BinOp::Add(_) => left.checked_add(right),
                    BinOp::Sub(_) => left.checked_sub(right),
                    BinOp::Mul(_) => left.checked_mul(right),
                    BinOp::Div(_) => left.checked_div(right),
                    BinOp::Rem(_) => left.checked_rem(right),
                    BinOp::Shl(_) => left.checked_shl(right.try_into().ok()?),
                    BinOp::Shr(_) => left.checked_shr(right.try_into().ok()?),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The item that `path` names, and the scope that it is written in.
    fn definition(self, path: &syn::Path) -> Option<(&'a Item, Self)> {
        let Located { module, item } = self.items.find(path, self.module)?;
        let scope = Self { depth: self.depth + 1, ..Self::new(self.items, module) };
        (self.depth < DEEPEST_DEFINITION).then_some((item, scope))
    }
}

fn other(ty: &Type, why: &'static str) -> RustType {
    let spaced = ty.to_token_stream().to_string();
    let tight = [
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" ;", ";"),
        ("& ", "&"),
        (" :: ", "::"),
    ];
    RustType::Other {
        text: tight.iter().fold(spaced, |text, (from, to)| text.replace(from, to)),
        why,
    }
}
