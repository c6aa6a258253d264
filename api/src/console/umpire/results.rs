//! After `resolve`: the contacts to fight, and their results by the row.

use itertools::Itertools;
use ledger_engine::prelude::AreaId;
use ledger_engine::table::Piece;
use ledger_engine::text::{fold, no_such};
use ledger_open_table::Private;

use crate::app::CommandRequest;
use crate::console::play::carry_out;
use crate::console::prelude::*;

const MAX_ROWS: usize = 400;

pub fn section(ctx: &PageContext, papers: &Private) -> Markup {
    let Some(resolution) = &papers.resolution else { return html! {} };
    let names = ctx.campaign().names();
    let side_of =
        |owner: &Option<SeatId>| owner.as_ref().map(|owner| SeatId::from(names.table.sides.side_of(owner).to_string()));
    let mut rows = 0;
    let shown = resolution.contacts.iter().take_while(|contact| {
        rows += contact.pieces.len();
        rows <= MAX_ROWS
    });
    let shown: Vec<_> = shown.collect();
    let fields = html! {
        p.soft { "Write a change, such as " code { "-500" } " or " code { "-5%" } ", or the new count, as in " code { "=4500" } ". At 0 a piece is removed." }
        @for contact in &shown {
            h3 { (contact.title(&names)) }
            table.results {
                thead { tr { th { "Piece" } th.number { "Count" } th { "Change" } th { "Falls back to" } } }
                @for id in contact.pieces.keys().sorted_by_key(|id| side_of(&contact.pieces[*id].owner)) { tr {
                    @let piece = names.table.pieces.get(id);
                    th { (id) br; small {
                        @if let Some(owner) = &contact.pieces[id].owner { (names.seat(owner)) @if let Some(side) = side_of(&contact.pieces[id].owner).filter(|side| side != owner) { " of " (names.seat(&side)) } }
                        @if let Some(piece) = piece { ", " (piece.kind) @if !contact.places.contains(&piece.at) { ", now at " (names.area(&piece.at)) } }
                        @if let Some(conduct) = contact.conduct(id) { ", " (conduct) }
                    } }
                    @if let Some(piece) = piece {
                        td.number { (piece.count) (hidden("piece", id)) }
                        td { input name="count" autocomplete="off" aria-label={ "Change to " (id) }; }
                        td { input name="at" autocomplete="off" aria-label={ "Where " (id) " falls back to" }; }
                    } @else {
                        td colspan="3" { "gone" }
                    }
                } }
            }
        }
        @if shown.len() < resolution.contacts.len() { p.soft { "Enter the rest as orders, or from a spreadsheet on the Set-up page." } }
        button { "Enter the results" }
    };
    html! {
        section.sheet {
            h2 { "Turn " (ctx.campaign().turn()) ": contacts" }
            @if shown.is_empty() { p.soft { "Nobody met." } } @else { div.task #results { (ctx.form("/umpire/results", "must-be-sent", fields)) } }
        }
    }
}

/// All the rows are one entry, whose size tells players nothing.
pub async fn submit(ctx: PageContext, fields: Fields) -> Page {
    ctx.checked(&fields)?;
    ctx.access.check_sees_all()?;
    let (mut pieces, mut mistakes) = (json!({}), Vec::new());
    for ((piece, count), at) in
        fields.all("piece").zip(fields.all("count").map(str::trim)).zip(fields.all("at").map(str::trim))
    {
        let count = (!count.is_empty()).then(|| ("count", read_count(piece, count)));
        let at = (!at.is_empty()).then(|| ("at", read_place(ctx.campaign(), piece, at)));
        for (field, read) in count.into_iter().chain(at) {
            match read {
                Ok(value) => pieces[piece][field] = value,
                Err(mistake) => mistakes.push(mistake),
            }
        }
    }
    if let Some(first) = mistakes.first() {
        let detail = mistakes.iter().map(|it| it.detail.trim_end_matches('.')).join(". And ");
        return Err(Rejection::new(first.grounds, first.code.clone(), detail).into());
    }
    if pieces == json!({}) {
        return Err(Rejection::malformed("invalid_form", "every row is empty; with no result, just publish").into());
    }
    carry_out(
        ctx,
        CommandRequest { command: json!({"type": "revise", "scenario": {"pieces": pieces}}), ..Default::default() },
    )
    .await
}

fn read_count(piece: &str, count: &str) -> Verdict<Value> {
    let typed = count.replace([',', ' '], "");
    match typed.strip_prefix('=').unwrap_or(&typed).parse::<u32>() {
        Ok(new) if new == 0 || typed.starts_with('=') => Ok(new.into()),
        _ if typed.starts_with(|c: char| c.is_ascii_digit()) => {
            let detail =
                format!("`{count}` for `{piece}` could be its losses or what is left; write `-{count}` or `={count}`");
            Err(Rejection::malformed("invalid_field", detail))
        }
        _ => Ok(typed.into()),
    }
}

fn read_place(campaign: &Campaign, piece: &str, at: &str) -> Verdict<Value> {
    let map = &campaign.setting().map;
    let is_meant =
        |id: &&AreaId| [id.as_str(), map.name(id)].map(fold).contains(&fold(at)) || id.strip_prefix('0') == Some(at);
    let unknown = || Rejection::refused("unknown_area", no_such("place", at, map.ids().map(|id| map.name(id))));
    let place = map.ids().find(is_meant).ok_or_else(unknown)?;
    check_passable(campaign, piece, place).map(|()| json!(place))
}

fn check_passable(campaign: &Campaign, piece: &str, place: &str) -> Verdict {
    let (setting, table) = (campaign.setting(), &campaign.unfiltered_game().table);
    let terrain = setting.map.terrain(table, place).and_then(|name| Some((name, setting.scenario.terrain.get(name)?)));
    match terrain.zip(table.pieces.get(piece)) {
        Some(((name, terrain), Piece { kind, .. })) if terrain.cost_for(kind).is_none() => {
            let detail =
                format!("`{piece}` cannot enter the {name} of {}; choose another place", setting.map.name(place));
            Err(Rejection::refused("impassable", detail))
        }
        _ => Ok(()),
    }
}
