//! A change of the deadline, as people write it.

use super::{DeadlineAction, Extension, Setting};
use crate::prelude::*;
use crate::time::Span;

const MAX_UNCLEAR_WORDS: usize = 5;
pub(super) const FORMS: &str = "the deadline was not changed; write `deadline every Sunday 18:00`, `deadline at 2027-03-28 18:00`, \
    `deadline within 3 days` or `deadline extend by 2 days`";

/// `None` for a line that only speaks of the deadline.
pub fn control(text: &str) -> Option<Verdict<DeadlineAction>> {
    let (verb, rest) = first_word(text);
    let (word, after_word) = first_word(rest);
    Some(Ok(match (verb.as_str(), word.as_str()) {
        ("set", "to" | "for") => return control(after_word),
        ("set", _) => return control(rest),
        ("grace" | "reminders" | "notice" | "allowance", _) if word.starts_with(|c: char| c.is_ascii_digit()) => {
            return Some(setting(text).map(DeadlineAction::Set));
        }
        ("at" | "every" | "within", _) => return Some(setting(text).map(DeadlineAction::Set)),
        ("extend", "to") => DeadlineAction::Extend(Extension { by: None, to: Some(after_word.into()) }),
        ("extend", "by") => DeadlineAction::Extend(Extension { by: Some(after_word.into()), to: None }),
        ("extend", _) => DeadlineAction::Extend(Extension { by: Some(rest.into()), to: None }),
        ("pause", "") => DeadlineAction::Pause,
        ("resume", "") => DeadlineAction::Resume,
        ("off", "") => DeadlineAction::Clear,
        // `Deadline Sunday 6pm` may mean once or weekly, and `in 3 days` once or for each step.
        _ if text.split_whitespace().count() <= MAX_UNCLEAR_WORDS && text.contains(|c: char| c.is_ascii_digit()) => {
            return Some(Err(Rejection::refused("invalid_deadline", FORMS)));
        }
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
            "allowance" => setting.allowance = given,
            "reminders" => setting.reminders = Some(Span::split_list(value)),
            _ => {
                let known = ["zone", "grace", "notice", "reminders", "allowance"];
                return Err(Rejection::unknown("invalid_deadline", "setting", &name, known));
            }
        }
    }
    Ok(setting)
}

/// The first word in lower case, without a colon after it, and the rest.
pub fn first_word(text: &str) -> (String, &str) {
    let (first, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (first.trim_end_matches(':').to_lowercase(), rest.trim())
}
