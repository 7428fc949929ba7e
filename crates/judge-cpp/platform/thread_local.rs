//! Thread-locals, for threads that nest: each ends before its parent goes on.
//!
//! The main thread's values are plain statics. A spawned thread's are on the heap, and hide those
//! of the threads around it until it ends.

use crate::cell::{Cell, UnsafeCell};
use crate::mem::{self, MaybeUninit};
use crate::ptr;

/// How many threads enclose the running one.
static mut DEPTH: usize = 0;
static mut DESTRUCTORS: Tasks = Tasks(None);
/// These bring back the parent's values, once no destructor can need the thread's own.
static mut RESTORERS: Tasks = Tasks(None);

/// The newest runs first.
struct Tasks(Option<Box<dyn FnOnce() -> Tasks>>);

impl Tasks {
    unsafe fn push(list: *mut Self, task: impl FnOnce() + 'static) {
        let older = list.read();
        list.write(Self(Some(Box::new(move || {
            // The task may add others.
            list.write(older);
            task();
            list.replace(Self(None))
        }))));
    }

    unsafe fn run(list: *mut Self) {
        let mut tasks = list.replace(Self(None));
        while let Some(newest) = tasks.0 {
            tasks = newest();
        }
    }
}

pub(crate) struct Parent(Tasks, Tasks);

fn is_spawned() -> bool {
    unsafe { DEPTH > 0 }
}

pub(crate) fn begin_thread() -> Parent {
    unsafe {
        DEPTH += 1;
        Parent(Tasks(DESTRUCTORS.0.take()), Tasks(RESTORERS.0.take()))
    }
}

/// As on Linux, this also happens when `main` returns and at `process::exit`.
pub(crate) fn run_destructors() {
    unsafe { Tasks::run(&raw mut DESTRUCTORS) }
}

pub(crate) fn end_thread(Parent(destructors, restorers): Parent) {
    unsafe {
        Tasks::run(&raw mut RESTORERS);
        (&raw mut DESTRUCTORS).write(destructors);
        (&raw mut RESTORERS).write(restorers);
        DEPTH -= 1;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Life {
    Unborn,
    Alive,
    Dropped,
}

/// One thread's value.
struct Local<T> {
    life: Cell<Life>,
    value: UnsafeCell<MaybeUninit<T>>,
}

impl<T: 'static> Local<T> {
    const fn new() -> Self {
        Self { life: Cell::new(Life::Unborn), value: UnsafeCell::new(MaybeUninit::uninit()) }
    }

    fn value(&self) -> *mut T {
        self.value.get().cast()
    }

    #[cold]
    unsafe fn set(&'static self, value: T) {
        // An initialiser may have used its own key.
        if self.life.replace(Life::Alive) == Life::Alive {
            return drop(self.value().replace(value));
        }
        self.value().write(value);
        if mem::needs_drop::<T>() {
            Tasks::push(&raw mut DESTRUCTORS, move || {
                self.life.set(Life::Dropped);
                self.value().drop_in_place();
            });
        }
    }
}

pub struct LazyStorage<T> {
    main: Local<T>,
    /// The value of the innermost spawned thread that has one, and that thread's depth.
    spawned: Cell<(*const Local<T>, usize)>,
}

pub type EagerStorage<T> = LazyStorage<T>;

// SAFETY: each thread sees only its own value.
unsafe impl<T> Sync for LazyStorage<T> {}

impl<T: 'static> LazyStorage<T> {
    pub const fn new() -> Self {
        Self { main: Local::new(), spawned: Cell::new((ptr::null(), 0)) }
    }

    /// Null once the value has been dropped.
    #[inline]
    pub fn get(&'static self, given: Option<&mut Option<T>>, make: impl FnOnce() -> T) -> *const T {
        let local = self.local();
        match local.life.get() {
            Life::Alive => {}
            Life::Unborn => unsafe { local.set(given.and_then(Option::take).unwrap_or_else(make)) },
            Life::Dropped => return ptr::null(),
        }
        local.value()
    }

    #[inline]
    fn local(&'static self) -> &'static Local<T> {
        if !is_spawned() {
            return &self.main;
        }
        unsafe {
            if self.spawned.get().1 != DEPTH {
                self.add_local();
            }
            &*self.spawned.get().0
        }
    }

    #[cold]
    unsafe fn add_local(&'static self) {
        let local = Box::into_raw(Box::new(Local::new()));
        let hidden = self.spawned.replace((local, DEPTH));
        Tasks::push(&raw mut RESTORERS, move || {
            self.spawned.set(hidden);
            drop(Box::from_raw(local));
        });
    }
}

#[allow_internal_unstable(thread_local_internals)]
#[allow_internal_unsafe]
#[rustc_macro_transparency = "semiopaque"]
pub macro thread_local_inner {
    (@key $t:ty, $(#[$alignment:meta])*, const $value:expr) => {{
        const __JUDGE_VALUE: $t = $value;
        $crate::thread::local_impl::thread_local_inner!(@made_by $t, || __JUDGE_VALUE)
    }},
    (@key $t:ty, $(#[$alignment:meta])*, $value:expr) => {{
        fn __judge_make() -> $t { $value }
        $crate::thread::local_impl::thread_local_inner!(@made_by $t, __judge_make)
    }},
    (@made_by $t:ty, $make:expr) => {{
        static __JUDGE_STORAGE: $crate::thread::local_impl::LazyStorage<$t> =
            $crate::thread::local_impl::LazyStorage::new();
        unsafe { $crate::thread::LocalKey::new(|given| __JUDGE_STORAGE.get(given, $make)) }
    }},
}

pub(crate) struct LocalPointer(pub(crate) LazyStorage<*mut ()>);

impl LocalPointer {
    pub(crate) fn get(&'static self) -> *mut () {
        unsafe { *self.0.get(None, ptr::null_mut) }
    }

    pub(crate) fn set(&'static self, pointer: *mut ()) {
        unsafe { self.0.local().set(pointer) }
    }
}

pub(crate) macro local_pointer($(static $name:ident;)*) {
    $(static $name: LocalPointer = LocalPointer(LazyStorage::new());)*
}
