//! Cuts a line into words and marks, whatever a mail program has made of its quotes, dashes and spaces.

use std::ops::Range;

use ledger_engine::text::fold;

const DASHES: [char; 5] = ['−', '–', '—', '‐', '‑'];
pub(super) const DOUBLE_QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Quoted,
    Comma,
    Semicolon,
    Colon,
    Equals,
    Open,
    Close,
    Hash,
    /// `>`, `->`, `→`, or a dash that stands alone.
    Arrow,
    /// A full stop that ends the order.
    Stop,
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub kind: Kind,
    /// Without its quotes, and with plain dashes.
    pub text: String,
    pub key: String,
    pub span: Range<usize>,
}

impl Token {
    pub fn is_quoted(&self, text: &str) -> bool {
        self.kind == Kind::Quoted && self.text == text
    }
}

/// What two spellings of one name have in common. `A♠` and `as` have the same key. `1-2` and `12` do not.
pub(super) fn key(name: &str) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let parts_digits = |at: usize| name[..at].ends_with(is_digit) && name[at + 1..].starts_with(is_digit);
    let suit = |c| ['♣', '♦', '♥', '♠'].iter().position(|suit| *suit == c).map_or(c, |at| ['c', 'd', 'h', 's'][at]);
    let plain = name.char_indices().map(|(at, c)| if "-._".contains(c) && parts_digits(at) { '/' } else { suit(c) });
    let mut key = fold(&plain.collect::<String>());
    key.retain(|c| !matches!(c, '\'' | '.' | '!' | '@'));
    if key.contains("center") {
        key = key.replace("center", "centre");
    }
    if key.is_empty() { name.to_owned() } else { key }
}

/// Spaces of every width, and the invisible marks that editors leave.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

pub(super) fn plain_dashes(text: &str) -> String {
    text.replace(DASHES, "-")
}

pub(super) fn tokens(line: &str) -> Vec<Token> {
    let (mut tokens, mut start, mut unclosed) = (Vec::new(), 0, Vec::new());
    loop {
        let rest = line[start..].trim_start_matches(is_blank);
        start = line.len() - rest.len();
        let Some(first) = rest.chars().next() else { return tokens };
        let (kind, text, length) = if let Some((text, length)) = quoted(rest, first, &mut unclosed) {
            (Kind::Quoted, text, length)
        } else {
            let (kind, length) = mark(rest).unwrap_or_else(|| (Kind::Word, word_length(rest)));
            let text = plain_dashes(&rest[..length]);
            (if text == "-" { Kind::Arrow } else { kind }, text, length)
        };
        tokens.push(Token { kind, key: key(&text), text, span: start..start + length });
        start += length;
    }
}

/// The mark that `rest` starts with, and its length.
fn mark(rest: &str) -> Option<(Kind, usize)> {
    let first = rest.chars().next()?;
    let after = &rest[first.len_utf8()..];
    let kind = match first {
        '-' | '–' | '=' if after.starts_with('>') => return Some((Kind::Arrow, first.len_utf8() + 1)),
        '>' | '→' => Kind::Arrow,
        ',' | '，' => Kind::Comma,
        ';' => Kind::Semicolon,
        '=' => Kind::Equals,
        '(' | '[' => Kind::Open,
        ')' | ']' => Kind::Close,
        '#' => Kind::Hash,
        '：' => Kind::Colon,
        // A colon inside a word is part of a secret piece's id.
        ':' if after.chars().next().is_none_or(|next| is_blank(next) || DOUBLE_QUOTES.contains(&next)) => Kind::Colon,
        '.' if after.trim_start_matches(is_blank).chars().next().is_none_or(|next| next == '#') => Kind::Stop,
        _ => return None,
    };
    Some((kind, first.len_utf8()))
}

fn word_length(rest: &str) -> usize {
    let end = rest.char_indices().skip(1).find(|(at, c)| is_blank(*c) || mark(&rest[*at..]).is_some());
    end.map_or(rest.len(), |(at, _)| at)
}

/// The text in the quotes that `rest` starts with, and its length with them. `unclosed` keeps the search linear.
fn quoted(rest: &str, opener: char, unclosed: &mut Vec<char>) -> Option<(String, usize)> {
    let closers: &[&[char]] = match opener {
        _ if unclosed.contains(&opener) => return None,
        '"' => &[&['"'], &['”']],
        '“' | '”' | '„' => &[&['”', '“'], &['"']],
        '«' | '»' => &[&['»', '«']],
        '\'' | '‘' => &[&['\'', '’']],
        _ => return None,
    };
    let found = closers.iter().find_map(|closers| up_to(rest, closers));
    if found.is_none() {
        unclosed.push(opener);
    }
    found.map(|(text, length)| (if opener == '«' { text.trim().to_owned() } else { text }, length))
}

fn up_to(rest: &str, closers: &[char]) -> Option<(String, usize)> {
    let (mut text, mut chars) = (String::new(), rest.char_indices().skip(1).peekable());
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map(|(_, next)| *next);
        let is_apostrophe = matches!(c, '\'' | '’') && next.is_some_and(char::is_alphanumeric);
        match (c, next) {
            ('\\', Some(escaped @ ('\\' | '"' | 'n'))) => {
                text.push(if escaped == 'n' { '\n' } else { escaped });
                chars.next();
            }
            _ if closers.contains(&c) && !is_apostrophe => return Some((text, at + c.len_utf8())),
            _ => text.push(c),
        }
    }
    None
}

/// Text in quotes, on one line.
pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
