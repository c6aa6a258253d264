//! Time zones, times on a wall clock, and weekly deadlines. A change of the clocks never costs a player time.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, TimeZone, Utc, Weekday};
use chrono_tz::{TZ_VARIANTS, Tz};
use ledger_domain::input::hint::{fold, nearest, shortened};
use serde::{Deserialize, Serialize};

const DAY_NAMES: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// A named time zone, such as `Europe/London`. The city alone will do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Zone(Tz);

/// Days of the week and a time of day, such as `Sunday 18:00`, `Mon, Thu 8pm` or `day 21:00`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Weekly {
    /// From Monday on.
    days: [bool; 7],
    time: NaiveTime,
}

impl Zone {
    /// When this zone's clocks show `local`. A time that comes twice is the second; one that is skipped comes late by
    /// the length of the skip.
    fn instant(self, local: NaiveDateTime) -> DateTime<Utc> {
        self.0.from_local_datetime(&local).latest().map(|time| time.to_utc()).unwrap_or_else(|| {
            let before_the_skip = self.0.offset_from_utc_datetime(&(local - TimeDelta::days(1))).fix();
            (local - before_the_skip).and_utc()
        })
    }

    /// Reads RFC 3339, or `2027-03-28 18:00` on this zone's clocks. A date alone is the end of that day.
    pub fn read(self, text: &str) -> Result<DateTime<Utc>, String> {
        let text = text.trim();
        let on_the_clock = || {
            let (date, time) = text.split_once([' ', 'T']).unwrap_or((text, "23:59"));
            let date =
                NaiveDate::parse_from_str(date, "%Y-%m-%d").ok().filter(|date| (1970..=9998).contains(&date.year()))?;
            Some(self.instant(date.and_time(time_of_day(time.trim().trim_start_matches("at "))?)))
        };
        let exact = DateTime::parse_from_rfc3339(text).ok().map(|time| time.to_utc());
        exact.or_else(on_the_clock).ok_or_else(|| "give a date and a time, such as `2027-03-28 18:00`".into())
    }

    /// "Sunday 28 March 2027, 18:00 BST (Europe/London)".
    pub fn show(self, instant: DateTime<Utc>) -> String {
        let time = instant.with_timezone(&self.0).format("%A %-d %B %Y, %H:%M %Z");
        if self.0 == Tz::UTC { time.to_string() } else { format!("{time} ({self})") }
    }
}

impl Weekly {
    /// The first such time that is after `instant`.
    pub fn after(&self, instant: DateTime<Utc>, zone: Zone) -> DateTime<Utc> {
        let yesterday = instant.with_timezone(&zone.0).date_naive() - TimeDelta::days(1);
        let dates = yesterday.iter_days().filter(|date| self.days[date.weekday().num_days_from_monday() as usize]);
        dates.map(|date| zone.instant(date.and_time(self.time))).find(|time| *time > instant).expect("a day is named")
    }
}

/// `18:00`, `18.00`, `6pm`, `6:30 PM`, `noon`. Midnight is the end of the day named, not its start.
fn time_of_day(text: &str) -> Option<NaiveTime> {
    let text = text.to_lowercase().replace(' ', "").replace('.', ":");
    match text.as_str() {
        "noon" => NaiveTime::from_hms_opt(12, 0, 0),
        "midnight" | "24:00" => NaiveTime::from_hms_opt(23, 59, 0),
        _ if text.contains(':') => {
            ["%H:%M", "%H:%M:%S", "%I:%M%p"].iter().find_map(|form| NaiveTime::parse_from_str(&text, form).ok())
        }
        _ => NaiveTime::parse_from_str(&format!("00:{text}"), "%M:%I%p").ok(),
    }
}

impl FromStr for Zone {
    type Err = String;

    fn from_str(text: &str) -> Result<Zone, String> {
        // Folding drops hyphens, which would make one zone of `Etc/GMT-0` to `Etc/GMT-14` and their like.
        if let Ok(zone) = text.trim().parse() {
            return Ok(Zone(zone));
        }
        let typed = fold(text);
        let places = || TZ_VARIANTS.iter().filter(|zone| !zone.name().starts_with("Etc/"));
        let city = |zone: &Tz| zone.name().rsplit('/').next().unwrap_or_default();
        let found = places()
            .find(|zone| fold(zone.name()) == typed)
            .or_else(|| places().find(|zone| fold(city(zone)) == typed));
        found.map(|zone| Zone(*zone)).ok_or_else(|| {
            match nearest(text, places().flat_map(|zone| [zone.name(), city(zone)])) {
                Some(name) => format!("there is no time zone `{}`; did you mean `{name}`?", shortened(text)),
                None => format!("there is no time zone `{}`; name one such as `Europe/London`", shortened(text)),
            }
        })
    }
}

impl FromStr for Weekly {
    type Err = String;

    fn from_str(text: &str) -> Result<Weekly, String> {
        let text = text.to_lowercase();
        let (mut days, mut time) = ([false; 7], String::new());
        for word in text.split([' ', ',', '&']).filter(|word| !["", "and", "at", "every"].contains(word)) {
            match (word, word.parse::<Weekday>().or_else(|_| word.trim_end_matches('s').parse())) {
                ("day" | "daily", _) => days = [true; 7],
                ("weekday" | "weekdays", _) => days[..5].fill(true),
                (_, Ok(day)) => days[day.num_days_from_monday() as usize] = true,
                _ => time.push_str(word),
            }
        }
        let weekly = time_of_day(&time).filter(|_| days.contains(&true)).map(|time| Weekly { days, time });
        weekly.ok_or_else(|| "give days and a time, such as `Sunday 18:00`, `Mon, Thu 8pm` or `day 21:00`".into())
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

impl fmt::Display for Weekly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> =
            DAY_NAMES.into_iter().zip(self.days).filter_map(|(name, on)| on.then_some(name)).collect();
        let days = if names.len() == DAY_NAMES.len() { "day".into() } else { names.join(", ") };
        write!(f, "{days} {}", self.time.format("%H:%M"))
    }
}

impl TryFrom<String> for Zone {
    type Error = String;

    fn try_from(text: String) -> Result<Zone, String> {
        text.parse()
    }
}

impl From<Zone> for String {
    fn from(zone: Zone) -> String {
        zone.to_string()
    }
}

impl TryFrom<String> for Weekly {
    type Error = String;

    fn try_from(text: String) -> Result<Weekly, String> {
        text.parse()
    }
}

impl From<Weekly> for String {
    fn from(weekly: Weekly) -> String {
        weekly.to_string()
    }
}
