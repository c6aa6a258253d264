//! Putting a letter into RFC 5322 form. No name, subject or label can add a header or a recipient.

use ledger_present::orders::ECHO_MARK;
use ledger_present::report::{Figure, REPLY_LINK};
use mail_builder::MessageBuilder;
use mail_builder::headers::content_type::ContentType;
use mail_builder::headers::message_id::MessageId;
use mail_builder::headers::raw::Raw;
use mail_builder::mime::MimePart;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::images::Image;
use crate::mail::LetterId;
use crate::mail::inbound::{OWN_HEADER, REPLY_LINE};
use crate::prelude::*;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-');
const MAX_HEADER_CHARS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mailbox {
    pub name: String,
    pub address: String,
}

/// What a message says, before it is addressed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Letter {
    pub subject: String,
    pub text: String,
    pub html: Option<String>,
    /// They are drawn or fetched when it is sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    /// The Message-IDs of the thread that this answers, oldest first.
    pub thread: Vec<String>,
}

pub struct Heading<'a> {
    pub kind: &'a str,
    pub id: &'a LetterId,
    pub date: DateTime<Utc>,
    pub from: Mailbox,
    pub reply_to: Option<Mailbox>,
    pub to: Mailbox,
}

/// `pictures` are those of the letter's figures.
pub fn compose(heading: &Heading, letter: &Letter, pictures: &[(Figure, Image)]) -> Vec<u8> {
    let named = |mailbox: &Mailbox| (one_line(&mailbox.name), one_word(&mailbox.address));
    let automatic = if heading.kind == "receipt" { "auto-replied" } else { "auto-generated" };
    let (domain, footer) = (heading.from.address.rsplit('@').next().unwrap_or_default(), heading.id.footer());
    let mut message = MessageBuilder::new()
        .from(named(&heading.from))
        .to(named(&heading.to))
        .subject(one_line(&letter.subject))
        .date(heading.date.timestamp())
        .message_id(one_word(&format!("{}@{domain}", heading.id)))
        .header(OWN_HEADER, Raw::new(one_line(heading.kind)))
        .header("Auto-Submitted", Raw::new(automatic))
        .header("X-Auto-Response-Suppress", Raw::new("OOF, AutoReply"));
    if let Some(reply_to) = &heading.reply_to {
        message = message.reply_to(named(reply_to));
    }
    if let Some(answered) = letter.thread.last() {
        let thread = MessageId::new_list(letter.thread.iter().map(|id| one_word(id)));
        message = message.in_reply_to(one_word(answered)).references(thread);
    }
    let mut body =
        MimePart::new("text/plain", format!("{REPLY_LINE}\n\n{}\n|\n{footer}\n", as_text(letter.text.trim_end())));
    if let Some(html) = &letter.html {
        let html = framed(&addressed(&as_text(html), heading), &footer);
        body = MimePart::new("multipart/alternative", vec![body, MimePart::new("text/html", html)]);
    }
    if !pictures.is_empty() {
        // Beside both forms of the text (RFC 2387), so that a reader of plain text gets them as attachments.
        let related = ContentType::new("multipart/related").attribute("type", "multipart/alternative");
        let parts = pictures.iter().map(|(figure, image)| {
            let disposition = ContentType::new("inline").attribute("filename", image.file_name(&figure.name()));
            let part = MimePart::new(image.media_type(), &image.bytes[..]);
            part.header("Content-Disposition", disposition).cid(figure.content_id())
        });
        body = MimePart::new(related, [body].into_iter().chain(parts).collect::<Vec<_>>());
    }
    message.body(body).write_to_vec().expect("writing to memory cannot fail")
}

/// Completes each link that opens a reply (RFC 6068). That starts a new thread, so the letter's key goes under the order.
fn addressed(html: &str, heading: &Heading) -> String {
    let encoded = |text: &str| utf8_percent_encode(text, RESERVED).to_string();
    let to = encoded(&heading.reply_to.as_ref().unwrap_or(&heading.from).address).replace("%40", "@");
    let key = encoded(&format!("\r\n\r\n{ECHO_MARK}{}", heading.id));
    let mut parts = html.split(REPLY_LINK);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |html, part| {
        let (order, rest) = part.split_at(part.find('"').unwrap_or(0));
        html + &*format!("href=\"mailto:{to}?subject=Orders&amp;body={order}{key}{rest}")
    })
}

/// A message may hold no zero byte, and no CR but before LF (RFC 5322, section 2.3). mail-builder lets them through.
fn as_text(body: &str) -> String {
    body.replace("\r\n", "\n").replace(['\r', '\0'], " ")
}

fn framed(html: &str, footer: &str) -> String {
    let body = html.find("<body").and_then(|start| Some(start + html[start..].find('>')? + 1)).unwrap_or(0);
    let (before, after) = html.split_at(body);
    let (content, end) = after.split_at(after.rfind("</body").unwrap_or(after.len()));
    let aside =
        |text: &str| format!(r#"<p style="color:#767676;font:12px sans-serif">{}</p>"#, text.replace('\n', "<br>"));
    format!("{before}{}{content}{}{end}", aside(REPLY_LINE), aside(footer))
}

/// Text that is safe in a header or a list: one line, of bounded length.
pub fn one_line(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    words.join(" ").chars().take(MAX_HEADER_CHARS).collect()
}

/// For an address or a Message-ID. Each has been held to its length already, and would be another if it were cut.
fn one_word(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c.is_control() || "<>".contains(c), "")
}

#[cfg(test)]
mod tests {
    use mail_parser::MessageParser;

    use super::*;
    use crate::mail::inbound::read::{Automatic, Incoming};

    fn composed(name: &str, letter: &Letter) -> Vec<u8> {
        let mailbox = |address: &str| Mailbox { name: name.into(), address: address.into() };
        let (from, reply_to, to) = (mailbox("l@example.org"), mailbox("l+s@example.org"), mailbox("ann@example.org"));
        let id = LetterId { serial: "1".into(), told: (0, 1), secret: "a".repeat(24) };
        compose(
            &Heading { kind: "report", id: &id, date: DateTime::UNIX_EPOCH, from, reply_to: Some(reply_to), to },
            letter,
            &[],
        )
    }

    #[test]
    fn a_name_or_a_subject_adds_no_header_and_no_recipient() {
        for text in ["Ann\r\nBcc: eve@example.org", "Ann\" <eve@example.org>, \"Änn", "a\\\" <eve@example.org>, \\"] {
            let raw = composed(text, &Letter { subject: text.into(), thread: vec![text.into()], ..Letter::default() });
            assert_eq!(Incoming::parse(&raw).unwrap().recipients(), ["ann@example.org"], "{text}");
            assert_eq!(MessageParser::new().parse(&raw).unwrap().subject(), Some(one_line(text).as_str()));
        }
    }

    #[test]
    fn a_long_message_id_is_answered_whole() {
        let id = format!("{}@example.org", "a".repeat(238));
        let raw = composed("Ann", &Letter { thread: vec![id.clone()], ..Letter::default() });
        assert_eq!(MessageParser::new().parse(&raw).unwrap().in_reply_to().as_text(), Some(id.as_str()));
    }

    /// RFC 5322, sections 2.1.1 and 2.3.
    #[test]
    fn whatever_a_letter_says_its_lines_are_short_and_in_ascii() {
        for text in ["x".repeat(5000), "é🎲".repeat(900), "a\rb\nc".into(), "a\0b".into(), "\"".repeat(300)] {
            let letter =
                Letter { subject: text.clone(), text: text.clone(), html: Some(text.clone()), ..Letter::default() };
            for line in String::from_utf8(composed(&text, &letter)).unwrap().split("\r\n") {
                assert!(line.len() <= 998 && line.is_ascii() && !line.contains(['\r', '\n', '\0']), "{line:?}");
            }
        }
    }

    #[test]
    fn our_own_letter_holds_no_orders() {
        for html in [None, Some("<html><body class=a><p>roll 1d6</p></body></html>".to_owned())] {
            let raw = composed("Ann", &Letter { text: "roll 1d6".into(), html, ..Letter::default() });
            let returned = Incoming::parse(&raw).unwrap();
            assert_eq!(returned.automatic(), Some(Automatic::Loop));
            assert_eq!(crate::mail::inbound::read::tests::written(&raw).text, "");
        }
    }
}
