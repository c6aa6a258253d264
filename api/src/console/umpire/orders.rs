//! Before `resolve`: each held order beside its effect.

use ledger_engine::PieceId;
use ledger_engine::decide::Decision;
use ledger_engine::ruleset::Names;
use ledger_engine::table::{OnContact, TableCommand};
use ledger_open_table::{Order, Resolution, Stage, in_force};
use ledger_present::orders::language;

use super::Papers;
use crate::console::play::order_box;
use crate::console::prelude::*;

const MAX_ORDERS_SHOWN: usize = 300;

/// `resolved` is the preview of `resolve`.
pub fn sections(ctx: &PageContext, papers: &Papers, resolved: &Decision) -> Markup {
    let (campaign, names) = (ctx.campaign(), ctx.campaign().names());
    let resolution = Papers::of(&resolved.campaign).umpires().resolution.unwrap_or_default();
    let mut orders: Vec<_> = in_force(names.table, &papers.private).into_iter().collect();
    orders.sort_by_key(|(_, (writer, _))| (names.table.sides.side_of(writer), *writer));
    let late = names.seats(campaign.awaiting());
    let question = (!late.is_empty()).then(|| format!("The game still waits for {late}. Resolve it anyway?"));
    let language = language(campaign, ctx.reader());
    html! {
        section.sheet {
            h2 { "Turn " (campaign.turn()) }
            p {
                @if papers.state.stage == Stage::Closed { "Time has run out." } @else if late.is_empty() { "Everyone is done." } @else { "Not done yet: " (late) "." }
                " Every order stands unless you change or refuse it."
            }
            @for contact in &resolution.contacts { p.note.warn { (contact.in_words(&names)) } }
            @if resolution.contacts.is_empty() { p.soft { "Nobody would meet." } }
            div data-confirm=[question] {
                (ctx.command_form("resolve", &json!({"type": "resolve"}), html! { button.primary { "Resolve the turn" } }))
            }
        }
        @let prose = papers.private.iter().filter_map(|(seat, own)| Some((seat, own.prose.as_ref()?))).collect::<Vec<_>>();
        @if !prose.is_empty() {
            section.sheet {
                h2 { "Orders in prose" }
                p.soft { "These move nothing by themselves. To act on one, give the order for its writer, such as " code { "as " (prose[0].0) " move PIECE to PLACE" } "." }
                @for (seat, text) in prose { p.written { b { (names.seat(seat)) ": " } (text) } }
            }
        }
        section.sheet {
            h2 { "Held orders" }
            @if orders.is_empty() { p.soft { "None so far." } }
            div.ruled { @for (piece, (writer, order)) in orders.iter().take(MAX_ORDERS_SHOWN) {
                @let id = format!("order-{}", &Digest::of(piece.as_str()).to_string()[..8]);
                details id=(id) {
                    summary {
                        b { (piece) } " (" (names.seat(writer)) "): " (order.in_words(&names)) ". "
                        span.soft { (effect(&names, &resolution, piece, order)) }
                    }
                    @let mates = orders.iter().filter(|(other, (_, its))| other != piece && order.group.is_some() && its == order);
                    @let again = as_command(piece, order, mates.map(|(other, _)| *other).collect());
                    (order_box(ctx, &format!("{id}-edit"), &format!("as {writer} {}", language.write_for_seat(&again))))
                    (ctx.command_form(&format!("{id}-refuse"), &json!({"type": "refuse", "piece": piece}), html! {
                        div.inline { (field("Or refuse it, because", html! { input name="text/reason"; }, "")) button { "Refuse" } }
                    }))
                }
            } }
            @if orders.len() > MAX_ORDERS_SHOWN { p.soft { "And " (orders.len() - MAX_ORDERS_SHOWN) " more, which the map shows." } }
        }
    }
}

/// All that the order says, so that an edit loses none of it.
fn as_command(piece: &PieceId, order: &Order, with: Vec<&PieceId>) -> Value {
    let on_contact = Some(order.on_contact).filter(|it| *it != OnContact::default());
    match order.route.last() {
        Some(to) => json!(TableCommand::Move {
            piece: piece.clone(),
            to: to.clone(),
            with: with.into_iter().cloned().collect(),
            via: order.via.clone(),
            on_contact
        }),
        None => json!({"type": if order.hide { "hide" } else { "halt" }, "pieces": [piece]}),
    }
}

fn effect(names: &Names, resolution: &Resolution, piece: &PieceId, order: &Order) -> String {
    let end = resolution.marches.get(piece).and_then(|march| march.last()).unwrap_or(&names.table.pieces[piece].at);
    let meets = resolution.contacts.iter().any(|contact| contact.pieces.contains_key(piece));
    match names.area(end) {
        place if meets => format!("Meets the enemy, and ends at {place}."),
        _ if order.route.last() == Some(end) => "Arrives.".into(),
        place => format!("Ends at {place}."),
    }
}
