//! Matching names as people type them, and suggesting the one that they meant.

/// How many names an error lists.
const MAX_LISTED: usize = 12;
/// How much of the sender's own text an error repeats.
const MAX_QUOTED_CHARS: usize = 60;

/// A name without its letter case, accents, spaces, hyphens and underscores.
pub fn fold(name: &str) -> String {
    let mut folded = deunicode::deunicode(name).to_lowercase();
    folded.retain(|c| !c.is_whitespace() && c != '-' && c != '_');
    folded
}

/// The known name that is nearest to `typed`, if any is near.
pub fn nearest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let typed = fold(&shortened(typed));
    let allowed = if typed.len() < 3 { 0 } else { (typed.len() / 3).min(3) };
    known
        .into_iter()
        .map(|name| (fold(name.as_ref()), name))
        .filter(|(folded, _)| folded.len().abs_diff(typed.len()) <= allowed)
        .map(|(folded, name)| (strsim::osa_distance(&typed, &folded), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// Says that there is no `what` called `typed`, and offers the nearest name or else the first few.
pub fn no_such<S: AsRef<str>>(what: &str, typed: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    let cure = match nearest(typed, &known) {
        Some(name) => format!("did you mean `{}`?", name.as_ref()),
        None if known.is_empty() => "there are none".into(),
        None => format!("choose from {}", listed(&known)),
    };
    format!("there is no {what} `{}`; {cure}", shortened(typed))
}

/// The first few names, with commas between.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(MAX_LISTED).map(|name| name.as_ref().to_owned()).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// Text cut to a length that an error can repeat.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_the_nearest_name() {
        assert_eq!(
            no_such("area", "Orleans", ["paris", "orléans"]),
            "there is no area `Orleans`; did you mean `orléans`?"
        );
        assert_eq!(nearest("mvoe", ["roll", "move"]), Some("move"));
    }

    #[test]
    fn a_far_name_gets_the_choices() {
        assert_eq!(
            no_such("deck", "zebra", ["events", "omens"]),
            "there is no deck `zebra`; choose from events, omens"
        );
    }
}
