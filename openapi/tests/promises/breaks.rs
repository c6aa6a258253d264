//! Which changes break a client. What it sends must still be taken, and what it receives must still be as it expects.
//!
//! Clients are told to expect new fields, new values of an enum and new members of a union, so those break none.

use crate::promise::{Promise, Promises};

/// One sentence for each broken promise.
pub fn breaks(released: &Promises, today: &Promises) -> Vec<String> {
    let mut found = Vec::new();
    for (place, old) in released {
        let faults = match today.get(place) {
            Some(new) => {
                let sending = old.sent.then(|| for_senders(old, new));
                sending.into_iter().chain(old.received.then(|| for_receivers(old, new))).flatten().collect()
            }
            None => vec!["is gone".into()],
        };
        found.extend(faults.into_iter().map(|fault| format!("{place}: {fault}")));
    }
    for (place, new) in today.iter().filter(|(place, _)| !released.contains_key(*place)) {
        let parent = place.rsplit_once(' ').and_then(|(parent, _)| released.get(parent));
        if new.sent && new.required && parent.is_some_and(|parent| parent.sent) {
            found.push(format!("{place}: is new and required"));
        }
    }
    found
}

fn for_senders(old: &Promise, new: &Promise) -> Vec<String> {
    let takes = |kind: &str| {
        let wider = if type_of(kind) == "integer" { "number" } else { "any" };
        new.sent && [kind, type_of(kind), wider, "any"].iter().any(|it| new.kinds.contains(*it))
    };
    let mut faults: Vec<String> =
        old.kinds.iter().filter(|kind| !takes(kind)).map(|kind| format!("no longer takes {kind}")).collect();
    if new.required && !old.required {
        faults.push("is now required".into());
    }
    for (keyword, limit) in &new.limits {
        if !old.limits.get(keyword).is_some_and(|old| is_no_stricter(keyword, old, limit)) {
            faults.push(format!("has a stricter {keyword}"));
        }
    }
    faults
}

fn for_receivers(old: &Promise, new: &Promise) -> Vec<String> {
    let is_union = old.kinds.iter().filter(|kind| kind.starts_with('#')).count() > 1;
    let is_expected = |kind: &str| {
        is_union && kind.starts_with('#') || old.kinds.iter().any(|old| old == "any" || type_of(old) == type_of(kind))
    };
    let mut faults: Vec<String> =
        new.kinds.iter().filter(|kind| !is_expected(kind)).map(|kind| format!("may now be {kind}")).collect();
    // A client that waits for a value or an event would wait for ever if it were renamed.
    let named = old.kinds.iter().filter(|kind| kind.starts_with(['#', '"']));
    let lost = named.filter(|kind| !new.kinds.contains(*kind) && !new.kinds.contains(type_of(kind)));
    faults.extend(lost.map(|kind| format!("no longer gives {kind}")));
    if old.required && !new.required {
        faults.push("may now be left out".into());
    }
    if old.limits.get("format").is_some_and(|format| new.limits.get("format") != Some(format)) {
        faults.push("has another format".into());
    }
    faults
}

/// The type of one value, and any other kind as it is.
fn type_of(kind: &str) -> &str {
    match kind {
        "true" | "false" => "boolean",
        _ if kind.starts_with('"') => "string",
        _ if kind.parse::<i64>().is_ok() => "integer",
        _ => kind,
    }
}

fn is_no_stricter(keyword: &str, old: &str, new: &str) -> bool {
    match (old.parse::<f64>(), new.parse::<f64>()) {
        (Ok(old), Ok(new)) if keyword.to_lowercase().contains("min") => new <= old,
        (Ok(old), Ok(new)) if keyword.to_lowercase().contains("max") => new >= old,
        _ => old == new || (old, new) == ("int32", "int64"),
    }
}
