//! An address, which is a member or a field inside one, and what a graph knows about it.

use std::sync::LazyLock;

use serde_json::Value;

use super::{Graph, MemberId, Schema, field, mask};
use crate::text::upper_first;

/// The schema of a field that its member's schema does not describe.
static UNKNOWN: LazyLock<Schema> = LazyLock::new(|| Schema {
    nullable: true,
    ..Schema::default()
});

/// A resolved path: a member, and the struct fields to follow inside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub member: MemberId,
    pub fields: Vec<String>,
}

impl From<MemberId> for Address {
    fn from(member: MemberId) -> Self {
        Self {
            member,
            fields: Vec::new(),
        }
    }
}

impl Address {
    /// The addressed part of the member's value. A null struct on the way reads as null.
    pub fn pick<'a>(&self, value: &'a Value) -> &'a Value {
        let mut part = value;
        for name in &self.fields {
            part = field(part, name).unwrap_or(&Value::Null);
        }
        part
    }

    /// Whether `other` is this address, or a field inside it.
    pub fn contains(&self, other: &Self) -> bool {
        self.member == other.member && other.fields.starts_with(&self.fields)
    }

    /// `start`, then each field after a dot.
    fn spelt_from(&self, start: &str) -> String {
        let mut path = start.to_owned();
        for name in &self.fields {
            path.push('.');
            path.push_str(name);
        }
        path
    }
}

impl Graph {
    /// The one spelling of an address that pins and evidence use.
    pub fn path(&self, address: &Address) -> String {
        address.spelt_from(&self[address.member].path)
    }

    /// The member's own name and the fields, without block or service.
    pub fn short_name(&self, address: &Address) -> String {
        address.spelt_from(&self[address.member].name)
    }

    /// The schema of the addressed part. One that is not known admits any value.
    pub fn schema(&self, address: &Address) -> &Schema {
        let mut schema = &self[address.member].schema;
        for name in &address.fields {
            let Some(field) = schema.field(name) else {
                return &UNKNOWN;
            };
            schema = field;
        }
        schema
    }

    /// Whether the address is write-only, or lies inside something that is.
    pub fn is_secret(&self, address: &Address) -> bool {
        let mut schema = &self[address.member].schema;
        for name in &address.fields {
            if schema.write_only {
                return true;
            }
            let Some(field) = schema.field(name) else {
                return false;
            };
            schema = field;
        }
        schema.write_only
    }

    /// A value that was found at `address`, with its write-only parts hidden.
    pub fn masked(&self, address: &Address, value: Value) -> Value {
        if self.is_secret(address) {
            return mask::whole(value);
        }
        mask::secrets(self.schema(address), value)
    }

    /// The member itself, then each scalar field inside it.
    pub fn addresses(&self, member: MemberId) -> Vec<Address> {
        let whole = Address::from(member);
        let mut found = vec![whole.clone()];
        collect_scalar_fields(&self[member].schema, &whole, &mut found);
        found
    }
}

fn collect_scalar_fields(schema: &Schema, parent: &Address, found: &mut Vec<Address>) {
    for (key, field) in &schema.fields {
        let mut address = parent.clone();
        address.fields.push(upper_first(key));

        collect_scalar_fields(field, &address, found);
        if !field.kind.is_compound() {
            found.push(address);
        }
    }
}
