//! Finds changes by looking again and again, where the file system sends no events.
//!
//! notify's own poller compares whole seconds, and would miss a second save within one.

use notify::event::{CreateKind, DataChange, ModifyKind, RemoveKind};
use notify::{Event, EventKind};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(200);

/// A folder's entries, with the time and the size of each one that is a file.
type Listing = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

pub(super) struct Poller(Arc<Mutex<BTreeMap<PathBuf, Listing>>>);

impl Poller {
    pub(super) fn start(on_event: impl Fn(Event) + Send + 'static) -> Self {
        let folders = Arc::<Mutex<BTreeMap<PathBuf, Listing>>>::default();
        let shared = Arc::clone(&folders);
        thread::spawn(move || {
            loop {
                thread::sleep(INTERVAL);
                let mut events = Vec::new();
                for (folder, old) in &mut *shared.lock().unwrap_or_else(PoisonError::into_inner) {
                    let new = listing(folder);
                    events.extend(differences(old, &new));
                    *old = new;
                }
                // Together, so that they count as one save.
                events.into_iter().for_each(&on_event);
            }
        });
        Self(folders)
    }

    /// Watches `folder`, and nothing below it.
    pub(super) fn watch(&self, folder: &Path) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(folder.into(), listing(folder));
    }
}

/// Whether `folder` is on a file system whose changes may come from another system, as those under
/// WSL's `/mnt/c` do. Linux then sends no events.
#[cfg(target_os = "linux")]
pub(super) fn is_needed(folder: &Path) -> bool {
    // The kernel's numbers for 9P, WSL 1's drives, FUSE, VirtualBox's folders, NFS, CIFS and SMB2.
    const REMOTE: [u32; 7] =
        [0x0102_1997, 0x5346_4846, 0x6573_5546, 0x786f_4256, 0x6969, 0xff53_4d42, 0xfe53_4d42];
    rustix::fs::statfs(folder).is_ok_and(|system| REMOTE.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn is_needed(_: &Path) -> bool {
    false
}

fn listing(folder: &Path) -> Listing {
    let stamp = |path: &Path| {
        let file = path.metadata().ok().filter(|it| it.is_file())?;
        Some((file.modified().ok()?, file.len()))
    };
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.map(|path| (path.clone(), stamp(&path))).collect()
}

fn differences(old: &Listing, new: &Listing) -> Vec<Event> {
    let gone = old.keys().filter(|path| !new.contains_key(*path));
    let gone = gone.map(|path| (EventKind::Remove(RemoveKind::Any), path));
    let written = new.iter().filter_map(|(path, stamp)| match old.get(path) {
        None => Some((EventKind::Create(CreateKind::Any), path)),
        Some(known) => {
            (known != stamp).then_some((EventKind::Modify(ModifyKind::Data(DataChange::Any)), path))
        }
    });
    gone.chain(written).map(|(kind, path)| Event::new(kind).add_path(path.clone())).collect()
}
