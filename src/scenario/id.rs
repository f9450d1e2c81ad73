//! The DevHost's rules for the `id` of a scenario or a topology.

use super::reader::{Fields, Reader};

/// Checks a file's `id` against the rules, and against the file's name.
pub fn check(reader: &mut Reader, root: Fields, file_stem: &str) {
    let Some((id, span)) = reader.required_text(root, "id") else {
        return;
    };

    if !is_well_formed(&id) {
        let fix = "use only ASCII letters, digits, '.', '_' and '-'. Start with a letter or digit, \
                   and have no '..'";
        reader.error_at(span, format!("'{id}' cannot be an id"), fix);
    } else if is_reserved(&id) {
        reader.error_at(
            span,
            "the host reserves the id 'schema'",
            "rename the file and its id",
        );
    } else if id != file_stem {
        let problem = format!("the id '{id}' differs from the file's name");
        reader.error_at(span, problem, fix_for_mismatch(file_stem));
    }
}

/// The file's name is offered as the id only if it can be one.
fn fix_for_mismatch(file_stem: &str) -> String {
    if is_well_formed(file_stem) && !is_reserved(file_stem) {
        format!("write \"{file_stem}\", or rename the file")
    } else {
        "rename the file, since its name cannot be an id".to_owned()
    }
}

fn is_reserved(id: &str) -> bool {
    id.eq_ignore_ascii_case("schema")
}

fn is_well_formed(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        && !id.contains("..")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_offered_as_the_id_only_if_it_can_be_one() {
        assert!(fix_for_mismatch("warm-up").starts_with("write \"warm-up\""));

        for stem in ["my test", "schema", "Schema", "a..b", "-a", ""] {
            assert!(fix_for_mismatch(stem).starts_with("rename the file"));
        }
    }
}
