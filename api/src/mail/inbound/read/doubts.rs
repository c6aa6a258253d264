//! Where a message's subject, body and attachments disagree, so that running its orders could tell a secret or end a
//! turn too soon.

use ledger_present::orders::{Language, MAX_LINES};

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).take(MAX_LINES)
}

fn is_bare(order: &str) -> bool {
    order.split_whitespace().count() == 1 || order.eq_ignore_ascii_case("end turn")
}

/// Such an order in the body is meant to follow those that are attached.
pub fn only_ends_the_turn(body: &str, language: &Language) -> bool {
    let mut orders = lines(body).filter(|line| language.is_order(line)).peekable();
    orders.peek().is_some() && orders.all(is_bare)
}

pub fn of(
    subject: &str,
    body: &str,
    attachments: &[(String, String)],
    has_unread: bool,
    language: &Language,
) -> Option<&'static str> {
    let is_secret = |line: &str| language.is_order(line) && !language.is_open_order(line) && !is_bare(line);
    let is_all_open = |text: &str| {
        lines(text).any(|line| language.is_open_order(line) && !is_bare(line)) && !lines(text).any(is_secret)
    };
    let mentions_a_file = |line: &&str| line.to_lowercase().contains("attach");
    let is_open_attached = || attachments.iter().any(|(_, text)| is_all_open(text));
    // The subject of a reply is ours, and may hold any campaign's name.
    let is_private = !subject.contains('[') && language.asks_for_secrecy(subject);
    if is_private && !lines(body).any(is_secret) && (is_all_open(body) || is_open_attached()) {
        Some(
            "the subject says that this is private, but everyone would see its orders; use `seal:` or `say to PLAYER:`, or change the subject",
        )
    } else if lines(body).filter(mentions_a_file).any(|line| is_secret(line) || language.asks_for_secrecy(line))
        && is_open_attached()
    {
        Some("everyone would see the orders in the attached file; to seal them, start the file with the line `seal:`")
    } else if has_unread
        && attachments.is_empty()
        && lines(body).any(|line| mentions_a_file(&line))
        && only_ends_the_turn(body, language)
    {
        Some("this would end your turn without the attached orders, which cannot be read; write them in the message")
    } else {
        None
    }
}
