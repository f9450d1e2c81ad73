//! Finds the user's editor, and opens it at a line of a file.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::Command;

const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

pub struct Editor {
    program: String,
    arguments: Vec<String>,
}

impl Editor {
    /// The editor that `VISUAL` names, or else `EDITOR`, or else the one that the system comes
    /// with.
    pub fn of_user() -> io::Result<Self> {
        for variable in ["VISUAL", "EDITOR"] {
            let command_line = std::env::var(variable).unwrap_or_default();
            let words = shell_words::split(&command_line).map_err(io::Error::other)?;

            if let Some((program, arguments)) = words.split_first() {
                return Ok(Self {
                    program: program.clone(),
                    arguments: arguments.to_vec(),
                });
            }
        }

        Ok(Self {
            program: DEFAULT_EDITOR.to_owned(),
            arguments: Vec::new(),
        })
    }

    /// Waits until the editor is closed. Its exit code is ignored, since the file is read again
    /// whatever became of it.
    pub fn open(&self, file: &Path, line: usize) -> io::Result<()> {
        // An absolute path cannot be taken for an option.
        let file = std::path::absolute(file)?;

        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command.args(place_arguments(&self.program, &file, line));

        match command.status() {
            Ok(_) => Ok(()),
            Err(error) => Err(io::Error::other(format!(
                "{}: {error}. Set $EDITOR",
                self.program
            ))),
        }
    }
}

/// The arguments that name a line of a file, in the form that this editor takes.
fn place_arguments(program: &str, file: &Path, line: usize) -> Vec<OsString> {
    let mut file_and_line = OsString::from(file);
    file_and_line.push(format!(":{line}"));

    match Path::new(program).file_stem().and_then(OsStr::to_str) {
        Some("code" | "codium") => vec!["--goto".into(), file_and_line],
        Some("hx" | "subl" | "zed") => vec![file_and_line],
        Some("notepad") => vec![file.into()],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        let arguments = |program| place_arguments(program, Path::new("/a.json"), 7);

        assert_eq!(arguments("/usr/bin/code"), ["--goto", "/a.json:7"]);
        assert_eq!(arguments("hx"), ["/a.json:7"]);
        assert_eq!(arguments("notepad.exe"), ["/a.json"]);
        assert_eq!(arguments("nano"), ["+7", "/a.json"]);
    }
}
