//! An entry in plain sentences. They are made from the entry as its reader sees it and from the public names of its time, and so can
//! tell no secret.

mod record;
mod table;
#[cfg(test)]
mod tests;

use crate::campaign::{Campaign, SHAPES};
use crate::record::{Entry, Sender};
use crate::rules::Names;
pub(crate) use crate::rules::wording::{cards, words};
use crate::table::TableEvent;
pub(crate) use table::setting;

/// One entry that is being put into words.
struct Telling<'a> {
    names: Names<'a>,
    entry: &'a Entry,
    /// Who gave the order, as a sentence starts.
    sender: String,
    /// Whether the sender did these things directly, rather than the rules.
    by_hand: bool,
}

impl Campaign {
    /// What happened in an entry that has been filtered for its reader, as [`show`](Self::show) does.
    pub fn sentences(&self, entry: &Entry) -> Vec<String> {
        self.sentences_without(entry, "")
    }

    /// Leaves out the events of one type.
    pub(crate) fn sentences_without(&self, entry: &Entry, left_out: &str) -> Vec<String> {
        let names = Names { seats: self.minutes.seats_named_at(entry.seq), ..self.names() };
        let (book, kind) = (self.setup.rulebook, entry.command.kind());
        let is_own = book.shapes.command.has(kind) && entry.sender().seat().is_some();
        let by_hand = !is_own && kind != "time_out" && SHAPES.table_command.has(kind);
        let telling = Telling { sender: sender(&names, entry), names, entry, by_hand };
        let (mut sentences, mut run) = (Vec::new(), Vec::<TableEvent>::new());
        for event in entry.events.iter().filter(|event| !["hidden", "chance", left_out].contains(&event.kind())) {
            if SHAPES.table_event.has(event.kind()) {
                run.extend(event.parse().ok().filter(|event| by_hand || book.rules.is_worth_telling(event)));
                continue;
            }
            telling.table_events(&std::mem::take(&mut run), &mut sentences);
            sentences.extend(if event.kind() == "created" {
                record::beginning(event)
            } else if SHAPES.record_event.has(event.kind()) {
                event.parse().ok().and_then(|event| telling.record_event(&event))
            } else {
                book.rules.sentence(event, &telling.names)
            });
        }
        telling.table_events(&run, &mut sentences);
        if sentences.is_empty() {
            sentences.push(match kind {
                "hidden" => format!("{} did something in secret.", telling.sender),
                "set_up" => "The game was set up.".into(),
                _ => format!("{} gave the order “{}”.", telling.sender, words(kind)),
            });
        }
        sentences
    }
}

fn sender(names: &Names, entry: &Entry) -> String {
    let actor = holder(names, &entry.actor);
    capitalised(
        &entry.for_seat.as_ref().map_or_else(|| actor.clone(), |seat| format!("{} (by {actor})", names.seat(seat))),
    )
}

/// A seat's name, or "the moderator".
fn holder(names: &Names, id: &str) -> String {
    if Sender::RESERVED.contains(&id) { format!("the {id}") } else { names.seat(id).to_owned() }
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
