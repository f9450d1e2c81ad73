//! Name paths. The graph decides what each segment means, never the count of dots.

use std::sync::LazyLock;

use serde_json::Value;

use super::{Block, Graph, Kind, MemberId, Mistake, Schema, mask};
use crate::text::suggest;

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
        self.fields.iter().fold(value, |value, name| {
            field(value, name).unwrap_or(&Value::Null)
        })
    }
}

/// A field of a struct value, in any letter case.
pub fn field<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    let fields = value.as_object()?;
    fields.get(name).or_else(|| {
        fields
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    })
}

/// Splits a path that has the right shape, whatever graph it is meant for.
pub fn segments(path: &str) -> Result<Vec<&str>, Mistake> {
    let segments: Vec<&str> = path.split('.').collect();
    if segments.len() < 2 || segments.iter().any(|segment| segment.trim().is_empty()) {
        let fix = "write Block.Member or Block.Service.Member, then any struct fields";
        return Err(Mistake::new(format!("'{path}' is not a name path"), fix));
    }
    Ok(segments)
}

impl Graph {
    /// Resolves a name path as the host's runner does.
    pub fn resolve(&self, path: &str) -> Result<Address, Mistake> {
        let segments = segments(path)?;
        let block = self.named_block(segments[0])?;
        let members = || {
            self.members_of(block)
                .filter(|(_, member)| member.contract().is_none())
        };
        let qualified =
            segments.len() > 2 && block.services.iter().any(|service| service == segments[1]);
        if qualified && members().any(|(_, member)| member.name == segments[1]) {
            let problem = format!(
                "'{path}' is ambiguous: '{}' is both a service and a member",
                segments[1]
            );
            return Err(Mistake::new(problem, "rename the service or the member"));
        }
        let (name, fields) = if qualified {
            (segments[2], &segments[3..])
        } else {
            (segments[1], &segments[2..])
        };
        let in_scope =
            || members().filter(|(_, member)| !qualified || member.service == segments[1]);
        let found: Vec<_> = in_scope()
            .filter(|(_, member)| member.name == name)
            .collect();
        match found[..] {
            [(member, found)] => Ok(Address {
                member,
                fields: follow(&found.schema, name, fields)?,
            }),
            [] => {
                let owner = segments[..1 + usize::from(qualified)].join(".");
                let services = block
                    .services
                    .iter()
                    .map(String::as_str)
                    .filter(|_| !qualified && segments.len() > 2);
                let fix = match self.contract(&block.name, name) {
                    Ok(_) => "that is a contract: use serviceProviderSet or serviceProviderExpect"
                        .to_owned(),
                    Err(_) => suggest(
                        name,
                        in_scope()
                            .map(|(_, member)| member.name.as_str())
                            .chain(services),
                    ),
                };
                Err(Mistake::new(
                    format!("'{owner}' has no member '{name}'"),
                    fix,
                ))
            }
            _ => {
                let paths: Vec<&str> = found
                    .iter()
                    .map(|(_, member)| member.path.as_str())
                    .collect();
                let problem = format!("'{path}' is ambiguous: several services have '{name}'");
                Err(Mistake::new(
                    problem,
                    format!("write {}", paths.join(" or ")),
                ))
            }
        }
    }

    pub fn contract(&self, block: &str, name: &str) -> Result<MemberId, Mistake> {
        let found = self.named_block(block)?;
        let contracts = || {
            self.members_of(found)
                .filter(|(_, member)| member.contract().is_some())
        };
        contracts()
            .find(|(_, member)| member.name == name)
            .map(|(id, _)| id)
            .ok_or_else(|| {
                let fix = suggest(name, contracts().map(|(_, member)| member.name.as_str()));
                Mistake::new(format!("'{block}' has no contract '{name}'"), fix)
            })
    }

    /// Resolves anything that [`Graph::path`] gives: a name path, a contract or a tag.
    pub fn find(&self, path: &str) -> Result<Address, Mistake> {
        if let Some(member) = self.by_path.get(path).copied().or_else(|| self.tag(path)) {
            return Ok(member.into());
        }
        if self.blocks.is_empty() {
            let fix = suggest(path, self.members().map(|(_, member)| member.path.as_str()));
            return Err(Mistake::new(format!("nothing is named '{path}'"), fix));
        }
        self.resolve(path)
            .or_else(|error| match path.split('.').collect::<Vec<_>>()[..] {
                [block, contract, ref fields @ ..] => {
                    let member = self.contract(block, contract).map_err(|_| error)?;
                    Ok(Address {
                        member,
                        fields: fields.iter().map(|&field| field.to_owned()).collect(),
                    })
                }
                _ => Err(error),
            })
    }

    /// The one spelling of an address that pins and evidence use.
    pub fn path(&self, address: &Address) -> String {
        join(&self[address.member].path, &address.fields)
    }

    /// The member's own name and the fields, without block or service.
    pub fn short_name(&self, address: &Address) -> String {
        join(&self[address.member].name, &address.fields)
    }

    pub fn schema(&self, address: &Address) -> &Schema {
        static UNKNOWN: LazyLock<Schema> = LazyLock::new(|| Schema {
            nullable: true,
            ..Schema::default()
        });
        let whole = &self[address.member].schema;
        address
            .fields
            .iter()
            .try_fold(whole, |schema, name| schema.field(name))
            .unwrap_or(&UNKNOWN)
    }

    /// Whether the address is write-only, or lies inside something that is.
    pub fn is_secret(&self, address: &Address) -> bool {
        let mut schema = &self[address.member].schema;
        for name in &address.fields {
            match schema.field(name) {
                Some(field) if !schema.write_only => schema = field,
                _ => break,
            }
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
        fn descend(schema: &Schema, at: &Address, found: &mut Vec<Address>) {
            for (key, field) in &schema.fields {
                let mut inner = at.clone();
                inner.fields.push(recase(key, char::to_ascii_uppercase));
                descend(field, &inner, found);
                found.extend((!field.kind.is_compound()).then_some(inner));
            }
        }
        let mut found = vec![member.into()];
        descend(&self[member].schema, &member.into(), &mut found);
        found
    }

    fn named_block(&self, name: &str) -> Result<&Block, Mistake> {
        self.block(name).ok_or_else(|| {
            let fix = suggest(name, self.blocks.iter().map(|block| block.name.as_str()));
            Mistake::new(format!("this topology has no block '{name}'"), fix)
        })
    }
}

/// Checks a field path against the schema, and gives it with capitals, as authors write it.
fn follow<'a>(
    mut schema: &Schema,
    mut owner: &'a str,
    fields: &[&'a str],
) -> Result<Vec<String>, Mistake> {
    for name in fields {
        if schema.kind != Kind::Struct {
            let problem = format!("'{owner}' is not a struct, so it has no field '{name}'");
            return Err(Mistake::new(problem, format!("end the path at '{owner}'")));
        }
        let key = recase(name, char::to_ascii_lowercase);
        let Some((_, inner)) = schema.fields.iter().find(|(known, _)| *known == key) else {
            let known: Vec<_> = schema
                .fields
                .iter()
                .map(|(key, _)| recase(key, char::to_ascii_uppercase))
                .collect();
            let fix = suggest(name, known.iter().map(String::as_str));
            return Err(Mistake::new(
                format!("'{owner}' has no field '{name}'"),
                fix,
            ));
        };
        (schema, owner) = (inner, name);
    }
    if !fields.is_empty() && schema.kind.is_compound() {
        let problem = format!("the field '{owner}' is {}", schema.kind.noun());
        return Err(Mistake::new(
            problem,
            "a field path must end in a number, a boolean or text",
        ));
    }
    Ok(fields
        .iter()
        .map(|name| recase(name, char::to_ascii_uppercase))
        .collect())
}

fn recase(name: &str, case: fn(&char) -> char) -> String {
    name.chars()
        .enumerate()
        .map(|(index, c)| if index == 0 { case(&c) } else { c })
        .collect()
}

fn join(start: &str, fields: &[String]) -> String {
    fields
        .iter()
        .fold(start.to_owned(), |path, field| path + "." + field)
}
