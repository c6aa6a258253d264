//! What a remedy would do, as far as its reader can foresee. However much that is, it is told in a bounded space.

use std::collections::BTreeMap;

use ledger_engine::Halt;
use ledger_engine::campaign::{DisputeStatus, RecordEventKind, RemedyKind, Reroll, Ruled, SET_UP, Status};
use ledger_engine::decide::Decision;
use ledger_engine::ruleset::Names;
use ledger_engine::rulings::{Effects, Exposure};
use ledger_engine::table::Script;
use ledger_present::orders::in_words;

use super::widgets::{in_a_line, listing, plain_value, says_nothing};
use super::{board, timeline, umpire};
use crate::console::prelude::*;

/// A list shows this many items, and the next ones when it is asked to. The rest are only counted.
const ITEMS_IN_SIGHT: usize = 3;
const MAX_ITEMS_LISTED: usize = 50;
const CHANGES_IN_SIGHT: usize = 6;
const MAX_TEXT_CHARS: usize = 300;
const MAX_VALUE_CHARS: usize = 80;

/// The entry that a remedy is about, and what it would put there. `remedy` holds nothing that is kept from the reader.
pub fn subject(ctx: &PageContext, remedy: &Value) -> Verdict<Markup> {
    let is_set_up = remedy["command"]["type"] == SET_UP;
    let (title, field) = match remedy["type"].as_str().unwrap_or_default() {
        "strike" => ("It strikes", "seq"),
        "amend" if is_set_up => ("It deals again", "seq"),
        "amend" => ("It amends", "seq"),
        "rewind" => ("It goes back to just after", "to"),
        "reinterpret" => ("The new reading holds from", "from"),
        _ => return Ok(html! {}),
    };
    let script = html! {
        @if let Some(text) = remedy["value"].as_str().filter(|_| remedy["option"] == Script::OPTION) {
            h3 { "The new house rules" }
            (listing(text))
        }
    };
    let Some(seq) = remedy[field].as_u64() else { return Ok(script) };
    let (campaign, order) = (ctx.campaign(), &remedy["command"]);
    let entry = show(campaign, ctx.history().entry(seq)?, ctx.reader());
    let is_written = order.is_object() && !is_set_up && order["type"] != "hidden";
    Ok(html! {
        (script)
        h3 { (title) }
        div.note { (line(ctx, &entry)) (timeline::exhibits(ctx, &entry, ITEMS_IN_SIGHT)) }
        @if campaign.origin(seq) != seq {
            p.soft { "This is entry " (campaign.origin(seq)) " as it was played again. A ruling names it by that number." }
        }
        @if is_written {
            p { b { "In its place: " } code { (in_words(&campaign.setup().rulebook, entry.sender().seat().is_some(), order)) } }
        }
    })
}

/// Two maps side by side, and what falls.
pub fn preview(ctx: &PageContext, decision: &Decision) -> Verdict<Markup> {
    let (now, reader) = (ctx.campaign(), ctx.reader());
    let mut ruling = show(now, decision.entries[0].clone(), reader);
    // What falls has a list of its own.
    ruling.events.retain(|event| !event.is(RecordEventKind::Fell));
    let record =
        html! { @for sentence in narrate(now, &ruling).into_lines() { (clipped(&sentence, MAX_TEXT_CHARS)) " " } };
    let (Some(effects), Some(ruled)) = (&decision.effects, Ruled::of(&ruling)?) else {
        return Ok(html! { p.note { (record) "The game stays as it is." } (left_open(ctx, &decision.campaign, &[])) });
    };
    let amended = decision.entries.get(1).filter(|_| ruled.remedy == RemedyKind::Amend);
    let outcome = amended.map(|entry| narrate(now, &show(now, entry.clone(), reader)));
    // A preview that stops compares the two games at that point.
    let (at, captions) = match effects.compared_at {
        Some(at) => (at, [format!("As it was after entry {at}"), "As it would have been then".into()]),
        None => (now.seq(), ["Now".into(), "After it".into()]),
    };
    let stops_in_it = decision.stopped.is_some_and(|stop| amended.is_some_and(|it| it.replays == Some(stop.seq)));
    Ok(html! {
        @if let Some(outcome) = outcome.filter(|it| it.has_news && !stops_in_it) {
            p { b { "It would read: " } (clipped(&outcome.outcome(), MAX_TEXT_CHARS)) }
        }
        p { small { @if decision.stopped.is_some() { "The record would begin: " } @else { "The record would read: " } } (record) }
        @if ruled.chance == Reroll::Reroll {
            p.note.warn { "Everyone’s dice and cards since that entry will be rolled and drawn afresh." }
        }
        (left_open(ctx, &decision.campaign, &ruled.voids))
        (umpire::contacts::changed(ctx, decision, &ruled.voids)?)
        div.pair {
            (board::figure(ctx, &captions[0], at)?)
            figure {
                figcaption { (captions[1]) }
                (board::foreseen(ctx, decision, reader)?)
            }
        }
        @if let Some(stopped) = decision.stopped {
            p.note.warn {
                "The preview stops at " (ctx.entry_link(stopped.seq))
                @match stopped.before {
                    Halt::Chance => ", which needs a die or card that is not on record. It will be new, and play goes on from there.",
                    Halt::Secret => ", which turns on a secret that is kept from you.",
                }
            }
        }
        @if effects.secrets_were_open {
            p.note.warn { "The game had ended, which opened its secrets. Anyone may have read them, though they close again if play goes on." }
        }
        @if !effects.exposed.is_empty() { div.note.warn { (exposed(ctx, &effects.exposed)?) } }
        div.pair { div.stack { (falls(ctx, &ruled, effects)?) } div.stack { (changes(ctx, effects, at, &captions)?) } }
    })
}

/// The disputes that are open `after` a ruling, and that stop play or are about an entry that it `voids`.
pub fn left_open(ctx: &PageContext, after: &Campaign, voids: &[u64]) -> Markup {
    let voided: Vec<u64> = voids.iter().map(|seq| after.origin(*seq)).collect();
    let mut open = after.disputes(ctx.reader());
    open.retain(|it| it.status == DisputeStatus::Open && (it.pause || voided.contains(&after.origin(it.seq))));
    html! {
        @if !open.is_empty() {
            p.note.warn {
                "Still open: "
                @for (index, dispute) in open.iter().take(MAX_ITEMS_LISTED).enumerate() {
                    @if index > 0 { ", " }
                    a href=(ctx.link(&format!("/disputes/{}", dispute.id))) { "dispute " (dispute.id) }
                }
                @if after.status() == Status::Paused { ". Play stays paused." } @else { "." }
            }
        }
    }
}

fn clipped(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// An entry's outcome alone. It has been filtered for its reader.
fn line(ctx: &PageContext, entry: &Entry) -> Markup {
    html! {
        div.entry {
            a.seq href=(ctx.link(&format!("/entries/{}", entry.seq))) aria-label={ "Entry " (entry.seq) } { "#" (entry.seq) }
            p { (clipped(&narrate(ctx.campaign(), entry).outcome(), MAX_TEXT_CHARS)) }
        }
    }
}

/// `id` keeps the list open when its page is refreshed.
fn summarised<T>(id: &str, items: &[T], tell: impl Fn(&T) -> Verdict<Markup>) -> Verdict<Markup> {
    let told: Vec<Markup> = items.iter().take(MAX_ITEMS_LISTED).map(tell).collect::<Verdict<_>>()?;
    let (first, rest) = told.split_at(told.len().min(ITEMS_IN_SIGHT));
    Ok(html! {
        @for item in first { (item) }
        @if !rest.is_empty() {
            details id=(id) {
                summary { "And " (items.len() - first.len()) " more" }
                div.stack {
                    @for item in rest { (item) }
                    @if items.len() > told.len() { p.soft { "The last " (items.len() - told.len()) " are not listed." } }
                }
            }
        }
    })
}

/// One line for each group of players who have seen what is taken back.
fn exposed(ctx: &PageContext, exposures: &[Exposure]) -> Verdict<Markup> {
    let mut groups: BTreeMap<&[SeatId], Vec<u64>> = BTreeMap::new();
    exposures.iter().for_each(|it| groups.entry(&it.players).or_default().push(it.seq));
    let seen = |(players, seqs): &(&[SeatId], Vec<u64>)| {
        Ok(html! {
            p {
                @match seqs[..] {
                    [only] => { "A secret in " (ctx.entry_link(only)) " has" },
                    [first, .., last] => { "Secrets in " (seqs.len()) " entries, from " (ctx.entry_link(first)) " to " (ctx.entry_link(last)) ", have" },
                    [] => {},
                }
                " already been seen by " (ctx.campaign().names().seats(players)) "."
            }
        })
    };
    let sightings = Vec::from_iter(exposures.iter().flat_map(|it| &it.sightings));
    Ok(html! {
        (summarised("more-secrets", &Vec::from_iter(groups), seen)?)
        (summarised("more-sightings", &sightings, |sighting| Ok(html! { p.soft { (sighting) } }))?)
    })
}

fn falls(ctx: &PageContext, ruled: &Ruled, effects: &Effects) -> Verdict<Markup> {
    let told = |seq: u64| ctx.history().entry(seq).map(|it| line(ctx, &show(ctx.campaign(), it, ctx.reader())));
    let undone = ruled.voids.iter().filter(|_| ruled.remedy == RemedyKind::Rewind).map(|seq| (*seq, None));
    let fallen = Vec::from_iter(undone.chain(effects.dropped.iter().map(|it| (it.seq, Some(&it.reason)))));
    let fall = |(seq, reason): &(u64, Option<&String>)| {
        Ok(
            html! { div.note.bad { (told(*seq)?) @if let Some(reason) = reason { p { (prose(&clipped(reason, MAX_TEXT_CHARS))) } } } },
        )
    };
    Ok(html! {
        h3 { "What falls" @if !fallen.is_empty() { " (" (fallen.len()) ")" } }
        @if fallen.is_empty() {
            p.soft { @if effects.unchecked.is_empty() { "No later order becomes illegal." } @else { "Nothing, as far as it could be checked." } }
        }
        (summarised("more-fallen", &fallen, fall)?)
        @if !effects.unchecked.is_empty() {
            h3 { "What may yet fall (" (effects.unchecked.len()) ")" }
            p.soft { "These come after the point at which the preview stops. Each is played again only if it is still legal." }
            (summarised("more-unchecked", &effects.unchecked, |seq| Ok(html! { div.note.warn { (told(*seq)?) } }))?)
        }
    })
}

/// The patch of the state, as a table of what was and what will be.
fn changes(ctx: &PageContext, effects: &Effects, at: u64, captions: &[String; 2]) -> Verdict<Markup> {
    let campaign = ctx.campaign();
    let then = campaign.at(at, ctx.history())?;
    let (old, names) = (json!(campaign.view_of(&then, ctx.reader())), campaign.names());
    let mut new = old.clone();
    let patch: json_patch::Patch = serde_json::from_value(json!(effects.changes)).unwrap_or_default();
    json_patch::patch(&mut new, &patch).map_err(|error| Rejection::damaged(error.to_string()))?;
    // A patch moves a list's items one by one. People compare the whole list.
    let whole = |path: &'_ str| {
        let mut parents = path.match_indices('/').map(|(at, _)| &path[..at]);
        parents.find(|parent| old.pointer(parent).is_some_and(Value::is_array)).unwrap_or(path).to_owned()
    };
    let mut steps: Vec<String> = effects.changes.iter().filter_map(|step| step["path"].as_str()).map(whole).collect();
    steps.dedup();
    steps.retain(|path| path != "/seq" && !path.starts_with("/game/private/moderator"));
    let what = |path: &str| {
        let parts = path.split('/').skip(1).filter(|part| part.parse::<u64>().is_err() || path.starts_with("/areas"));
        let parts = parts.filter(|part| !matches!(*part, "players" | "tracks" | "game" | "pieces" | "areas"));
        label(&parts.map(|part| plain_value(&names, &json!(part))).collect::<Vec<_>>().join(" · "))
    };
    Ok(html! {
        h3 { "What changes" }
        @if steps.is_empty() {
            p.soft { "Nothing on the table" @if effects.compared_at.is_some() { ", up to that point" } "." }
        } @else {
            details #differences open[steps.len() <= CHANGES_IN_SIGHT] {
                summary { "The differences (" (steps.len()) ")" }
                table.changes {
                    thead { tr { th { "What" } @for caption in captions { th { (caption) } } } }
                    @for path in steps.iter().take(MAX_ITEMS_LISTED) {
                        tr { td.soft { (what(path)) } @for value in compared(&names, [&old, &new].map(|it| it.pointer(path))) { td { (value) } } }
                    }
                }
                @if steps.len() > MAX_ITEMS_LISTED { p.soft { "And " (steps.len() - MAX_ITEMS_LISTED) " more." } }
            }
        }
    })
}

/// Two values in a few words each. Of long lists, the beginning that they share is left out.
fn compared(names: &Names, values: [Option<&Value>; 2]) -> [String; 2] {
    let words =
        |value: Option<&Value>| value.filter(|it| !says_nothing(it)).map_or("–".into(), |it| in_a_line(names, it));
    let mut texts = values.map(words);
    if let [Some(Value::Array(old)), Some(Value::Array(new))] = values
        && texts.iter().any(|text| text.chars().count() > MAX_VALUE_CHARS)
        && let shared @ 1.. = old.iter().zip(new).take_while(|(old, new)| old == new).count()
    {
        texts = [old, new].map(|items| format!("… {}", in_a_line(names, &json!(items[shared..]))));
    }
    texts.map(|text| clipped(&text, MAX_VALUE_CHARS))
}
