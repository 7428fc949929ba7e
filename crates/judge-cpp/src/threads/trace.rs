//! Finds what each thread can do, and what its parent can do before joining it.
//!
//! It follows every path through the marks of `platform/marks.rs`, and takes both ways at every
//! branch. A thread is known by the function that runs it, so all those of one `spawn` call are one.

use crate::ir::{self, Callee, FunctionId, Stmt};
use crate::program::Program;
use std::collections::{BTreeMap, BTreeSet};

/// Something that matters to other threads. `platform/marks.rs` says what each mark stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Event {
    Start,
    Finish,
    Spawn,
    Join,
    Lock,
    Unlock,
    /// A lock is released with nothing written under it.
    Peek,
    Signal,
    Wait,
    Poll,
    Timer,
    Clock,
    /// Standard input is read.
    Read,
    /// The parent returns or exits.
    End,
    Mute,
    Unmute,
}

/// The marks and the functions of the runtime that are events, by name.
pub(super) const CALLS: [(&str, Event); 15] = [
    ("start", Event::Start),
    ("finish", Event::Finish),
    ("join", Event::Join),
    ("lock", Event::Lock),
    ("unlock", Event::Unlock),
    ("signal", Event::Signal),
    ("wait", Event::Wait),
    ("poll", Event::Poll),
    ("timer", Event::Timer),
    ("mute", Event::Mute),
    ("unmute", Event::Unmute),
    ("$steady_nanos", Event::Clock),
    ("$epoch_nanos", Event::Clock),
    ("$read", Event::Read),
    ("$exit", Event::End),
];

/// Counts stop here, so that a loop or a recursion has only so many states.
const MANY: u8 = 3;

#[derive(Clone, Default)]
pub(super) struct Thread {
    /// What it and the threads that it spawns can do.
    pub(super) inside: BTreeSet<Event>,
    /// What its parent can do while it may be unjoined.
    pub(super) beside: BTreeSet<Event>,
    pub(super) is_spawned_under_lock: bool,
    /// Whether its parent or a later thread of another kind can take a lock before it is joined.
    pub(super) is_locked_against: bool,
    /// Whether its parent can poll, and join it only afterwards.
    pub(super) is_polled: bool,
    children: BTreeSet<FunctionId>,
    later_siblings: BTreeSet<FunctionId>,
}

/// What is known at one point of one path.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    /// The thread that runs this code, unless that is the main one.
    owner: Option<FunctionId>,
    /// The latest or an earlier thread that may be unjoined. Each has a path of its own.
    watched: Option<FunctionId>,
    /// Whether more than one may be unjoined, so that a join need not be that of `watched`.
    are_several: bool,
    /// Whether a lock was taken, and whether anything was polled, since the last spawn or join.
    has_locked: bool,
    has_polled: bool,
    locks_held: u8,
    /// Whether nothing has been written since the last lock was taken.
    is_peeking: bool,
    mutes: u8,
}

struct Tracer<'a> {
    program: &'a Program,
    /// The functions that run a thread.
    threads: BTreeMap<FunctionId, Thread>,
    /// The functions that can reach an event. No other needs to be followed.
    eventful: BTreeSet<FunctionId>,
    /// The states in which a function can return, as far as they are known, by the state at its call.
    returns: BTreeMap<(FunctionId, State), BTreeSet<State>>,
}

/// Describes each thread that the code of `roots` can spawn.
pub(super) fn threads(program: &Program, roots: &[FunctionId]) -> Vec<Thread> {
    let mut tracer = Tracer::new(program);
    tracer.returns.extend(roots.iter().map(|&root| ((root, State::default()), BTreeSet::new())));
    loop {
        let before = tracer.returns.clone();
        for (id, entry) in before.keys() {
            let exits = tracer.follow(*id, entry);
            if entry.watched.is_none() && (roots.contains(id) || entry.owner == Some(*id)) {
                exits.iter().for_each(|exit| tracer.record(Event::End, exit));
            }
            tracer.returns.insert((*id, entry.clone()), exits);
        }
        if tracer.returns == before {
            return with_relatives(tracer.threads);
        }
    }
}

/// Adds to each thread what its descendants and its later siblings do.
fn with_relatives(mut threads: BTreeMap<FunctionId, Thread>) -> Vec<Thread> {
    // Each round reaches one generation further.
    for _ in 0..threads.len() {
        let before = threads.clone();
        for thread in threads.values_mut() {
            let inherited = thread.children.iter().flat_map(|child| &before[child].inside);
            thread.inside.extend(inherited.filter(|&&event| event != Event::Finish));
            thread.is_locked_against |= thread
                .later_siblings
                .iter()
                .any(|other| before[other].inside.contains(&Event::Lock));
        }
    }
    threads.into_values().collect()
}

fn event_of(statement: &Stmt) -> Option<Event> {
    let Stmt::Call { callee: Callee::Host(called), .. } = statement else { return None };
    CALLS.into_iter().find(|(name, _)| name == called).map(|(_, event)| event)
}

fn callees(program: &Program, statement: &Stmt) -> Vec<FunctionId> {
    match statement {
        Stmt::Call { callee: Callee::Function(id), .. } => vec![*id],
        Stmt::Call { callee: Callee::Indirect(dispatch), .. } => {
            program.dispatches[dispatch].values().copied().collect()
        }
        _ => Vec::new(),
    }
}

impl<'a> Tracer<'a> {
    fn new(program: &'a Program) -> Self {
        let with_any = |test: &dyn Fn(&Stmt) -> bool| -> BTreeSet<_> {
            let functions = program.functions.iter();
            functions.filter(|(_, it)| it.body.iter().any(test)).map(|(&id, _)| id).collect()
        };
        let mut eventful = BTreeSet::new();
        loop {
            let found = with_any(&|it| {
                event_of(it).is_some()
                    || callees(program, it).iter().any(|id| eventful.contains(id))
            });
            if found == eventful {
                break;
            }
            eventful = found;
        }
        let runners = with_any(&|it| event_of(it) == Some(Event::Start));
        let threads = runners.into_iter().map(|id| (id, Thread::default())).collect();
        Self { program, threads, eventful, returns: BTreeMap::new() }
    }

    /// Follows each path through a function, and gives the states in which it returns.
    fn follow(&mut self, id: FunctionId, entry: &State) -> BTreeSet<State> {
        let body = &self.program.functions[&id].body;
        let labels = ir::label_positions(body);
        let (mut exits, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = vec![(0, entry.clone())];
        while let Some((at, state)) = pending.pop() {
            let statement = &body[at];
            if matches!(statement, Stmt::Label(_)) && !seen.insert((at, state.clone())) {
                continue;
            }
            for state in self.step(statement, state) {
                let jumps = statement.targets().iter().filter_map(|it| labels.get(it).copied());
                let next = jumps.chain(statement.falls_through().then_some(at + 1));
                let is_call = matches!(statement, Stmt::Call { .. });
                // Calls can give several states, and those would multiply along a straight path.
                if !is_call || seen.insert((at, state.clone())) {
                    pending.extend(next.map(|next| (next, state.clone())));
                }
                if let Stmt::Return(_) = statement {
                    exits.insert(state);
                }
            }
        }
        exits
    }

    /// The states that can follow a statement.
    fn step(&mut self, statement: &Stmt, mut state: State) -> Vec<State> {
        if let Some(event) = event_of(statement) {
            return vec![self.after(event, state)];
        }
        state.is_peeking &= !matches!(statement, Stmt::Call { .. });
        let callees = callees(self.program, statement);
        if callees.is_empty() || state.mutes > 0 {
            return vec![state];
        }
        let mut states = Vec::new();
        for id in callees {
            if self.threads.contains_key(&id) {
                states.extend(self.spawn(id, &state));
            } else if self.eventful.contains(&id) {
                states.extend(self.returns.entry((id, state.clone())).or_default().iter().cloned());
            } else {
                states.push(state.clone());
            }
        }
        states
    }

    fn spawn(&mut self, id: FunctionId, parent: &State) -> Vec<State> {
        self.returns.entry((id, State { owner: Some(id), ..State::default() })).or_default();
        self.record(Event::Spawn, parent);
        self.threads.entry(id).or_default().is_spawned_under_lock |= parent.locks_held > 0;
        if let Some(owner) = parent.owner {
            self.threads.entry(owner).or_default().children.insert(id);
        }
        if let Some(earlier) = parent.watched.filter(|&earlier| earlier != id) {
            self.threads.entry(earlier).or_default().later_siblings.insert(id);
        }
        let are_several = parent.watched.is_some();
        let watching = |id| State {
            watched: Some(id),
            are_several,
            has_locked: false,
            has_polled: false,
            ..parent.clone()
        };
        parent.watched.into_iter().chain([id]).map(watching).collect()
    }

    /// Records an event, and gives the state after it.
    fn after(&mut self, event: Event, mut state: State) -> State {
        match event {
            Event::Mute => {
                // What std hides may wake another thread, as a `send` does.
                self.record(Event::Signal, &state);
                state.mutes = MANY.min(state.mutes + 1);
            }
            Event::Unmute => state.mutes = state.mutes.saturating_sub(1),
            _ if state.mutes > 0 => {}
            Event::Start => {}
            Event::Finish => self.record(Event::Finish, &State { watched: None, ..state.clone() }),
            _ => {
                self.record(event, &state);
                self.update(event, &mut state);
            }
        }
        state
    }

    fn update(&mut self, event: Event, state: &mut State) {
        match event {
            Event::Lock => {
                state.locks_held = MANY.min(state.locks_held + 1);
                (state.is_peeking, state.has_locked) = (true, state.watched.is_some());
            }
            Event::Unlock => {
                state.locks_held = state.locks_held.saturating_sub(1);
                if std::mem::take(&mut state.is_peeking) {
                    self.record(Event::Peek, state);
                }
            }
            Event::Poll => state.has_polled = state.watched.is_some(),
            Event::Join => {
                if let Some(thread) = state.watched.and_then(|id| self.threads.get_mut(&id)) {
                    thread.is_locked_against |= std::mem::take(&mut state.has_locked);
                    thread.is_polled |= std::mem::take(&mut state.has_polled);
                }
                state.watched = state.watched.filter(|_| state.are_several);
            }
            _ => {}
        }
    }

    /// Notes an event for the thread that runs it, and for the unjoined thread that is watched.
    fn record(&mut self, event: Event, state: &State) {
        if let Some(owner) = state.owner {
            self.threads.entry(owner).or_default().inside.insert(event);
        }
        if let Some(watched) = state.watched {
            self.threads.entry(watched).or_default().beside.insert(event);
        }
    }
}
