//! Lines of a mail that are about the mail itself, its attachments or the clock, and so are not orders.

use ledger_engine::Verdict;

use crate::deadlines::{DeadlineAction, control, first_word};
use crate::time::MAX_ZONE_WORDS;

#[derive(Debug, PartialEq)]
pub enum Directive {
    /// `report`
    Report,
    /// `load`, for the spreadsheets that are attached
    Load,
    /// `time zone Europe/Paris`
    Zone(String),
    /// `deadline every Sunday 18:00; zone London; grace 6h`, `deadline extend 2 days`, `deadline pause`
    Deadline(Verdict<DeadlineAction>),
}

/// The test for one of this sender's directives.
pub fn recogniser(moderates: bool) -> fn(&str) -> bool {
    if moderates { |line| directive(line, true).is_some() } else { |line| directive(line, false).is_some() }
}

pub fn directive(line: &str, moderates: bool) -> Option<Directive> {
    let (first, rest) = first_word(line.trim().trim_end_matches('.'));
    let (second, after_second) = first_word(rest);
    match (first.as_str(), second.as_str()) {
        ("report", "") => Some(Directive::Report),
        ("load", "") if moderates => Some(Directive::Load),
        ("time", "zone") => zone(after_second),
        ("timezone", _) => zone(rest),
        ("deadline", _) if moderates => control(rest).map(Directive::Deadline),
        ("extend" | "pause" | "resume" | "set", "the" | "deadline") if moderates => {
            let (noun, rest) = if second == "the" { first_word(after_second) } else { (second, after_second) };
            control(&format!("{first} {rest}")).filter(|_| noun == "deadline").map(Directive::Deadline)
        }
        _ => None,
    }
}

/// `None` for a line that only speaks of time zones.
fn zone(name: &str) -> Option<Directive> {
    (name.split_whitespace().count() <= MAX_ZONE_WORDS).then(|| Directive::Zone(name.into()))
}

#[cfg(test)]
mod tests {
    use ledger_domain::CATALOGUE;
    use ledger_engine::decide::NewCampaign;
    use ledger_engine::record::Reader;
    use ledger_present::orders::Mode;
    use ledger_present::orders::language;
    use ledger_testkit::MemoryCampaign;

    use super::*;
    use crate::deadlines::Extension;

    #[test]
    fn a_moderators_loose_deadline_is_taken_or_refused_and_never_passed_over() {
        let extension = DeadlineAction::Extend(Extension { by: Some("2 days".into()), to: None });
        assert_eq!(directive("Extend the deadline by 2 days.", true), Some(Directive::Deadline(Ok(extension))));
        for unclear in ["Deadline Sunday 6pm", "deadline in 3 days", "Set the deadline to Friday 8pm"] {
            assert!(matches!(directive(unclear, true), Some(Directive::Deadline(Err(_)))), "{unclear}");
        }
        assert_eq!(directive("Deadline is close, everyone", true), None);
        assert_eq!(directive("Set the table for 6", true), None);
    }

    #[test]
    fn a_line_inside_a_sealed_text_is_not_a_directive() {
        let game = MemoryCampaign::create(&CATALOGUE, &NewCampaign::new("Acre", "open-table", &["ann"]), 1).unwrap();
        let language = language(game.campaign(), &Reader::Seat("ann".into())).with_asides(recogniser(false));
        let text = "seal 1425:\nreport\nend\nreport\n\nI am not sure that I ever had my copy of the last\nreport.";
        let script = language.read(text, Mode::Mail).unwrap();
        assert_eq!(script.asides.iter().map(|directive| directive.line).collect::<Vec<_>>(), [4]);
    }
}
