//! Starting, steering and stopping a run.

use std::sync::Arc;

use super::{Done, pages};
use crate::engine::{Afterwards, Command, Pace, Phase};
use crate::model::Ticks;
use crate::session::why_no_rewind;
use crate::target::StartOptions;
use crate::tui::action::Action;
use crate::tui::message::{Effect, HostJob};
use crate::tui::state::{App, Deed, Focus, Job, Overlay, SPEEDS, Scroll, Toned};
use crate::tui::theme::Tone;

const PLAY_ON: Ticks = Ticks::whole_seconds(10);

impl App {
    pub(super) fn needs_host(&self) -> Result<(), &'static str> {
        if self.setting.is_recorded {
            Err("this is a recorded run, open with no host and no files")
        } else {
            Ok(())
        }
    }

    pub(super) fn start(&mut self, pace: Pace, take_over: bool) -> Done {
        self.needs_host()?;
        let deck = self.deck()?;
        let scenario = Arc::clone(&deck.scenario);
        if deck.is_deleted {
            return Err("the file is gone".to_owned());
        } else if scenario.is_broken() {
            return Err(
                "the file has errors, so it cannot run. o opens it at the first".to_owned(),
            );
        }
        let options = StartOptions {
            restart: take_over,
            ..StartOptions::default()
        };
        let job = HostJob::Play {
            scenario: Arc::clone(&scenario),
            pace,
            options,
            pins: deck.marks.pins.clone(),
        };
        let current = self
            .host
            .graph
            .topology
            .as_deref()
            .filter(|_| !self.host.is_lost());
        let elsewhere = current
            .zip(scenario.topology())
            .filter(|(current, wanted)| current != wanted);
        let switch = elsewhere.map(|(current, wanted)| {
            format!("The host is on '{current}'. Switch it to '{wanted}'?")
        });
        let displace = take_over
            .then(|| "This resets the host, and ends any run on it. Take it over?".to_owned());
        let abandon = match (&self.job, &self.parked) {
            (Some(Job::Batch { .. }), _) => {
                Some("This stops the batch that is running.".to_owned())
            }
            (_, Some(deck)) if self.is_mid_run() => {
                Some(format!("This stops the run of {}.", deck.scenario.id))
            }
            _ => None,
        };
        let questions: Vec<Toned> = [abandon, switch, displace]
            .into_iter()
            .flatten()
            .map(|words| (Tone::Text, words))
            .collect();
        match scenario.capabilities().moves_equipment {
            true => self.confirm_writes(
                [questions, pages::writes(&scenario)].concat(),
                Deed::Host(job),
            ),
            false if questions.is_empty() => self.begin(job),
            false => self.confirm("Run?", questions, Deed::Host(job)),
        }
        Ok(())
    }

    pub(super) fn confirm_writes(&mut self, writes: Vec<Toned>, then: Deed) {
        let warning = match self.setting.is_demo || self.gateway.demo {
            true => (
                Tone::Warn,
                "This is the demo gateway. On a real one, these writes move equipment.".to_owned(),
            ),
            false => (Tone::Bad, "These writes move real equipment.".to_owned()),
        };
        let lines = [
            vec![
                (Tone::Strong, format!("Gateway: {}", self.setting.gateway)),
                warning,
            ],
            writes,
        ]
        .concat();
        let (title, scroll) = ("Write to the PLC?".to_owned(), Scroll::default());
        self.overlays.push(Overlay::Question {
            title,
            lines,
            scroll,
            then,
            moves_equipment: true,
            shown_at: None,
        });
    }

    /// Gives a host something new to do, which ends what it was doing.
    pub(super) fn begin(&mut self, job: HostJob) {
        self.parked = None;
        self.ticket += 1;
        self.job = Some(match &job {
            HostJob::Play { scenario, .. } => Job::Play {
                id: scenario.id.clone(),
                is_plc: scenario.capabilities().moves_equipment,
                phase: None,
            },
            HostJob::Suite(all) => Job::Batch {
                total: all.len(),
                tally: <_>::default(),
                current: String::new(),
                last_words: String::new(),
            },
            HostJob::Recycle(..) => Job::Recycle,
        });
        let playing = if let HostJob::Play { scenario, .. } = &job {
            Some(Arc::clone(scenario))
        } else {
            None
        };
        self.ask_for(Effect::Start(self.ticket, job));
        if let Some((deck, scenario)) = self.deck.as_mut().zip(playing) {
            (deck.run, deck.scrub, deck.edited, deck.insertions) = (None, None, None, Vec::new());
            deck.refresh();
            let breaks = deck.marks.breaks(&scenario);
            self.focus = if self.focus == Focus::Library {
                Focus::Steps
            } else {
                self.focus
            };
            self.send(Command::Breaks(breaks));
            self.send(Command::Speed(self.speed.map(|at| SPEEDS[at])));
        }
    }

    pub(super) fn send(&mut self, command: Command) {
        self.ask_for(Effect::Send(command));
    }

    /// Sends a command that sets the engine going. Keys after it already find the run under way.
    fn urge(&mut self, command: Command) {
        if let Some(Job::Play {
            phase: Some(phase), ..
        }) = &mut self.job
        {
            *phase = Phase::Running;
        }
        self.deck.iter_mut().for_each(|deck| deck.scrub = None);
        self.send(command);
    }

    pub(super) fn go(&mut self, pace: Pace) -> Done {
        let is_plc = self.deck()?.scenario.capabilities().moves_equipment;
        match self.phase() {
            None if self.live().is_lost() && self.deck()?.is_own_run => {
                return Err("the host is gone. r tries a new run".into());
            }
            None => return self.start(pace, false),
            Some(Some(&Phase::Ended { next: Some(next) })) if is_plc => {
                let steps = &self.deck()?.shown().steps[next..];
                let steps = if matches!(pace, Pace::Free | Pace::To(_)) {
                    steps
                } else {
                    &steps[..1]
                };
                let go_on = Effect::Send(Command::Afterwards(Afterwards::GoOn(pace)));
                self.confirm_writes(
                    pages::writes_of("Going on past the failure", steps),
                    go_on.into(),
                );
            }
            Some(Some(Phase::Ended { next: Some(_) })) => {
                self.urge(Command::Afterwards(Afterwards::GoOn(pace)));
                self.say(
                    Tone::Info,
                    "going on past the failure. The run stays failed",
                );
            }
            Some(Some(Phase::Ended { next: None })) => {
                return Err("the run has ended. r runs it again, and N steps through it".into());
            }
            Some(Some(Phase::Paused { step, .. })) if matches!(pace, Pace::To(target) if target <= *step) =>
            {
                return Err(
                    "the run has reached the cursor already. Move it to a later step".to_owned(),
                );
            }
            Some(_) => self.urge(Command::Go(pace)),
        }
        Ok(())
    }

    pub(super) fn pause(&mut self) -> Done {
        self.playing().ok_or("there is no run to pause")?;
        self.send(Command::Go(Pace::Paused));
        Ok(())
    }

    pub(super) fn stop(&mut self) -> Done {
        self.job.as_ref().ok_or("nothing is running")?;
        self.ask_for(Effect::Stop);
        Ok(())
    }

    pub(super) fn rewind(&mut self) -> Done {
        self.needs_host()?;
        if self.phase() != Some(None) {
            why_no_rewind(&*self.some_run()?).map_or(Ok(()), |why| Err(why.to_string()))?;
        }
        self.phase().ok_or(
            "this run no longer has the host, so it cannot step back. N steps through it afresh",
        )?;
        if let Some(Job::Play { phase, .. }) = &mut self.job {
            *phase = None;
        }
        self.ask_for(Effect::Rewind);
        Ok(())
    }

    /// For what can be done only once the result is fixed, with the host as the run left it.
    fn needs_ended_run(&self) -> Result<(), &'static str> {
        self.needs_host()?;
        match self.phase() {
            Some(Some(Phase::Ended { .. })) => Ok(()),
            Some(Some(_)) if !self.is_mid_run() => Ok(()),
            Some(_) => Err("the run has not ended yet. c continues it"),
            None => Err("no run has the host now. r runs the scenario"),
        }
    }

    fn failed_step(&self) -> Result<usize, &'static str> {
        self.needs_ended_run()?;
        let run = self.some_run()?;
        let afterwards = run
            .afterwards
            .iter()
            .rev()
            .find(|(_, attempt)| attempt.status() == crate::record::StepStatus::Failed);
        afterwards
            .map(|(step, _)| *step)
            .max(run.failures().last())
            .ok_or("no step has failed")
    }

    pub(super) fn retry(&mut self) -> Done {
        let (step, scenario) = (self.failed_step()?, Arc::clone(self.deck()?.shown()));
        let command = Command::Afterwards(Afterwards::Retry);
        match scenario.capabilities().moves_equipment {
            true => self.confirm_writes(
                pages::writes_of("Repeating the step", &scenario.steps[step..=step]),
                Effect::Send(command).into(),
            ),
            false => self.urge(command),
        }
        Ok(())
    }

    /// A run that was found on disk no longer has the host. A stepped one can be had again, by running it.
    fn offers_rerun(&mut self, then: Action) -> bool {
        let is_repeatable = self
            .run()
            .is_some_and(|run| run.header.host.stepped && run.status().is_definite());
        let offers = is_repeatable && self.phase().is_none() && !self.setting.is_recorded;
        if offers {
            let question = "That run no longer has the host. Run the scenario again, and play on from its end?";
            self.confirm(
                "Run again?",
                vec![(Tone::Text, question.to_owned())],
                Deed::RunThen(then),
            );
        }
        offers
    }

    pub(super) fn later(&mut self) -> Done {
        if self
            .run()
            .is_some_and(|run| run.failures().next().is_some())
            && self.offers_rerun(Action::Later)
        {
            return Ok(());
        }
        let step = self.failed_step()?;
        self.deck()?.shown().steps[step]
            .action
            .check()
            .ok_or("only a check can pass later. t plays on")?;
        self.urge(Command::Afterwards(Afterwards::Later));
        Ok(())
    }

    pub(super) fn play_on(&mut self) -> Done {
        self.deck_mut()?.scrub = None;
        if self.offers_rerun(Action::PlayOn) {
            return Ok(());
        }
        self.needs_ended_run()?;
        self.urge(Command::Afterwards(Afterwards::PlayOn(PLAY_ON)));
        Ok(())
    }

    pub(super) fn change_speed(&mut self, by: isize) {
        let at = self.speed.unwrap_or(SPEEDS.len()).saturating_add_signed(by);
        self.speed = (at < SPEEDS.len()).then_some(at);
        let speed = self.speed.map(|at| SPEEDS[at]);
        self.send(Command::Speed(speed));
        self.say(
            Tone::Info,
            format!(
                "a stepped run plays at {}",
                speed.map_or("full speed".to_owned(), |speed| format!("{speed}x"))
            ),
        );
    }
}
