//! One entry of a scenario, in any dialect, and the texts that describe it.
//!
//! Stored breakpoints find their steps again by [`Step::canonical_summary`], so its wording should
//! stay as it is.

use super::{Action, Check, Literal, Name, NameKind, Span, dotnet_number};
use crate::model::compare::canonical;
use crate::model::{Ticks, tag};
use crate::text::count;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Setup,
    Steps,
    /// A PLC scenario's expected outcomes. All are judged, even after one fails.
    Outcomes,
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

    /// "s2", "3" or "o1", for where there is no room for the [`name`](Self::name).
    pub fn short_name(&self) -> String {
        let prefix = match self.section {
            Section::Setup => "s",
            Section::Steps => "",
            Section::Outcomes => "o",
        };
        format!("{prefix}{}", self.number)
    }

    /// `target` in the host's report.
    pub fn target(&self) -> String {
        match &self.action {
            Action::Set(name, _) | Action::Drive(name, _) | Action::Read(name) => name.text.clone(),
            Action::Expect(check) | Action::WaitUntil { check, .. } => check.subject.text.clone(),
            Action::Settle { until, .. } if until.is_empty() => "until stable".to_owned(),
            Action::Settle { until, .. } => {
                let names: Vec<&str> = until.iter().map(|name| name.text.as_str()).collect();
                format!("until {}", names.join(", "))
            }
            Action::Advance { .. } | Action::Verify(_) => String::new(),
        }
    }

    /// `argument` in the host's report.
    pub fn argument(&self) -> String {
        self.argument_with(|literal| literal.raw.clone())
    }

    /// What the step does, whatever its layout, label and spec.
    pub fn canonical_summary(&self) -> String {
        let argument = self.argument_with(|literal| canonical(&literal.value).to_string());
        self.sentence(&self.target(), &argument)
    }

    /// What the step does, on one line.
    pub fn summary(&self) -> String {
        self.sentence(&self.target(), &self.argument_with(Literal::on_one_line))
    }

    /// The summary with a tag's path cut to its last parts, which tell it from the others.
    pub fn short_summary(&self) -> String {
        let target = self.target();
        let argument = self.argument_with(Literal::on_one_line);
        self.sentence(self.shortened(&target), &argument)
    }

    /// The label, or else the summary.
    pub fn title(&self) -> String {
        self.label.clone().unwrap_or_else(|| self.summary())
    }

    fn shortened<'a>(&self, target: &'a str) -> &'a str {
        let name = match &self.action {
            Action::Set(name, _) | Action::Drive(name, _) | Action::Read(name) => name,
            Action::Expect(check) | Action::WaitUntil { check, .. } => &check.subject,
            // The target of these is not a single name.
            Action::Advance { .. } | Action::Settle { .. } | Action::Verify(_) => return target,
        };

        match name.kind {
            NameKind::Tag => tag::short_path(target),
            NameKind::Path | NameKind::Contract { .. } => target,
        }
    }

    /// The step's argument, with each value in it spelt by `spell`.
    fn argument_with(&self, spell: impl Fn(&Literal) -> String) -> String {
        let compare = |check: &Check<Name>| check.describe(&spell, |name| name.text.clone());
        match &self.action {
            Action::Set(_, value) | Action::Drive(_, value) => spell(value),
            Action::Advance { seconds } => format!("{} s", dotnet_number(*seconds)),
            Action::Settle { seconds, .. } => format!("≤{} s", dotnet_number(*seconds)),
            Action::Expect(check) => compare(check),
            Action::WaitUntil { check, seconds } => {
                format!("{} · {} s timeout", compare(check), dotnet_number(*seconds))
            }
            Action::Read(_) => String::new(),
            Action::Verify(checks) => count(checks.len(), "tag"),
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
