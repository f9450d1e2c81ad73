//! The kinds of Dale step. Each has an entry in [`KINDS`], and a function that reads it.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use jsonc_parser::ast::Value as Node;

use super::check::{self, Operands};
use super::name;
use crate::scenario::reader::{Fields, Hint, Reader, is_empty_list};
use crate::scenario::{Action, Check, MAX_SECONDS, Name, Section, Step};

struct Kind {
    /// The key that makes a step one of this kind.
    key: &'static str,
    /// It takes a `value`, and may stand in the setup.
    writes: bool,
    /// It takes `timeoutSeconds`.
    waits: bool,
    /// Reads the action from the whole step, and from its body, which is what stands under `key`.
    read: fn(&mut Reader, Fields, &Node) -> Option<Action<Name>>,
}

/// In the order in which messages list them.
static KINDS: &[Kind] = &[
    Kind {
        key: "set",
        writes: true,
        waits: false,
        read: set,
    },
    Kind {
        key: "serviceProviderSet",
        writes: true,
        waits: false,
        read: service_provider_set,
    },
    Kind {
        key: "advance",
        writes: false,
        waits: false,
        read: advance,
    },
    Kind {
        key: "settle",
        writes: false,
        waits: false,
        read: settle,
    },
    Kind {
        key: "expect",
        writes: false,
        waits: false,
        read: expect,
    },
    Kind {
        key: "waitUntil",
        writes: false,
        waits: true,
        read: wait_until,
    },
    Kind {
        key: "serviceProviderExpect",
        writes: false,
        waits: false,
        read: service_provider_expect,
    },
];

// These lists of keys are built once, and not for each step, to keep parsing fast.
static STEP_KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let beside_a_kind = ["label", "spec", "value", "timeoutSeconds"];
    KINDS
        .iter()
        .map(|kind| kind.key)
        .chain(beside_a_kind)
        .collect()
});
static PROPERTY_CHECK_KEYS: LazyLock<Vec<&str>> =
    LazyLock::new(|| [&["property"], check::KEYS].concat());
static CONTRACT_CHECK_KEYS: LazyLock<Vec<&str>> =
    LazyLock::new(|| [&["logicBlock", "contract", "field"], check::KEYS].concat());

const RETIRED_KINDS: &[Hint] = &[
    Hint {
        keys: &["digitalInput", "analogInput"],
        fix: "that step is retired: use serviceProviderSet",
    },
    Hint {
        keys: &["digitalOutput", "analogOutput"],
        fix: "that step is retired: use serviceProviderExpect",
    },
    Hint {
        keys: &["wait"],
        fix: "that step is retired: use advance",
    },
];
const MISPLACED_VALUE: Hint = Hint {
    keys: &["value"],
    fix: "move it out, beside \"serviceProviderSet\"",
};
const MISPLACED_TIMEOUT: Hint = Hint {
    keys: &["timeoutSeconds"],
    fix: "move it out, beside \"waitUntil\"",
};

const SECONDS: RangeInclusive<f64> = f64::MIN_POSITIVE..=MAX_SECONDS;
const DEFAULT_SETTLE_SECONDS: f64 = 60.0;
const DEFAULT_WAIT_SECONDS: f64 = 20.0;

pub fn read(reader: &mut Reader, node: &Node, section: Section, index: usize) -> Option<Step> {
    let step = reader.object_with_hints(node, "a step", &STEP_KEYS, RETIRED_KINDS)?;
    let label = reader.optional_text(step, "label");
    let spec = reader.optional_text(step, "spec");

    let (kind, body) = only_kind(reader, step)?;
    if section == Section::Setup && !kind.writes {
        let problem = format!("'{}' cannot be in setup, which only writes", kind.key);
        reader.error(node, problem, "move it to steps");
    }
    refuse_keys_of_other_kinds(reader, step, kind);

    let action = (kind.read)(reader, step, body)?;
    Some(Step {
        label,
        spec,
        ..Step::new(section, index, step.span(), kind.key, action)
    })
}

/// The step's kind and its body. It is an error to have none, or more than one.
fn only_kind<'n>(reader: &mut Reader, step: Fields<'n>) -> Option<(&'static Kind, &'n Node<'n>)> {
    let mut given = KINDS
        .iter()
        .filter_map(|kind| Some((kind, step.get(kind.key)?)));

    let Some((kind, body)) = given.next() else {
        // An unknown key is most likely the kind, mistyped, and has its own error.
        if !step.has_key_outside(&STEP_KEYS) {
            let keys: Vec<&str> = KINDS.iter().map(|kind| kind.key).collect();
            let fix = format!("give it one of: {}", keys.join(", "));
            reader.error_at(step.span(), "this step does nothing", fix);
        }
        return None;
    };

    if let Some((second, _)) = given.next() {
        let problem = format!("this step is both '{}' and '{}'", kind.key, second.key);
        reader.error_at(step.span(), problem, "make it two steps");
        return None;
    }
    Some((kind, body))
}

fn refuse_keys_of_other_kinds(reader: &mut Reader, step: Fields, kind: &Kind) {
    if !kind.writes
        && let Some(value) = step.get_nullable("value")
    {
        let problem = format!("'value' does not go with '{}'", kind.key);
        reader.error(value, problem, "remove it");
    }

    if !kind.waits
        && let Some(timeout) = step.get("timeoutSeconds")
    {
        let problem = format!("'timeoutSeconds' does not go with '{}'", kind.key);
        reader.error(timeout, problem, "remove it, or use waitUntil");
    }
}

fn set(reader: &mut Reader, step: Fields, body: &Node) -> Option<Action<Name>> {
    let target = name::path(reader, body, "set");
    let value = reader.required_literal(step, "value");
    Some(Action::Set(target?, value?))
}

fn service_provider_set(reader: &mut Reader, step: Fields, body: &Node) -> Option<Action<Name>> {
    let keys = ["logicBlock", "contract"];
    let body = reader.object_with_hints(body, "'serviceProviderSet'", &keys, &[MISPLACED_VALUE]);
    let target = body.and_then(|body| name::contract(reader, body));
    let value = reader.required_literal(step, "value");
    Some(Action::Drive(target?, value?))
}

fn advance(reader: &mut Reader, _step: Fields, body: &Node) -> Option<Action<Name>> {
    let body = reader.object(body, "'advance'", &["seconds"])?;
    reader.required(body, "seconds")?;
    let seconds = optional_seconds(reader, body, "seconds")?;
    Some(Action::Advance { seconds })
}

fn settle(reader: &mut Reader, _step: Fields, body: &Node) -> Option<Action<Name>> {
    let body = reader.object(body, "'settle'", &["maxSeconds", "until"])?;
    if let Some(until) = body.get("until")
        && is_empty_list(until)
    {
        let fix = "name a member, or remove it to settle on the watch list";
        reader.error(until, "'until' is empty", fix);
    }

    let until = name::paths(reader, body, "until");
    let seconds = optional_seconds(reader, body, "maxSeconds").unwrap_or(DEFAULT_SETTLE_SECONDS);
    Some(Action::Settle { seconds, until })
}

fn expect(reader: &mut Reader, step: Fields, body: &Node) -> Option<Action<Name>> {
    // A timeout is refused here, but a bad number in it is reported as well.
    optional_seconds(reader, step, "timeoutSeconds");

    let check = property_check(reader, body, "'expect'", Operands::ValuesOrMember)?;
    Some(Action::Expect(check))
}

fn wait_until(reader: &mut Reader, step: Fields, body: &Node) -> Option<Action<Name>> {
    let seconds = optional_seconds(reader, step, "timeoutSeconds").unwrap_or(DEFAULT_WAIT_SECONDS);
    let check = property_check(reader, body, "'waitUntil'", Operands::Values)?;
    Some(Action::WaitUntil { check, seconds })
}

fn service_provider_expect(
    reader: &mut Reader,
    _step: Fields,
    body: &Node,
) -> Option<Action<Name>> {
    let body = reader.object(body, "'serviceProviderExpect'", &CONTRACT_CHECK_KEYS)?;
    let subject = name::contract(reader, body);
    let check = check::read(reader, body, subject, Operands::Values)?;
    Some(Action::Expect(check))
}

/// The body of an `expect` or a `waitUntil`. Messages call it `what`.
fn property_check(
    reader: &mut Reader,
    body: &Node,
    what: &str,
    operands: Operands,
) -> Option<Check<Name>> {
    let body = reader.object_with_hints(body, what, &PROPERTY_CHECK_KEYS, &[MISPLACED_TIMEOUT])?;
    let property = reader.required(body, "property");
    let subject = property.and_then(|node| name::path(reader, node, "property"));
    check::read(reader, body, subject, operands)
}

fn optional_seconds(reader: &mut Reader, fields: Fields, key: &str) -> Option<f64> {
    let node = fields.get(key)?;
    reader.number(node, key, SECONDS, "above 0 and at most 4,294,967 seconds")
}
