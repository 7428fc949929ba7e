//! How far one crate has to move.

use crate::model::Edition;

/// From the edition of a crate to that of the bundle.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) from: Edition,
    pub(super) to: Edition,
}

impl Move {
    /// Whether the code meets the rules of `edition` for the first time.
    pub(super) fn enters(self, edition: Edition) -> bool {
        self.from < edition && edition <= self.to
    }

    /// Whether the code was written for the rules of `edition`, and loses them.
    pub(super) fn leaves(self, edition: Edition) -> bool {
        self.to < edition && edition <= self.from
    }

    pub(super) fn crosses(self, edition: Edition) -> bool {
        self.enters(edition) || self.leaves(edition)
    }
}
