//! Follows the folders. Any event is only a hint to scan again, and a slow poll covers NFS, which sends none.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Library, Project, Scanner};

/// Lets an editor's save, or a checkout, finish.
const SETTLE: Duration = Duration::from_millis(60);
const POLL: Duration = Duration::from_secs(2);
/// A large project is polled less often, so that polling takes a thousandth of a core.
const REST_PER_SCAN: u32 = 1000;
const SLOWEST_POLL: Duration = Duration::from_secs(60);

/// Reports the library at once and at each change, until `report` returns false. It blocks.
pub fn follow(project: &Project, mut report: impl FnMut(Library) -> bool) {
    let mut scanner = Scanner::new(project.clone());
    if !scanner.scan().is_none_or(&mut report) {
        return;
    }
    let (hint, hints) = mpsc::sync_channel(1);
    let notice = hint.clone();
    // A scan opens files, so opens must not count as hints.
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(move |_| _ = notice.try_send(()), config).ok();
    let mut hinted = true;
    loop {
        // A folder that was replaced, or has just appeared, needs a new watch.
        for folder in [&project.scenarios, &project.topologies(), &project.root]
            .into_iter()
            .filter(|_| hinted)
        {
            if let Some((watcher, folder)) = watcher.as_mut().zip(nearest_existing(folder)) {
                let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
            }
        }
        let began = Instant::now();
        let library = scanner.scan();
        let rest = (began.elapsed() * REST_PER_SCAN).clamp(POLL, SLOWEST_POLL);
        if !library.is_none_or(&mut report) {
            return;
        }
        hinted = hints.recv_timeout(rest).is_ok();
        if hinted {
            std::thread::sleep(SETTLE);
            let _ = hints.try_recv();
        }
    }
}

fn nearest_existing(folder: &Path) -> Option<PathBuf> {
    std::path::absolute(folder.join("."))
        .ok()?
        .ancestors()
        .find(|path| path.is_dir())
        .map(Path::to_owned)
}
