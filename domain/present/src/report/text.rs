//! A report as plain text.

use super::{CORRECTION, DETAILS, FORM, HAPPENED, POSITION, Report};
use crate::orders::echo;

const FORM_ADVICE: &str = "Copy a line without its bar, and change it as you need. The order `help` lists them all.\n";

impl Report {
    pub fn text(&self) -> String {
        let numbered = |seq: u64, text: String| format!("{seq}. {}", text.replace('\n', "\n    "));
        let news = self.happened.iter().map(|entry| numbered(entry.seq, entry.news()));
        let details = self.happened.iter().filter_map(|entry| Some(numbered(entry.seq, entry.details()?)));
        let position =
            self.position.iter().map(|it| format!("{}\n  {}\n", it.title, it.lines.join("\n").replace('\n', "\n  ")));
        let parts = [
            (CORRECTION, self.correction.clone()),
            (HAPPENED, self.gap().into_iter().chain(news).collect()),
            (FORM, self.form_text()),
            (POSITION, position.collect()),
            (DETAILS, details.collect()),
        ];
        let parts = parts.into_iter().filter(|(_, paragraphs)| !paragraphs.is_empty());
        let parts = parts.map(|(heading, text)| format!("{}\n{}", heading.to_uppercase(), echo(&text.join("\n"))));
        [echo(&self.title), echo(&self.notice().join("\n"))].into_iter().chain(parts).collect::<Vec<_>>().join("\n")
    }

    fn form_text(&self) -> Vec<String> {
        let (moves, chores) = self.offers();
        let lead = if moves.is_empty() { "Nothing is due from you now. If you wish" } else { "And if you wish" };
        let moves = moves.into_iter().map(|offer| {
            let choices = offer.note.iter().chain(&offer.choices).map(|line| format!("      {line}\n"));
            format!("{}:\n  {}\n{}", offer.summary, offer.order, choices.collect::<String>())
        });
        let chores =
            chores.iter().map(|offer| format!("\n  {}:\n    {}", offer.summary, offer.order)).collect::<String>();
        let chores = (!chores.is_empty()).then(|| format!("{lead}:{chores}"));
        (!self.form.is_empty()).then(|| FORM_ADVICE.into()).into_iter().chain(moves).chain(chores).collect()
    }
}
