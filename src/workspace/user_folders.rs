//! The folders that belong to the user, and not to any project.

use std::path::PathBuf;

use etcetera::BaseStrategy;

const FOLDER: &str = "stepdeck";

/// Where the user's own settings and themes are. `None` if there is no home directory.
pub fn user_config() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.config_dir().join(FOLDER))
}

/// Where stepdeck keeps what has no place in a project. `None` if there is no home directory.
pub fn user_state() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    let state = folders.state_dir().unwrap_or_else(|| folders.data_dir());
    Some(state.join(FOLDER))
}
