//! Separating what a sender wrote from what their client quoted or added.
//!
//! | Kind | Shape | Left out |
//! |---|---|---|
//! | Marked quote | starts with `>` or `\|` | that line |
//! | Attribution | a date and an address, or either with a closing colon | itself; all the rest if no marked quote follows |
//! | Header block | `Name: value` lines that hold a date or addresses | all the rest |
//! | Signature | the line `-- ` | all the rest |
//! | List footer | a line of underscores, then an address and no orders | all the rest |
//! | Our own mail | [`REPLY_LINE`] | all the rest |

use super::REPLY_LINE;

const COLONS: [char; 2] = [':', '：'];
/// Clients wrap a long attribution.
const MAX_ATTRIBUTION_LINES: usize = 3;
const MAX_ATTRIBUTION_BYTES: usize = 400;
const MAX_FIELD_NAME_CHARS: usize = 24;
/// How far a header block or a footer is followed, blank lines included.
const MAX_BLOCK_LINES: usize = 12;

pub(super) struct OwnText {
    pub text: String,
    pub quoted_orders: usize,
}

type IsOrder<'a> = &'a dyn Fn(&str) -> bool;

enum Reading {
    Own,
    /// So many lines are not the sender's.
    Skip(usize),
    SkipRest,
}

pub(super) fn own_text(text: &str, is_order: IsOrder) -> OwnText {
    let text = text.replace(['\u{feff}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{202a}', '\u{202b}', '\u{202c}'], "");
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let mut own = OwnText { text: String::new(), quoted_orders: 0 };
    let mut skip_until = 0;
    for (index, line) in text.lines().enumerate() {
        if index >= skip_until {
            skip_until = match reading(&lines[index..], is_order) {
                Reading::Own => index,
                Reading::Skip(count) => index + count,
                Reading::SkipRest => lines.len(),
            };
        }
        if index >= skip_until {
            own.text.push_str(line.trim_end());
        } else if is_order(lines[index].trim_start_matches(['>', '|', ' '])) {
            own.quoted_orders += 1;
        }
        own.text.push('\n');
    }
    own.text.truncate(own.text.trim_end().len());
    if !own.text.is_empty() {
        own.text.push('\n');
    }
    own
}

/// What the first of `lines` is.
fn reading(lines: &[&str], is_order: IsOrder) -> Reading {
    let line = lines[0];
    if is_marked(line) {
        return Reading::Skip(1);
    }
    if line.is_empty() || is_order(line) {
        return Reading::Own;
    }
    let near: Vec<&str> = lines.iter().take(MAX_BLOCK_LINES).copied().filter(|line| !line.is_empty()).collect();
    if line == "--" || line.contains(REPLY_LINE) || is_header_block(&near, is_order) || is_footer(lines, is_order) {
        return Reading::SkipRest;
    }
    match attribution_length(lines, is_order) {
        Some(length) if marked_quote_follows(&lines[length..]) => Reading::Skip(length),
        Some(_) => Reading::SkipRest,
        None if is_rule(line) => Reading::Skip(1),
        None => Reading::Own,
    }
}

fn is_marked(line: &str) -> bool {
    line.starts_with(['>', '|', '＞'])
}

fn marked_quote_follows(lines: &[&str]) -> bool {
    lines.iter().find(|line| !line.is_empty()).is_some_and(|line| is_marked(line))
}

fn is_rule(line: &str) -> bool {
    line.len() >= 3 && line.chars().all(|c| "-_=*—".contains(c))
}

fn is_footer(lines: &[&str], is_order: IsOrder) -> bool {
    let written = || lines.iter().filter(|line| !line.is_empty());
    lines[0].starts_with("__________")
        && lines.len() <= MAX_BLOCK_LINES
        && written().any(|line| has_address(line) || line.contains("://"))
        && !written().any(|line| is_order(line))
}

/// `From:`, `Sent:`, `To:` and `Subject:` in any language, perhaps under a title such as `--- Original Message ---`.
fn is_header_block(lines: &[&str], is_order: IsOrder) -> bool {
    let is_titled = lines[0].starts_with("---") && lines[0].ends_with("---") && !is_rule(lines[0]);
    let rest = lines[usize::from(is_titled)..].iter();
    let fields: Vec<&str> = rest.copied().take_while(|line| is_field(line) && !is_order(line)).collect();
    let addresses = fields.iter().filter(|field| has_address(field)).count();
    let is_dated = fields.iter().any(|field| has_date_and_time(field));
    match fields.len() {
        0 => false,
        _ if is_titled => is_dated || addresses > 0,
        1 => false,
        2 => is_dated && addresses > 0,
        _ => is_dated || addresses > 1,
    }
}

fn is_field(line: &str) -> bool {
    line.split_once(COLONS).is_some_and(|(name, _)| {
        (1..=MAX_FIELD_NAME_CHARS).contains(&name.chars().count())
            && name.split_whitespace().count() <= 3
            && !name.contains(char::is_numeric)
    })
}

/// How many lines an attribution takes, if one starts here.
fn attribution_length(lines: &[&str], is_order: IsOrder) -> Option<usize> {
    // A line that only comes before an attribution, such as the sender's name, has no date or address of its own.
    if !lines[0].contains(|c: char| c.is_numeric() || c == '@') {
        return None;
    }
    let mut joined = String::new();
    let mut length = None;
    for (index, line) in lines.iter().take(MAX_ATTRIBUTION_LINES).enumerate() {
        let closes_address = line.starts_with('>') && joined.matches('<').count() > joined.matches('>').count();
        let is_other = line.is_empty() || is_order(line) || is_marked(line) && !closes_address;
        if is_other || joined.len() + line.len() > MAX_ATTRIBUTION_BYTES {
            break;
        }
        if index > 0 && !has_address(&joined) && is_attribution(line) {
            return None;
        }
        joined = format!("{joined} {line}");
        if is_attribution(&joined) {
            length = Some(index + 1);
        }
        if line.ends_with(COLONS) {
            break;
        }
    }
    length
}

fn is_attribution(text: &str) -> bool {
    let (is_dated, is_addressed) = (has_date_and_time(text), has_address(text));
    match text.strip_suffix(COLONS) {
        // "Orders for 3 March 2025, 18:00:" names no writer.
        Some(rest) => is_addressed && (is_dated || text.contains('<')) || is_dated && !rest.ends_with(char::is_numeric),
        None => is_dated && is_addressed,
    }
}

fn has_address(text: &str) -> bool {
    text.split_whitespace()
        .filter_map(|word| word.split_once('@'))
        .any(|(name, host)| !name.is_empty() && host.contains('.'))
}

/// A time of day such as `21:12` or `9.12`, and either a year or a date such as `03/03/25`.
fn has_date_and_time(text: &str) -> bool {
    let shape: String = text.chars().map(|c| if c.is_numeric() { '0' } else { c }).collect();
    let numbers = || shape.split(|c: char| !"0:：./-h".contains(c)).map(|number| number.trim_matches(|c| c != '0'));
    let is_time = |number: &str| {
        ["0:00", "0：00", "0h00"].iter().any(|time| number.contains(time)) || matches!(number, "0.00" | "00.00")
    };
    let is_date =
        |number: &str| number.contains("0000") || !is_time(number) && number.matches(['.', '/', '-']).count() == 2;
    numbers().any(is_time) && numbers().any(is_date)
}
