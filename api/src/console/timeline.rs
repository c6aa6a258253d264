//! Entries in sentences, with their dice and cards drawn. Every entry here has been filtered for its reader.

use std::collections::BTreeSet;

use ledger_engine::CardId;
use ledger_engine::campaign::RecordEventKind;
use ledger_engine::table::{Cards, Rolled, TableEvent, TableEventKind};
use ledger_present::markdown;
use ledger_present::sentences::card_text;

use crate::console::prelude::*;

const ENTRIES_A_PAGE: u64 = 20;
/// In a list, an entry shows this many sentences and this many rolls. Its own page has them all.
const BRIEFLY: usize = 3;
const MAX_DICE_DRAWN: usize = 30;
const MAX_CARDS_DRAWN: usize = 60;
/// A card with more text than this is drawn wider.
const LONG_TEXT_BYTES: usize = 60;
const EXHIBITED: [TableEventKind; 10] = {
    use TableEventKind::{Dealt, Discarded, DiscardedAtRandom, Drew, Laid, Passed, Played, Rolled, Shown, TurnedUp};
    [Rolled, Drew, Dealt, Played, Discarded, Shown, Passed, Laid, TurnedUp, DiscardedAtRandom]
};
/// Where the pips of each face are, on a grid of three by three.
const PIPS: [&[u8]; 6] = [&[4], &[2, 6], &[2, 4, 6], &[0, 2, 6, 8], &[0, 2, 4, 6, 8], &[0, 2, 3, 5, 6, 8]];

/// A page of entries, newest first.
pub fn up_to(ctx: &PageContext, last: u64) -> Verdict<Markup> {
    let (campaign, before) = (ctx.campaign(), last.saturating_sub(ENTRIES_A_PAGE));
    let entries = ctx.history().entries(before + 1..=last)?;
    // With no `at`, the page follows the game.
    let page = |at: u64| {
        format!("{}#timeline", ctx.link(&if at < campaign.seq() { format!("?at={at}") } else { String::new() }))
    };
    Ok(html! {
        h2 { "Timeline" }
        ol.ruled {
            @for entry in entries.into_iter().rev() { li { (brief(ctx, &show(campaign, entry, ctx.reader()))) } }
        }
        @if before > 0 || last < campaign.seq() {
            p.row {
                @if before > 0 { a.button href=(page(before)) { "Earlier" } }
                @if last < campaign.seq() { a.button href=(page(campaign.seq().min(last + ENTRIES_A_PAGE))) { "Later" } }
            }
        }
    })
}

pub fn brief(ctx: &PageContext, entry: &Entry) -> Markup {
    told(ctx, entry, BRIEFLY)
}

pub fn in_full(ctx: &PageContext, entry: &Entry) -> Markup {
    told(ctx, entry, usize::MAX)
}

fn told(ctx: &PageContext, entry: &Entry, most: usize) -> Markup {
    let (narrative, notes) = (narrate(ctx.campaign(), entry), entry.notes.clone().unwrap_or_default());
    let (headline, steps) = (narrative.summary.is_some().then(|| narrative.headline()), narrative.sentences.len());
    let story = narrative.story.map(|at| narrative.sentences[at].clone());
    let sentences = narrative.into_lines();
    let page = ctx.link(&format!("/entries/{}", entry.seq));
    let is_cut = most == BRIEFLY && story.is_none() && (headline.is_some() && steps > 1 || sentences.len() > most);
    let paragraphs = match most {
        _ if story.is_some() => sentences,
        BRIEFLY => vec![headline.unwrap_or_else(|| sentences[..sentences.len().min(most)].join(" "))],
        _ => sentences,
    };
    html! {
        div.entry.void[notes.voided_by.is_some()].ruling[entry.has_event(RecordEventKind::Ruled)] {
            a.seq href=(page) aria-label={ "Entry " (entry.seq) } { "#" (entry.seq) }
            div.stack {
                @for paragraph in &paragraphs {
                    @if story.as_ref() == Some(paragraph) { div.story { (markdown::render(paragraph, &html! {})) } } @else { p { (paragraph) } }
                }
                (exhibits(ctx, entry, most))
                @for number in 1..=entry.pictures().len() {
                    @let address = ctx.link(&format!("/entries/{}/pictures/{number}", entry.seq));
                    a href=(address) { img.sent src=(address) alt={ "Picture " (number) } loading="lazy"; }
                }
                small {
                    (time(&entry.at))
                    @if let Some(ruling) = notes.voided_by { " · Voided by the ruling in " (ctx.entry_link(ruling)) }
                    @if let Some(stand_in) = notes.stand_in.filter(|seq| *seq > entry.seq) { " · Played again as " (ctx.entry_link(stand_in)) }
                    @if let Some(original) = entry.replays { " · In place of " (ctx.entry_link(original)) }
                    @if is_cut { " · " a href=(page) { "The dice, and each step" } }
                }
            }
        }
    }
}

/// An entry's first `most` rolls and sets of cards. Cards that the reader may not see lie face down.
pub fn exhibits(ctx: &PageContext, entry: &Entry, most: usize) -> Markup {
    let events: Vec<TableEvent> = entry.events_of(&EXHIBITED).unwrap_or_default();
    // A card that is dealt, shown and discarded in one entry is pictured once.
    let mut pictured = BTreeSet::new();
    let mut once = |seen: &[CardId]| {
        let new: Vec<CardId> = seen.iter().filter(|card| pictured.insert((*card).clone())).cloned().collect();
        (!new.is_empty()).then(|| cards(ctx, &new, false))
    };
    let drawn = events.iter().enumerate().filter_map(|(index, event)| match (event, events.get(index + 1)) {
        (TableEvent::Rolled(roll), _) => Some(dice(roll)),
        (TableEvent::Drew { .. }, Some(TableEvent::Dealt { .. })) => None,
        (TableEvent::Drew { count, .. }, _) => Some(html! {
            span.cards role="img" aria-label="Face down" { @for _ in 0..(*count).min(BRIEFLY as u32) { span.card.back {} } }
        }),
        (TableEvent::Dealt { cards: seen, .. } | TableEvent::Shown { cards: seen, .. }, _)
        | (TableEvent::Passed { cards: seen, .. } | TableEvent::DiscardedAtRandom { cards: seen, .. }, _) => once(seen),
        (TableEvent::Played { card, .. } | TableEvent::Discarded { card, .. } | TableEvent::Laid { card, .. } | TableEvent::TurnedUp { card, .. }, _) => {
            once(std::slice::from_ref(card))
        }
        _ => None,
    });
    let drawn: Vec<Markup> = drawn.take(most).collect();
    html! { @if !drawn.is_empty() { div.exhibits { @for exhibit in drawn { (exhibit) } } } }
}

fn dice(roll: &Rolled) -> Markup {
    let notation = roll.dice.to_lowercase();
    let is_six =
        |sides: &str| sides.strip_prefix('6').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
    let counts_successes = notation.contains(['<', '>']) && !notation.contains(['!', 'r']);
    let has_pips = roll.symbols.is_empty() && notation.split('d').skip(1).all(is_six);
    html! {
        span.roll title=[&roll.label] {
            @for (index, face) in roll.faces.iter().enumerate().take(MAX_DICE_DRAWN) {
                @match (PIPS.get((*face as usize).wrapping_sub(1)).filter(|_| has_pips), roll.symbols.get(index)) {
                    (Some(pips), _) => svg.die viewBox="0 0 24 24" role="img" aria-label=(face) {
                        @for pip in *pips { circle cx=(6 + 6 * (pip % 3)) cy=(6 + 6 * (pip / 3)) r="2.3" {} }
                    },
                    (None, Some(symbol)) => span.die { (symbol) },
                    (None, None) => span.die { (face) },
                }
            }
            @if roll.faces.len() > MAX_DICE_DRAWN { small { "and " (roll.faces.len() - MAX_DICE_DRAWN) " more" } }
            @if counts_successes {
                small { "scores " b { (roll.total) } }
            } @else {
                @if roll.symbols.is_empty() && roll.faces != [roll.total] { b { "= " (roll.total) } }
                @if let Some(target) = roll.target { small { "target " (target) } }
            }
        }
    }
}

pub fn cards(ctx: &PageContext, ids: &[CardId], with_text: bool) -> Markup {
    let known = ctx.campaign().table_for(ctx.reader()).cards;
    html! {
        span.cards {
            @for id in ids.iter().take(MAX_CARDS_DRAWN) { (card(ctx, &known, id, with_text)) }
            @if ids.len() > MAX_CARDS_DRAWN { small { "and " (ids.len() - MAX_CARDS_DRAWN) " more" } }
        }
    }
}

pub fn card(ctx: &PageContext, known: &Cards, id: &CardId, with_text: bool) -> Markup {
    let Some(card) = known.card(id) else { return html! { span.card { (id) } } };
    let art = ctx.campaign().setting().scenario.pictures.get(card.kind.as_str()).filter(|_| with_text);
    let says =
        if ctx.campaign().setup().rulebook.about.is_freeform { card_text(card, true) } else { card.text.clone() };
    let text = |key: &str| card.attributes.get(key).and_then(|value| value.text());
    let suits = [("clubs", '♣', false), ("diamonds", '♦', true), ("hearts", '♥', true), ("spades", '♠', false)];
    let suit = suits.into_iter().find(|(suit, ..)| text("suit") == Some(suit));
    html! {
        @if let Some((rank, (_, sign, is_red))) = text("rank").zip(suit) {
            span.card.red[is_red] title=(card.name) { (rank) (sign) }
        } @else {
            span.card title=(card.text) { @if let Some(image) = art { img.art src=(ctx.link(&format!("/images/{image}"))) alt=""; } (card.name) @if with_text && !says.is_empty() { small.long[says.len() > LONG_TEXT_BYTES] { (says) } } }
        }
    }
}
