//! A length of time, as people write one: `90m`, `36 hours`, `2 days 6 hours`.

use std::fmt;
use std::str::FromStr;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

/// A length of time of up to a year, such as `90m`, `36 hours` or `2 days 6 hours`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Span(pub TimeDelta);

impl Span {
    pub const LONGEST: TimeDelta = TimeDelta::days(366);

    /// To the nearest minute, or from two days on to the nearest hour, as one says how long is left.
    pub fn roughly(length: TimeDelta) -> Span {
        let unit = match length.num_minutes() {
            ..2 => 1,
            2..2880 => 60,
            _ => 3600,
        };
        Span(TimeDelta::seconds((length.num_seconds().max(0) + unit / 2) / unit * unit))
    }
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Span, String> {
        let packed: String = text.to_lowercase().replace("and", "").replace(',', "").split_whitespace().collect();
        let length = humantime::parse_duration(&packed).ok().and_then(|length| TimeDelta::from_std(length).ok());
        match length {
            Some(length) if length <= Span::LONGEST => Ok(Span(TimeDelta::seconds(length.num_seconds()))),
            _ => Err("give a length of time of up to a year, such as `90 minutes`, `12h` or `2 days`".into()),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = self.0.num_seconds();
        let counts =
            [(all / 86_400, "day"), (all / 3600 % 24, "hour"), (all / 60 % 60, "minute"), (all % 60, "second")];
        let said = counts.iter().filter(|(count, _)| *count > 0);
        let words: Vec<String> =
            said.map(|(n, unit)| format!("{n} {unit}{}", if *n == 1 { "" } else { "s" })).collect();
        f.write_str(&if words.is_empty() { "0 minutes".into() } else { words.join(" ") })
    }
}

impl TryFrom<String> for Span {
    type Error = String;

    fn try_from(text: String) -> Result<Span, String> {
        text.parse()
    }
}

impl From<Span> for String {
    fn from(span: Span) -> String {
        span.to_string()
    }
}
