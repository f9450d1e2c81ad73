//! What the fuzzer and the property tests feed: any bytes into each parser, and then into what uses its result.

use std::sync::{Arc, LazyLock};

use crate::analysis::Diff;
use crate::model::Graph;
use crate::record::Run;
use crate::report::{Format, Report, ReportSet};
use crate::review::{Current, assess};
use crate::scenario::{Plan, Scenario, Source, Topology};
use crate::target::devhost::framing::Decoder;

const RUN: &str = include_str!("../tests/formats/v1/dale-run.jsonl");

static GRAPH: LazyLock<Arc<Graph>> = LazyLock::new(|| {
    Run::read(RUN.as_bytes(), String::new())
        .map(|run| run.graph)
        .unwrap_or_default()
});

pub fn files(bytes: &[u8]) {
    for name in ["grid-limit.scenario.json", "PMP-101-START-001.json"] {
        let scenario = Scenario::parse(Source::decode(name, bytes));
        for found in Plan::resolve(&scenario, &GRAPH).1.iter().take(5) {
            assert!(!found.render(&scenario.source, 80).contains('\x1b'));
        }
        // What is accepted is JSON to a second parser too.
        assert!(scenario.is_broken() || crate::author::tidy(&scenario.source.text).is_ok());
        assert!(
            scenario
                .steps
                .iter()
                .all(|step| !step.canonical_summary().is_empty())
        );
        scenario.redacted(&GRAPH);
    }
    let topology = Topology::parse(Source::decode("site.topology.json", bytes));
    assert!(
        topology
            .findings
            .iter()
            .take(5)
            .all(|found| !found.render(&topology.source, 80).is_empty())
    );
}

/// However the bytes are cut into frames, the same signals come of them.
pub fn hub(bytes: &[u8]) {
    let decode = |size: usize| {
        let (mut decoder, mut signals) = (Decoder::new(&GRAPH), Vec::new());
        let ended = bytes
            .chunks(size)
            .try_for_each(|chunk| decoder.feed(chunk, &mut signals));
        (signals, ended)
    };
    assert_eq!(decode(bytes.len().max(1)), decode(1 + bytes.len() % 7));
}

/// The bytes are taken for a whole file, and for the events after a good header.
pub fn run_file(bytes: &[u8]) {
    let header = RUN
        .split_inclusive('\n')
        .next()
        .unwrap_or_default()
        .as_bytes();
    for run in [bytes, &[header, bytes].concat()]
        .into_iter()
        .filter_map(|file| Run::read(file, String::new()).ok())
    {
        assert!(!run.is_green() || run.attempts.iter().all(Option::is_some));
        assert!(Diff::between(&run, &run).members.is_empty());
        let assessment = assess(&run, &Current::default());
        let run = Arc::new(run);
        let book = ReportSet::of(Report { run, assessment });
        for format in [
            Format::Md,
            Format::Json,
            Format::Junit,
            Format::Html,
            Format::Csv,
        ] {
            assert!(book.render(format).is_ok());
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::record::Status;
    use crate::testing::seeded;

    /// A sample with a few slices replaced by other slices of it, or by any bytes.
    fn damaged(sample: &'static str) -> impl Strategy<Value = Vec<u8>> {
        let (length, bytes) = (sample.len(), sample.as_bytes());
        let slice = (0..length, 0..30_usize)
            .prop_map(move |(at, size)| bytes[at..length.min(at + size)].to_vec());
        let edit = (
            0..length,
            0..12_usize,
            prop_oneof![slice, prop::collection::vec(any::<u8>(), 0..4)],
        );
        prop::collection::vec(edit, 1..4).prop_map(move |edits| {
            edits
                .into_iter()
                .fold(bytes.to_vec(), |mut text, (at, size, new)| {
                    text.splice(at.min(text.len())..text.len().min(at + size), new);
                    text
                })
        })
    }

    const RECORDS: &str = concat!(
        "{}\x1e{\"type\":6}\x1e{\"type\":3,\"invocationId\":\"7\",\"error\":\"no\"}\x1e",
        r#"{"type":1,"target":"ServiceProviderContractChanged","arguments":[{"serviceProviderIdentifier":"sp_0","#,
        r#""serviceIdentifier":"svc_0","contractIdentifier":"Alarm","value":{"é":[1,2.5]}}]}"#,
        "\x1e{\"type\":7}\x1e",
    );

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn any_bytes_are_read_as_a_file_or_refused(
            bytes in prop_oneof![
                any::<Vec<u8>>(),
                damaged(include_str!("../scenarios/grid-limit.scenario.json")),
                damaged(include_str!("../scenarios/PMP-101-START-001.json")),
                damaged(include_str!("../topologies/site.topology.json")),
            ],
        ) {
            files(&bytes);
        }

        #[test]
        fn any_bytes_from_the_hub_decode_the_same_in_any_frames(bytes in prop_oneof![any::<Vec<u8>>(), damaged(RECORDS)]) {
            hub(&bytes);
        }
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_damaged_run_file_is_reported_on_or_refused(bytes in prop_oneof![1 => any::<Vec<u8>>(), 5 => damaged(RUN)]) {
            run_file(&bytes);
        }

        #[test]
        fn a_record_cut_at_any_byte_opens_with_what_it_has_and_never_as_passed(cut in 0..RUN.len() - 1) {
            let kept = &RUN.as_bytes()[..cut];
            let opened = Run::read(kept, String::new());
            prop_assert_eq!(opened.is_ok(), cut >= RUN.find('\n').unwrap());
            if let Ok(run) = opened {
                let whole_lines = RUN.split_inclusive('\n').take(kept.iter().filter(|byte| **byte == b'\n').count());
                let count = |kind: &str| whole_lines.clone().filter(|line| line.starts_with(kind)).count();
                prop_assert!(run.timeline.frames().len() >= count(r#"{"changes""#), "a frame is lost");
                prop_assert!(run.status() == Status::Canceled || kept.windows(11).any(|bytes| bytes == br#"{"finished""#), "it has a result");
            }
        }
    }
}
