//! Choosing the parts of a message that hold text, and restoring the lines that the sender typed.

use std::borrow::Cow;

use ledger_domain::input::decode_text;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessagePart, MimeHeaders, PartType};

use super::html;

const TEXT_FILES: [&str; 3] = [".txt", ".text", ".orders"];
/// Files that may hold orders, unlike a logo or a signature, so the sender is told that they were not read.
const DOCUMENTS: [&str; 9] = [".doc", ".docx", ".odt", ".rtf", ".pdf", ".pages", ".xls", ".xlsx", ".ods"];

#[derive(Default)]
pub(super) struct Parts {
    pub body: String,
    pub attachments: Vec<String>,
    pub unread: Vec<String>,
}

pub(super) fn of(message: &Message) -> Parts {
    // Clients wrap or join the lines of the plain part as they please. The HTML part keeps them as typed.
    let mut body = joined(message, &message.html_body);
    if body.trim().is_empty() {
        body = joined(message, &message.text_body);
    }
    let mut parts = Parts { body, ..Parts::default() };
    for part in message.attachments.iter().filter_map(|id| message.part(*id)) {
        let Some(name) = part.attachment_name() else { continue };
        let is_one_of = |endings: &[&str]| endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
        if is_one_of(&TEXT_FILES) || part.is_content_type("text", "plain") && !name.contains('.') {
            parts.attachments.push(plain(message, part));
        } else if is_one_of(&DOCUMENTS) {
            parts.unread.push(name.to_owned());
        }
    }
    parts
}

/// A body comes in several parts when a picture stands in it, or a list adds a footer.
fn joined(message: &Message, ids: &[u32]) -> String {
    let texts = ids.iter().filter_map(|id| message.part(*id)).filter_map(|part| match part.body {
        PartType::Html(_) => Some(html::to_text(&decoded(message, part))),
        PartType::Text(_) => Some(plain(message, part)),
        _ => None,
    });
    texts.collect::<Vec<_>>().join("\n")
}

fn plain(message: &Message, part: &MessagePart) -> String {
    let text = decoded(message, part).replace("\r\n", "\n").replace(['\r', '\u{2028}'], "\n");
    let says = |name, value: &str| parameter(part, name).is_some_and(|found| found.eq_ignore_ascii_case(value));
    if says("format", "flowed") { unflowed(&text, says("delsp", "yes")) } else { text }
}

fn parameter<'a>(part: &'a MessagePart, name: &str) -> Option<&'a str> {
    part.content_type()?.attribute(name)
}

/// Trusts the declared character set unless the bytes show that it is wrong, as it often is for an attached file.
fn decoded(message: &Message, part: &MessagePart) -> String {
    let bytes = bytes_of(message, part);
    let is_wide = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") || bytes.contains(&0);
    let is_utf8 = !bytes.is_ascii() && std::str::from_utf8(&bytes).is_ok();
    match &part.body {
        PartType::Text(text) | PartType::Html(text) if !is_wide && !is_utf8 && !text.contains('\u{fffd}') => {
            text.to_string()
        }
        _ => decode_text(&bytes).into_owned(),
    }
}

fn bytes_of<'a>(message: &'a Message, part: &'a MessagePart) -> Cow<'a, [u8]> {
    let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize).unwrap_or_default();
    let decoded = match part.encoding {
        Encoding::None => return raw.into(),
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
    };
    decoded.map_or(part.contents().into(), Cow::Owned)
}

/// RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply.
fn unflowed(text: &str, delete_space: bool) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut flowing_at = None;
    for line in text.lines() {
        let content = line.trim_start_matches('>');
        let depth = line.len() - content.len();
        let content = content.strip_prefix(' ').unwrap_or(content);
        let is_signature_mark = content == "-- ";
        let flows = content.ends_with(' ') && !is_signature_mark;
        let content = if flows && delete_space { &content[..content.len() - 1] } else { content };
        match lines.last_mut() {
            Some(last) if flowing_at == Some(depth) && !is_signature_mark => last.push_str(content),
            _ => lines.push(format!("{}{content}", &line[..depth])),
        }
        flowing_at = flows.then_some(depth);
    }
    lines.join("\n")
}
