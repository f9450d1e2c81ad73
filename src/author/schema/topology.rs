//! The schema of a topology.

use serde_json::{Value, json};

use super::parts::{
    Object, document, filled_list, filled_text, id, list, refer, text, text_matching,
};

/// Not blank, and with no dot.
const BLOCK_NAME: &str = r"^[^.]*[^.\s][^.]*$";

pub fn topology() -> Value {
    let block = Object::new()
        .required("typeFullName", filled_text())
        .required("name", text_matching(BLOCK_NAME))
        .optional("instantiationParameters", json!({"type": "object"}));
    let link = Object::new()
        .required("sourceLogicBlockName", filled_text())
        .required("sourceInterfaceIdentifier", filled_text())
        .required("targetLogicBlockName", filled_text())
        .required("targetInterfaceIdentifier", filled_text());
    let mapping = contract()
        .optional("mappedServiceProviderIdentifier", text())
        .optional("mappedServiceIdentifier", text())
        .optional("mappedContractIdentifier", text());
    let pairing = Object::new()
        .required("a", refer("end"))
        .required("b", refer("end"));

    let root = Object::new()
        .required("id", id())
        .required("logicBlockInstances", filled_list(block.build()))
        .optional("$schema", text())
        .optional("interfaceMappings", list(link.build()))
        .optional("contractMappings", list(mapping.build()))
        .optional("contractPairings", list(pairing.build()));
    document("Dale topology", root, json!({"end": contract().build()}))
}

fn contract() -> Object {
    Object::new()
        .required("logicBlockName", filled_text())
        .required("contractIdentifier", filled_text())
}
