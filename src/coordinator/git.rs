//! What git knows about a project. Without git, or outside a repository, it knows nothing.

use std::path::Path;
use std::process::{Command, Stdio};

pub fn commit(folder: &Path) -> Option<String> {
    ask(folder, &["rev-parse", "--verify", "HEAD"])
}

pub fn user(folder: &Path) -> Option<String> {
    ask(folder, &["config", "user.name"])
}

fn ask(folder: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let answer = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    (output.status.success() && !answer.is_empty()).then_some(answer)
}
