//! Deadlines that run themselves. They are kept beside the record: only the `time_out` that they send is in it.

mod absence;
mod action;
mod agreed;
mod changes;
mod jumps;
mod progress;
mod setting;
#[cfg(test)]
mod tests;
mod text;
mod timer;
mod view;

pub use absence::{PlayOnHook, UNATTENDED};
pub use action::{DeadlineAction, give_notice, make_up_for_delay};
pub use agreed::{AGREED, AgreedHook, check_proposed, read_agreed};
pub use changes::{ChangeKind, DeadlineChange, note_change};
pub use jumps::{Gap, Jump, gap};
pub use progress::{TIMERS, timer_of};
pub use setting::{Extension, Setting};
pub use text::{control, first_word};
pub use timer::{Alarm, Timer};
pub use view::{ClockStatus, Deadline};
