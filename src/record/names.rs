//! Ids, and the names of the files and folders that runs are kept in.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// An id for a run or a verdict.
pub fn unique_id() -> String {
    format!("{:012x}", fastrand::u64(..1 << 48))
}

/// A scenario id as one folder name. An id in a run file from elsewhere could hold anything.
pub fn folder_name(id: &str) -> String {
    let mut name = String::new();
    for character in id.chars() {
        let is_reserved = character.is_control() || r#"/\:*?"<>|"#.contains(character);
        let would_hide = name.is_empty() && character == '.';
        name.push(if is_reserved || would_hide {
            '_'
        } else {
            character
        });
    }

    if name.is_empty() {
        name.push('_');
    }
    name
}

/// The time that puts a run file in order among the others of its scenario, if its name has one.
pub fn time_in_name(path: &Path) -> Option<Timestamp> {
    let (time, _) = path.file_name()?.to_str()?.split_once('-')?;
    let civil = jiff::civil::DateTime::strptime("%Y%m%dT%H%M%S%.fZ", time).ok()?;
    TimeZone::UTC.to_timestamp(civil).ok()
}

/// The id of the run in a file, by the file's name.
pub fn run_id(path: &Path) -> Option<&str> {
    let (_, id) = path.file_stem()?.to_str()?.rsplit_once('-')?;
    Some(id)
}
