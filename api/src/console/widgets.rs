//! Small pieces of markup that many pages use.

use ledger_engine::record::{Digest, Receipt};
use ledger_engine::ruleset::Names;
use ledger_engine::text::capitalised;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::session::PageContext;

/// An id such as `end_turn` as a label.
pub fn label(id: &str) -> String {
    capitalised(&id.replace('_', " "))
}

/// One of our own messages as a sentence, with what it has in backticks set as code.
pub fn prose(text: &str) -> Markup {
    let text = capitalised(text.trim());
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
        @if !text.is_empty() && !text.ends_with(['.', '?', '!']) { "." }
    }
}

/// `at` is RFC 3339. The script shows it in the reader's own time zone.
pub fn time(at: &str) -> Markup {
    html! { time datetime=(at) { (at.get(..16).unwrap_or(at).replace('T', " ")) " UTC" } }
}

/// A form, and the place for its answer. `class` tells the script how it behaves.
pub fn form(action: &str, form_key: Digest, class: &str, fields: Markup) -> Markup {
    html! {
        form method="post" action=(action) class=(class) { (hidden("form_key", &form_key.to_string())) (fields) }
        div.answer role="status" {}
    }
}

/// A script, with the numbers of its lines.
pub fn listing(script: &str) -> Markup {
    html! { pre.listing tabindex="0" { @for line in script.lines() { span { (line) "\n" } } } }
}

pub fn hidden(name: &str, value: &str) -> Markup {
    html! { input type="hidden" name=(name) value=(value); }
}

pub fn field(title: &str, control: Markup, hint: &str) -> Markup {
    html! { label.field { (title) (control) @if !hint.is_empty() { small { (prose(hint)) } } } }
}

pub fn tick(name: &str, title: &str, hint: &str) -> Markup {
    ticked(name, title, hint, false)
}

pub fn ticked(name: &str, title: &str, hint: &str, is_on: bool) -> Markup {
    html! {
        label.tick {
            input type="checkbox" name=(name) value="true" checked[is_on];
            span { (title) @if !hint.is_empty() { small { (prose(hint)) } } }
        }
    }
}

/// A list of values, each with its words.
pub fn choice(name: &str, options: &[(&str, &str)], chosen: &str) -> Markup {
    html! { select name=(name) { @for (value, words) in options { option value=(value) selected[*value == chosen] { (words) } } } }
}

/// Text to pass on, such as a link.
pub fn to_copy(title: &str, text: &str) -> Markup {
    html! {
        div.field {
            (title)
            div.copy { input readonly value=(text) aria-label=(title); button type="button" data-copy { "Copy" } }
        }
    }
}

pub fn receipt(receipt: &Receipt) -> Markup {
    html! {
        details.soft {
            summary { "Signed receipt" }
            (to_copy("Keep it, and you can prove any rewriting of history", &json!(receipt).to_string()))
        }
    }
}

/// A value that is neither a list nor an object, in words. An id is shown by its name.
pub fn plain_value(names: &Names, value: &Value) -> String {
    match value {
        Value::String(id) => {
            let named = [names.seat(id), names.area(id), names.card(id)].into_iter().find(|name| name != id);
            named.map_or_else(|| id.replace('_', " "), str::to_owned)
        }
        Value::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
        other => other.to_string(),
    }
}

/// Any value in words, on one line.
pub fn in_a_line(names: &Names, value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::Array(items) => items.iter().map(|item| in_a_line(names, item)).collect(),
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(_, value)| !says_nothing(value));
            fields
                .map(|(key, value)| format!("{} {}", plain_value(names, &json!(key)), in_a_line(names, value)))
                .collect()
        }
        plain => return plain_value(names, plain),
    };
    parts.join(", ")
}

pub fn says_nothing(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(says_nothing),
        Value::Object(fields) => fields.values().all(says_nothing),
        other => other.is_null(),
    }
}

/// Any value as nested lists, for the part of the state that only its ruleset knows.
pub fn facts(names: &Names, value: &Value) -> Markup {
    html! {
        @match value {
            Value::Object(fields) => dl.facts {
                @for (key, value) in fields.iter().filter(|(_, value)| !says_nothing(value)) {
                    dt { (capitalised(&plain_value(names, &json!(key)))) }
                    dd { (facts(names, value)) }
                }
            },
            Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {
                ul.ruled { @for item in items { li { (facts(names, item)) } } }
            },
            Value::Array(items) => (items.iter().map(|item| plain_value(names, item)).collect::<Vec<_>>().join(", ")),
            plain => (plain_value(names, plain)),
        }
    }
}

impl PageContext {
    pub fn form(&self, page: &str, class: &str, fields: Markup) -> Markup {
        form(&self.link(page), self.browser.form_key(), class, fields)
    }

    /// A form that has files. Like the next, it keeps what was typed when its page is refreshed.
    pub fn upload_form(&self, id: &str, page: &str, class: &str, fields: Markup) -> Markup {
        html! {
            div.task id=(id) {
                form method="post" action=(self.link(page)) enctype="multipart/form-data" class=(class) {
                    (hidden("form_key", &self.browser.form_key().to_string())) (fields)
                }
                div.answer role="status" {}
            }
        }
    }

    /// A form that sends `command`, with what `fields` add to it. It keeps what was typed when its page is refreshed.
    pub fn command_form(&self, id: &str, command: &Value, fields: Markup) -> Markup {
        let fields = html! { (hidden("json/", &command.to_string())) (fields) };
        html! { div.task id=(id) { (self.form("/command", "", fields)) } }
    }

    pub fn entry_link(&self, seq: u64) -> Markup {
        html! { a href=(self.link(&format!("/entries/{seq}"))) { "entry " (seq) } }
    }
}
