//! Giving a seat to a bot, and taking it back.

use crate::console::prelude::*;

/// A moderator has a button for each seat, and a player one for their own.
pub fn section(ctx: &PageContext) -> Markup {
    let campaign = ctx.campaign();
    let seats = campaign.seats().iter().filter(|seat| ctx.moderates() || ctx.seat() == Some(&seat.id));
    let button = |seat: &ledger_engine::ruleset::Seat| {
        let question =
            format!("Let a bot play for {}? It moves at once, whenever the game waits for the seat.", seat.name);
        ctx.form(
            "/command",
            "",
            html! {
                (hidden("text/type", if seat.bot { "unseat_bot" } else { "seat_bot" }))
                (hidden("text/player", &seat.id))
                @if seat.bot {
                    button { "Take " (seat.name) "’s seat back from the bot" }
                } @else {
                    button data-confirm=(question) { "Let a bot play for " (seat.name) }
                }
            },
        )
    };
    html! {
        @if !campaign.setup().rulebook.about.is_freeform {
            details {
                summary { "Let a bot play" }
                p.soft { "It sees only what its seat sees, and the record marks its orders. The player’s link still works." }
                div #bots .stack data-live { @for seat in seats { (button(seat)) } }
            }
        }
    }
}
