//! The public error, and the internal one, whose span is not yet a file and line.

use proc_macro2::Span;

/// Why a package could not be bundled: the place, if there is one, the cause, and what to do.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    needs_expansion: bool,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), needs_expansion: false }
    }

    /// Whether the program needs a macro that could not be expanded.
    pub fn needs_expansion(&self) -> bool {
        self.needs_expansion
    }
}

impl From<judge_cargo::Error> for Error {
    fn from(error: judge_cargo::Error) -> Self {
        Self::new(match error {
            judge_cargo::Error::Failed(words) => format!("Cargo rejects the package:\n{words}"),
            other => other.to_string(),
        })
    }
}

/// An error at a token.
#[derive(Debug)]
pub(crate) struct SpannedError {
    span: Span,
    error: Error,
}

pub(crate) type Result<T, E = SpannedError> = std::result::Result<T, E>;

impl SpannedError {
    pub(crate) fn at(span: Span, message: impl Into<String>) -> Self {
        Self { span, error: Error::new(message) }
    }

    pub(crate) fn proc_macro(span: Span, name: &str, package: &str, cause: &str) -> Self {
        let message =
            format!("cannot expand `{name}`, a procedural macro of the crate `{package}`: {cause}");
        Self::unexpanded(span, message)
    }

    /// An error for a macro that rustc can expand and the bundler cannot.
    pub(crate) fn unexpanded(span: Span, message: impl Into<String>) -> Self {
        Self { span, error: Error { message: message.into(), needs_expansion: true } }
    }

    /// Converts to the public error. `with_place` puts the file and line before the message.
    pub(crate) fn locate(self, with_place: impl Fn(Span, &str) -> String) -> Error {
        Error { message: with_place(self.span, &self.error.message), ..self.error }
    }
}

impl From<Error> for SpannedError {
    fn from(error: Error) -> Self {
        Self { span: Span::call_site(), error }
    }
}
