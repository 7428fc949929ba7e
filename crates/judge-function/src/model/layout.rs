/// Where the fields of a C struct lie.
#[derive(Debug, PartialEq)]
pub(crate) struct Layout {
    pub(crate) bytes: usize,
    pub(crate) alignment: usize,
    pub(crate) offsets: Vec<usize>,
}

impl Layout {
    /// Lays a struct out from each field's size and alignment, if all are known.
    pub(crate) fn of_fields(fields: impl Iterator<Item = Option<(usize, usize)>>) -> Option<Self> {
        let (mut end, mut alignment, mut offsets) = (0_usize, 1, Vec::new());
        for field in fields {
            let (field_bytes, field_alignment) = field?;
            let offset = end.checked_next_multiple_of(field_alignment)?;
            offsets.push(offset);
            end = offset.checked_add(field_bytes)?;
            alignment = alignment.max(field_alignment);
        }
        Some(Self { bytes: end.checked_next_multiple_of(alignment)?, alignment, offsets })
    }
}
