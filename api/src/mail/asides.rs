//! Lines of a mail that are about the mail itself or the clock. They make no entry, so they are not orders.

use ledger_domain::Rejection;
use ledger_domain::Verdict;
use ledger_domain::orders::Order;

use crate::deadlines::{Control, Extension, Setting};

#[derive(Debug, PartialEq)]
pub(super) enum Aside {
    /// `report`
    Report,
    /// `time zone Europe/Paris`
    Zone(String),
    /// `deadline every Sunday 18:00; zone London; grace 6h`, `deadline extend 2 days`, `deadline pause`
    Deadline(Verdict<Control>),
}

/// Takes the asides out of a text, and leaves blank lines in their place. Each comes with its line's number. The
/// further lines of the text's `orders`, such as a sealed text, are theirs whatever they say.
pub(super) fn take_from(text: &mut String, moderates: bool, orders: &[Order]) -> Vec<(usize, Aside)> {
    let (mut asides, mut rest) = (Vec::new(), String::new());
    for (index, line) in text.lines().enumerate() {
        let is_inside = |order: &Order| (order.line..order.line - 1 + order.text.lines().count()).contains(&index);
        match aside(line, moderates).filter(|_| !orders.iter().any(is_inside)) {
            Some(aside) => asides.push((index + 1, aside)),
            None => rest.push_str(line),
        }
        rest.push('\n');
    }
    *text = rest;
    asides
}

fn aside(line: &str, moderates: bool) -> Option<Aside> {
    let (first, rest) = first_word(line.trim().trim_end_matches('.'));
    let (second, after_second) = first_word(rest);
    match (first.as_str(), second.as_str()) {
        ("report", "") => Some(Aside::Report),
        ("time", "zone") => Some(Aside::Zone(after_second.into())),
        ("timezone", _) => Some(Aside::Zone(rest.into())),
        ("deadline", _) if moderates => control(rest).map(Aside::Deadline),
        _ => None,
    }
}

/// `None` for a line that only speaks of the deadline.
fn control(text: &str) -> Option<Verdict<Control>> {
    let (verb, rest) = first_word(text);
    let (word, after_word) = first_word(rest);
    Some(Ok(match (verb.as_str(), word.as_str()) {
        ("at" | "every" | "within", _) => return Some(setting(text).map(Control::Set)),
        ("extend", "to") => Control::Extend(Extension { by: None, to: Some(after_word.into()) }),
        ("extend", "by") => Control::Extend(Extension { by: Some(after_word.into()), to: None }),
        ("extend", _) => Control::Extend(Extension { by: Some(rest.into()), to: None }),
        ("pause", "") => Control::Pause,
        ("resume", "") => Control::Resume,
        ("off", "") => Control::Clear,
        _ => return None,
    }))
}

fn setting(text: &str) -> Verdict<Setting> {
    let mut setting = Setting::default();
    for (name, value) in text.split(';').map(first_word).filter(|(name, _)| !name.is_empty()) {
        let given = Some(value.to_owned());
        match name.as_str() {
            "at" => setting.at = given,
            "every" => setting.every = given,
            "within" => setting.within = given,
            "zone" => setting.zone = given,
            "grace" => setting.grace = given,
            "notice" => setting.notice = given,
            "reminders" => setting.reminders = Some(value.split(',').map(str::to_owned).collect()),
            _ => {
                return Err(Rejection::unknown(
                    "invalid_deadline",
                    "setting",
                    &name,
                    ["zone", "grace", "notice", "reminders"],
                ));
            }
        }
    }
    Ok(setting)
}

/// The first word in lower case, without a colon after it, and the rest.
fn first_word(text: &str) -> (String, &str) {
    let (first, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (first.trim_end_matches(':').to_lowercase(), rest.trim())
}

#[cfg(test)]
mod tests {
    use ledger_domain::campaign::{Chronicle, NewCampaign};
    use ledger_domain::orders::Mode;
    use ledger_domain::record::Reader;

    use super::*;

    #[test]
    fn a_line_inside_a_sealed_text_is_not_an_aside() {
        let game = Chronicle::create(&NewCampaign::new("Acre", "open-table", &["ann"]), 1).unwrap();
        let mut text = String::from("seal 1425:\nreport\nend\nreport\n");
        let script = game.campaign().language(&Reader::Seat("ann".into())).read(&text, Mode::Mail).unwrap();
        assert_eq!(take_from(&mut text, false, &script.orders), [(4, Aside::Report)]);
        assert_eq!(text, "seal 1425:\nreport\nend\n\n");
    }
}
