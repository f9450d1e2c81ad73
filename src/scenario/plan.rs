//! Resolves a scenario against a graph, by the rules of the host's own runner.

use super::{Action, Check, Comparator, Findings, Name, NameKind, Operand, Scenario, lint};
use crate::model::{Address, Graph, Mistake, Role};
use crate::text::{list, suggest};

/// A scenario whose every name is an address in one graph.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// One for each of the scenario's steps. A settle's targets are filled in from the watch list.
    pub actions: Vec<Action<Address>>,
    pub watch: Vec<Address>,
}

impl Plan {
    /// The plan, unless there is an error, and all that the file and the graph together give cause to say.
    pub fn resolve(scenario: &Scenario, graph: &Graph) -> (Option<Self>, Findings) {
        let mut resolver = Resolver {
            graph,
            findings: scenario.findings.clone(),
        };
        let watch: Vec<Address> = scenario
            .watch
            .iter()
            .filter_map(|name| resolver.address(name))
            .collect();
        let mut actions = Vec::with_capacity(scenario.steps.len());
        for step in &scenario.steps {
            if let Some(action) = resolver.action(&step.action, &watch) {
                lint::against_schema(graph, step, &action, &mut resolver.findings);
                actions.push(action);
            }
        }
        (
            (!resolver.findings.has_errors()).then_some(Self { actions, watch }),
            resolver.findings,
        )
    }
}

struct Resolver<'a> {
    graph: &'a Graph,
    findings: Findings,
}

impl Resolver<'_> {
    fn action(&mut self, action: &Action<Name>, watch: &[Address]) -> Option<Action<Address>> {
        Some(match action {
            Action::Set(name, value) => Action::Set(self.settable(name)?, value.clone()),
            Action::Drive(name, value) => Action::Drive(self.drivable(name)?, value.clone()),
            Action::Advance { seconds } => Action::Advance { seconds: *seconds },
            Action::Settle { seconds, until } if until.is_empty() => Action::Settle {
                seconds: *seconds,
                until: watch.to_vec(),
            },
            Action::Settle { seconds, until } => Action::Settle {
                seconds: *seconds,
                until: until.iter().filter_map(|name| self.address(name)).collect(),
            },
            Action::Expect(check) => Action::Expect(self.check(check)?),
            Action::WaitUntil { check, seconds } => Action::WaitUntil {
                check: self.check(check)?,
                seconds: *seconds,
            },
            Action::Read(name) => Action::Read(self.address(name)?),
            Action::Verify(checks) => Action::Verify(
                checks
                    .iter()
                    .filter_map(|check| self.check(check))
                    .collect(),
            ),
        })
    }

    fn address(&mut self, name: &Name) -> Option<Address> {
        let found = match &name.kind {
            NameKind::Path => self.graph.resolve(&name.text),
            NameKind::Tag => self.graph.find(&name.text),
            NameKind::Contract {
                block,
                contract,
                field,
            } => self.graph.contract(block, contract).and_then(|member| {
                let fields = field
                    .iter()
                    .flat_map(|field| field.split('.'))
                    .map(str::to_owned)
                    .collect();
                match self.graph[member]
                    .contract()
                    .and_then(|contract| contract.endpoint.as_ref())
                {
                    Some(_) => Ok(Address { member, fields }),
                    None => Err(Mistake::new(
                        format!("'{contract}' is not wired"),
                        "map it in the topology",
                    )),
                }
            }),
        };
        found
            .map_err(|mistake| self.findings.add(true, name.span, mistake))
            .ok()
    }

    fn refuse<T>(&mut self, name: &Name, problem: &str, fix: impl Into<String>) -> Option<T> {
        self.findings
            .error(name.span, format!("'{}' {problem}", name.text), fix);
        None
    }

    fn settable(&mut self, name: &Name) -> Option<Address> {
        let address = self.address(name)?;
        match &self.graph[address.member] {
            member if member.is_writable() => Some(address),
            member if matches!(member.role, Role::MeasuringPoint) => self.refuse(
                name,
                "is a measuring point, which cannot be set",
                "set what it is computed from",
            ),
            _ => self.refuse(name, "is read-only", "set what it is computed from"),
        }
    }

    fn drivable(&mut self, name: &Name) -> Option<Address> {
        let address = self.address(name)?;
        if !self.graph[address.member].is_writable() {
            return self.refuse(
                name,
                "is not an input, so it cannot be driven",
                "check it with serviceProviderExpect",
            );
        }
        Some(address)
    }

    fn check(&mut self, check: &Check<Name>) -> Option<Check<Address>> {
        let subject = self
            .address(&check.subject)
            .and_then(|subject| match check.subject.kind {
                NameKind::Path => self.comparable(check, subject),
                NameKind::Contract { .. } => self.assertable(&check.subject, subject),
                NameKind::Tag => Some(subject),
            });
        let operand = match &check.operand {
            Operand::Values(values) => Operand::Values(values.clone()),
            Operand::Member(name) => {
                let other = self.address(name)?;
                self.orderable(check, name, &other)?;
                Operand::Member(other)
            }
        };
        Some(Check {
            subject: subject?,
            comparator: check.comparator,
            operand,
            tolerance: check.tolerance,
        })
    }

    fn orderable(&mut self, check: &Check<Name>, name: &Name, address: &Address) -> Option<()> {
        let kind = self.graph.schema(address).kind;
        if check.comparator.orders() && !kind.is_numeric() {
            return self.refuse(
                name,
                &format!("is {}, not a number", kind.noun()),
                "above and below compare numbers",
            );
        }
        Some(())
    }

    fn comparable(&mut self, check: &Check<Name>, subject: Address) -> Option<Address> {
        let kind = self.graph.schema(&subject).kind;
        if kind.is_compound() {
            let problem = format!("is {}, which cannot be compared", kind.noun());
            return self.refuse(
                &check.subject,
                &problem,
                "check a number, a boolean or text, such as a struct's field",
            );
        }
        self.orderable(check, &check.subject, &subject)?;
        for item in check
            .literals()
            .iter()
            .filter(|_| check.comparator == Comparator::OneOf)
        {
            if kind != crate::model::Kind::Any && !kind.admits(&item.value) {
                let shown = if self.graph.is_secret(&subject) {
                    "this item"
                } else {
                    &item.raw
                };
                let problem = format!("{shown} is not of the kind of '{}'", check.subject.text);
                self.findings.error(
                    item.span,
                    problem,
                    format!("each item of oneOf must be {}", kind.noun()),
                );
            }
        }
        Some(subject)
    }

    fn assertable(&mut self, name: &Name, subject: Address) -> Option<Address> {
        let contract = self.graph[subject.member].contract()?;
        let field = subject.fields.join(".");
        match &contract.output_fields {
            _ if !contract.assertable => self.refuse(
                name,
                "is an input, so there is nothing to check",
                "drive it with serviceProviderSet",
            ),
            None if !field.is_empty() && !self.graph.newer => self.refuse(
                name,
                "has a 'field', which this host does not know",
                "remove it, or use DevHost 0.12 or later",
            ),
            Some(known) if known.is_empty() && !field.is_empty() => {
                self.refuse(name, "names a field of a single value", "remove 'field'")
            }
            Some(known) if !known.is_empty() && field.is_empty() => self.refuse(
                name,
                "has several fields",
                format!("add \"field\", one of: {}", list(known, 12)),
            ),
            Some(known)
                if !known.is_empty()
                    && !known.iter().any(|known| known.eq_ignore_ascii_case(&field)) =>
            {
                self.refuse(
                    name,
                    "names no field of that contract",
                    suggest(&field, known.iter().map(String::as_str)),
                )
            }
            _ => Some(subject),
        }
    }
}
