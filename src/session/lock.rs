//! An advisory lock on one host's port. It works between the users of a machine, and dies with its process.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Host;
use crate::target::shared_file;
use crate::text::fit;

const POLL: Duration = Duration::from_millis(100);
/// Long enough for someone who only looks, or who is on their way out, to let go.
const COURTESY: Duration = Duration::from_millis(30);
/// A holder that is suspended never lets go. The reset ends its run all the same.
const HANDOVER: Duration = Duration::from_secs(3);

/// The file's first line says who holds it. A second line says who has taken the host from them.
pub struct HostLock {
    path: Option<PathBuf>,
    name: String,
    /// A gateway moves equipment, so it is never used without its lock, and never taken over.
    is_gateway: bool,
    held: Option<File>,
    displaced: Option<String>,
}

enum Locking {
    Locked,
    TakenOver,
    Busy,
}

impl HostLock {
    /// A `private` host runs inside this process, and needs no lock.
    pub fn new(host: &Host, private: bool) -> Self {
        let url = host.url();
        let is_gateway = matches!(host, Host::Gateway(_));
        let kind = if is_gateway { "gateway" } else { "devhost" };

        Self {
            path: (!private).then(|| shared_file::path(kind, url, "lock")),
            name: format!(
                "{}:{}",
                url.host_str().unwrap_or_default(),
                url.port_or_known_default().unwrap_or_default()
            ),
            is_gateway,
            held: None,
            displaced: None,
        }
    }

    /// Takes the lock for `what`, or says why not. True if that meant taking it from someone.
    pub async fn acquire(&mut self, what: &str, take_over: bool) -> Result<bool, String> {
        if let Some(why) = &self.displaced {
            return Err(why.clone());
        }
        let Some(path) = self.path.clone() else {
            return Ok(false);
        };

        let opened = match self.held.take() {
            Some(file) => Ok(file),
            None => shared_file::open(&path),
        };
        let locking = match opened {
            Ok(file) => self.lock(file, what, take_over).await,
            Err(error) => Err(error),
        };

        match locking {
            Ok(Locking::Locked) => Ok(false),
            Ok(Locking::TakenOver) => Ok(true),
            Ok(Locking::Busy) => Err(self.busy()),
            Err(error) if self.is_gateway => Err(format!(
                "the lock for {} cannot be taken, so nothing would keep a second run off the \
                 equipment. {}: {error}. Remove it, or let every user write to it",
                self.name,
                path.display()
            )),
            // The check of the clock still guards a DevHost, as it does across machines.
            Err(_) => Ok(false),
        }
    }

    async fn lock(&mut self, mut file: File, what: &str, take_over: bool) -> io::Result<Locking> {
        let user = whoami::username().unwrap_or_default();
        let me = format!("{user} (pid {})", std::process::id());

        let mut locking = Locking::Locked;
        if !lock_within(&file, COURTESY).await? {
            if !take_over || self.is_gateway {
                return Ok(Locking::Busy);
            }

            locking = Locking::TakenOver;
            let _ = writeln!(file, "{me}");
            if !lock_within(&file, HANDOVER).await? {
                return Ok(locking);
            }
        }

        // The lock holds without these words, which only tell others who has it.
        let since = jiff::Timestamp::now().strftime("%H:%M:%S UTC");
        let _ = file
            .set_len(0)
            .and_then(|()| writeln!(file, "{me} is running {} since {since}", fit(what, 100)));
        self.held = Some(file);
        Ok(locking)
    }

    fn busy(&self) -> String {
        let advice = if self.is_gateway {
            "Wait until that has ended"
        } else {
            "Wait, or take it over with --restart"
        };
        format!("{} is busy: {}. {advice}", self.name, self.line(0))
    }

    /// Whether the host runs inside this process, as only a demo does.
    pub(super) fn is_private(&self) -> bool {
        self.path.is_none()
    }

    pub fn release(&mut self) {
        // A child process that is just being started may share the file, so closing it is not enough.
        if let Some(file) = self.held.take() {
            let _ = file.unlock();
        }
    }

    /// Who is running what, if someone else holds the lock.
    pub fn holder(&self) -> Option<String> {
        let file = File::open(self.path.as_ref().filter(|path| path.is_file())?).ok()?;
        let holder =
            matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)).then(|| self.line(0));
        holder.filter(|holder| !holder.contains(&format!("(pid {})", std::process::id())))
    }

    /// Waits until someone takes the host over, and lets go for good.
    pub(super) async fn displacement(&mut self) -> String {
        while self.held.is_some() {
            sleep(POLL).await;
            let taker = self.line(1);
            if !taker.is_empty() {
                self.release();
                return self
                    .displaced
                    .insert(format!("{taker} took {} over with --restart", self.name))
                    .clone();
            }
        }
        std::future::pending().await
    }

    fn line(&self, number: usize) -> String {
        let text = self
            .path
            .as_ref()
            .and_then(|path| shared_file::read(path).ok());
        // A Windows lock keeps readers out.
        let unknown = if number == 0 {
            "another stepdeck is running a scenario"
        } else {
            ""
        };
        fit(
            text.as_deref()
                .and_then(|text| text.lines().nth(number))
                .unwrap_or(unknown),
            200,
        )
    }
}

impl Drop for HostLock {
    fn drop(&mut self) {
        self.release();
    }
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
