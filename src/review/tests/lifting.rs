//! A fail stands until its reviewer replaces it, or someone overrides it by name.

use super::{Project, SMOOTH, draft, judged, passed};
use crate::review::signing::DraftError;
use crate::review::{Answer, Draft, Headline, Verdict};

fn overriding(reviewer: &str) -> Draft {
    Draft {
        overrides: vec![reviewer.to_owned()],
        ..draft("Ben", Answer::Pass)
    }
}

#[test]
fn the_pass_of_another_reviewer_does_not_lift_a_fail() {
    let run = passed(&[SMOOTH]);
    let mut project = judged(&run, Answer::Fail);

    project.judge(&run, 0, draft("Ben", Answer::Pass));

    assert_eq!(project.headline(&run), Headline::Rejected);
}

#[test]
fn a_reviewer_replaces_their_own_fail() {
    let run = passed(&[SMOOTH]);
    let mut project = judged(&run, Answer::Fail);

    project.judge(&run, 0, draft("Ada", Answer::Pass));

    assert_eq!(project.headline(&run), Headline::Verified);
    assert_eq!(project.assess(&run).items[0].counted.len(), 1);
}

#[test]
fn an_overridden_fail_is_still_shown() {
    let run = passed(&[SMOOTH]);
    let mut project = judged(&run, Answer::Fail);

    project.judge(&run, 0, overriding("Ada"));

    let assessment = project.assess(&run);
    assert_eq!(assessment.headline(), Headline::Verified);
    assert_eq!(
        assessment.items[0].counted[1].overridden_by.as_deref(),
        Some("Ben")
    );
}

#[test]
fn an_override_does_not_lift_a_fail_that_its_reviewer_never_saw() {
    let run = passed(&[SMOOTH]);
    let mut this_branch = judged(&run, Answer::Fail);
    this_branch.judge(&run, 0, overriding("Ada"));

    // The merge brings another fail of Ada's, which is older than the override.
    let mut merged = judged(&run, Answer::Fail);
    let verdicts = this_branch.current.verdicts.own.verdicts;
    merged.add(verdicts[0].clone());

    assert_eq!(merged.headline(&run), Headline::Rejected);
}

#[test]
fn a_fail_outlasts_the_run_that_it_was_given_on() {
    let project = judged(&passed(&[SMOOTH]), Answer::Fail);

    assert_eq!(project.headline(&passed(&[SMOOTH])), Headline::Rejected);
}

#[test]
fn an_override_must_name_a_reviewer_who_has_a_fail() {
    let run = passed(&[SMOOTH]);
    let review = &Project::default().assess(&run).items[0];

    let signed = Verdict::new(&run, review, overriding("Ada"));

    assert!(matches!(signed, Err(DraftError::NoSuchFail { .. })));
}
