//! How time, memory and processor use are measured.

use std::fs;
use std::time::Instant;

/// Linux counts the processor time of a process in hundredths of a second.
const CLOCK_TICKS_PER_SECOND: f64 = 100.0;

/// How long each of several tries took, in milliseconds and sorted.
pub struct Timings(Vec<f64>);

impl Timings {
    pub fn new(mut milliseconds: Vec<f64>) -> Self {
        milliseconds.sort_by(f64::total_cmp);
        Self(milliseconds)
    }

    /// Does the work `count` times.
    pub fn of(count: usize, mut work: impl FnMut()) -> Self {
        Self::new((0..count).map(|_| milliseconds(&mut work)).collect())
    }

    pub fn median(&self) -> f64 {
        self.0[self.0.len() / 2]
    }

    /// The 99th percentile, and then the median.
    pub fn describe(&self) -> String {
        let slow = self.percentile_99();
        let median = self.median();
        format!("{slow:.1} ms (median {median:.1})")
    }

    fn percentile_99(&self) -> f64 {
        let rank = (self.0.len() * 99).div_ceil(100);
        self.0[rank - 1]
    }
}

/// How long the work takes.
pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

/// The memory that a process has now. `None` once it has ended.
pub fn resident_megabytes(pid: u32) -> Option<f64> {
    status_megabytes(pid, "VmRSS:")
}

/// The most memory that a process has had. `None` once it has ended.
pub fn peak_megabytes(pid: u32) -> Option<f64> {
    status_megabytes(pid, "VmHWM:")
}

/// Reads a line of /proc/PID/status, such as `VmRSS:  19200 kB`.
fn status_megabytes(pid: u32, key: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let amount = status.lines().find_map(|line| line.strip_prefix(key))?;
    let kilobytes: f64 = amount.split_whitespace().next()?.parse().ok()?;

    Some(kilobytes / 1e3)
}

/// The processor time that a process has used, in its own code and in the kernel.
pub fn processor_seconds(pid: u32) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let fields: Vec<&str> = stat.split(' ').collect();

    let user_ticks: f64 = fields[13].parse().unwrap();
    let kernel_ticks: f64 = fields[14].parse().unwrap();
    (user_ticks + kernel_ticks) / CLOCK_TICKS_PER_SECOND
}
