//! A run is a header and a list of events. The live screen, an old run, a diff and every report are folds over it.

mod event;
mod file;
mod header;
mod list;
mod names;
mod run;
mod timeline;

pub use event::{Ending, Event, Outcome, Seen, Status, StepResult};
pub use file::{Glance, Writer, is_being_written};
pub use header::{Header, HostInfo};
pub use list::{SharedList, Slice};
pub use names::{folder_name, run_id, time_in_name, unique_id};
pub use run::{Attempt, Logged, Period, Run, Sample, StepStatus, StorageFault, Write};
pub use timeline::Timeline;
