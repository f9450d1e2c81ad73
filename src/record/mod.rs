//! A run is a header and a list of events. The live screen, an old run, a diff and every report are folds over it.

mod event;
mod file;
mod header;
mod run;
mod store;
mod timeline;

pub use event::{Ending, Event, Outcome, Seen, Status, StepResult};
pub use file::Writer;
pub use header::{Header, HostInfo};
pub use run::{Attempt, Logged, Period, Run, Sample, StepStatus, StorageFault, Write};
pub use store::{Store, folder_name, time_in_name, unique_id};
pub use timeline::Timeline;
