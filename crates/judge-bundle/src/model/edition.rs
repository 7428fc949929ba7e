//! The editions of Rust.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::error::Error;

/// A Rust edition. It displays as its year, and parses from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Edition {
    /// What rustc assumes when it is given no edition.
    E2015,
    /// Since Rust 1.31.
    E2018,
    /// Since Rust 1.56.
    E2021,
    /// Since Rust 1.85.
    E2024,
}

impl Edition {
    const ALL: [Self; 4] = [Self::E2015, Self::E2018, Self::E2021, Self::E2024];
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::E2015 => "2015",
            Self::E2018 => "2018",
            Self::E2021 => "2021",
            Self::E2024 => "2024",
        })
    }
}

impl FromStr for Edition {
    type Err = Error;

    fn from_str(year: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|edition| edition.to_string() == year).ok_or_else(|| {
            Error::new(format!("`{year}` is not an edition; use {}", Self::ALL.iter().join(", ")))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_what_it_displays() {
        assert_eq!(Edition::ALL.map(|it| it.to_string().parse::<Edition>().unwrap()), Edition::ALL);
        assert!("2020".parse::<Edition>().is_err());
    }
}
