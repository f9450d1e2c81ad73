//! Copies through the terminal, with OSC 52, so that it also works over SSH.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use crossterm::clipboard::CopyToClipboard;
use crossterm::execute;

/// Success means that the text was sent. Nothing confirms that it has reached a clipboard.
pub fn copy(text: String) -> io::Result<()> {
    execute!(io::stdout(), CopyToClipboard::to_clipboard_from(&text))?;

    // By default tmux drops OSC 52, so its own buffer is filled too. The player does not wait for
    // that, since a tmux that hangs would take the screen with it.
    if std::env::var_os("TMUX").is_some() {
        std::thread::spawn(move || fill_tmux_buffer(&text));
    }
    Ok(())
}

fn fill_tmux_buffer(text: &str) -> io::Result<()> {
    let mut tmux = Command::new("tmux")
        .args(["load-buffer", "-w", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;

    // The process is waited for even if it takes no text, so that it leaves no zombie.
    if let Some(mut input) = tmux.stdin.take() {
        let _ = input.write_all(text.as_bytes());
    }
    tmux.wait()?;
    Ok(())
}
