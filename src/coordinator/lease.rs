//! An advisory lock on one host's port. It works between the users of a machine, and dies with its process.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::host::{Url, is_loopback};
use crate::text::{digest, fit};

const POLL: Duration = Duration::from_millis(100);
/// Long enough for someone who only looks, or who is on their way out, to let go.
const COURTESY: Duration = Duration::from_millis(30);
/// A holder that is suspended never lets go. The reset ends its run all the same.
const HANDOVER: Duration = Duration::from_secs(3);

/// The file's first line says who holds it. A second line says who has taken the host from them.
pub struct Lease {
    path: Option<PathBuf>,
    name: String,
    held: Option<File>,
    displaced: Option<String>,
}

impl Lease {
    /// `kind` keeps a DevHost and a gateway apart where one port serves both, as the demo's does.
    pub fn new(kind: &str, url: &Url, private: bool) -> Self {
        let (host, port) = (
            url.host_str().unwrap_or_default(),
            url.port_or_known_default().unwrap_or_default(),
        );
        let key = if is_loopback(url) {
            port.to_string()
        } else {
            format!("{}-{port}", &digest([host])[..12])
        };
        // The temporary folder that the environment names is often the user's own.
        let folder = if cfg!(unix) {
            PathBuf::from("/tmp")
        } else {
            std::env::temp_dir()
        };
        let path = (!private).then(|| folder.join(format!("stepdeck-{kind}-{key}.lock")));
        Self {
            path,
            name: format!("{host}:{port}"),
            held: None,
            displaced: None,
        }
    }

    /// Takes the lock for `what`, or says who has it. True if that meant taking it from someone.
    pub async fn acquire(&mut self, what: &str, take_over: bool) -> Result<bool, String> {
        if let Some(why) = &self.displaced {
            return Err(why.clone());
        }
        // Where no lock can be had, the clock check is the only guard, as it is across machines.
        let Some(mut file) = self.held.take().or_else(|| open(self.path.as_ref()?).ok()) else {
            return Ok(false);
        };
        let me = format!(
            "{} (pid {})",
            whoami::username().unwrap_or_default(),
            std::process::id()
        );
        let is_taken = !lock_within(&file, COURTESY).await;
        if is_taken && !take_over {
            return Err(format!(
                "{} is busy: {}. Wait, or take it over with --restart",
                self.name,
                self.line(0)
            ));
        } else if is_taken {
            let _ = writeln!(file, "{me}");
            if !lock_within(&file, HANDOVER).await {
                return Ok(true);
            }
        }
        let since = jiff::Timestamp::now().strftime("%H:%M:%S UTC");
        let _ = file
            .set_len(0)
            .and_then(|()| writeln!(file, "{me} is running {} since {since}", fit(what, 100)));
        self.held = Some(file);
        Ok(is_taken)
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
            .and_then(|path| fs::read_to_string(path).ok());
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

impl Drop for Lease {
    fn drop(&mut self) {
        self.release();
    }
}

/// Linux refuses to open another user's file in /tmp with the flag to create it, so opening comes apart from creating.
fn open(path: &Path) -> io::Result<File> {
    let _created = File::create_new(path);
    #[cfg(unix)]
    if let Ok(file) = _created {
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))?;
    }
    if !fs::symlink_metadata(path)?.is_file() {
        return Err(io::Error::other("not a plain file"));
    }
    File::options().read(true).append(true).open(path)
}

async fn lock_within(file: &File, patience: Duration) -> bool {
    let deadline = Instant::now() + patience;
    while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        if Instant::now() >= deadline {
            return false;
        }
        sleep(COURTESY / 3).await;
    }
    true
}
