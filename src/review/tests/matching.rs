//! Which item a verdict belongs to after the file has changed.

use std::sync::Arc;

use super::{Project, SMOOTH, judged, passed, passing};
use crate::review::ItemState::{Accepted, Open, Rejected, Stale};
use crate::review::{Answer, Headline, Place};

const REWORDED: &str = "The level rises very smoothly";
const UNRELATED: &str = "No pump hums";

#[test]
fn a_verdict_follows_its_item_to_another_position() {
    let project = judged(&passed(&[SMOOTH, UNRELATED]), Answer::Pass);

    assert_eq!(
        project.states(&passed(&[UNRELATED, SMOOTH])),
        [Open, Accepted]
    );
}

#[test]
fn items_with_the_same_text_are_judged_each_on_its_own() {
    let run = passed(&[SMOOTH, SMOOTH]);

    assert_eq!(judged(&run, Answer::Pass).states(&run), [Accepted, Open]);
}

#[test]
fn a_rewording_makes_a_pass_stale_and_keeps_a_fail() {
    let before = passed(&[SMOOTH]);
    let after = passed(&[REWORDED]);

    assert_eq!(judged(&before, Answer::Pass).states(&after), [Stale]);
    assert_eq!(judged(&before, Answer::Fail).states(&after), [Rejected]);
}

#[test]
fn a_fail_on_a_deleted_item_is_listed_after_the_items() {
    let project = judged(&passed(&[SMOOTH]), Answer::Fail);
    let after = passed(&[UNRELATED]);

    assert_eq!(project.states(&after), [Open, Rejected]);
    assert_eq!(project.assess(&after).items[1].place, Place::Former);
}

#[test]
fn a_similar_neighbour_is_not_taken_for_a_rewording() {
    let project = judged(&passed(&[SMOOTH, REWORDED]), Answer::Fail);

    assert_eq!(project.states(&passed(&[REWORDED])), [Open, Rejected]);
}

#[test]
fn only_a_fail_follows_its_item_out_of_a_scenario_that_is_gone() {
    let run = passed(&[SMOOTH]);

    for (answer, state) in [(Answer::Fail, Rejected), (Answer::Pass, Open)] {
        let mut folder = judged(&run, answer).current.verdicts.own;
        folder.name = "old-name".to_owned();
        let mut renamed = Project::default();
        renamed.current.verdicts.gone = Arc::new(vec![folder]);

        assert_eq!(renamed.states(&run), [state]);
    }
}

#[test]
fn a_verdict_on_the_demo_host_says_nothing_of_a_real_one() {
    let on_demo = passing(&[SMOOTH]).header(|header| header.host.demo = true);
    let project = judged(&on_demo.finish().build(), Answer::Pass);

    assert_eq!(project.headline(&passed(&[SMOOTH])), Headline::NeedsReview);
}
