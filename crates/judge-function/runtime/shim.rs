// What every shim starts with. A call passes one address for each parameter, and one for its result.
// A plain value lies there as its C++ bytes. A container is a stream: its length, then its items.
#![allow(warnings)]

use std::cell::RefCell;
use std::fmt::Display;
use std::marker::PhantomData;
use std::{ptr, slice};

type Address = *mut u8;
/// Names the parameter or result, for a panic.
type Place = &'static str;

struct Reader(Address, Place);

impl Reader {
    unsafe fn next<T>(&mut self) -> T {
        let value = self.0.cast::<T>().read_unaligned();
        self.0 = self.0.add(std::mem::size_of::<T>());
        value
    }
}

trait Sink {
    unsafe fn append(&mut self, bytes: *const u8, count: usize);

    unsafe fn put<T>(&mut self, value: &T) {
        self.append(ptr::from_ref(value).cast(), std::mem::size_of::<T>());
    }
}

impl Sink for Address {
    unsafe fn append(&mut self, bytes: *const u8, count: usize) {
        self.copy_from_nonoverlapping(bytes, count);
        *self = self.add(count);
    }
}

impl Sink for Vec<u8> {
    unsafe fn append(&mut self, bytes: *const u8, count: usize) {
        self.reserve(count);
        self.as_mut_ptr().add(self.len()).copy_from_nonoverlapping(bytes, count);
        self.set_len(self.len() + count);
    }
}

/// `Self` stands for a C++ type, which is read as a `T`.
trait Read<T> {
    unsafe fn read(from: &mut Reader) -> T;
}

/// `Self` stands for a C++ type, as which a `T` is written.
trait Write<T: ?Sized> {
    unsafe fn write(value: &T, to: &mut impl Sink, place: Place);
}

/// A struct, array or pointer, whose layout is the same on both sides.
struct Bytes;
/// A `char` that is Rust's `char`.
struct Ascii;
struct Text;
struct List<W>(PhantomData<W>);

#[cold]
fn misfit<T>(value: impl Display, place: Place) -> ! {
    panic!("{place} is {value}, which does not fit `{}`", std::any::type_name::<T>())
}

macro_rules! integers {
    ($($wire:ty)*) => {$(
        impl<T: TryFrom<$wire>> Read<T> for $wire {
            unsafe fn read(from: &mut Reader) -> T {
                let value = from.next::<$wire>();
                T::try_from(value).unwrap_or_else(|_| misfit::<T>(value, from.1))
            }
        }

        impl<T: Copy + Display + TryInto<$wire>> Write<T> for $wire {
            unsafe fn write(&value: &T, to: &mut impl Sink, place: Place) {
                to.put(&value.try_into().unwrap_or_else(|_| misfit::<$wire>(value, place)));
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 u8 u16 u32 u64);

macro_rules! floats {
    ($($wire:ty: $rust:ty),*) => {$(
        impl Read<$rust> for $wire {
            unsafe fn read(from: &mut Reader) -> $rust {
                let value = from.next::<$wire>();
                if value.is_finite() && (value as $rust).is_infinite() {
                    misfit::<$rust>(value, from.1);
                }
                value as $rust
            }
        }

        impl Write<$rust> for $wire {
            unsafe fn write(&value: &$rust, to: &mut impl Sink, place: Place) {
                if value.is_finite() && (value as $wire).is_infinite() {
                    misfit::<$wire>(value, place);
                }
                to.put(&(value as $wire));
            }
        }
    )*};
}
floats!(f32: f32, f32: f64, f64: f32, f64: f64);

impl<T> Read<T> for Bytes {
    unsafe fn read(from: &mut Reader) -> T {
        from.next()
    }
}

impl<T> Write<T> for Bytes {
    unsafe fn write(value: &T, to: &mut impl Sink, _: Place) {
        to.put(value);
    }
}

impl Read<char> for Ascii {
    unsafe fn read(from: &mut Reader) -> char {
        let byte = from.next::<u8>();
        assert!(byte.is_ascii(), "{} is the byte {byte}, which is not ASCII; take a `u8`", from.1);
        byte.into()
    }
}

impl Write<char> for Ascii {
    unsafe fn write(&letter: &char, to: &mut impl Sink, place: Place) {
        assert!(letter.is_ascii(), "{place} is {letter:?}, which does not fit a C++ `char`");
        to.put(&(letter as u8));
    }
}

impl<'a> Read<&'a str> for Text {
    unsafe fn read(from: &mut Reader) -> &'a str {
        let count = from.next();
        let bytes = slice::from_raw_parts(from.0, count);
        from.0 = from.0.add(count);
        utf8(bytes, from.1)
    }
}

impl Read<String> for Text {
    unsafe fn read(from: &mut Reader) -> String {
        <Self as Read<&str>>::read(from).into()
    }
}

impl<T: AsRef<str> + ?Sized> Write<T> for Text {
    unsafe fn write(text: &T, to: &mut impl Sink, _: Place) {
        to.put(&text.as_ref().len());
        to.append(text.as_ref().as_ptr(), text.as_ref().len());
    }
}

impl<T, W: Read<T>> Read<Vec<T>> for List<W> {
    unsafe fn read(from: &mut Reader) -> Vec<T> {
        (0..from.next::<usize>()).map(|_| W::read(from)).collect()
    }
}

impl<T, W: Write<T>> Write<[T]> for List<W> {
    unsafe fn write(items: &[T], to: &mut impl Sink, place: Place) {
        to.put(&items.len());
        items.iter().for_each(|item| W::write(item, to, place));
    }
}

impl<T, W: Write<T>> Write<Vec<T>> for List<W> {
    unsafe fn write(items: &Vec<T>, to: &mut impl Sink, place: Place) {
        <Self as Write<[T]>>::write(items, to, place);
    }
}

impl<A, B, V: Read<A>, W: Read<B>> Read<(A, B)> for (V, W) {
    unsafe fn read(from: &mut Reader) -> (A, B) {
        (V::read(from), W::read(from))
    }
}

impl<A, B, V: Write<A>, W: Write<B>> Write<(A, B)> for (V, W) {
    unsafe fn write((first, second): &(A, B), to: &mut impl Sink, place: Place) {
        V::write(first, to, place);
        W::write(second, to, place);
    }
}

unsafe fn read<W: Read<T>, T>(from: Address, place: Place) -> T {
    W::read(&mut Reader(from, place))
}

unsafe fn write<W: Write<T>, T: ?Sized>(value: &T, mut to: Address, place: Place) {
    W::write(value, &mut to, place);
}

/// Writes a container into `stream`, which must live until C++ has read it.
unsafe fn send<W: Write<T>, T: ?Sized>(value: &T, stream: &mut Vec<u8>, place: Place) -> Address {
    stream.clear();
    W::write(value, stream, place);
    stream.as_mut_ptr()
}

fn utf8<'a>(bytes: &'a [u8], place: Place) -> &'a str {
    std::str::from_utf8(bytes)
        .unwrap_or_else(|_| panic!("{place} is not UTF-8; take it as `&[u8]`"))
}

fn not_null<T>(address: Address, place: Place) -> *mut T {
    assert!(!address.is_null(), "{place} is a null pointer; take it as `*const T` or `*mut T`");
    address.cast()
}

/// The value of a `lengths` entry, for an array that is declared with `bound` items.
fn length(entry: i64, bound: usize, place: Place) -> usize {
    assert!(entry >= 0, "the `lengths` entry for {place} gives {entry}");
    assert!(
        entry as usize <= bound,
        "the `lengths` entry for {place} gives {entry}, but it has {bound} items"
    );
    entry as usize
}

fn items<T>(address: Address, count: usize, place: Place) -> *mut [T] {
    let first =
        if count == 0 { ptr::NonNull::dangling().as_ptr() } else { not_null(address, place) };
    ptr::slice_from_raw_parts_mut(first, count)
}

/// Text that fills its `room` has no zero byte.
unsafe fn up_to_zero<'a>(address: Address, room: usize, place: Place) -> &'a [u8] {
    let first = items::<u8>(address, room.min(1), place).cast::<u8>();
    slice::from_raw_parts(first, (0..room).take_while(|&at| *first.add(at) != 0).count())
}

fn fit(count: usize, room: usize, place: Place) {
    assert!(count <= room, "{place} needs room for {count} items, and has {room}");
}

unsafe fn copy_out<W: Write<T>, T>(items: &[T], mut to: Address, room: usize, place: Place) {
    fit(items.len(), room, place);
    items.iter().for_each(|item| W::write(item, &mut to, place));
}

/// With a zero byte after it, and more of them up to `room`.
fn terminated(text: &[u8], room: usize) -> Vec<u8> {
    let mut bytes = text.to_vec();
    bytes.resize(room.max(text.len() + 1), 0);
    bytes
}

/// Zeroed memory that is aligned for any C++ value.
fn room(bytes: usize) -> Vec<u64> {
    vec![0; bytes.div_ceil(8)]
}

/// Follows a loan, so that a write just past its end shows too.
const SENTINEL: u64 = 0xA5A5_A5A5_A5A5_A5A5;
const SENTINEL_WORDS: usize = 8;
/// Follows a text of unknown room, so that the grader's write harms nothing before it is noticed.
const SPARE_BYTES: usize = 1 << 20;

/// A copy for a grader that C++ allows to write what Rust only lets it read.
struct Loan {
    lent: Vec<u64>,
    original: Vec<u64>,
}

impl Loan {
    unsafe fn new<T: ?Sized>(value: &T, spare_bytes: usize) -> Self {
        let bytes = std::mem::size_of_val(value);
        let mut original = vec![SENTINEL; bytes.div_ceil(8) + SENTINEL_WORDS];
        original.as_mut_ptr().cast::<u8>().append(ptr::from_ref(value).cast(), bytes);
        // This settles a struct's padding, which the optimiser could copy in two ways.
        std::hint::black_box(&mut original);
        let mut lent = Vec::with_capacity(original.len() + spare_bytes / 8);
        lent.extend_from_slice(&original);
        Self { lent, original }
    }

    fn as_mut_ptr(&mut self) -> *mut u64 {
        self.lent.as_mut_ptr()
    }

    fn is_unchanged(&self) -> bool {
        self.lent == self.original
    }
}

#[cold]
fn lost_write(place: Place, advice: &str) -> ! {
    panic!("the grader wrote to {place}, which Rust only lets it read; in the trait, take {advice}")
}

#[cold]
fn reentered(function: &str) -> ! {
    panic!(
        "the grader calls `{function}` from a callback, while another method is using the state; \
         give both `&self`, and keep what they change in a `Cell` or `RefCell`"
    )
}

#[cold]
fn restarted() -> ! {
    panic!(
        "the grader calls `init` from a callback, while a method is using the state; write plain \
         `pub fn`s, and keep the state in a `thread_local!`"
    )
}

fn at_least<T>(items: &[T], count: usize, place: Place) {
    assert!(
        items.len() >= count,
        "{place} has {} items, but its `lengths` entry gives {count}",
        items.len()
    );
}

unsafe fn copy_in<W: Read<T>, T>(from: Address, count: usize, place: Place) -> Vec<T> {
    let mut from = Reader(from, place);
    (0..count).map(|_| W::read(&mut from)).collect()
}

/// Stands for the grader in the solution's calls.
struct Grader;
