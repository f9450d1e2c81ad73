//! How the binary treats a DevHost that is disturbed, slow, fragile or someone else's.

mod causes;
#[cfg(unix)]
mod machine;
mod own_runner;
mod pauses;
mod recycling;
mod starting;

use serde_json::{Value, json};

use crate::support::{Done, Project};

const DEFAULT_TOPOLOGY: &str = "topologies/default.topology.json";

fn run_on(project: &Project, port: u16, arguments: &str) -> Done {
    project.run(&format!("run {arguments} --port {port}"))
}

/// Writes the topology `counting`, whose one block `Counter` counts the seconds.
fn write_counter(project: &Project, parameters: &Value) {
    let block = json!({
        "typeFullName": "Stepdeck.Demo.Counter",
        "name": "Counter",
        "instantiationParameters": parameters,
    });
    let topology = json!({"id": "counting", "logicBlockInstances": [block]});
    project.write("topologies/counting.topology.json", topology.to_string());
}
