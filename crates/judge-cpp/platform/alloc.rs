//! The heap is the C library's, as it is natively.

use crate::alloc::{GlobalAlloc, Layout, System};
use crate::host;

/// What `malloc` promises, also on 32 bits. A block that needs more lies inside a larger one, and
/// the word before it says how far.
const MALLOC_ALIGN: usize = 8;

fn allocate(layout: Layout, alloc: extern "C" fn(usize) -> *mut u8) -> *mut u8 {
    if layout.align() <= MALLOC_ALIGN {
        return alloc(layout.size());
    }
    let outer = alloc(layout.size() + layout.align());
    // SAFETY: it has room for the padding.
    if outer.is_null() { outer } else { unsafe { mark(outer, padding(outer, layout)) } }
}

fn padding(outer: *mut u8, layout: Layout) -> usize {
    layout.align() - (outer.addr() & (layout.align() - 1))
}

unsafe fn mark(outer: *mut u8, padding: usize) -> *mut u8 {
    let block = outer.add(padding);
    block.cast::<usize>().sub(1).write(padding);
    block
}

unsafe fn marked_padding(block: *mut u8, layout: Layout) -> usize {
    if layout.align() <= MALLOC_ALIGN { 0 } else { block.cast::<usize>().sub(1).read() }
}

#[stable(feature = "rust1", since = "1.0.0")]
unsafe impl GlobalAlloc for System {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        allocate(layout, host::alloc)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        allocate(layout, host::alloc_zeroed)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        host::free(block.sub(marked_padding(block, layout)));
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if layout.align() <= MALLOC_ALIGN {
            return host::realloc(block, size);
        }
        let before = marked_padding(block, layout);
        let outer = host::realloc(block.sub(before), size + layout.align());
        if outer.is_null() {
            return outer;
        }
        let after = padding(outer, layout);
        if after != before {
            outer.add(before).copy_to(outer.add(after), size.min(layout.size()));
        }
        mark(outer, after)
    }
}
