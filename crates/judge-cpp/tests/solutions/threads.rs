//! Which programs with threads become C++, and which are refused.
#![cfg(all(unix, target_arch = "x86_64"))]

use crate::as_is::{made_from, output_of};
use rstest::rstest;

fn file_of(code: &str) -> Result<String, judge_cpp::Error> {
    let program = format!(
        "use std::sync::{{*, atomic::{{*, Ordering::Relaxed}}}};
        use std::{{hint::black_box, thread::*, time::*}};
        static LOCK: Mutex<usize> = Mutex::new(0);
        static SUM: AtomicUsize = AtomicUsize::new(0);
        static STOP: AtomicBool = AtomicBool::new(false);
        const LIMIT: Duration = Duration::from_millis(9);
        fn count() {{ for _ in 0..black_box(3) {{ *LOCK.lock().unwrap() += 1 }} }}
        fn search() {{ while !STOP.load(Relaxed) {{ SUM.fetch_add(1, Relaxed); }} }}
        fn main() {{ {code} }}"
    );
    made_from(&program).map(|(file, warnings)| {
        assert_eq!(warnings, "");
        file
    })
}

#[rstest]
#[case::timer("spawn(|| { sleep(LIMIT); STOP.store(true, Relaxed) }); search()", "a timer thread")]
#[case::busy_timer_beside_a_worker(
    "let worker = spawn(|| black_box(1));
    spawn(|| { let start = Instant::now(); while start.elapsed() < LIMIT {} STOP.store(true, Relaxed) });
    worker.join().unwrap();",
    "a timer thread"
)]
#[case::watchdog("spawn(|| { sleep(LIMIT); std::process::exit(0) }); count()", "a timer thread")]
#[case::timer_inside_a_large_stack(
    "spawn(|| { spawn(|| { sleep(LIMIT); STOP.store(true, Relaxed) }); search() }).join().unwrap()",
    "a timer thread"
)]
#[case::deadline(
    "let (to, from) = mpsc::channel(); spawn(move || to.send(7)); black_box(from.recv_timeout(LIMIT).ok());",
    "only so much time"
)]
#[case::polled_deadline(
    "let (it, start) = (spawn(count), Instant::now());
    while !it.is_finished() { assert!(start.elapsed() < LIMIT) }
    it.join().unwrap()",
    "only so much time"
)]
#[case::spin("let it = spawn(search); STOP.store(true, Relaxed); it.join().unwrap()", "an atomic")]
#[case::spin_for_a_sibling(
    "scope(|it| { it.spawn(search); it.spawn(|| STOP.store(true, Relaxed)); })",
    "an atomic"
)]
#[case::flag_behind_a_lock(
    "let it = spawn(|| while *LOCK.lock().unwrap() == 0 {}); count(); it.join().unwrap()",
    "behind a lock"
)]
#[case::receiver(
    "let (to, from) = mpsc::channel();
    let it = spawn(move || from.recv());
    to.send(7).unwrap();
    it.join().unwrap().unwrap();",
    "can wait"
)]
#[case::bounded_channel(
    "let (to, from) = mpsc::sync_channel(1024);
    spawn(move || (0..2000).try_for_each(|n| to.send(n)));
    black_box(from.iter().count());",
    "can wait"
)]
#[case::barrier(
    "let all = Barrier::new(2); scope(|it| { it.spawn(|| all.wait()); all.wait(); })",
    "can wait"
)]
#[case::park("let it = spawn(park); it.thread().unpark(); it.join().unwrap()", "can wait")]
#[case::lock_held_by_the_parent(
    "let held = LOCK.lock(); scope(|it| { it.spawn(count); drop(held) })",
    "its parent holds one"
)]
#[case::write_lock(
    "let table = RwLock::new(0);
    let held = table.write().unwrap();
    scope(|it| { it.spawn(|| drop(black_box(&table).read())); drop(held) })",
    "its parent holds one"
)]
#[case::reader(
    "let (to, from) = mpsc::channel();
    spawn(move || std::io::stdin().lines().try_for_each(|line| to.send(line)));
    from.iter().for_each(|line| println!(\"{line:?}\"))",
    "reads the input"
)]
#[case::endless("spawn(|| loop { SUM.fetch_add(1, Relaxed); }); count()", "never returns")]
#[ignore = "needs the toolchain for C++ builds"]
fn threads_that_must_overlap_are_refused(#[case] code: &str, #[case] cause: &str) {
    let message = file_of(code).map(drop).unwrap_err().to_string();
    assert!(message.contains("threads must overlap") && message.contains(cause), "{message}");
}

#[rstest]
#[case::anything_on_a_large_stack(
    r#"Builder::new().stack_size(1 << 28).spawn(|| {
        let start = Instant::now();
        sleep(LIMIT);
        scope(|it| for _ in 0..2 { it.spawn(count); });
        SUM.store(*LOCK.lock().unwrap(), Relaxed);
        print!("{} {}", SUM.load(Relaxed), start.elapsed() >= LIMIT);
        std::process::exit(0)
    }).unwrap().join().unwrap()"#,
    "6 true"
)]
#[case::scoped_for_its_stack(
    r#"let work = || { sleep(LIMIT); print!("{}", SUM.load(Relaxed)) };
    scope(|it| { Builder::new().stack_size(1 << 28).spawn_scoped(it, work).unwrap(); })"#,
    "0"
)]
#[case::workers_that_add_up(
    r#"let start = Instant::now();
    for _ in 0..black_box(2) {
        let best = Arc::new(Mutex::new(0));
        let workers: Vec<_> = (1..black_box(4)).map(|n| {
            let best = best.clone();
            spawn(move || {
                SUM.fetch_add(n, Relaxed);
                count();
                let mut best = best.lock().unwrap();
                if n > *best { *best = n }
            })
        }).collect();
        for worker in workers { worker.join().unwrap() }
        print!("{} {} {};", SUM.load(Relaxed), LOCK.lock().unwrap(), best.lock().unwrap());
    }
    black_box(start.elapsed());"#,
    "6 9 3;12 18 3;"
)]
#[case::workers_that_send(
    r#"let (to, from) = mpsc::channel();
    for n in 1..black_box(4) { let to = to.clone(); spawn(move || to.send(n).unwrap()); }
    drop(to);
    print!("{}", from.iter().sum::<u32>())"#,
    "6"
)]
#[case::workers_with_a_queue(
    r#"let jobs = Mutex::new(vec![1, 2, 3]);
    let next = || jobs.lock().unwrap().pop();
    scope(|it| for _ in 0..2 { it.spawn(|| while let Some(n) = next() { SUM.fetch_add(n, Relaxed); }); });
    print!("{}", SUM.load(Relaxed))"#,
    "6"
)]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn threads_that_need_not_overlap_work(#[case] code: &str, #[case] answer: &str) {
    assert_eq!(output_of(&file_of(code).unwrap(), ""), answer);
}
