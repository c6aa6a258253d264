//! The types of event that there are, and reading a list of them as people type it.

use itertools::Itertools;
use ledger_engine::campaign::SCHEMAS;
use ledger_engine::ruleset::Rulebook;
use ledger_engine::schema::Schema;
use ledger_engine::text::{fold, nearest, shortened};

use crate::prelude::*;

/// What a reader gets in place of a secret.
const HIDDEN: &str = "hidden";
/// So many letters are enough to tell which type was begun.
const LEAST_STEM: usize = 3;

/// Those of the events that a campaign of this game can hold.
pub fn schemas_of(book: &Rulebook) -> impl Iterator<Item = &Schema> + Clone {
    SCHEMAS.events().into_iter().chain([&book.schemas.event])
}

/// Those of this game first. One dashboard may follow several games, so the others' types count too.
fn all_schemas(book: Option<&Rulebook>) -> impl Iterator<Item = &Schema> + Clone {
    let books = book.into_iter().chain(CATALOGUE.iter().map(|book| &**book));
    SCHEMAS.events().into_iter().chain(books.map(|book| &book.schemas.event))
}

/// A type's schema, with the one that resolves its references.
pub fn find<'a>(book: &'a Rulebook, kind: &str) -> Option<(&'a Schema, &'a Value)> {
    all_schemas(Some(book)).find_map(|schema| Some((schema, schema.variants().get(kind)?)))
}

/// Reads types with commas between, in any letter case.
pub fn read_list(text: &str, book: Option<&Rulebook>) -> Verdict<Vec<String>> {
    let known = || all_schemas(book).flat_map(|schema| schema.variants().keys().map(String::as_str)).chain([HIDDEN]);
    let read = |typed: &str| {
        let folded = fold(typed);
        let found = known().find(|kind| *kind == typed).or_else(|| known().find(|kind| fold(kind) == folded));
        found.map(str::to_owned).ok_or_else(|| {
            // People give the order for its event, as `roll` for `rolled`.
            let begun = known().find(|kind| folded.len() >= LEAST_STEM && fold(kind).starts_with(&folded));
            let cure = match begun.or_else(|| nearest(typed, known())) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "give types such as `rolled,moved`; /docs lists them all under `Event`".into(),
            };
            Rejection::malformed("unknown_event", format!("there is no event `{}`; {cure}", shortened(typed)))
        })
    };
    text.split(',').map(str::trim).filter(|typed| !typed.is_empty()).unique_by(|typed| fold(typed)).map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_as_people_type_it() {
        assert_eq!(
            read_list(" Rolled, phase began,,rolled,hidden,", None).unwrap(),
            ["rolled", "phase_began", "hidden"]
        );
    }

    #[test]
    fn a_slip_gets_the_type_that_was_meant() {
        for (typed, meant) in [("moved,roled", "rolled"), ("roll", "rolled"), ("phase_begun", "phase_began")] {
            let detail = read_list(typed, None).unwrap_err().detail.clone();
            assert!(detail.ends_with(&format!("did you mean `{meant}`?")), "{detail}");
        }
    }
}
