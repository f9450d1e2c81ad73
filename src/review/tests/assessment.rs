//! The headline of a run.

use serde_json::json;

use super::{Project, SMOOTH, advanced, judged, passed, scenario};
use crate::record::StorageFault;
use crate::review::{Answer, Headline, Reviews};

#[test]
fn a_passed_run_is_verified_only_if_no_item_awaits_a_verdict() {
    let project = Project::default();

    assert_eq!(project.headline(&passed(&[])), Headline::Verified);
    assert_eq!(project.headline(&passed(&[SMOOTH])), Headline::NeedsReview);
}

#[test]
fn each_answer_has_its_headline() {
    let run = passed(&[SMOOTH]);

    for (answer, headline) in [
        (Answer::Pass, Headline::Verified),
        (Answer::NotApplicable, Headline::Verified),
        (Answer::Unsure, Headline::NeedsReview),
        (Answer::Fail, Headline::Rejected),
    ] {
        assert_eq!(judged(&run, answer).headline(&run), headline);
    }
}

#[test]
fn no_verdict_outranks_a_run_that_failed_or_did_not_finish() {
    let started = || advanced(scenario(&[SMOOTH]), json!({}));
    let failed = started().fail("too low").finish().build();
    let stopped = started().finish().build();

    for answer in [Answer::Pass, Answer::Fail] {
        assert_eq!(judged(&failed, answer).headline(&failed), Headline::Failed);
        assert_eq!(
            judged(&stopped, answer).headline(&stopped),
            Headline::Incomplete
        );
    }
}

#[test]
fn a_run_whose_file_is_damaged_is_not_verified() {
    let mut run = passed(&[]);
    run.storage_fault = Some(StorageFault::Damaged { line: 9 });

    assert_eq!(Project::default().headline(&run), Headline::NeedsReview);
}

#[test]
fn a_verdict_that_cannot_be_read_may_be_a_fail() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("t")).unwrap();
    std::fs::write(folder.path().join("t/verdict.json"), "{").unwrap();
    let reviews = Reviews {
        folder: folder.path().to_owned(),
    };

    let mut project = Project::default();
    project.current.verdicts.own = reviews.load("t");

    assert_eq!(project.headline(&passed(&[])), Headline::NeedsReview);
}
