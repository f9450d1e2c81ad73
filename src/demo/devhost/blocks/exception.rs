//! What the demo's blocks throw, in the shape in which a DevHost logs a .NET exception.

use serde_json::Value;

use super::declaration::Declaration;
use crate::model::{LogLine, Schema, writable};

/// The frames below a block's own code, which are the same for every message that it handles.
const SDK_FRAMES: [&str; 2] = [
    "Vion.Dale.Sdk.Core.LogicBlockBase.HandleMessageAsync(Object message, IActorContext \
     actorContext) in /_/Vion.Dale.Sdk/Core/LogicBlockBase.cs:line 389",
    "Vion.Dale.ProtoActor.Actor`1.ReceiveAsync(IContext context) in \
     /_/Vion.Dale.ProtoActor/Actor.cs:line 58",
];

pub struct Exception {
    /// The type of the message that the block was handling.
    pub handling: &'static str,
    pub text: String,
    /// The frames above the SDK's, innermost first.
    pub frames: &'static [&'static str],
}

impl Exception {
    /// What a block with these members throws as it starts, if one of its parameters is wrong.
    pub fn of_parameters(parameters: &Value, members: &[Declaration]) -> Option<Self> {
        let text = parameters
            .as_object()?
            .iter()
            .find_map(|(name, value)| parameter_problem(name, value, members))?;

        Some(Self {
            handling: "InitializeLogicBlock",
            text,
            frames: &[],
        })
    }

    /// As on the real host, the line does not say which block threw.
    pub fn log_line(&self) -> LogLine {
        let mut stack = format!("System.InvalidOperationException: {}", self.text);
        for frame in self.frames.iter().chain(&SDK_FRAMES) {
            stack.push_str("\n   at ");
            stack.push_str(frame);
        }

        LogLine {
            level: "Error".to_owned(),
            category: "Vion.Dale.ProtoActor.ActorSystem".to_owned(),
            timestamp: jiff::Timestamp::now().to_string(),
            message: format!(
                "[EXCEPTION CAUGHT] Message: {}, Headers: {{}}",
                self.handling
            ),
            exception: Some(stack),
        }
    }
}

fn parameter_problem(name: &str, value: &Value, members: &[Declaration]) -> Option<String> {
    let Some(member) = members.iter().find(|member| member.name == name) else {
        return Some(format!(
            "The block has no instantiation parameter '{name}'."
        ));
    };

    let mistake = writable::refusal(&Schema::from_json(&member.schema), name, value)?;
    Some(format!(
        "An instantiation parameter cannot be applied: {}.",
        mistake.problem
    ))
}
