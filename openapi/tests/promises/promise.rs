//! What a client may rely on at one place of the API, and its line in the file.

use std::collections::{BTreeMap, BTreeSet};

/// By place. A place is a route or a schema's name, then the steps into it with a space before each:
/// `GET /v1/campaigns query:limit`, `Entry .events []`.
pub type Promises = BTreeMap<String, Promise>;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Promise {
    /// Clients send it.
    pub sent: bool,
    /// Clients receive it.
    pub received: bool,
    pub required: bool,
    /// What may stand there: a type such as `integer`, a schema such as `#Entry`, one value such as `"roll"`, or `any`.
    pub kinds: BTreeSet<String>,
    /// By keyword, such as `maximum`.
    pub limits: BTreeMap<String, String>,
}

/// Four columns: the place, its flags, its kinds and its limits.
pub fn write(promises: &Promises) -> String {
    let mut text = String::new();
    for (place, promise) in promises {
        let flags = [(promise.sent, "in"), (promise.received, "out"), (promise.required, "required")];
        let flags: Vec<&str> = flags.into_iter().filter_map(|(is_set, word)| is_set.then_some(word)).collect();
        let kinds: Vec<&str> = promise.kinds.iter().map(String::as_str).collect();
        let limits: Vec<String> = promise.limits.iter().map(|(keyword, value)| format!("{keyword}={value}")).collect();
        text += [place.clone(), flags.join(" "), kinds.join(", "), limits.join(", ")].join("\t").trim_end();
        text.push('\n');
    }
    text
}

pub fn read(text: &str) -> Promises {
    let promise = |line: &str| {
        let column = |number| line.split('\t').nth(number).unwrap_or_default();
        let has = |flag| column(1).split(' ').any(|word| word == flag);
        let kinds = column(2).split_terminator(", ").map(str::to_owned).collect();
        let limits = column(3).split(", ").filter_map(|limit| limit.split_once('='));
        let limits = limits.map(|(keyword, value)| (keyword.into(), value.into())).collect();
        (column(0).into(), Promise { sent: has("in"), received: has("out"), required: has("required"), kinds, limits })
    };
    text.lines().map(promise).collect()
}
