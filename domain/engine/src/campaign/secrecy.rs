//! What a reader may see of a campaign's entries and of its game. All that leaves the service is built from these.

use super::{Campaign, Period, RecordCommandKind as Command, RecordEvent, RecordEventKind, Setup};
use crate::record::{Entry, Item, Notes, Reader};
use crate::table::{Game, Table};

/// Gives the words of an entry's notes, once it has been filtered for its reader.
pub type Describe = fn(&Campaign, &Entry) -> Notes;

impl Campaign {
    /// An entry as `reader` may see it now, with its notes.
    pub fn annotate(&self, entry: Entry, reader: &Reader, describe: Describe) -> Entry {
        let mut entry = self.filter(entry, reader);
        let (voided_by, stand_in) = (self.voided_by(entry.seq), self.stand_in(entry.seq));
        let Period { turn, phase, .. } = self.period_of(entry.seq).clone();
        let played_at = self.first_played(entry.seq).unwrap_or(&entry.at).into();
        entry.notes = Some(Notes { turn, phase, played_at, voided_by, stand_in, ..describe(self, &entry) });
        entry
    }

    /// An entry as `reader` may see it now, with no notes.
    pub fn filter(&self, mut entry: Entry, reader: &Reader) -> Entry {
        let seq = entry.seq;
        for item in entry.items_mut().filter(|item| !self.sees(reader, item, seq)) {
            *item = item.hidden();
        }
        entry
    }

    /// The table with nothing on it that `reader` may not see.
    pub fn table_for(&self, reader: &Reader) -> Table {
        self.game_for(self, reader).table
    }

    /// The game of `then`, which is this campaign at any time, with nothing in it that `reader` may not see now.
    pub fn game_for(&self, then: &Campaign, reader: &Reader) -> Game {
        then.game.seen_by(&self.setup, &self.effective_reader(reader, then.seq()))
    }

    /// Whether `reader` may see an item of entry `seq`.
    pub(crate) fn sees(&self, reader: &Reader, item: &Item, seq: u64) -> bool {
        reader.is_in(item.audience()) || self.is_opened(seq) && opens_at_the_end(item)
    }

    /// Whether the game's end has opened the secrets of this entry. Private messages are never opened.
    pub fn is_opened(&self, seq: u64) -> bool {
        seq <= self.record.opened_through
    }

    /// Whose rights `reader` has to the game as it was just after entry `seq`.
    pub fn effective_reader(&self, reader: &Reader, seq: u64) -> Reader {
        if self.is_opened(seq) { Reader::Moderator } else { reader.clone() }
    }
}

/// Whether the game's end shows a secret item to all. A dispute's commands do not show what they are about, and their
/// words are in its events too.
pub fn opens_at_the_end(item: &Item) -> bool {
    use Command::{Appeal, Dismiss, Dispute, Testify, Uphold, Withdraw};
    !is_of_a_message(item) && !item.is_any(&[Dispute, Testify, Withdraw, Dismiss, Uphold, Appeal])
}

/// Whether it is a message, or what was said of a private one in a dispute.
pub(crate) fn is_of_a_message(item: &Item) -> bool {
    match item.kind_of() {
        Some(RecordEventKind::Said) => true,
        Some(RecordEventKind::Argued) => matches!(item.parse(), Ok(RecordEvent::Argued { about_message: true, .. })),
        _ => item.is(Command::Say),
    }
}

impl Game {
    /// The game with nothing in it that `reader` may not see.
    pub fn seen_by(&self, setup: &Setup, reader: &Reader) -> Game {
        let mut seen = self.clone();
        if *reader != Reader::Moderator {
            seen.table.conceal(reader);
            setup.rulebook.rules.conceal(&mut seen.own, reader);
        }
        seen
    }
}
