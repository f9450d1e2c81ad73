//! JSON Schemas for the three kinds of file, so that an editor completes and checks them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::model::{Graph, Member};
use crate::scenario::{Comparator, MAX_SECONDS};

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

/// An object with no other keys. An optional key may be null, which means absent.
fn object(required: Value, optional: Value) -> Value {
    let mut properties = required.as_object().cloned().unwrap_or_default();
    let names: Vec<String> = properties.keys().cloned().collect();
    let nullable = |(key, schema): (&String, &Value)| {
        (key.clone(), json!({"anyOf": [schema, {"type": "null"}]}))
    };
    properties.extend(optional.as_object().into_iter().flatten().map(nullable));
    json!({"type": "object", "properties": properties, "required": names, "additionalProperties": false})
}

fn document(title: &str, mut body: Value, definitions: Value) -> Value {
    let mut schema = json!({"$schema": DRAFT, "title": title});
    body["$defs"] = definitions;
    body.as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, value)| schema[key] = value.clone());
    schema
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn filled_list(items: Value) -> Value {
    json!({"type": "array", "items": items, "minItems": 1})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn name() -> Value {
    json!({"type": "string", "pattern": "\\S"})
}

fn id() -> Value {
    json!({
        "description": "Equal to the file's name.",
        "type": "string",
        "pattern": "^[A-Za-z0-9][A-Za-z0-9._-]*$",
        "not": {"pattern": "\\.\\.|^[Ss][Cc][Hh][Ee][Mm][Aa]$"},
    })
}

fn refer(definition: &str) -> Value {
    json!({"$ref": format!("#/$defs/{definition}")})
}

/// For Dale scenarios. With graphs, it lists their name paths.
pub fn scenario(graphs: &[&Graph]) -> Value {
    let seconds = json!({"type": "number", "exclusiveMinimum": 0, "maximum": MAX_SECONDS});
    let (path, end) = (
        refer("path"),
        json!({"logicBlock": refer("block"), "contract": refer("contract")}),
    );
    let subject = json!({"property": path});
    let shapes = [
        (
            "set",
            json!({"set": refer("settablePath"), "value": {}}),
            json!({}),
        ),
        (
            "serviceProviderSet",
            json!({"serviceProviderSet": object(end.clone(), json!({})), "value": {}}),
            json!({}),
        ),
        (
            "advance",
            json!({"advance": object(json!({"seconds": seconds}), json!({}))}),
            json!({}),
        ),
        (
            "settle",
            json!({"settle": object(json!({}), json!({"maxSeconds": seconds, "until": filled_list(path.clone())}))}),
            json!({}),
        ),
        (
            "expect",
            json!({"expect": check(&subject, json!({}), true)}),
            json!({}),
        ),
        (
            "waitUntil",
            json!({"waitUntil": check(&subject, json!({}), false)}),
            json!({"timeoutSeconds": seconds}),
        ),
        (
            "serviceProviderExpect",
            json!({"serviceProviderExpect": check(&end, json!({"field": name()}), false)}),
            json!({}),
        ),
    ];
    let mut definitions = names(graphs);
    let kinds = shapes.each_ref().map(|(kind, ..)| *kind);
    for (kind, required, mut optional) in shapes {
        (optional["label"], optional["spec"]) = (text(), text());
        definitions[kind] = object(required, optional);
        // The other shapes' keys may be there as null.
        definitions[kind]["additionalProperties"] = json!({"type": "null"});
        let keys = [
            &kinds[..],
            &["label", "spec", "timeoutSeconds"],
            if kind.to_lowercase().ends_with("set") {
                &["value"]
            } else {
                &[]
            },
        ];
        definitions[kind]["propertyNames"] = json!({"enum": keys.concat()});
    }
    let body = object(
        json!({"version": {"const": 1}, "id": id(), "topology": name()}),
        json!({
            "$schema": text(),
            "title": text(),
            "description": text(),
            "specs": list(text()),
            "setup": list(json!({"anyOf": kinds[..2].iter().map(|kind| refer(kind)).collect::<Vec<_>>()})),
            "steps": list(json!({"anyOf": kinds.map(refer)})),
            "watch": list(path),
            "judge": list(object(json!({"text": name()}), json!({"spec": text()}))),
        }),
    );
    document("Dale scenario", body, definitions)
}

/// A subject with exactly one comparator.
fn check(subject: &Value, optional: Value, takes_path: bool) -> Value {
    let other = Some(object(json!({"path": refer("path")}), json!({}))).filter(|_| takes_path);
    let or_path = |literal: Value| json!({"anyOf": std::iter::once(literal).chain(other.clone()).collect::<Vec<_>>()});
    let (number, scalar) = (
        json!({"type": "number"}),
        json!({"type": ["number", "string", "boolean", "null"]}),
    );
    let with = |key: &str, operand: Value, tolerance: Value| {
        let (mut required, mut optional) = (subject.clone(), optional.clone());
        (required[key], optional["tolerance"]) = (operand, tolerance);
        object(required, optional)
    };
    let operand = |comparator| match comparator {
        Comparator::Above | Comparator::Below => or_path(number.clone()),
        Comparator::Equals | Comparator::NotEquals => or_path(scalar.clone()),
        Comparator::OneOf => filled_list(scalar.clone()),
    };
    let plain =
        Comparator::KEYS.map(|(key, comparator)| with(key, operand(comparator), false.into()));
    let tolerant = with(
        "equals",
        or_path(number.clone()),
        json!({"type": "number", "minimum": 0}),
    );
    json!({"anyOf": plain.into_iter().chain([tolerant]).collect::<Vec<_>>()})
}

fn names(graphs: &[&Graph]) -> Value {
    if graphs.is_empty() {
        let path =
            json!({"type": "string", "pattern": "^[^.]*[^.\\s][^.]*(\\.[^.]*[^.\\s][^.]*)+$"});
        return json!({"path": path, "settablePath": refer("path"), "block": name(), "contract": name()});
    }
    let members = || {
        graphs.iter().flat_map(|graph| {
            graph
                .members()
                .map(move |(id, member)| (*graph, id, member))
        })
    };
    let paths = |wanted: fn(&Member) -> bool| {
        let mut paths = BTreeSet::new();
        for (graph, id, member) in
            members().filter(|(.., member)| member.contract().is_none() && wanted(member))
        {
            let qualified = format!("{}.{}.{}", member.block, member.service, member.name);
            for fields in graph
                .addresses(id)
                .iter()
                .map(|address| graph.path(address)[member.path.len()..].to_owned())
            {
                // A field may be written with the schema's small letter too.
                let lowered: String = fields
                    .split('.')
                    .skip(1)
                    .map(|field| format!(".{}", lower_first(field)))
                    .collect();
                let spellings = [&member.path, &qualified]
                    .into_iter()
                    .flat_map(|s| [s.clone() + &fields, s.clone() + &lowered]);
                paths.extend(spellings.filter(|path| graph.resolve(path).is_ok()));
            }
        }
        json!({"enum": paths})
    };
    let contracts = || {
        members()
            .map(|(.., member)| member)
            .filter(|member| member.contract().is_some())
    };
    json!({
        "path": paths(|_| true),
        "settablePath": paths(Member::is_writable),
        "block": {"enum": contracts().map(|member| &member.block).collect::<BTreeSet<_>>()},
        "contract": {"enum": contracts().map(|member| &member.name).collect::<BTreeSet<_>>()},
    })
}

fn lower_first(name: &str) -> String {
    name.char_indices()
        .map(|(at, c)| if at == 0 { c.to_ascii_lowercase() } else { c })
        .collect()
}

pub fn topology() -> Value {
    let names = |keys: &[&str], schema: Value| {
        keys.iter()
            .map(|key| (*key, schema.clone()))
            .collect::<Value>()
    };
    let link = [
        "sourceLogicBlockName",
        "sourceInterfaceIdentifier",
        "targetLogicBlockName",
        "targetInterfaceIdentifier",
    ];
    let mapped = [
        "mappedServiceProviderIdentifier",
        "mappedServiceIdentifier",
        "mappedContractIdentifier",
    ];
    let end = names(&["logicBlockName", "contractIdentifier"], name());
    let block = object(
        json!({"typeFullName": name(), "name": {"type": "string", "pattern": "^[^.]*[^.\\s][^.]*$"}}),
        json!({"instantiationParameters": {"type": "object"}}),
    );
    let body = object(
        json!({"id": id(), "logicBlockInstances": filled_list(block)}),
        json!({
            "$schema": text(),
            "interfaceMappings": list(object(names(&link, name()), json!({}))),
            "contractMappings": list(object(end.clone(), names(&mapped, text()))),
            "contractPairings": list(object(json!({"a": refer("end"), "b": refer("end")}), json!({}))),
        }),
    );
    document(
        "Dale topology",
        body,
        json!({"end": object(end, json!({}))}),
    )
}

pub fn plc() -> Value {
    let when = |key: &str, values: &[&str], then: Value| json!({"if": {"properties": {key: {"enum": values}}}, "then": then});
    let (number, amount) = (
        json!({"type": "number"}),
        json!({"type": "number", "minimum": 0}),
    );
    let mut step = object(
        json!({"step": {"type": "integer"}, "action": {"enum": ["write", "read", "wait", "assert"]}, "description": text()}),
        json!({"path": name(), "value": {}, "delay_ms": amount}),
    );
    step["allOf"] = json!([
        when(
            "action",
            &["write", "assert"],
            json!({"required": ["value"]})
        ),
        when(
            "action",
            &["write", "assert", "read"],
            json!({"required": ["path"], "properties": {"path": name()}})
        ),
    ]);
    let comparisons = [
        "equals",
        "not_equals",
        "greater_than",
        "less_than",
        "within_tolerance",
    ];
    let mut outcome = object(
        json!({"path": name(), "expected": {}, "comparison": {"enum": comparisons}, "description": text()}),
        json!({"tolerance": amount}),
    );
    outcome["allOf"] = json!([
        when(
            "comparison",
            &comparisons[2..],
            json!({"properties": {"expected": number}})
        ),
        when(
            "comparison",
            &comparisons[4..],
            json!({"required": ["tolerance"]})
        ),
    ]);
    let version = json!({"type": "string", "pattern": "^(0|[1-9]\\d*)(\\.(0|[1-9]\\d*)){2}([-+][0-9A-Za-z.+-]+)?$"});
    let related = object(
        json!({"type": name(), "udt_path": name()}),
        json!({"role": text()}),
    );
    let sections = json!({
        "identity": object(
            json!({"id": name(), "version": version, "description": name()}),
            json!({"author": text(), "created": text(), "tags": list(text())}),
        ),
        "device": object(
            json!({"type": name(), "udt_path": name()}),
            json!({"plc_connection": text(), "related_devices": list(related)}),
        ),
        "initial_state": {"anyOf": [object(json!({"tags": refer("tags")}), json!({})), refer("tags")]},
        "sequence": list(step),
        "expected_outcomes": list(outcome),
    });
    let tags = list(object(json!({"path": name(), "value": {}}), json!({})));
    document(
        "PLC I/O scenario",
        object(sections, json!({})),
        json!({"tags": tags}),
    )
}
