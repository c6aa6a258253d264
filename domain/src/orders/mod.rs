//! Orders as people write them, for every command of every game. `docs/orders.md` describes the language.
//!
//! The grammar is made from the commands' schemas, so a command needs no code here. Names are matched only against
//! what the sender may see. Whatever [`Language::write`] prints, [`Language::read`] reads back as the same command.

mod chat;
mod fields;
mod forms;
mod grammar;
mod help;
mod lists;
mod parser;
mod print;
mod script;
#[cfg(test)]
mod tests;
mod tokens;
mod values;
mod vocabulary;

pub(crate) use chat::LINE_BREAKS;
pub use chat::{ECHO_MARK, echo};
pub use help::Usage;
pub use script::{Ask, MAX_BYTES, MAX_LINES, Mode, Order, Remark, Script};

use crate::campaign::Campaign;
use crate::record::Reader;
use crate::rules::Rulebook;
use grammar::Grammar;
use vocabulary::Vocabulary;

/// The order language of one campaign, as one sender may use it now.
#[derive(Clone)]
pub struct Language<'a> {
    campaign: &'a Campaign,
    book: &'static Rulebook,
    grammar: &'static Grammar,
    vocabulary: Vocabulary,
    moderates: bool,
}

impl Campaign {
    /// Reads and writes orders with the names that `reader` may see.
    pub fn language(&self, reader: &Reader) -> Language<'_> {
        let book = self.setup().rulebook;
        Language {
            campaign: self,
            book,
            grammar: Grammar::of(book),
            vocabulary: Vocabulary::new(self, reader),
            moderates: *reader == Reader::Moderator,
        }
    }
}
