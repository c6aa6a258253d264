//! Incoming mail. An input is read as a whole message, and then as text that a reply quotes in three ways. Nothing
//! quoted is ever taken for the sender's own.

#![no_main]

// The mail reader is built alone, since the rest of its crate takes minutes to compile.
#[allow(dead_code)]
#[path = "../../src/mail"]
mod mail {
    mod letter_id;
    #[path = "inbound/read/mod.rs"]
    pub mod read;
}

use std::sync::LazyLock;

use ledger_engine::record::Reader;
use ledger_fuzz::{GAMES, case, fixtures, start};
use ledger_present::orders::{Language, language};
use mail::read::{Incoming, REPLY_LINE};

const OWN: &str = "roll 2d6 # mine\n";

static LANGUAGE: LazyLock<Language> = LazyLock::new(|| language(&GAMES[0].campaigns[0], &Reader::Moderator));

libfuzzer_sys::fuzz_target!(init: start(seeds), |data: &[u8]| case(data, check));

fn seeds() -> Vec<Vec<u8>> {
    fixtures("mail", &["eml"])
}

fn check(data: &[u8]) {
    if let Ok(message) = Incoming::parse(data).or_else(|_| Incoming::parse_headers(data)) {
        check_message(&message, data.len());
    }
    let text = String::from_utf8_lossy(data);
    // Parts are counted by their headers and boundaries before any is read, so a quote with very many of those is refused.
    if text.to_ascii_lowercase().matches("content-type").count() >= 1000 || text.matches("--").count() >= 10_000 {
        return;
    }
    let marked: String = text.split(['\n', '\r', '\u{2028}']).flat_map(|line| ["> ", line, "\n"]).collect();
    assert_eq!(own_text("plain", &format!("{OWN}\n{marked}")), OWN, "a marked quote is read");
    assert_eq!(own_text("plain", &format!("{OWN}\n{REPLY_LINE}\n{text}")), OWN, "our own letter is read");
    if !text.to_ascii_lowercase().contains("</blockquote") {
        assert_eq!(own_text("html", &format!("<div>{OWN}</div><blockquote>{text}")), OWN, "a blockquote is read");
    }
}

fn check_message(message: &Incoming, size: usize) {
    let _ = (message.sender(), message.recipients(), message.subject(), message.automatic());
    // These go into the headers of the answer.
    for id in message.thread().into_iter().chain([message.id()]) {
        let is_plain = id.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte));
        assert!(is_plain && (1..=250).contains(&id.len()), "{id:?} cannot stand in a header");
    }
    let text = message.written(&LANGUAGE).text;
    assert!(text.len() <= 8 * size, "{size} bytes of mail give {} of text", text.len());
    // These are the line breaks of order text.
    for line in text.split(['\n', '\r', '\u{2028}']) {
        assert!(!line.trim_start().starts_with('>'), "the quoted line {line:?} is kept");
    }
}

fn own_text(subtype: &str, body: &str) -> String {
    let raw = format!("From: ann@example.org\nContent-Type: text/{subtype}; charset=utf-8\n\n{body}");
    Incoming::parse(raw.as_bytes()).unwrap().written(&LANGUAGE).text
}
