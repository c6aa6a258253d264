//! Ready house rules. Each is a short script, whose commented `let` lines are the fields of its form.

use ledger_engine::prelude::*;
use ledger_engine::text::{nearest, shortened};

pub struct HouseRule {
    pub id: &'static str,
    text: &'static str,
}

/// A line such as `let rate = 2; // For each place`.
pub struct Term {
    pub name: &'static str,
    pub label: &'static str,
    /// Text is without its quotes.
    pub usual: &'static str,
    pub is_number: bool,
    line: &'static str,
}

macro_rules! shelf {
    ($($id:literal),*) => { [$(HouseRule { id: $id, text: include_str!(concat!("shelf/", $id, ".rhai")) }),*] };
}

pub static SHELF: [HouseRule; 7] = shelf!("income", "upkeep", "attrition", "supply", "stacking", "weather", "victory");

impl HouseRule {
    pub fn about(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches(['/', ' '])
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.text.lines().filter_map(|line| {
            let (name, rest) = line.trim().strip_prefix("let ")?.split_once(" = ")?;
            let (value, label) = rest.split_once("; // ")?;
            Some(Term { name, label, usual: value.trim_matches('"'), is_number: !value.starts_with('"'), line })
        })
    }

    /// Its script, with the values that are `given`. A track, a phase or a terrain must be one that `campaign` has.
    pub fn fill<'a>(&self, campaign: &Campaign, given: impl Fn(&str) -> Option<&'a str>) -> Verdict<String> {
        self.terms().try_fold(self.text.to_owned(), |text, term| {
            let typed = given(term.name).unwrap_or(term.usual).trim();
            let refuse = |detail: String| Rejection::refused("invalid_field", format!("{}: {detail}", term.label));
            let value = match term.choices(campaign) {
                _ if term.is_number => {
                    let number = typed.trim_end_matches([' ', '%']).parse::<u32>();
                    number.map_err(|_| refuse(format!("`{}` is no whole number", shortened(typed))))?.to_string()
                }
                Some(known) if known.is_empty() => {
                    return Err(refuse(format!("this campaign has no {}; add one first", term.what())));
                }
                Some(known) => {
                    let found = nearest(typed, &known).filter(|it| fold(it) == fold(typed));
                    serde_json::json!(found.ok_or_else(|| refuse(no_such(term.what(), typed, &known)))?).to_string()
                }
                None => serde_json::json!(typed).to_string(),
            };
            Ok(text.replace(term.line, &format!("    let {} = {value}; // {}", term.name, term.label)))
        })
    }
}

impl Term {
    fn what(&self) -> &str {
        self.name.trim_start_matches("in_")
    }

    /// `None` if any value will do.
    pub fn choices(&self, campaign: &Campaign) -> Option<Vec<Id>> {
        let (setting, table) = (campaign.setting(), campaign.table_for(&Reader::Observer));
        let mut all: Vec<Id> = match self.name {
            "track" => table.tracks.iter().filter(|(_, it)| !it.shared).map(|(id, _)| id.clone()).collect(),
            "in_phase" => {
                return Some(Vec::from_iter(setting.scenario.phases.iter().map(|it| it.id.clone())))
                    .filter(|all| !all.is_empty());
            }
            "terrain" => setting.map.ids().filter_map(|id| setting.map.terrain(&table, id)).cloned().collect(),
            _ => return None,
        };
        all.sort();
        all.dedup();
        Some(all)
    }
}
