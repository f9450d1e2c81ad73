//! Says when to fetch the host's log, so that no exception in it is missed.
//!
//! The host keeps only its last 2,000 lines and logs every request, so a long step would push its
//! own first lines out. A line also has no virtual time: it gets that of the read that finds it.

use std::time::Duration;

use tokio::time::Instant;

/// The longest that a running step leaves the log unread, by the wall clock.
pub const LONGEST_UNREAD: Duration = Duration::from_millis(500);
/// The gap between two reads is this fraction of the moves so far. So early lines get their exact
/// time, later ones are off by a few percent of it, and a long run pays for few reads.
const PRECISION: usize = 16;
/// The requests of this many moves fill well under half of the host's log.
const LONGEST_GAP: usize = 25;
/// How many of the blocks' own lines may gather between two reads.
const LINES_PER_READ: usize = 400;

/// Says when the log should be read inside a step. A *move* is one slice or hop of a stepped clock.
pub struct LogSchedule {
    moves: usize,
    moves_since_read: usize,
    /// How many moves may pass before the next read.
    gap: usize,
    last_read: Instant,
}

impl LogSchedule {
    pub fn new() -> Self {
        Self {
            moves: 0,
            moves_since_read: 0,
            gap: 1,
            last_read: Instant::now(),
        }
    }

    pub fn count_move(&mut self) {
        self.moves += 1;
        self.moves_since_read += 1;
    }

    pub fn is_due(&self, now: Instant) -> bool {
        self.moves_since_read >= self.gap || now - self.last_read >= LONGEST_UNREAD
    }

    /// Notes a read that brought this many lines, and sets the gap to the next.
    pub fn count_read(&mut self, lines: usize, now: Instant) {
        let lines_per_move = lines.div_ceil(self.moves_since_read.max(1));
        let room = LINES_PER_READ / lines_per_move.max(1);

        self.gap = (self.moves / PRECISION).min(room).clamp(1, LONGEST_GAP);
        self.moves_since_read = 0;
        self.last_read = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The moves after which the log is read, if each move logs this many lines and takes no time.
    fn reads(moves: usize, lines_per_move: usize) -> Vec<usize> {
        let mut schedule = LogSchedule::new();
        let now = schedule.last_read;
        let mut reads = Vec::new();

        for number in 1..=moves {
            schedule.count_move();
            if schedule.is_due(now) {
                schedule.count_read(schedule.moves_since_read * lines_per_move, now);
                reads.push(number);
            }
        }
        reads
    }

    fn longest_gap(reads: &[usize]) -> usize {
        let gaps = reads.windows(2).map(|pair| pair[1] - pair[0]);
        gaps.max().unwrap()
    }

    #[test]
    fn the_log_is_read_after_each_early_move_and_then_seldom() {
        let reads = reads(10_000, 0);

        assert_eq!(reads[..32], Vec::from_iter(1..=32));
        assert_eq!(longest_gap(&reads), LONGEST_GAP);
        assert!(reads.len() < 500, "{}", reads.len());
    }

    #[test]
    fn blocks_that_log_much_are_read_more_often() {
        assert_eq!(longest_gap(&reads(1000, 100)), 4);
        assert_eq!(longest_gap(&reads(1000, 1500)), 1);
    }

    #[test]
    fn a_real_clock_is_read_by_the_time_that_passed() {
        let schedule = LogSchedule::new();

        assert!(!schedule.is_due(schedule.last_read));
        assert!(schedule.is_due(schedule.last_read + LONGEST_UNREAD));
    }
}
