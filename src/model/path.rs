//! Resolves name paths, such as `Block.Member` and `Block.Service.Member.Field`, to addresses.
//!
//! The graph decides what each segment means, never the count of dots.

use super::{Address, Block, Graph, Kind, Member, MemberId, Mistake, Schema};
use crate::text::{lower_first, suggest, upper_first};

/// Splits a path that has the right shape, whatever graph it is meant for.
pub fn segments(path: &str) -> Result<Vec<&str>, Mistake> {
    let segments: Vec<&str> = path.split('.').collect();
    let has_blank = segments.iter().any(|segment| segment.trim().is_empty());
    if segments.len() < 2 || has_blank {
        let fix = "write Block.Member or Block.Service.Member, then any struct fields";
        return Err(Mistake::new(format!("'{path}' is not a name path"), fix));
    }
    Ok(segments)
}

/// The segments of a name path, each with its meaning.
struct Parts<'a> {
    block: &'a Block,
    service: Option<&'a str>,
    member: &'a str,
    fields: &'a [&'a str],
}

impl<'a> Parts<'a> {
    /// The second segment is a service if the block has one of that name and more follows it.
    fn of(block: &'a Block, segments: &'a [&'a str]) -> Self {
        let is_service = |name: &str| block.services.iter().any(|service| service == name);
        match segments {
            [_, service, member, fields @ ..] if is_service(service) => Self {
                block,
                service: Some(service),
                member,
                fields,
            },
            _ => Self {
                block,
                service: None,
                member: segments[1],
                fields: &segments[2..],
            },
        }
    }

    /// Whether the member is of the service that the path names, if it names one.
    fn covers(&self, member: &Member) -> bool {
        self.service.is_none_or(|service| member.service == service)
    }
}

impl Graph {
    /// Resolves a name path as the host's runner does.
    pub fn resolve(&self, path: &str) -> Result<Address, Mistake> {
        let segments = segments(path)?;
        let block = self.named_block(segments[0])?;
        let parts = Parts::of(block, &segments);

        if let Some(service) = parts.service
            && self
                .service_members(block)
                .any(|(_, member)| member.name == service)
        {
            let problem =
                format!("'{path}' is ambiguous: '{service}' is both a service and a member");
            return Err(Mistake::new(problem, "rename the service or the member"));
        }

        let found: Vec<_> = self
            .service_members(block)
            .filter(|(_, member)| parts.covers(member) && member.name == parts.member)
            .collect();
        match found[..] {
            [] => Err(self.no_such_member(&parts)),
            [(id, member)] => Ok(Address {
                member: id,
                fields: follow_fields(&member.schema, parts.member, parts.fields)?,
            }),
            _ => Err(in_several_services(path, parts.member, &found)),
        }
    }

    /// The contract with this name in a block.
    pub fn contract(&self, block: &str, name: &str) -> Result<MemberId, Mistake> {
        let owner = self.named_block(block)?;
        if let Some((id, _)) = self
            .contracts(owner)
            .find(|(_, member)| member.name == name)
        {
            return Ok(id);
        }

        let names = self
            .contracts(owner)
            .map(|(_, member)| member.name.as_str());
        let problem = format!("'{block}' has no contract '{name}'");
        Err(Mistake::new(problem, suggest(name, names)))
    }

    /// Resolves anything that [`Graph::path`] gives: a name path, a contract or a tag.
    pub fn find(&self, path: &str) -> Result<Address, Mistake> {
        if let Some(member) = self.by_path.get(path).copied().or_else(|| self.tag(path)) {
            return Ok(member.into());
        }

        if self.blocks.is_empty() {
            let paths = self.members().map(|(_, member)| member.path.as_str());
            let problem = format!("nothing is named '{path}'");
            return Err(Mistake::new(problem, suggest(path, paths)));
        }

        self.resolve(path)
            .or_else(|mistake| self.contract_address(path).ok_or(mistake))
    }

    /// Reads a path as `Block.Contract` and any fields, which no schema is there to check.
    fn contract_address(&self, path: &str) -> Option<Address> {
        let mut segments = path.split('.');
        let block = segments.next()?;
        let contract = segments.next()?;
        Some(Address {
            member: self.contract(block, contract).ok()?,
            fields: segments.map(str::to_owned).collect(),
        })
    }

    fn named_block(&self, name: &str) -> Result<&Block, Mistake> {
        self.block(name).ok_or_else(|| {
            let fix = suggest(name, self.blocks.iter().map(|block| block.name.as_str()));
            Mistake::new(format!("this topology has no block '{name}'"), fix)
        })
    }

    /// A block's properties and measuring points, which are all that a name path can name.
    fn service_members(&self, block: &Block) -> impl Iterator<Item = (MemberId, &Member)> {
        self.members_of(block)
            .filter(|(_, member)| member.contract().is_none())
    }

    fn contracts(&self, block: &Block) -> impl Iterator<Item = (MemberId, &Member)> {
        self.members_of(block)
            .filter(|(_, member)| member.contract().is_some())
    }

    fn no_such_member(&self, parts: &Parts) -> Mistake {
        let block = &parts.block.name;
        let name = parts.member;
        let problem = match parts.service {
            Some(service) => format!("'{block}.{service}' has no member '{name}'"),
            None => format!("'{block}' has no member '{name}'"),
        };

        if self.contract(block, name).is_ok() {
            let fix = "that is a contract: use serviceProviderSet or serviceProviderExpect";
            return Mistake::new(problem, fix);
        }

        let mut candidates: Vec<&str> = self
            .service_members(parts.block)
            .filter(|(_, member)| parts.covers(member))
            .map(|(_, member)| member.name.as_str())
            .collect();
        // With more segments after it, the name may be a mistyped service.
        if parts.service.is_none() && !parts.fields.is_empty() {
            candidates.extend(parts.block.services.iter().map(String::as_str));
        }
        Mistake::new(problem, suggest(name, candidates))
    }
}

fn in_several_services(path: &str, name: &str, found: &[(MemberId, &Member)]) -> Mistake {
    let paths: Vec<&str> = found
        .iter()
        .map(|(_, member)| member.path.as_str())
        .collect();
    let problem = format!("'{path}' is ambiguous: several services have '{name}'");
    Mistake::new(problem, format!("write {}", paths.join(" or ")))
}

/// Checks a field path against a member's schema, and gives it with capitals, as authors write it.
fn follow_fields(schema: &Schema, member: &str, fields: &[&str]) -> Result<Vec<String>, Mistake> {
    let mut schema = schema;
    let mut owner = member;
    for name in fields {
        schema = field_schema(schema, owner, name)?;
        owner = name;
    }

    if !fields.is_empty() && schema.kind.is_compound() {
        let problem = format!("the field '{owner}' is {}", schema.kind.noun());
        let fix = "a field path must end in a number, a boolean or text";
        return Err(Mistake::new(problem, fix));
    }
    Ok(fields.iter().map(|name| upper_first(name)).collect())
}

/// The schema of one field of `owner`. Only the first letter of its name may differ in case.
fn field_schema<'a>(schema: &'a Schema, owner: &str, name: &str) -> Result<&'a Schema, Mistake> {
    if schema.kind != Kind::Struct {
        let problem = format!("'{owner}' is not a struct, so it has no field '{name}'");
        return Err(Mistake::new(problem, format!("end the path at '{owner}'")));
    }

    let wanted = lower_first(name);
    if let Some((_, field)) = schema.fields.iter().find(|(key, _)| *key == wanted) {
        return Ok(field);
    }

    let known: Vec<String> = schema
        .fields
        .iter()
        .map(|(key, _)| upper_first(key))
        .collect();
    let fix = suggest(name, known.iter().map(String::as_str));
    Err(Mistake::new(
        format!("'{owner}' has no field '{name}'"),
        fix,
    ))
}
