use super::Seat;
use crate::record::StepStatus;
use crate::testing::Lab;

#[test]
fn each_of_several_quick_steps_runs_one_entry_and_no_more() {
    let lab = Lab::new();
    let mut seat = Seat::on(&lab, "warm-up");
    seat.press("n n Space").sees("→  2");
    let run = seat.player.app.run().unwrap();
    assert_eq!(
        [2, 3].map(|step| run.step_status(step)),
        [StepStatus::Ok, StepStatus::Pending]
    );
    seat.press("n i i")
        .sees("2 s in")
        .press("x")
        .sees("⊘ canceled");
}

#[test]
fn breakpoints_and_conditions_are_remembered_and_stop_the_run() {
    let lab = Lab::new();
    let mut seat = Seat::on(&lab, "warm-up");
    seat.press("End b B currentt Tab > 19 Enter")
        .sees("breaks on Thermostat.CurrentTemperature >19");
    seat.player.leave();
    let mut seat = Seat::on(&lab, "warm-up");
    seat.press("r")
        .sees("paused: Thermostat.CurrentTemperature >19")
        .sees("t 11.0 s");
    seat.press("c").sees("paused: breakpoint").sees("t 21.0 s");
}

#[test]
fn a_slowed_run_can_be_paused_inside_an_advance_and_sped_up_again() {
    let lab = Lab::new();
    lab.edit(
        "scenarios/warm-up.scenario.json",
        "\"seconds\": 20",
        "\"seconds\": 200",
    );
    let mut seat = Seat::on(&lab, "warm-up");
    seat.press("- - - - - -")
        .sees("plays at 1x")
        .press("r")
        .sees("s in")
        .press("p")
        .sees("● paused");
    seat.press("+ + + + + + c").sees("✓ passed");
}

/// The walk of docs/debugging.md.
#[test]
fn the_fault_in_the_demo_plant_is_found_as_the_docs_say() {
    let (lab, page) = (Lab::new(), include_str!("../../../docs/debugging.md"));
    let mut seat = Seat::on(&lab, "grid-limit");
    seat.press("r")
        .sees("Switch it to 'site'?")
        .press("y")
        .sees("✓ passed");
    assert!(page.contains(r#"`"StartAbove": 30`"#) && page.contains("`50`"));
    lab.break_the_cooling();
    let screens: Vec<&str> = page
        .split("```screen\n")
        .skip(1)
        .filter_map(|block| block.split("```").next())
        .collect();
    assert_eq!(screens.len(), 3);
    for (keys, shown) in ["r", "d", "Esc L"].into_iter().zip(screens) {
        seat.press(keys);
        shown.lines().for_each(|line| _ = seat.sees(line.trim()));
    }
}

#[test]
fn scrubbing_shows_an_earlier_moment_and_leaves_the_host_alone() {
    let lab = Lab::new();
    lab.break_the_cooling();
    let mut seat = Seat::on(&lab, "grid-limit");
    seat.press("r y")
        .until_ended()
        .press("l")
        .sees("the grid limit is exceeded");
    seat.press("{ { { { { [")
        .loses("the grid limit is exceeded")
        .press("Esc")
        .sees("t 32.0 s")
        .sees("50.0 kW")
        .sees("◆ record");
    assert_eq!(
        crate::testing::block_on(lab.devhost.status())
            .unwrap()
            .clock()
            .seconds(),
        63.0
    );
    seat.press("l m Shaver Enter")
        .sees("SetServicePropertyValue GridLimit");
}

#[test]
fn stepping_back_pauses_before_the_last_entry_or_says_why_it_cannot() {
    let lab = Lab::new();
    Seat::on(&lab, "warm-up")
        .press("r")
        .until_ended()
        .press("u u")
        .sees("→  3")
        .sees("the replay matches the record");
    let lab = Lab::on_real_clock();
    Seat::on(&lab, "warm-up")
        .press("n")
        .sees("paused")
        .press("u")
        .sees("a real clock cannot be rewound");
}

#[test]
fn a_plc_run_asks_before_every_write_and_tells_what_it_left_written() {
    let lab = Lab::new();
    let mut seat = Seat::on(&lab, "VLV-201-OPEN-001");
    seat.sees("Good")
        .press("n")
        .sees("V-201/Cmd/Open = true")
        .press("Enter")
        .sees("y writes")
        .press("n")
        .loses("Write to the PLC?");
    assert!(seat.player.app.job.is_none());
    seat.press("n y")
        .sees("written, latest first (E has all): AirOk = true")
        .sees("paused");
    seat.until(|app| app.run().unwrap().timeline.last() > 0)
        .press("s Stuck Enter Right Enter")
        .sees("Sim/Stuck = true")
        .press("y")
        .sees("by hand");
    seat.press("u")
        .sees("a PLC cannot be rewound")
        .press("a")
        .sees("cannot be added");
    seat.press("w")
        .sees("▸ Devices")
        .press("End Enter")
        .sees("▸ Valves")
        .press("Down Enter")
        .sees("▸ P-101")
        .press("Down Enter")
        .sees("▸ Permissives");
    seat.press("Down Enter")
        .sees("Float4")
        .press("/ SpeedSet Enter Esc")
        .sees("SpeedSetpoint")
        .sees(" 50 ");
    seat.press("x").sees("Sim/Stuck = true (by hand)");
    assert!(seat.player.leave().words[0].contains("Permissives/AirOk = true"));
}
