//! The DevHost's rules for the `id` of a scenario or a topology.

use super::reader::{Fields, Reader};

/// Checks a file's `id` against the rules, and against the file's name.
pub fn check(reader: &mut Reader, root: Fields, file_stem: &str) {
    let Some((id, span)) = reader.required_text(root, "id") else {
        return;
    };

    if !is_well_formed(&id) {
        let fix = "use ASCII letters, digits and ._- , start with a letter or digit, \
                   and have no '..'";
        reader.error_at(span, format!("'{id}' cannot be an id"), fix);
    } else if id.eq_ignore_ascii_case("schema") {
        reader.error_at(
            span,
            "the host reserves the id 'schema'",
            "rename the file and its id",
        );
    } else if id != file_stem {
        let problem = format!("the id '{id}' differs from the file's name");
        reader.error_at(
            span,
            problem,
            format!("write \"{file_stem}\", or rename the file"),
        );
    }
}

fn is_well_formed(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        && !id.contains("..")
}
