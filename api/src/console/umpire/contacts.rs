//! The contacts that a ruling would undo, change or bring about. The umpire's results are played again either way.

use std::collections::BTreeMap;

use ledger_engine::decide::Decision;
use ledger_open_table::{Contact, Event};

use crate::console::prelude::*;

/// The contacts that these entries found, by the entry that first resolved their turn.
fn contacts(campaign: &Campaign, entries: impl IntoIterator<Item = Entry>) -> BTreeMap<u64, Vec<Contact>> {
    let found = entries.into_iter().filter_map(|entry| {
        let resolved = entry.events.iter().find(|event| event.kind() == "orders_resolved")?;
        let Event::OrdersResolved { resolution } = resolved.parse().ok()? else { return None };
        Some((campaign.origin(entry.seq), resolution.contacts))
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
    let names = now.names();
    Ok(html! {
        @for (seq, were, are) in old.iter().map(|(seq, were)| (seq, were, &new[seq])) {
            @let turn = now.period_of(*seq).turn;
            @for was in were.iter().filter(|was| !are.contains(was)) {
                p.note.warn {
                    @match are.iter().find(|it| it.places == was.places) {
                        Some(contact) => { "A battle of turn " (turn) " changes. Before: " (was.in_words(&names)) " After: " (contact.in_words(&names)) }
                        None => { (was.title(&names)) ", on turn " (turn) ", the forces no longer meet." }
                    }
                    " If you entered results for that battle, they still stand: strike or amend them too. Look just after "
                    (ctx.entry_link(now.in_effect(*seq).unwrap_or(*seq))) "."
                }
            }
            @for contact in are.iter().filter(|it| were.iter().all(|was| was.places != it.places)) {
                p.note.warn { (contact.title(&names)) ", on turn " (turn) ", forces now meet, and that battle has no results." }
            }
        }
    })
}
