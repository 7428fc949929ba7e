//! The change of edition that one crate undergoes.

use crate::model::Edition;

/// The move from a crate's edition to the bundle's.
#[derive(Clone, Copy)]
pub(super) struct Migration {
    pub(super) from: Edition,
    pub(super) to: Edition,
}

impl Migration {
    /// Whether the code moves from before `edition` to it or a later one.
    pub(super) fn enters(self, edition: Edition) -> bool {
        self.from < edition && edition <= self.to
    }

    /// Whether the code moves from `edition` or a later one to before it.
    pub(super) fn leaves(self, edition: Edition) -> bool {
        self.to < edition && edition <= self.from
    }

    pub(super) fn crosses(self, edition: Edition) -> bool {
        self.enters(edition) || self.leaves(edition)
    }
}
