//! How the campaign's mail is faring: what waits to go out, and what became of each message that came.

use maud::{Markup, html};

use crate::console::session::Visit;
use crate::console::widgets::{prose, time};
use crate::http::Problem;
use crate::mail::{Journal, Outcome, Record, waiting};

const MESSAGES_SHOWN: usize = 25;

pub fn section(visit: &Visit) -> Result<Markup, Problem> {
    let (service, campaign) = (&visit.browser.service, &visit.campaign().setup().id);
    let (records, older) = Journal { ledger: &service.ledger, campaign }.page(None, MESSAGES_SHOWN, |_| true)?;
    let waiting = waiting(service, Some(campaign))?;
    let servers = service.post.servers().clone();
    Ok(html! {
        h2 { "Mail" }
        @for (what, trouble) in [("sent", &servers.sending_trouble), ("read", &servers.reading_trouble)] {
            @if let Some(trouble) = trouble {
                div.note.bad {
                    p { b { "Mail cannot be " (what) " just now. " } (prose(&trouble.last_error)) }
                    p { "Nothing is lost. The next try is at " (time(&trouble.next_try_at.to_rfc3339())) "." }
                }
            }
        }
        @if !servers.has_smtp {
            p.note.warn { "No mail server is set up, so letters only go to a folder on the host." }
        }
        dl.facts {
            dt { "Waiting to go out" }
            dd { (waiting) }
            dt { "Mailbox last read" }
            dd {
                @match servers.mailbox_read_at {
                    Some(at) => (time(&at.to_rfc3339())),
                    None if servers.has_mailbox => "Not yet",
                    None => "No mailbox is connected",
                }
            }
        }
        @if !records.is_empty() { ul.ruled { @for record in &records { li { (message(visit, record)) } } } }
        @if older.is_some() { p.soft { "These are the latest " (records.len()) " messages." } }
    })
}

fn message(visit: &Visit, record: &Record) -> Markup {
    let (outcome, tone) = match record.outcome {
        Outcome::Accepted if record.entries.is_empty() => ("Read, nothing recorded", ""),
        Outcome::Accepted => ("Read", "good"),
        Outcome::Unanswered => ("Read, not answered", "warn"),
        Outcome::Duplicate => ("A repeat", ""),
        Outcome::Stranger => ("From a stranger", "warn"),
        Outcome::AutoReply => ("Automatic reply", ""),
        Outcome::Bounce => ("Bounced", "bad"),
        Outcome::Loop => ("Our own mail", ""),
        Outcome::Unreadable => ("Unreadable", "bad"),
        Outcome::Undelivered => ("Not delivered", "bad"),
    };
    html! {
        p.row.spread { b { (record.subject.as_deref().unwrap_or("No subject")) } span class={ "tag " (tone) } { (outcome) } }
        @if let Some(reason) = &record.reason { p { (prose(reason)) } }
        small {
            (time(&record.at.to_rfc3339()))
            @if let Some(player) = &record.player { " · " (visit.name_of(player)) }
            @if let Some(from) = &record.from { " · " (from) }
            @if let Some(seq) = record.entries.first() { " · " (visit.entry_link(*seq)) }
        }
    }
}
