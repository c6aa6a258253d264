//! A campaign as one HTML file: the story of each turn, with the map as that turn left it.
//!
//! It tells the play that is in effect, from what its reader may see. It runs no script and fetches nothing.

mod maps;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ledger_engine::campaign::{History, is_play};
use ledger_engine::prelude::*;
use ledger_engine::record::Digest;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::markdown;
use crate::sentences::{Narrative, narrate, summary};
use maps::Maps;

pub const MAX_ENTRIES: u64 = 50_000;
const MAX_TEXT_BYTES: usize = 32 << 20;
/// Once players' pictures come to this much, later ones are left out.
const MAX_PICTURE_BYTES: usize = 16 << 20;
const STYLE: &str = include_str!("style.css");
/// In the file too, so that a saved copy keeps it.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub struct Chronicle<'a> {
    pub campaign: &'a Campaign,
    pub reader: &'a Reader,
    pub history: &'a dyn History,
    /// The entries to tell.
    pub seqs: RangeInclusive<u64>,
    /// One of the moderator's images, as a `data:` address.
    pub images: &'a dyn Fn(&Digest) -> Option<String>,
    /// The same for a message's picture, by its entry and its number from 1.
    pub pictures: &'a dyn Fn(u64, usize) -> Option<String>,
}

/// One turn.
#[derive(Default)]
struct Chapter {
    /// A published story leads. The rest go by the entry in which each was first played, so that play which a ruling
    /// repeated keeps its place among the talk.
    passages: BTreeMap<(bool, u64), Markup>,
    /// Its first and last entries of play.
    play: Option<(u64, u64)>,
    /// The first and last days on which it was played.
    days: Option<(String, String)>,
}

impl Chronicle<'_> {
    pub fn html(&self) -> Verdict<String> {
        let (chapters, setup) = (self.chapters()?, self.campaign.setup());
        let maps = Maps::of(self, chapters.iter().filter_map(|(turn, it)| Some((*turn, it.play?))).collect())?;
        let title = |turn: u32| match turn {
            0 if chapters.len() == 1 && self.campaign.turn() == 0 => "The campaign".into(),
            0 => "The opening".into(),
            _ => format!("Turn {turn}"),
        };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="referrer" content="no-referrer";
                    title { (setup.name) }
                    link rel="icon" href="data:,";
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    (maps.images())
                    header {
                        (self.heading())
                        @if chapters.len() > 1 {
                            nav aria-label="Turns" { @for turn in chapters.keys() { a href={ "#turn-" (turn) } { (title(*turn)) } " " } }
                        }
                    }
                    main { @for (turn, chapter) in &chapters {
                        section id={ "turn-" (turn) } {
                            h2 { (title(*turn)) @if let Some((first, last)) = &chapter.days { " " small { (span(first, last)) } } }
                            div.turn {
                                @if let Some(map) = maps.after(*turn) { figure { (PreEscaped(map)) } }
                                ol { @for passage in chapter.passages.values() { (passage) } }
                            }
                        }
                    } }
                    footer {
                        "Entries " (self.seqs.start()) " to " (self.seqs.end()) " of the record kept by Campaign Ledger, "
                        "less the play that rulings have voided. The hash of entry " (self.campaign.seq()) " is "
                        code { (self.campaign.hash()) } "."
                    }
                }
            }
        };
        Ok(page.into_string())
    }

    fn heading(&self) -> Markup {
        let (campaign, setup, names) = (self.campaign, self.campaign.setup(), self.campaign.names());
        let seats: Vec<SeatId> = campaign.seats().iter().map(|seat| seat.id.clone()).collect();
        let last = campaign.ended_at().unwrap_or(campaign.updated_at());
        let owner = match self.reader {
            Reader::Moderator => Some("the moderator"),
            Reader::Seat(seat) => Some(names.seat(seat)),
            Reader::Observer => None,
        };
        html! {
            p.game { (setup.rulebook.about.name) " · " (span(day(&setup.created_at), day(last))) }
            h1 { (setup.name) }
            p { "Played by " (names.seats(&seats)) "." }
            p.result { (summary(campaign, &Reader::Observer)) }
            @if let Some(owner) = owner {
                p.private { "This is " (owner) "’s own copy, and may hold secrets. To publish the story, save the onlooker’s copy." }
            }
        }
    }

    fn chapters(&self) -> Verdict<BTreeMap<u32, Chapter>> {
        let too_long = |limit: String| {
            let detail = format!("a chronicle holds at most {limit}; make it in parts, with `from` and `to`");
            Rejection::refused("chronicle_too_long", detail)
        };
        if self.seqs.end().saturating_sub(*self.seqs.start()) >= MAX_ENTRIES {
            return Err(too_long(format!("{MAX_ENTRIES} entries")));
        }
        let (campaign, mut chapters) = (self.campaign, BTreeMap::<u32, Chapter>::new());
        let (mut text_bytes, mut picture_bytes) = (0, 0);
        self.history.each(self.seqs.clone(), &mut |entry| {
            let seq = entry.seq;
            if campaign.voided_by(seq).is_some() {
                return Ok(());
            }
            let entry = campaign.filter(entry, self.reader);
            let chapter = chapters.entry(campaign.period_of(seq).turn).or_default();
            if seq == 1 || is_play(&entry) {
                chapter.play = Some((chapter.play.map_or(seq, |(first, _)| first), seq));
            }
            let played = day(campaign.first_played(seq).unwrap_or(&entry.at)).to_owned();
            let (first, last) = chapter.days.take().unwrap_or_else(|| (played.clone(), played.clone()));
            chapter.days = Some((first.min(played.clone()), last.max(played)));

            let narrative = narrate(campaign, &entry);
            let is_only_done = entry.command.kind() == "done" && narrative.sentences.len() == 1;
            if !narrative.has_news || is_only_done && campaign.setup().rulebook.about.is_freeform {
                return Ok(());
            }
            let (text, steps) = (passage(&narrative), steps(&narrative));
            text_bytes += text.0.len() + steps.0.len();
            let pictures = (1..=entry.pictures().len()).map(|number| {
                let address = (picture_bytes < MAX_PICTURE_BYTES).then(|| (self.pictures)(seq, number)).flatten();
                address.inspect(|address| picture_bytes += address.len())
            });
            let told = html! {
                li value=(seq) {
                    (text)
                    @for address in pictures {
                        @if let Some(address) = address { img src=(address) alt="A picture that was sent"; } @else { small { "A picture is left out." } }
                    }
                    (steps)
                }
            };
            chapter.passages.insert((narrative.story.is_none(), campaign.origin(seq)), told);
            if text_bytes > MAX_TEXT_BYTES { Err(too_long(format!("{} MiB of text", MAX_TEXT_BYTES >> 20))) } else { Ok(()) }
        })?;
        Ok(chapters)
    }
}

/// What an entry did, in a paragraph or as the story that was published.
pub fn passage(narrative: &Narrative) -> Markup {
    html! {
        @if let Some(story) = narrative.story {
            @for (index, sentence) in narrative.sentences.iter().enumerate() {
                @if index == story { div.story { (markdown::render(sentence, &html! {})) } } @else { p { (sentence) } }
            }
        } @else if let Some(summary) = &narrative.summary {
            p { (summary) }
        } @else {
            p { (narrative.sentences.join(" ")) }
        }
    }
}

/// What a summary has passed over.
fn steps(narrative: &Narrative) -> Markup {
    let is_summarised = narrative.summary.as_ref().is_some_and(|summary| narrative.sentences != [summary.as_str()]);
    html! {
        @if is_summarised && narrative.has_dice && narrative.story.is_none() {
            details { summary { "The dice" } p { (narrative.sentences.join(" ")) } }
        }
    }
}

/// The date of an RFC 3339 time.
fn day(at: &str) -> &str {
    at.get(..10).unwrap_or(at)
}

fn span(first: &str, last: &str) -> String {
    if first == last { first.into() } else { format!("{first} to {last}") }
}
