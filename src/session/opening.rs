//! Opens a run: takes the host's lock, has the host get ready, and asks git for the commit.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::Instant;

use super::guard::{Guard, StopReason};
use super::header::empty_run;
use super::host::{Facts, Request, Runner, refusal};
use super::job::Job;
use super::lock::{Acquired, IfBusy, LockError};
use crate::record::{Ending, Run};
use crate::workspace::{Workspace, git};

/// A run that is about to start, or that has found that it cannot.
pub struct Opening {
    /// It has no events yet.
    pub run: Run,
    pub facts: Facts,
    /// Who is to run the steps, or how the run ends without any.
    pub runner: Result<Runner, Ending>,
    /// The host's lock could not be had.
    pub was_turned_away: bool,
}

type CommitAnswer = Result<Option<String>, git::Refusal>;

/// `parent` is the run that this one steps back from.
pub async fn open(
    workspace: &Arc<Workspace>,
    job: &Job,
    guard: &mut Guard<'_>,
    parent: Option<&Run>,
) -> Opening {
    let started = Timestamp::now();
    // Git may be slow, so it works while the host gets ready.
    let home = workspace.project.home();
    let asked_git = spawn_blocking(move || git::commit(&home));
    guard.began = Instant::now();

    let mut facts = Facts {
        demo: guard.lock.is_private(),
        ..Facts::default()
    };
    let locked = take_lock(job, guard, parent).await;
    let mut runner = match &locked {
        Ok(acquired) => prepare(workspace, job, guard, *acquired, &mut facts).await,
        Err(error) => Err(Ending::canceled(error)),
    };

    let commit = await_commit(guard, asked_git)
        .await
        .unwrap_or_else(|reason| {
            // If the host could not be got ready either, that is the better reason.
            if runner.is_ok() {
                runner = Err(Ending::stopped(reason));
            }
            Err(git::Refusal::TooSlow)
        });
    if let Err(refusal) = &commit {
        let note = format!("the run's commit is not known: {refusal}");
        facts.notes.push(note);
    }

    let mut run = empty_run(workspace, job, &facts, started);
    run.header.commit = commit.unwrap_or_default();
    run.header.parent = parent.map(|parent| parent.id().to_owned());

    Opening {
        run,
        facts,
        runner,
        was_turned_away: locked.is_err(),
    }
}

async fn take_lock(
    job: &Job,
    guard: &mut Guard<'_>,
    parent: Option<&Run>,
) -> Result<Acquired, LockError> {
    // A scenario with errors never reaches the host.
    if job.scenario.is_broken() {
        return Ok(Acquired::Free);
    }

    // Whoever asked to take the host over did so for the first run, and not for each step back.
    // Equipment is never taken from someone, since their run would leave it part of the way.
    let may_take_over =
        job.options.restart && parent.is_none() && !job.scenario.capabilities().moves_equipment;
    let if_busy = if may_take_over {
        IfBusy::TakeOver
    } else {
        IfBusy::GiveUp
    };
    guard.lock.acquire(&job.scenario.id, if_busy).await
}

async fn prepare(
    workspace: &Arc<Workspace>,
    job: &Job,
    guard: &mut Guard<'_>,
    acquired: Acquired,
    facts: &mut Facts,
) -> Result<Runner, Ending> {
    let scenario = &job.scenario;
    let mut options = job.options;
    options.fresh |= acquired == Acquired::TakenOver;

    let request = Request {
        workspace,
        scenario,
        options,
        by_host: job.by_host,
        pins: &job.pins,
        records_polled: guard.is_steered(),
    };
    let preparing = async {
        if scenario.is_broken() {
            return Err(refusal(scenario, &scenario.findings));
        }
        job.host.prepare(&request, facts).await
    };
    guard
        .unless_stopped(preparing)
        .await
        .map_err(Ending::stopped)?
}

/// Waits for git, or says what cut the run short meanwhile.
async fn await_commit(
    guard: &mut Guard<'_>,
    asked: JoinHandle<CommitAnswer>,
) -> Result<CommitAnswer, StopReason> {
    // A run that has been cut short already still keeps an answer that is there.
    let answer = if asked.is_finished() {
        asked.await
    } else {
        guard.unless_stopped(asked).await?
    };
    Ok(answer.unwrap_or(Ok(None)))
}
