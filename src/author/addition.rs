//! A step that is to be added to a Dale file, and its text.

use serde_json::Value;

use super::error::InsertError;
use crate::model::{Address, Format, Graph, duration};

#[derive(Clone, Debug)]
pub struct Addition {
    pub address: Address,
    pub value: Value,
    /// A write to keep, as opposed to a check.
    pub is_write: bool,
}

impl Addition {
    /// The step as JSON on one line.
    pub(super) fn text(&self, graph: &Graph) -> Result<String, InsertError> {
        let schema = graph.schema(&self.address);
        if graph.is_secret(&self.address) || schema.has_secret() {
            return Err(InsertError::Secret);
        }

        if self.is_write {
            return Ok(self.write_text(graph));
        }
        let comparison = comparison(schema.format, &self.value)?;
        Ok(self.check_text(graph, &comparison))
    }

    fn write_text(&self, graph: &Graph) -> String {
        let value = &self.value;
        if let Some(contract) = self.contract_keys(graph) {
            return format!(r#"{{ "serviceProviderSet": {{ {contract} }}, "value": {value} }}"#);
        }

        let path = quoted(&graph.path(&self.address));
        format!(r#"{{ "set": {path}, "value": {value} }}"#)
    }

    fn check_text(&self, graph: &Graph, comparison: &str) -> String {
        if let Some(contract) = self.contract_keys(graph) {
            return format!(r#"{{ "serviceProviderExpect": {{ {contract}, {comparison} }} }}"#);
        }

        let path = quoted(&graph.path(&self.address));
        format!(r#"{{ "expect": {{ "property": {path}, {comparison} }} }}"#)
    }

    /// The keys that name the address, if it is a contract or a field of one.
    fn contract_keys(&self, graph: &Graph) -> Option<String> {
        let member = &graph[self.address.member];
        member.contract()?;

        let block = quoted(&member.block);
        let contract = quoted(&member.name);
        let mut keys = format!(r#""logicBlock": {block}, "contract": {contract}"#);

        let field = self.address.fields.join(".");
        if !field.is_empty() {
            keys += &format!(r#", "field": {}"#, quoted(&field));
        }
        Some(keys)
    }
}

/// The keys of a comparison that holds for this value.
fn comparison(format: Format, value: &Value) -> Result<String, InsertError> {
    if let Some(number) = value.as_f64()
        && number.fract() != 0.0
    {
        return Ok(approximately(number));
    }

    match value {
        Value::Array(_) | Value::Object(_) => Err(InsertError::CompoundValue),
        // A timestamp or a uuid never equals a literal on the host.
        Value::String(_) if format.is_opaque() => Ok(r#""notEquals": null"#.to_owned()),
        Value::String(text) if format == Format::Duration => Ok(format!(
            r#""equals": {}"#,
            quoted(&duration::iso_to_clock(text))
        )),
        _ => Ok(format!(r#""equals": {value}"#)),
    }
}

/// Equality to six digits, with a tolerance that covers the rest.
fn approximately(number: f64) -> String {
    let scientific = format!("{number:.5e}");
    let rounded = Value::from(scientific.parse::<f64>().ok());
    let exponent: i32 = scientific
        .split_once('e')
        .and_then(|(_, exponent)| exponent.parse().ok())
        .unwrap_or_default();

    format!(r#""equals": {rounded}, "tolerance": 1e{}"#, exponent - 5)
}

/// A text as a JSON string.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
