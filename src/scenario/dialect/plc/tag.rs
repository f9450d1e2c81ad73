//! The tag that an entry of a PLC scenario names.

use crate::scenario::reader::{Fields, Reader};
use crate::scenario::{Name, NameKind};

/// The tag under the entry's `path`.
pub fn read(reader: &mut Reader, entry: Fields) -> Option<Name> {
    let (text, span) = reader.required_text(entry, "path")?;

    // A backslash between folders is read as an escape, such as `\t`.
    if text.contains(char::is_control) {
        reader.error_at(
            span,
            "this tag path holds a control character",
            "separate folders with /",
        );
    } else if text.trim() != text {
        reader.warning_at(
            span,
            "this tag path begins or ends with a space",
            "remove the space",
        );
    }

    Some(Name {
        text,
        span,
        kind: NameKind::Tag,
    })
}
