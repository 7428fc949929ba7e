//! A run of the memory's initial contents.

pub(crate) struct Segment<'a> {
    pub(crate) address: u64,
    pub(crate) bytes: &'a [u8],
    /// Where the bytes are in the module.
    pub(super) position: u64,
}

impl Segment<'_> {
    pub(crate) fn end(&self) -> u64 {
        self.address + self.bytes.len() as u64
    }
}
