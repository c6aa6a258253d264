//! Orders as people write them, for every command of every game. `docs/players/orders.md` describes the language.
//!
//! The grammar is made from the commands' schemas, so a command needs no code here. Names are matched only against
//! what the sender may see. Whatever [`Language::write`] prints, [`Language::read`] reads back as the same command.

mod chain;
mod chat;
mod context;
mod echo;
mod english;
mod fields;
mod forms;
mod grammar;
mod guards;
mod help;
mod hints;
mod line;
mod lines;
mod lists;
mod parser;
mod passage;
mod print;
mod privacy;
mod script;
#[cfg(test)]
mod tests;
mod tokens;
mod values;
mod vocabulary;

use std::sync::OnceLock;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Action, Rulebook};

pub(crate) use echo::LINE_BREAKS;
pub use echo::{ECHO_MARK, echo};
use grammar::Grammar;
pub use help::Usage;
pub use passage::is_end_of_block;
pub use print::{in_words, with_place_names};
pub use script::{Ask, MAX_BYTES, MAX_LINES, Mode, Order, Remark, Script};
use vocabulary::Vocabulary;

/// The order language of one campaign, as one sender may use it now.
#[derive(Clone)]
pub struct Language<'a> {
    campaign: &'a Campaign,
    book: &'a Rulebook,
    grammar: &'a Grammar,
    vocabulary: Vocabulary,
    seat: Option<SeatId>,
    moderates: bool,
    /// A moderator, or a deputy.
    acts_for_others: bool,
    asides: Option<fn(&str) -> bool>,
    /// What a built-in game offers this sender now.
    offered: OnceLock<Vec<Action>>,
}

impl Language<'_> {
    /// Has [`read`](Self::read) hand back the lines that are the caller's own to carry out, such as a mail's `report`.
    /// They are told from chat and from an order's text as orders are.
    pub fn with_asides(self, is_aside: fn(&str) -> bool) -> Self {
        Language { asides: Some(is_aside), ..self }
    }

    fn is_aside(&self, line: &str) -> bool {
        self.asides.is_some_and(|is_aside| is_aside(line))
    }
}

/// Reads and writes orders with the names that `reader` may see.
pub fn language<'a>(campaign: &'a Campaign, reader: &Reader) -> Language<'a> {
    let book = &campaign.setup().rulebook;
    Language {
        campaign,
        book,
        grammar: Grammar::with(book, campaign.setting().script()),
        vocabulary: Vocabulary::new(campaign, reader),
        seat: reader.seat().cloned(),
        moderates: *reader == Reader::Moderator,
        acts_for_others: reader
            .seat()
            .map_or(*reader == Reader::Moderator, |seat| !campaign.principals_of(&seat.into()).is_empty()),
        asides: None,
        offered: OnceLock::new(),
    }
}
