//! One entry of a scenario, in either dialect, and the texts that describe it.

use serde_json::Value;

use super::{Check, Operand, Span};
use crate::model::Ticks;
use crate::model::compare::canonical;

/// A value, with the file's own spelling of it: an integer member refuses `1.0`.
#[derive(Clone, Debug)]
pub struct Literal {
    pub value: Value,
    pub raw: String,
    pub span: Span,
}

impl From<Value> for Literal {
    fn from(value: Value) -> Self {
        Self {
            raw: value.to_string(),
            value,
            span: Span::default(),
        }
    }
}

/// A member as the file names it.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
    pub kind: NameKind,
}

#[derive(Clone, Debug)]
pub enum NameKind {
    Path,
    Contract {
        block: String,
        contract: String,
        field: Option<String>,
    },
    Tag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Setup,
    Steps,
    /// A PLC scenario's expected outcomes. All are judged, even after one fails.
    Outcomes,
}

/// `P` is a [`Name`] as written, or an address once resolved.
#[derive(Clone, Debug)]
pub enum Action<P> {
    Set(P, Literal),
    Drive(P, Literal),
    Advance {
        seconds: f64,
    },
    /// With no `until`, the targets are the watch list.
    Settle {
        seconds: f64,
        until: Vec<P>,
    },
    Expect(Check<P>),
    WaitUntil {
        check: Check<P>,
        seconds: f64,
    },
    Read(P),
    /// Reads a PLC scenario's initial state back.
    Verify(Vec<Check<P>>),
}

impl<P> Action<P> {
    pub fn check(&self) -> Option<&Check<P>> {
        match self {
            Self::Expect(check) | Self::WaitUntil { check, .. } => Some(check),
            _ => None,
        }
    }

    pub fn write(&self) -> Option<(&P, &Literal)> {
        match self {
            Self::Set(target, value) | Self::Drive(target, value) => Some((target, value)),
            _ => None,
        }
    }

    /// The members whose values decide the step.
    pub fn reads(&self) -> Vec<&P> {
        match self {
            Self::Expect(check) | Self::WaitUntil { check, .. } => match &check.operand {
                Operand::Member(other) => vec![&check.subject, other],
                Operand::Values(_) => vec![&check.subject],
            },
            Self::Settle { until, .. } => until.iter().collect(),
            Self::Read(subject) => vec![subject],
            Self::Verify(checks) => checks.iter().map(|check| &check.subject).collect(),
            Self::Set(..) | Self::Drive(..) | Self::Advance { .. } => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub section: Section,
    /// The position in its section, from 0.
    pub index: usize,
    /// What people call it: the position from 1, or a PLC step's own number.
    pub number: i64,
    /// The file's word for it, such as `waitUntil` or `assert`.
    pub kind: &'static str,
    pub label: Option<String>,
    pub spec: Option<String>,
    pub span: Span,
    /// Waited before the action.
    pub delay: Ticks,
    pub action: Action<Name>,
}

impl Step {
    pub(super) fn new(
        section: Section,
        index: usize,
        span: Span,
        kind: &'static str,
        action: Action<Name>,
    ) -> Self {
        let number = index as i64 + 1;
        Self {
            section,
            index,
            number,
            kind,
            label: None,
            spec: None,
            span,
            delay: Ticks::ZERO,
            action,
        }
    }

    /// "setup 2", "step 3" or "outcome 1".
    pub fn name(&self) -> String {
        let section = match self.section {
            Section::Setup => "setup",
            Section::Steps => "step",
            Section::Outcomes => "outcome",
        };
        format!("{section} {}", self.number)
    }

    /// `target` in the host's report.
    pub fn target(&self) -> String {
        match &self.action {
            Action::Set(name, _) | Action::Drive(name, _) | Action::Read(name) => name.text.clone(),
            Action::Expect(check) | Action::WaitUntil { check, .. } => check.subject.text.clone(),
            Action::Settle { until, .. } if until.is_empty() => "until stable".to_owned(),
            Action::Settle { until, .. } => {
                format!(
                    "until {}",
                    until
                        .iter()
                        .map(|name| name.text.as_str())
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Action::Advance { .. } | Action::Verify(_) => String::new(),
        }
    }

    /// `argument` in the host's report.
    pub fn argument(&self) -> String {
        self.spell(|literal| literal.raw.clone())
    }

    /// What the step does, whatever its layout, label and spec.
    pub fn canonical_summary(&self) -> String {
        self.sentence(
            &self.target(),
            &self.spell(|literal| canonical(&literal.value).to_string()),
        )
    }

    /// What the step does, on one line. A `short` one leaves out the block, or the tag's folders.
    pub fn summary(&self, short: bool) -> String {
        let target = self.target();
        let name = self.action.write().map(|(name, _)| name).or(self
            .action
            .reads()
            .first()
            .copied());
        let target = match name.map(|name| &name.kind) {
            _ if !short || matches!(self.action, Action::Settle { .. }) => &target,
            Some(NameKind::Tag) => target.rsplit(['/', ']']).next().unwrap_or(&target),
            _ => target
                .split_once('.')
                .map_or(target.as_str(), |(_, rest)| rest),
        };
        let compact = |l: &Literal| {
            if l.raw.contains('\n') {
                l.value.to_string()
            } else {
                l.raw.clone()
            }
        };
        self.sentence(target, &self.spell(compact))
    }

    /// The label, or else the summary.
    pub fn title(&self) -> String {
        self.label.clone().unwrap_or_else(|| self.summary(false))
    }

    fn spell(&self, literal: impl Fn(&Literal) -> String) -> String {
        let compare = |check: &Check<Name>| check.describe(&literal, |name| name.text.clone());
        match &self.action {
            Action::Set(_, value) | Action::Drive(_, value) => literal(value),
            Action::Advance { seconds } => format!("{} s", dotnet_number(*seconds)),
            Action::Settle { seconds, .. } => format!("≤{} s", dotnet_number(*seconds)),
            Action::Expect(check) => compare(check),
            Action::WaitUntil { check, seconds } => {
                format!("{} · {} s timeout", compare(check), dotnet_number(*seconds))
            }
            Action::Read(_) => String::new(),
            Action::Verify(checks) => crate::text::count(checks.len(), "tag"),
        }
    }

    fn sentence(&self, target: &str, argument: &str) -> String {
        let sentence = match &self.action {
            Action::Set(..) => format!("{} {target} = {argument}", self.kind),
            Action::Drive(..) => format!("drive {target} = {argument}"),
            Action::Advance { .. } | Action::Verify(_) => format!("{} {argument}", self.kind),
            Action::Settle { .. } => format!("settle {target} {argument}"),
            Action::Expect(_) => format!("{target} {argument}"),
            Action::WaitUntil { .. } => format!("wait until {target} {argument}"),
            Action::Read(_) => format!("read {target}"),
        };
        if self.delay > Ticks::ZERO {
            format!("after {}, {sentence}", self.delay)
        } else {
            sentence
        }
    }
}

/// A double as .NET prints it.
pub fn dotnet_number(number: f64) -> String {
    let scientific = format!("{number:E}");
    match scientific
        .split_once('E')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((digits, power)) if !(-4..15).contains(&power) => format!("{digits}E{power:+03}"),
        _ => number.to_string(),
    }
}
