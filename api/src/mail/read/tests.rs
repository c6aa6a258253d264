use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::*;

fn is_order(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|verb| ["roll", "say"].contains(&verb.to_lowercase().as_str()))
}

fn labels(raw: &[u8]) -> Vec<String> {
    let text = Incoming::parse(raw).unwrap().written(&is_order).text;
    let rolls = text.lines().filter(|line| is_order(line));
    rolls.map(|line| line.split_once('#').map_or("", |(_, label)| label).trim().to_owned()).collect()
}

fn message(headers: &str, body: &str) -> Vec<u8> {
    format!("From: ann@example.org\nTo: ledger@example.org\n{headers}\n{body}").into_bytes()
}

fn plain(body: &str) -> Vec<String> {
    labels(&message("", body))
}

fn html(body: &str) -> Vec<String> {
    labels(&message("Content-Type: text/html\n", body))
}

#[test]
fn every_case_gives_its_orders() {
    #[derive(Deserialize)]
    struct Expected {
        labels: Vec<String>,
        reply: bool,
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/mail");
    let cases: BTreeMap<String, Expected> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(cases.len() >= 26);
    for (name, expected) in cases {
        let raw = std::fs::read(folder.join(&name)).unwrap();
        assert_eq!(Incoming::parse(&raw).unwrap().automatic().is_none(), expected.reply, "{name}");
        if expected.reply {
            assert_eq!(labels(&raw), expected.labels, "{name}");
        }
    }
}

#[test]
fn a_heading_with_a_date_or_a_colon_is_not_a_quote() {
    for heading in [
        "My orders:",
        "Orders for 3 March 2025, 18:00:",
        "--- Orders ---",
        "________________________________",
        "Player: Ann <ann@example.org>\nTurn: five",
        "say write to <bo@example.org> before 3 March 2025 18:00, like so:",
        "Meanwhile, in 1425:",
    ] {
        assert_eq!(plain(&format!("{heading}\nroll 1d6 # mine")).last().unwrap(), "mine", "{heading}");
    }
}

#[test]
fn an_unmarked_quote_ends_the_senders_text() {
    for start in [
        "On 3 March 2025 at 21:12, The Referee wrote:",
        "The Referee <referee@example.org> wrote:",
        "---- On Mon, 03 Mar 2025 21:12:09 +0000 referee@example.org wrote ----",
        "ma 3.3.2025 klo 21.12 Referee (referee@example.org) kirjoitti:",
        "From: The Referee\n\nSent: 03 March 2025 21:12\n\nTo: Ann",
        "-------- Alkuperäinen viesti --------\nLähettäjä: referee@example.org",
        crate::mail::compose::REPLY_LINE,
    ] {
        assert_eq!(plain(&format!("roll 1d6 # mine\n{start}\nroll 1d6 # theirs")), ["mine"], "{start}");
    }
}

#[test]
fn lines_keep_their_numbers() {
    let raw = message("", "> roll 1d6\n> old\nroll 2d6\n\n-- \nAnn\n");
    let written = Incoming::parse(&raw).unwrap().written(&is_order);
    assert_eq!((written.text.as_str(), written.quoted_orders), ("\n\nroll 2d6\n", 1));
}

#[test]
fn struck_out_and_hidden_text_does_not_run() {
    let body = "<p><s>roll 1d6 # struck</s><p style='display: none'>roll 1d6 # hidden<p>roll 1d6 # kept";
    assert_eq!(html(body), ["kept"]);
}

#[test]
fn a_quote_stays_a_quote_at_any_depth() {
    let body = format!("<p>roll 1d6 # mine</p>{}<blockquote>roll 1d6 # deep", "<div>".repeat(20_000));
    assert_eq!(html(&body), ["mine"]);
}

#[test]
fn orders_that_are_pasted_and_attached_run_once() {
    let parts = "--b\n\nroll 1d6 # once\n--b\nContent-Disposition: attachment; filename=o.txt\n\nroll 1d6  # once\n\
                 --b\nContent-Type: application/pdf; name=plan.pdf\n\n%PDF\n--b--\n";
    let raw = message("Content-Type: multipart/mixed; boundary=b\n", parts);
    assert_eq!(labels(&raw), ["once"]);
    assert_eq!(Incoming::parse(&raw).unwrap().written(&is_order).unread, ["plan.pdf"]);
}

#[test]
fn machines_are_told_from_people() {
    let kind = |headers: &str| Incoming::parse(&message(headers, "hello")).unwrap().automatic();
    assert_eq!(kind("Auto-Submitted: No (typed)\n"), None);
    assert_eq!(kind("Precedence: bulk\nList-Id: <club.example.org>\n"), None);
    assert_eq!(kind("Subject: Re: out of office politics\n"), None);
    assert_eq!(kind("Precedence: bulk\n"), Some(Automatic::AutoReply));
    assert_eq!(kind("Return-Path: <>\nAuto-Submitted: auto-replied\n"), Some(Automatic::AutoReply));
    assert_eq!(kind("Return-Path: <>\n"), Some(Automatic::Bounce));
    assert_eq!(kind("X-Campaign-Ledger: report\n"), Some(Automatic::Loop));
}

#[test]
fn what_cannot_be_read_says_why() {
    let reason = |raw: &[u8]| Incoming::parse(raw).and_then(|message| message.sender()).err();
    assert_eq!(reason(b""), Some(Unreadable::NotMail));
    assert_eq!(reason(b"Subject: hello\n\nroll 1d6"), Some(Unreadable::NoSender));
    assert_eq!(reason(&message("From: bo@example.org\n", "")), Some(Unreadable::NoSender));
    assert_eq!(reason(&vec![b'a'; MAX_MESSAGE_BYTES + 1]), Some(Unreadable::TooLarge));
    assert_eq!(reason(&message(&"Content-Type: message/rfc822\n\n".repeat(2000), "")), Some(Unreadable::TooManyParts));
    assert_eq!(reason(b"From ann Mon Mar  3 21:12:09 2025\nFrom: ann@example.org\n\nhello"), None);
}

#[test]
fn a_message_cut_off_anywhere_is_read_without_a_panic() {
    let raw = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/mail/01-gmail-top-post.eml")).unwrap();
    for end in (0..raw.len()).step_by(7) {
        let Ok(message) = Incoming::parse(&raw[..end]) else { continue };
        assert!(!message.written(&is_order).text.contains("blockade"), "cut at {end}");
    }
}

#[test]
fn attached_orders_that_are_pasted_among_others_run_once() {
    let parts = "--b\n\nroll 1d6 # once\nroll 1d8 # more\n\
                 --b\nContent-Disposition: attachment; filename=o.txt\n\nroll 1d6 # once\n--b--\n";
    assert_eq!(labels(&message("Content-Type: multipart/mixed; boundary=b\n", parts)), ["once", "more"]);
}

#[test]
fn a_line_is_judged_no_more_often_for_there_being_many_attachments() {
    let attached = |number| format!("--b\nContent-Disposition: attachment; filename=o.txt\n\nroll 1d6 # {number}\n");
    let parts = format!("--b\n\n{}{}--b--\n", "roll 1d6\n".repeat(100), (0..100).map(attached).collect::<String>());
    let (raw, judged) = (message("Content-Type: multipart/mixed; boundary=b\n", &parts), std::cell::Cell::new(0));
    let written = Incoming::parse(&raw).unwrap().written(&|line| {
        judged.set(judged.get() + 1);
        is_order(line)
    });
    assert_eq!(written.text.lines().count(), 200);
    assert!(judged.get() <= 2 * 200, "{}", judged.get());
}

#[test]
fn a_line_separator_in_html_ends_a_line() {
    let written = |body| Incoming::parse(&message("Content-Type: text/html\n", body)).unwrap().written(&is_order).text;
    assert_eq!(written("roll 1d6&#x2028;--&#x2028;roll 1d8"), "roll 1d6\n");
}
