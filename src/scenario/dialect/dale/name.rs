//! The two ways in which a Dale file names a member: by a name path, or as a block's contract.

use jsonc_parser::ast::Value as Node;

use crate::model::segments;
use crate::scenario::reader::{Fields, Reader};
use crate::scenario::{Name, NameKind};

/// A name path, which stands under `key`.
pub fn path(reader: &mut Reader, node: &Node, key: &str) -> Option<Name> {
    let (text, span) = reader.filled_text(node, key)?;
    if let Err(mistake) = segments(&text) {
        reader.findings.add_error(span, mistake);
        return None;
    }

    Some(Name {
        text,
        span,
        kind: NameKind::Path,
    })
}

/// The list of name paths under an optional key.
pub fn paths(reader: &mut Reader, fields: Fields, key: &str) -> Vec<Name> {
    let nodes = reader.list(fields, key);
    nodes
        .iter()
        .filter_map(|node| path(reader, node, key))
        .collect()
}

/// The contract that `logicBlock` and `contract` name, or its `field`.
pub fn contract(reader: &mut Reader, fields: Fields) -> Option<Name> {
    let block = reader.required_text(fields, "logicBlock");
    let contract = reader.required_text(fields, "contract");
    let field = field_path(reader, fields);

    let (block, block_span) = block?;
    let (contract, contract_span) = contract?;
    let text = match &field {
        Some(field) => [block.as_str(), &contract, field].join("."),
        None => [block.as_str(), &contract].join("."),
    };

    Some(Name {
        text,
        span: block_span.union(contract_span),
        kind: NameKind::Contract {
            block,
            contract,
            field,
        },
    })
}

fn field_path(reader: &mut Reader, fields: Fields) -> Option<String> {
    let (field, span) = reader.filled_text(fields.get("field")?, "field")?;
    if field.split('.').any(|segment| segment.trim().is_empty()) {
        let problem = format!("'{field}' is not a field path");
        reader.error_at(span, problem, "write it like limits.activePower");
    }
    Some(field)
}
