//! The contacts that a ruling would undo or bring about. The umpire's results are played again either way.

use std::collections::BTreeMap;

use ledger_engine::decide::Decision;
use ledger_open_table::Event;

use crate::console::prelude::*;

/// The title of each contact that these entries found, by the entry that first resolved its turn.
fn contacts(campaign: &Campaign, entries: impl IntoIterator<Item = Entry>) -> BTreeMap<u64, Vec<String>> {
    let names = campaign.names();
    let found = entries.into_iter().filter_map(|entry| {
        let resolved = entry.events.iter().find(|event| event.kind() == "orders_resolved")?;
        let Event::OrdersResolved { resolution } = resolved.parse().ok()? else { return None };
        Some((campaign.origin(entry.seq), resolution.contacts.iter().map(|contact| contact.title(&names)).collect()))
    });
    found.collect()
}

/// `voids` are the entries that the ruling voids. Only a moderator is told.
pub fn changed(ctx: &PageContext, decision: &Decision, voids: &[u64]) -> Verdict<Markup> {
    let now = ctx.campaign();
    if *ctx.reader() != Reader::Moderator || !now.setting().scenario.holds_orders() {
        return Ok(html! {});
    }
    let new = contacts(&decision.campaign, decision.entries.iter().cloned());
    let resolved = voids.iter().filter(|seq| new.contains_key(&now.origin(**seq)));
    let old = contacts(now, resolved.map(|seq| ctx.history().entry(*seq)).collect::<Verdict<Vec<_>>>()?);
    Ok(html! {
        @for (seq, were, are) in old.iter().map(|(seq, were)| (seq, were, &new[seq])) {
            @let turn = now.period_of(*seq).turn;
            @for title in were.iter().filter(|title| !are.contains(title)) {
                p.note.warn {
                    (title) ", on turn " (turn) ", the forces no longer meet. Any results that you entered for that battle still "
                    "stand: strike or amend them too. They follow " (ctx.entry_link(*seq)) "."
                }
            }
            @for title in are.iter().filter(|title| !were.contains(title)) {
                p.note.warn { (title) ", on turn " (turn) ", forces now meet, and that battle has no results." }
            }
        }
    })
}
