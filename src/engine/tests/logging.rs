//! What the record gets of the host's log.

use serde_json::json;

use super::{FakeTarget, play};
use crate::model::Ticks;
use crate::record::Run;

/// The virtual time at which each error of the log was recorded.
fn error_times(run: &Run) -> Vec<Ticks> {
    let errors = run.logs.iter().filter(|entry| entry.line.level == "Error");
    errors.map(|entry| run.timeline.time(entry.frame)).collect()
}

#[test]
fn every_exception_of_a_long_step_is_recorded_and_the_first_at_its_time() {
    let target = FakeTarget::stepped().throwing("advance", 7);

    let times = error_times(&play(target, json!([{"advance": {"seconds": 200}}])).run);

    assert_eq!(times.len(), 194);
    assert_eq!(times[0], Ticks::whole_seconds(7));
}

#[test]
fn an_exception_during_the_last_check_is_recorded() {
    let target = FakeTarget::stepped().throwing("read", 0);

    let run = play(
        target,
        json!([{"expect": {"property": "Tank.Level", "equals": 0}}]),
    )
    .run;

    assert_eq!(error_times(&run).len(), 1);
}

#[test]
fn a_secret_is_struck_from_a_log_line_that_does_not_name_its_member() {
    let steps = json!([{"set": "Tank.Pin", "value": 4711}, {"set": "Tank.Delay", "value": 30}]);

    let run = play(FakeTarget::stepped(), steps).run;

    let messages: Vec<_> = run.logs.iter().map(|entry| &entry.line.message).collect();
    assert_eq!(messages, ["now using ***", "now using 30"]);
}
