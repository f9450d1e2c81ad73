//! An advisory lock on one host's port. It works between the users of a machine, and dies with its
//! process.
//!
//! The first line of the lock's file says who holds it. Someone who takes the host over adds a
//! second line with their name, which tells the holder to let go.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tracing::{debug, info};

use crate::target::{Url, shared_file};
use crate::text::fit;

/// How often a holder looks whether the host has been taken over.
const POLL: Duration = Duration::from_millis(100);
/// Long enough for someone who only looks, or who is on their way out, to let go.
const COURTESY: Duration = Duration::from_millis(30);
/// How long a takeover waits for the holder. One that is suspended never lets go, and the reset
/// ends its run all the same.
const HANDOVER: Duration = Duration::from_secs(3);

/// How a kind of host is locked.
#[derive(Clone, Copy)]
pub struct LockRules {
    /// The word for this kind of host in the name of the lock's file.
    pub kind: &'static str,
    /// Such a host is never used without its lock, and never taken over, since the run that it was
    /// taken from would leave equipment part of the way.
    pub moves_equipment: bool,
}

/// What to do if someone else holds the lock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IfBusy {
    GiveUp,
    TakeOver,
}

/// How the host was come by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Acquired {
    Free,
    /// Someone else's run was on it, so it is in no known state.
    TakenOver,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{taker} took {host} over with --restart")]
pub struct Takeover {
    taker: String,
    host: String,
}

#[derive(Debug, thiserror::Error)]
pub enum LockError {
    #[error("{host} is busy: {holder}. Wait, or take it over with --restart")]
    Busy { host: String, holder: String },
    #[error("{host} is busy: {holder}. Wait until that has ended")]
    EquipmentBusy { host: String, holder: String },
    #[error(
        "the lock for {host} cannot be taken, so nothing would keep a second run off the \
         equipment. {}: {error}. Remove it, or let every user write to it",
        path.display()
    )]
    Unusable {
        host: String,
        path: PathBuf,
        error: io::Error,
    },
    #[error(transparent)]
    TakenOver(Takeover),
}

pub struct HostLock {
    /// `None` for a host that needs no lock.
    path: Option<PathBuf>,
    /// The host's name and port, for messages.
    host: String,
    rules: LockRules,
    held: Option<File>,
    /// Once the host has been taken from us, we never ask for it again.
    takeover: Option<Takeover>,
}

impl HostLock {
    /// The lock of the host at `url`. It is not held yet.
    pub fn new(url: &Url, rules: LockRules) -> Self {
        let mut lock = Self::private(url, rules);
        lock.path = Some(shared_file::path(rules.kind, url, "lock"));
        lock
    }

    /// A lock that is always free, for a host that runs inside this process.
    pub fn private(url: &Url, rules: LockRules) -> Self {
        let name = url.host_str().unwrap_or_default();
        let port = url.port_or_known_default().unwrap_or_default();

        Self {
            path: None,
            host: format!("{name}:{port}"),
            rules,
            held: None,
            takeover: None,
        }
    }

    /// Whether the host runs inside this process, as only a demo does.
    pub fn is_private(&self) -> bool {
        self.path.is_none()
    }

    /// Takes the lock. Others are told that we are running `purpose`.
    pub async fn acquire(&mut self, purpose: &str, if_busy: IfBusy) -> Result<Acquired, LockError> {
        if let Some(takeover) = &self.takeover {
            return Err(LockError::TakenOver(takeover.clone()));
        }
        let Some(path) = self.path.clone() else {
            return Ok(Acquired::Free);
        };

        let opened = match self.held.take() {
            Some(file) => Ok(file),
            None => shared_file::open(&path),
        };
        let locked = match opened {
            Ok(file) => self.lock(file, purpose, if_busy).await,
            Err(error) => Err(error),
        };

        match locked {
            Ok(Some(acquired)) => {
                debug!(host = self.host, purpose, ?acquired, "took the lock");
                Ok(acquired)
            }
            Ok(None) => Err(self.busy()),
            Err(error) if self.rules.moves_equipment => Err(LockError::Unusable {
                host: self.host.clone(),
                path,
                error,
            }),
            // The check of the clock still guards such a host, as it does across machines.
            Err(error) => {
                info!(host = self.host, %error, "going on without a lock, which cannot be taken");
                Ok(Acquired::Free)
            }
        }
    }

    /// `None` if someone else has the host, and keeps it.
    async fn lock(
        &mut self,
        mut file: File,
        purpose: &str,
        if_busy: IfBusy,
    ) -> io::Result<Option<Acquired>> {
        let user = whoami::username().unwrap_or_default();
        let me = format!("{user} {}", own_process());

        let mut acquired = Acquired::Free;
        if !lock_within(&file, COURTESY).await? {
            if if_busy == IfBusy::GiveUp || self.rules.moves_equipment {
                return Ok(None);
            }

            acquired = Acquired::TakenOver;
            let _ = writeln!(file, "{me}");
            if !lock_within(&file, HANDOVER).await? {
                info!(host = self.host, "the holder did not let go of the lock");
                return Ok(Some(acquired));
            }
        }

        // The lock holds without these words, which only tell others who has it.
        let purpose = fit(purpose, 100);
        let since = jiff::Timestamp::now().strftime("%H:%M:%S UTC");
        if file.set_len(0).is_ok() {
            let _ = writeln!(file, "{me} is running {purpose} since {since}");
        }

        self.held = Some(file);
        Ok(Some(acquired))
    }

    fn busy(&self) -> LockError {
        let host = self.host.clone();
        let holder = self.holders_line();
        info!(host, holder, "someone else holds the lock");

        if self.rules.moves_equipment {
            LockError::EquipmentBusy { host, holder }
        } else {
            LockError::Busy { host, holder }
        }
    }

    pub fn release(&mut self) {
        if let Some(file) = self.held.take() {
            // A child process that is just being started may share the file, so closing it is not
            // enough.
            let _ = file.unlock();
            debug!(host = self.host, "released the lock");
        }
    }

    /// Who is running what, if another process holds the lock.
    pub fn holder(&self) -> Option<String> {
        let path = self.path.as_ref().filter(|path| path.is_file())?;
        let file = File::open(path).ok()?;
        if !matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)) {
            return None;
        }

        let holder = self.holders_line();
        if holder.contains(&own_process()) {
            return None;
        }
        Some(holder)
    }

    /// Waits until someone takes the host over, and then lets go for good.
    pub async fn taken_over(&mut self) -> Takeover {
        while self.held.is_some() {
            sleep(POLL).await;
            let Some(taker) = self.line(1).filter(|taker| !taker.is_empty()) else {
                continue;
            };

            info!(host = self.host, taker, "the host was taken over");
            self.release();
            let host = self.host.clone();
            return self.takeover.insert(Takeover { taker, host }).clone();
        }
        std::future::pending().await
    }

    fn holders_line(&self) -> String {
        // On Windows a lock keeps readers out, so the line may not be known.
        self.line(0)
            .unwrap_or_else(|| "another stepdeck is running a scenario".to_owned())
    }

    fn line(&self, index: usize) -> Option<String> {
        let text = shared_file::read(self.path.as_ref()?).ok()?;
        let line = text.lines().nth(index)?;
        Some(fit(line, 200))
    }
}

impl Drop for HostLock {
    fn drop(&mut self) {
        self.release();
    }
}

/// How a lock's file names this process.
fn own_process() -> String {
    format!("(pid {})", std::process::id())
}

/// False if someone else still holds the lock after `patience`.
async fn lock_within(file: &File, patience: Duration) -> io::Result<bool> {
    let deadline = Instant::now() + patience;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Ok(false),
            Err(TryLockError::WouldBlock) => sleep(COURTESY / 3).await,
        }
    }
}
