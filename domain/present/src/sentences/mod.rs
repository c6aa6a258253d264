//! An entry in plain sentences. They are made from the entry as its reader sees it and from the public names of its
//! time, and so can tell no secret.

mod record;
mod reports;
mod status;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use ledger_engine::campaign::{Campaign, RecordEventKind, SET_UP};
use ledger_engine::chance::ChanceEventKind;
use ledger_engine::record::{Entry, Item, Notes, Reader};
use ledger_engine::ruleset::{Names, Rulebook, cards, words};
use ledger_engine::table::{TableCommandKind, TableEvent, TableEventKind};
use ledger_engine::{Actor, SeatId};

use crate::orders::LINE_BREAKS;
pub use record::proposed;
pub use reports::{card_text, sighted};
pub(crate) use reports::{described, feature};
pub(crate) use status::principals;
pub use status::summary;

/// A sentence that stands in for a summary is cut here.
const MAX_SENTENCE_CHARS: usize = 240;
/// A longer summary loses its last sentences, and then all the steps are shown too.
pub const MAX_SUMMARY_CHARS: usize = 800;

/// One entry that is being put into words.
struct Narration<'a> {
    campaign: &'a Campaign,
    names: Names<'a>,
    book: &'a Rulebook,
    entry: &'a Entry,
    /// Who gave the order, as a sentence starts.
    sender: String,
    /// Whether the sender did these things directly, rather than the rules.
    by_hand: bool,
}

/// What happened in one entry.
#[derive(Debug, Clone, PartialEq)]
pub struct Narrative {
    /// The game's own summary of the sentences.
    pub summary: Option<String>,
    /// The summary lacks its end.
    is_cut: bool,
    /// The words with which the summary opens if another played for the seat.
    stand_in: String,
    /// Each step, in order. There is at least one.
    pub sentences: Vec<String>,
    /// Whose move is next, if the entry says so.
    pub next: Option<String>,
    /// False if it tells only that an order was given.
    pub has_news: bool,
    pub has_dice: bool,
    /// The sentence that is a published story, in Markdown.
    pub story: Option<usize>,
}

impl Narrative {
    /// The outcome in one line.
    pub fn outcome(&self) -> String {
        if let Some(summary) = &self.summary {
            return summary.clone();
        }
        let line = self.sentences[0].split(LINE_BREAKS).next().unwrap_or_default();
        match line.char_indices().nth(MAX_SENTENCE_CHARS) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line.into(),
        }
    }

    /// The outcome, and what is wanted next.
    pub fn headline(&self) -> String {
        [self.outcome()].into_iter().chain(self.next.clone()).collect::<Vec<_>>().join(" ")
    }

    /// The outcome, and the steps to it if there were dice.
    pub fn into_brief_lines(self) -> Vec<String> {
        match self.summary {
            Some(summary) if !self.has_dice && !self.is_cut => [summary].into_iter().chain(self.next).collect(),
            _ => self.into_lines(),
        }
    }

    /// All that it says, with the outcome first.
    pub fn into_lines(self) -> Vec<String> {
        let Narrative { summary, stand_in, mut sentences, next, .. } = self;
        match summary {
            Some(summary) if !sentences.join(" ").starts_with(&summary[stand_in.len()..]) => {
                return [summary].into_iter().chain(next).chain(sentences).collect();
            }
            Some(_) => sentences[0].insert_str(0, &stand_in),
            None => {}
        }
        sentences.into_iter().chain(next).collect()
    }
}

/// An entry as `reader` may see it now, with its notes.
pub fn show(campaign: &Campaign, entry: Entry, reader: &Reader) -> Entry {
    campaign.annotate(entry, reader, describe)
}

/// The words of an entry's notes.
pub fn describe(campaign: &Campaign, entry: &Entry) -> Notes {
    let narrative = narrate(campaign, entry);
    Notes { headline: narrative.headline(), text: narrative.into_lines().join(" "), ..Notes::default() }
}

/// `entry` has been [filtered](Campaign::filter) for its reader.
pub fn narrate(campaign: &Campaign, entry: &Entry) -> Narrative {
    let names = campaign.names_at(entry.seq);
    let (book, kind) = (&campaign.setup().rulebook, entry.command.kind());
    let is_own = book.schemas.command.has(kind) && entry.sender().seat().is_some();
    let by_hand =
        !is_own && entry.command.kind_of().is_some_and(|kind: TableCommandKind| kind != TableCommandKind::TimeOut);
    let mut narration = Narration { sender: sender(&names, entry), campaign, names, book, entry, by_hand };
    let is_report = |event: &&Item| event.is(TableEventKind::Reported) && event.audience().is_some();
    let audiences: BTreeSet<_> = entry.events.iter().filter(is_report).map(Item::audience).collect();
    let reads_truth = entry.has_event(TableEventKind::PiecesChanged) || audiences.len() > 1;
    let (mut sentences, mut run, mut next) = (Vec::new(), Vec::<&TableEvent>::new(), None);
    let mut told = BTreeSet::new();
    for event in entry.events.iter().filter(|event| !event.is_hidden() && !event.is(ChanceEventKind::Chance)) {
        if event.kind_of::<TableEventKind>().is_some() {
            match event.parse_shared().ok() {
                // Whoever reads the truth needs no report of it.
                Some(TableEvent::Reported { .. }) if reads_truth => {}
                Some(TableEvent::Awaited { players }) => next = whose_move(&narration.names, players),
                event => run.extend(event.filter(|event| by_hand || book.rules.is_worth_telling(event))),
            }
            continue;
        }
        narration.table_events(&std::mem::take(&mut run), &mut sentences);
        // What follows is not the sender's doing, as when it has set off another's conditional order.
        narration.by_hand &= !book.about.is_freeform || !book.schemas.event.has(event.kind());
        sentences.extend(if event.is(RecordEventKind::Created) {
            record::beginning(event, &book.about.name)
        } else if let Some(kind) = event.kind_of::<ChanceEventKind>() {
            (kind == ChanceEventKind::Supplied).then(|| "The dice and cards came from a real table.".into())
        } else if event.kind_of::<RecordEventKind>().is_some() {
            event.parse().ok().and_then(|event| narration.record_event(&event))
        } else {
            let sentence = book.rules.sentence(event, &narration.names);
            // Allies are each told the same.
            if reads_truth { sentence.and_then(|it| untold(&it, &mut told)) } else { sentence }
        });
    }
    narration.table_events(&run, &mut sentences);
    let has_news = !sentences.is_empty();
    if !has_news {
        sentences.push(match kind {
            _ if entry.command.is_hidden() => format!("{} did something in secret.", narration.sender),
            SET_UP => "The game was set up.".into(),
            "done" => format!("{} is done.", narration.sender),
            _ => format!("{} gave the order “{}”.", narration.sender, words(kind)),
        });
    }
    if entry.replays.is_some() && entry.has_event(ChanceEventKind::Chance) {
        sentences.push("Played again, this took new dice or cards.".into());
    }
    let is_play = !by_hand && entry.events.iter().all(|event| event.kind_of::<RecordEventKind>().is_none());
    let summary = (has_news && is_play).then(|| book.rules.summary(entry, &narration.names)).flatten();
    let stand_in = entry.for_seat.as_ref().map(|seat| match entry.sender().is_bot() {
        true => "Bot: ".into(),
        false => format!("By {} for {}: ", holder(&narration.names, &entry.actor), narration.names.seat(seat)),
    });
    let stand_in: String = stand_in.unwrap_or_default();
    let summary = summary.map(|line| format!("{stand_in}{line}"));
    let is_cut = summary.as_ref().is_some_and(|line| line.chars().count() > MAX_SUMMARY_CHARS);
    let summary = summary
        .filter(|line| !line.contains(LINE_BREAKS))
        .and_then(|line| if is_cut { cut(&line) } else { Some(line) });
    let story = entry.events_of(&[TableEventKind::Published]).unwrap_or_default().pop().and_then(|event| match event {
        TableEvent::Published { text: Some(text), .. } => sentences.iter().rposition(|sentence| *sentence == text),
        _ => None,
    });
    Narrative {
        story,
        summary,
        is_cut,
        stand_in,
        sentences,
        next: next.filter(|_| !entry.has_event(TableEventKind::Ended)),
        has_news,
        has_dice: entry.has_event(TableEventKind::Rolled),
    }
}

/// A sentence without the lines that have been told already. What is in quotes is a user's, and stays whole.
fn untold(sentence: &str, told: &mut BTreeSet<String>) -> Option<String> {
    let (quoting, rest) = sentence.split_at(sentence.rfind('”').map_or(0, |at| at + '”'.len_utf8()));
    let rest = rest.split_inclusive('\n').filter(|line| line.trim().is_empty() || told.insert(line.trim_end().into()));
    Some([quoting].into_iter().chain(rest).collect::<String>().trim_end().to_owned()).filter(|it| !it.is_empty())
}

/// The first sentences of a summary that is too long.
fn cut(summary: &str) -> Option<String> {
    const MORE: &str = "And more.";
    let room = summary.char_indices().nth(MAX_SUMMARY_CHARS - MORE.len())?.0;
    Some(format!("{}. {MORE}", summary[..room].rsplit_once(". ")?.0))
}

fn whose_move(names: &Names, awaited: &[SeatId]) -> Option<String> {
    match awaited {
        [] => None,
        [seat] => Some(format!("It is {}’s move.", names.seat(seat))),
        _ => Some(format!("The game waits for {}.", names.seats(awaited))),
    }
}

fn sender(names: &Names, entry: &Entry) -> String {
    let actor = if entry.sender().is_bot() { "a bot".into() } else { holder(names, &entry.actor) };
    capitalised(
        &entry.for_seat.as_ref().map_or_else(|| actor.clone(), |seat| format!("{} (by {actor})", names.seat(seat))),
    )
}

/// A seat's name, or "the moderator".
fn holder(names: &Names, id: &str) -> String {
    if Actor::from(id).moderates() { format!("the {id}") } else { names.seat(id).to_owned() }
}

/// Only our own words get a capital: a name stays as its owner wrote it.
fn capitalised(text: &str) -> String {
    text.strip_prefix("the ").map_or_else(|| text.to_owned(), |rest| format!("The {rest}"))
}

/// A user's text, in quotes that end a sentence.
fn quoted(text: &str) -> String {
    let text = text.trim();
    format!("“{text}”{}", if text.ends_with(['.', '!', '?']) { "" } else { "." })
}
