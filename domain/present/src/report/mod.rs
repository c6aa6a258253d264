//! One reader's report: what they must do, what has happened, what they can order, and how the game stands.
//!
//! It is made only from what that reader may see. In its text and its HTML, every line but a fixed heading starts with
//! [`ECHO_MARK`](crate::orders::ECHO_MARK), which mail mode skips. So a reply that quotes a report runs nothing, even
//! if the mail program adds no marks of its own.

mod correction;
mod figure;
mod form;
mod happenings;
mod html;
mod position;
#[cfg(test)]
mod tests;
mod text;

use ledger_engine::campaign::{History, Status};
use ledger_engine::prelude::*;

use crate::orders::{echo, language};
use crate::picture::Picture;
use crate::sentences::{principals, summary};
pub use figure::{FIGURE_PREFIX, Figure};
pub use form::Offer;
pub use happenings::Happening;
pub use html::{MAX_HTML_BYTES, Medium, REPLY_LINK};

/// A letter brings the latest so many of the pictures that players have sent.
const MAX_SENT_PICTURES: usize = 16;

const CORRECTION: &str = "What the ruling changed";
const HAPPENED: &str = "What happened";
const FORM: &str = "What you can order";
const POSITION: &str = "The position";
const DETAILS: &str = "The dice, and each step";

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Report {
    pub campaign: Id,
    /// The campaign's name, and whose report this is.
    #[schema(examples("Siege of Acre, for Ann"))]
    pub title: String,
    /// The last entry.
    pub seq: u64,
    pub status: Status,
    /// The turn, the phase and who is awaited, in a sentence or two.
    #[schema(examples("Turn 2, spring. The game waits for you and Bo."))]
    pub summary: String,
    pub awaiting: Vec<SeatId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<String>,
    /// How many of the entries asked for come before `happened`, and are left out for length.
    pub left_out: u64,
    /// If a ruling has changed play from before this report: the reader's orders that fell, and how the position differs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub correction: Vec<String>,
    /// Oldest first. Entries that hold nothing for the reader are left out, as are those played again to the same end.
    pub happened: Vec<Happening>,
    /// Those that go with it in a letter.
    #[serde(skip)]
    pub figures: Vec<Figure>,
    pub position: Vec<Section>,
    /// Orders that would be accepted now.
    pub form: Vec<Offer>,
}

/// A part of the position, such as one player's.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = ReportSection)]
pub struct Section {
    pub title: String,
    pub lines: Vec<String>,
}

/// The report of the entries after `after`. `deadline` is a sentence, since only the caller knows the clock and
/// the reader's time zone.
pub fn report(
    campaign: &Campaign,
    reader: &Reader,
    after: u64,
    deadline: Option<String>,
    history: &dyn History,
) -> Verdict<Report> {
    let after = after.min(campaign.seq());
    let (happened, left_out) = happenings::since(campaign, reader, after, history)?;
    let language = language(campaign, reader);
    let picture = Picture { after: Some(after), ..Picture::new(campaign, campaign, reader, history) };
    let drawn = picture.subjects().into_iter().map(Figure::Drawn);
    let sent = happened.iter().flat_map(|it| (1..=it.pictures).map(|number| Figure::Sent { seq: it.seq, number }));
    let whose = match reader {
        Reader::Moderator => ", for the moderator".into(),
        Reader::Seat(seat) => format!(", for {}", campaign.names().seat(seat)),
        Reader::Observer => String::new(),
    };
    Ok(Report {
        campaign: campaign.setup().id.clone(),
        title: format!("{}{whose}", campaign.setup().name),
        seq: campaign.seq(),
        status: campaign.status(),
        summary: summary(campaign, reader),
        awaiting: campaign.awaiting().to_vec(),
        deadline,
        left_out,
        correction: correction::lines(campaign, reader, after, history, &language)?,
        figures: drawn.chain(sent.rev().take(MAX_SENT_PICTURES).collect::<Vec<_>>()).collect(),
        happened,
        position: position::sections(campaign, reader),
        form: form::offers(campaign, reader, history, &language),
    })
}

/// The answer to `look`: what is at a place and next to it, as far as `reader` may see.
pub fn look(campaign: &Campaign, reader: &Reader, place: &str) -> String {
    echo(&position::around(campaign, reader, place).join("\n"))
}

/// The answer to `look discards`: each deck's discards and removed cards, which are public.
pub fn discards(campaign: &Campaign) -> String {
    let (table, names) = (campaign.table_for(&Reader::Observer), campaign.names());
    let piles = table
        .cards
        .decks()
        .iter()
        .flat_map(|(id, deck)| [(id, "Discards", &deck.discards), (id, "Removed cards", &deck.removed)]);
    let lines = piles.filter(|(.., pile)| !pile.is_empty()).map(|(id, title, pile)| {
        format!("{title} of {id}: {}", pile.iter().map(|card| names.card(card)).collect::<Vec<_>>().join(", "))
    });
    echo(
        &Some(lines.collect::<Vec<_>>().join("\n"))
            .filter(|it| !it.is_empty())
            .unwrap_or("No card has been discarded or removed.".into()),
    )
}

/// The answer to `look crt`: a line for each roll.
pub fn result_table(campaign: &Campaign, id: &Id) -> String {
    let Some(table) = campaign.setting().scenario.tables.get(id) else { return String::new() };
    let rows = table.rows.iter().map(|row| {
        let roll =
            row.to.filter(|to| *to != row.from).map_or(row.from.to_string(), |to| format!("{} to {to}", row.from));
        let cells = table.columns.iter().zip(&row.results).map(|(column, result)| format!("{result} at {column}"));
        format!("  {roll}: {}{}", row.result, cells.collect::<Vec<_>>().join(", "))
    });
    let modifiers = table.modifiers.iter().map(|(name, by)| format!("`with {name}` adds {by} to the roll."));
    let shifts = table.shifts.iter().map(|(name, by)| format!("`with {name}` shifts the column by {by:+}."));
    let lines = [format!("{id}, rolled with {}:", table.dice)].into_iter().chain(rows).chain(modifiers).chain(shifts);
    echo(&lines.collect::<Vec<_>>().join("\n"))
}

impl Report {
    /// For a letter that only passes on talk: the game has not changed since the last.
    pub fn leave_out_the_game(&mut self) {
        let is_of_the_talk = |order: &str| ["agree", "decline", "testify"].iter().any(|verb| order.starts_with(verb));
        self.form.retain(|offer| is_of_the_talk(&offer.order));
        self.figures.retain(|figure| matches!(figure, Figure::Sent { .. }));
        self.position.clear();
    }

    /// What the reader must do, and by when.
    fn notice(&self) -> Vec<String> {
        let mut due: Vec<&str> =
            self.form.iter().filter(|offer| !offer.optional).map(|offer| &*offer.summary).collect();
        due.dedup();
        let due = match due[..] {
            [] if self.form.iter().any(|offer| offer.is_early) => {
                Some("Nothing is due yet. To save the game a wait, you can file orders now from the form below.".into())
            }
            [] => None,
            _ if self.awaiting.is_empty() => None,
            [only] => Some(format!("To do: {only}{}", if only.ends_with(['?', '!']) { "" } else { "." })),
            _ => Some("To do: give your orders from the form below.".into()),
        };
        let proposal = self.form.iter().find_map(|offer| offer.order.strip_prefix("agree "));
        let answer =
            proposal.map(|id| format!("Proposal {id} waits for your answer: write `agree {id}` or `decline {id}`."));
        [self.summary.clone()].into_iter().chain(answer).chain(due).chain(self.deadline.clone()).collect()
    }

    fn gap(&self) -> Option<String> {
        (self.left_out > 0).then(|| format!("Earlier entries left out: {}.", self.left_out))
    }

    /// Those that the game waits for, or will, come first.
    fn offers(&self) -> (Vec<&Offer>, Vec<&Offer>) {
        self.form.iter().partition(|offer| !offer.optional || offer.is_early)
    }
}
