//! The game at one moment: its map, and how each player stands.

use std::collections::{BTreeMap, BTreeSet};

use actix_web::HttpResponse;
use actix_web::http::header;
use ledger_engine::campaign::StateView;
use ledger_engine::decide::Decision;
use ledger_engine::table::Piece;
use ledger_engine::{CardId, PieceId};
use ledger_present::picture::{Picture, Subject};
use ledger_present::sentences::sighted;
use maud::PreEscaped;

use super::timeline::cards;
use super::widgets::facts;
use crate::console::prelude::*;
use crate::images;
use crate::web::blocking;

/// The map on its own, to be zoomed or saved.
pub async fn map(ctx: PageContext, request: HttpRequest) -> Page {
    let at = Fields::of_query(&request)?.number("at")?.unwrap_or(ctx.campaign().seq());
    let svg = blocking(move || {
        let (campaign, history) = (ctx.campaign(), ctx.history());
        let (then, images) = (campaign.at(at, history)?, &images::inline(&ctx.app().ledger, campaign));
        Picture { images, ..Picture::new(campaign, &then, ctx.reader(), history) }.svg(Subject::Map)
    });
    Ok(HttpResponse::Ok().content_type("image/svg+xml; charset=utf-8").body(svg.await?))
}

/// The map of this campaign at another time, under any battle that was then on a field of its own.
pub fn picture(ctx: &PageContext, then: &Campaign) -> Verdict<Markup> {
    drawn(ctx, Picture::new(ctx.campaign(), then, ctx.reader(), ctx.history()))
}

/// The map as a previewed command would leave it, in the eyes of `reader`.
pub fn foreseen(ctx: &PageContext, decision: &Decision, reader: &Reader) -> Verdict<Markup> {
    let picture = Picture::new(ctx.campaign(), &decision.campaign, reader, ctx.history());
    drawn(ctx, Picture { previewed: &decision.entries, ..picture })
}

pub async fn image(ctx: PageContext, request: HttpRequest, path: Path<(String, String)>) -> Page {
    let at = Fields::of_query(&request)?.number("at")?;
    let image = blocking(move || ctx.app().table_image(&ctx.access, &path.1, at)).await?;
    // Its address is its digest, so it never changes.
    let keep = (header::CACHE_CONTROL, "private, max-age=86400, immutable");
    Ok(HttpResponse::Ok().content_type(image.media_type()).insert_header(keep).body(image.bytes))
}

pub fn drawn(ctx: &PageContext, picture: Picture) -> Verdict<Markup> {
    let then = picture.then.seq();
    let at = if then < ctx.campaign().seq() { format!("?at={then}") } else { String::new() };
    let images = &|image: &Digest| Some(ctx.link(&format!("/images/{image}{at}")));
    let picture = Picture { images, ..picture };
    let (battle, map) = (picture.svg(Subject::Battle).ok(), picture.svg(Subject::Map)?);
    Ok(html! { @for svg in battle.into_iter().chain([map]) { div.map { (PreEscaped(svg)) } } })
}

/// The map just after an entry, with a caption.
pub fn figure(ctx: &PageContext, caption: &str, at: u64) -> Verdict<Markup> {
    let then = ctx.campaign().at(at, ctx.history())?;
    Ok(html! { figure { figcaption.row.spread { (caption) (enlarge(ctx, at)) } (picture(ctx, &then)?) } })
}

fn enlarge(ctx: &PageContext, at: u64) -> Markup {
    html! { a.soft href=(ctx.link(&format!("/map.svg?at={at}"))) { "Enlarge" } }
}

/// The frame that the script draws the board in.
pub fn with_slider(ctx: &PageContext, at: u64) -> Markup {
    let last = ctx.campaign().seq();
    let tools = [
        ("in", "+", "Zoom in"),
        ("out", "−", "Zoom out"),
        ("fit", "▣", "Show the whole board"),
        ("full", "⤢", "Use the whole screen"),
    ];
    html! {
        div.row.over-board {
            div #boards .row {}
            div.tools { @for (tool, sign, name) in tools { button data-tool=(tool) aria-label=(name) title=(name) { (sign) } } }
        }
        div #frame {
            div #viewport tabindex="0" role="application"
                aria-label="The board. Arrow keys go from place to place, Enter touches one, and Escape lets go." {
                svg aria-hidden="true" { g #ground {} g #overlay {} g #marks {} }
            }
        }
        noscript { img src=(ctx.link("/map.svg")) alt="The map"; }
        p #caption role="status" {}
        div.history {
            div.travel {
                button data-step="-1" aria-label="One entry back" { "‹" }
                input #slider type="range" min="1" max=(last) value=(at) autocomplete="off" aria-label="Time, by entry";
                button data-step="1" aria-label="One entry on" { "›" }
                button data-step="now" { "Now" }
            }
            p #moment data-live { @if at < last { span.tag.warn { "The past: entry " (at) " of " (last) } } }
        }
    }
}

pub fn standings(ctx: &PageContext, state: &StateView) -> Markup {
    let (table, names) = (&state.table, ctx.campaign().names());
    let tracks: BTreeSet<&Id> = table.players.values().flat_map(|player| player.tracks.keys()).collect();
    let sides = &names.table.sides;
    let shown =
        |track: &Id, value: i64| names.table.tracks.get(track).map_or_else(|| value.to_string(), |it| it.show(value));
    let viewer = ctx.campaign().effective_reader(ctx.reader(), state.seq);
    let has_areas = table.areas.values().any(|area| area.owner.is_some());
    html! {
        h2 { "Standings" }
        div.scroll tabindex="0" role="group" aria-label="Standings" { table {
            thead { tr {
                th { "Player" }
                @for track in &tracks { th.number { (label(track)) } }
                @if has_areas { th.number { "Areas" } }
                @if !table.pieces.is_empty() { th.number { "Pieces" } }
                @if !table.decks.is_empty() { th.number { "Cards" } }
            } }
            @for (seat, player) in ctx.campaign().seats().iter().filter_map(|seat| Some((seat, table.players.get(&seat.id)?))) {
                @let owns = |owner: &Option<SeatId>| owner.as_ref() == Some(&seat.id);
                tr {
                    th { (seat.name) @if sides.side_of(&seat.id) != seat.id.as_str() { " " small { (names.seat(sides.side_of(&seat.id))) } } @if table.awaiting.contains(&seat.id) { " " span.tag { "awaited" } } @if player.resigned { " " span.tag { "resigned" } } }
                    @for track in &tracks { td.number { (player.tracks.get(*track).map_or("?".into(), |value| shown(track, *value))) } }
                    @if has_areas { td.number { (table.areas.values().filter(|area| owns(&area.owner)).count()) } }
                    @if sides.has_fog && !viewer.is_in(&sides.audience(Some(&seat.id))) {
                        @if !table.pieces.is_empty() { td.number { "?" } }
                    } @else if !table.pieces.is_empty() {
                        td.number { (table.pieces.values().filter(|it| owns(&it.owner)).map(|it| u64::from(it.count)).sum::<u64>()) }
                    }
                    @if !table.decks.is_empty() { td.number { (player.hand_size) } }
                }
            }
        } }
        dl.facts { @for (track, value) in &table.tracks { dt { (label(track)) } dd { (shown(track, *value)) } } }
        @if !table.decks.is_empty() { details #all-cards { summary { "Cards" } (card_places(ctx, state)) } }
        @if !table.pieces.is_empty() { details #all-pieces { summary { "Pieces, by place" } (pieces(ctx, state)) } }
        @if let Some(sightings) = table.sightings.as_ref().filter(|all| !all.is_empty()) {
            details #sightings open { summary { "Sightings" } @for line in sighted(&names, sightings.values()) { p { (line) } } }
        }
        @if !table.rounds.is_empty() { details #all-rounds { summary { "Sealed orders" } (rounds(ctx, state)) } }
        details #readings { summary { "Readings of the rules" } (facts(&names, &json!(table.options))) }
    }
}

/// What the table does not show, in the game's own words.
pub fn notes(ctx: &PageContext, then: &Campaign) -> Markup {
    let (rules, names) = (&ctx.campaign().setup().rulebook.rules, then.names());
    let seen = ctx.campaign().game_for(then, ctx.reader());
    let (lines, key) = (rules.position_lines(&seen, ctx.reader(), &names), rules.survey(&seen, &names).key);
    html! {
        @if !lines.is_empty() { div #in-force { @for line in lines { p.written { (line) } } } }
        @if !key.is_empty() { details #rules { summary { "The rules in brief" } div.stack { @for line in key { p { (prose(&line)) } } } } }
    }
}

fn card_places(ctx: &PageContext, state: &StateView) -> Markup {
    let pile = |title: String, pile: &[CardId]| html! { @if !pile.is_empty() { div { small { (title) } (cards(ctx, pile, ctx.campaign().setup().rulebook.about.is_freeform)) } } };
    html! {
        div.stack {
            @for (id, deck) in &state.table.decks {
                p { b { (label(id)) } ": " (deck.remaining) " to draw, " (deck.discards.len()) " discarded" }
                (pile("Discards, the latest first".into(), &deck.discards.iter().rev().cloned().collect::<Vec<_>>()))
                (pile("Removed from the game".into(), &deck.removed))
            }
            @for (seat, player) in &state.table.players {
                @if !player.face_down.is_empty() && ctx.seat() != Some(seat) {
                    div { small { "Face down before " (ctx.name_of(seat)) } span.cards { @for _ in &player.face_down { span.card.back {} } } }
                }
                // The reader's own are by the board.
                @if ctx.seat() != Some(seat) || state.seq < ctx.campaign().seq() {
                    (pile(format!("Face up before {}", ctx.name_of(seat)), &player.face_up))
                    (pile(format!("In the hand of {}", ctx.name_of(seat)), player.hand.as_deref().unwrap_or_default()))
                }
            }
        }
    }
}

fn pieces(ctx: &PageContext, state: &StateView) -> Markup {
    let names = ctx.campaign().names();
    let mut places: BTreeMap<&str, Vec<(&PieceId, &Piece)>> = BTreeMap::new();
    for (id, piece) in state.table.pieces.iter() {
        places.entry(names.area(&piece.at)).or_default().push((id, piece));
    }
    html! {
        dl.facts { @for (place, pieces) in places {
            dt { (place) }
            dd { @for (id, piece) in pieces { p {
                @if piece.count > 1 { (piece.count) " × " }
                (piece.kind) " " code { (id) }
                small {
                    @if let Some(owner) = &piece.owner { " · " (names.seat(owner)) }
                    @for (key, value) in piece.attributes.iter().chain(&piece.secrets) { " · " (key) " " (value) }
                    @if piece.secret && state.table.sightings.is_none() { " · secret" }
                }
            } } }
        } }
    }
}

fn rounds(ctx: &PageContext, state: &StateView) -> Markup {
    html! {
        div.ruled { @for (id, round) in &state.table.rounds { div {
            p { b { (id) } " " span.tag { @if round.unsealed { "opened" } @else if round.closed { "closed, and with the moderator" } @else { "still sealed" } } }
            dl.facts { @for seat in &round.sealed {
                dt { (ctx.name_of(seat)) }
                dd.written { (round.texts.get(seat).map_or("handed in", String::as_str)) }
            } }
        } } }
    }
}
