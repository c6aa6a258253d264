//! Writes a command as an order. Each wording is read back, and the most natural one that is exact is kept.

use ledger_engine::campaign::Campaign;
use ledger_engine::ruleset::Rulebook;
use serde_json::{Map, Value};

use super::Language;
use super::forms::{Form, Part, flattened};
use super::grammar::{Field, Grammar, Object, Type, Verb};
use super::parser::Parser;
use super::tokens::{Kind, quote, tokens};

/// How many kinds of default value are tried for leaving out.
const MAX_DEFAULTS: usize = 40;

/// A command as one line for people to read. It is not read back, so it needs no names and is the same at any time.
pub fn in_words(book: &Rulebook, for_seat: bool, command: &Value) -> String {
    let grammar = Grammar::of(book);
    let verb = grammar.verbs_for(for_seat).into_iter().find(|verb| command["type"] == *verb.tag);
    let wording = verb.and_then(|verb| {
        let printers = [Style::Natural, Style::Bracketed].map(|style| Printer { grammar, style, is_fluent: true });
        let mut wordings = printers.iter().flat_map(|printer| printer.wordings(verb, command));
        wordings.find(|line| !line.contains(char::is_control))
    });
    wording.unwrap_or_else(|| command.to_string())
}

/// A refusal, with each place called as a built-in game's map calls it.
pub fn with_place_names(campaign: &Campaign, refusal: &str) -> String {
    if campaign.setup().rulebook.about.is_freeform { refusal.into() } else { campaign.names().with_places(refusal) }
}

impl Language<'_> {
    /// A command as one line, which this language's sender could send. A moderator's is a table command where the
    /// ruleset has one of the same name; [`write_for_seat`](Self::write_for_seat) is for a seat's.
    pub fn write(&self, command: &Value) -> String {
        self.write_among(&self.grammar.verbs_for(!self.moderates), command)
    }

    /// A seat's command as one line, without the `as` that a moderator would put in front.
    pub fn write_for_seat(&self, command: &Value) -> String {
        self.write_among(&self.grammar.verbs_for(true), command)
    }

    fn write_among(&self, verbs: &[&Verb], command: &Value) -> String {
        let wording = verbs.iter().find(|verb| command["type"] == *verb.tag).and_then(|verb| {
            let short = self.without_defaults(verb, command)?;
            let styles =
                [(Style::Natural, true), (Style::Natural, false), (Style::Bracketed, false), (Style::Quoted, false)];
            let styles = styles.map(|(style, is_fluent)| Printer { grammar: self.grammar, style, is_fluent });
            let named = Some(self.by_name(&short)).filter(|named| *named != short);
            let spellings = named.iter().chain([&short]);
            let mut wordings = spellings.flat_map(|it| styles.iter().flat_map(|printer| printer.wordings(verb, it)));
            wordings.find(|line| {
                !line.contains(char::is_control)
                    && Parser::new(self, line).command(verbs).is_ok_and(|read| read == short)
            })
        });
        wording.unwrap_or_else(|| command.to_string())
    }

    fn by_name(&self, value: &Value) -> Value {
        match value {
            Value::String(id) if self.campaign.setting().map.areas().contains_key(id.as_str()) => {
                with_place_names(self.campaign, id).into()
            }
            Value::Array(items) => items.iter().map(|item| self.by_name(item)).collect(),
            Value::Object(fields) => fields.iter().map(|(name, it)| (name.clone(), self.by_name(it))).collect(),
            other => other.clone(),
        }
    }

    /// The command without the fields that say only what leaving them out would.
    fn without_defaults(&self, verb: &Verb, command: &Value) -> Option<Value> {
        let meaning = self.meaning(verb, command)?;
        let (mut short, mut candidates) = (command.clone(), Vec::new());
        plain_fields(command, &mut candidates);
        for (name, value) in candidates {
            let mut shorter = short.clone();
            leave_out(&mut shorter, name, value);
            if self.meaning(verb, &shorter).is_some_and(|shorter| shorter == meaning) {
                short = shorter;
            }
        }
        Some(short)
    }

    /// What all commands of the same meaning have in common, also in the command of an amendment.
    pub(super) fn meaning(&self, verb: &Verb, command: &Value) -> Option<Value> {
        let mut meaning = verb.source.normal(self, command).ok()?;
        let inner = ["/command", "/remedy/command"].into_iter().find(|at| meaning.pointer(at).is_some());
        if let Some(inner) = inner.and_then(|at| meaning.pointer_mut(at)) {
            let mut verbs = self.grammar.verbs.iter().filter(|verb| inner["type"] == *verb.tag);
            *inner = verbs.find_map(|verb| verb.source.normal(self, inner).ok())?;
        }
        Some(meaning)
    }
}

fn plain_fields<'v>(value: &'v Value, found: &mut Vec<(&'v str, &'v Value)>) {
    value.as_array().into_iter().flatten().for_each(|item| plain_fields(item, found));
    for (name, value) in value.as_object().into_iter().flatten() {
        plain_fields(value, found);
        let is_plain = ["null", "false", "0", "1", "\"\"", "[]", "{}"].contains(&value.to_string().as_str());
        if is_plain && found.len() < MAX_DEFAULTS && !found.contains(&(name, value)) {
            found.push((name, value));
        }
    }
}

fn leave_out(from: &mut Value, name: &str, value: &Value) {
    match from {
        Value::Array(items) => items.iter_mut().for_each(|item| leave_out(item, name, value)),
        Value::Object(fields) => {
            fields.retain(|field, given| field != name || given != value);
            fields.values_mut().for_each(|inner| leave_out(inner, name, value));
        }
        _ => {}
    }
}

/// From the most natural to the most careful.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Style {
    Natural,
    /// Free text is in quotes, and whatever has parts is in brackets.
    Bracketed,
    /// Names are in quotes too, and every field is named.
    Quoted,
}

struct Printer<'a> {
    grammar: &'a Grammar,
    style: Style,
    /// With plurals, and with spaces for underscores.
    is_fluent: bool,
}

impl Printer<'_> {
    fn wordings(&self, verb: &Verb, command: &Value) -> Vec<String> {
        let mut given = command.as_object().cloned().unwrap_or_default();
        given.remove("type");
        // A form that implies an empty field goes before one that would spell out `none`.
        let implies_none = |part: &Part| matches!(part, Part::Fixed(_, Value::Object(fields)) if fields.is_empty());
        let (first, rest): (Vec<_>, Vec<_>) =
            verb.object.forms.iter().partition(|form| form.parts.iter().any(implies_none));
        first
            .into_iter()
            .chain(rest)
            .filter_map(|form| self.fields(&verb.object, Some(form), given.clone(), false))
            .collect()
    }

    /// `None` if the form has a slot that the value does not fill, or the value is not of this type.
    fn fields(
        &self,
        object: &Object,
        form: Option<&Form>,
        mut given: Map<String, Value>,
        in_list: bool,
    ) -> Option<String> {
        let mut words: Vec<String> = form.iter().map(|form| form.head.clone()).collect();
        let is_several =
            object.count().and_then(|count| given.get(&count.name)?.as_u64()).is_some_and(|count| count > 1);
        let counted = object.fields.iter().find(|field| field.required && matches!(field.takes, Type::Choice(_)));
        let counted =
            counted.and_then(|field| given.get(&field.name)?.as_str()).map(|kind| (self.term(kind), self.plural(kind)));
        words.extend(self.parts(form.map_or(&[], |form| &form.parts), object, &mut given, in_list)?);
        if let Some((one, several)) = counted.filter(|_| is_several) {
            words.iter_mut().filter(|word| **word == one).for_each(|word| word.clone_from(&several));
        }
        let mut may_be_bare = form.is_none_or(|form| form.parts.is_empty()) && self.style < Style::Quoted;
        if let Some(count) = object.count().filter(|count| in_list && may_be_bare && given.contains_key(&count.name)) {
            words.push(given.remove(&count.name)?.to_string());
        }
        let (prose, others): (Vec<&Field>, Vec<&Field>) = object.fields.iter().partition(|field| field.is_prose());
        for field in others.into_iter().chain(prose) {
            let Some(value) = given.remove(&field.name) else { continue };
            let text = self.value(&field.takes, &field.name, &value, in_list)?;
            let is_last = given.is_empty() && !in_list && self.style == Style::Natural;
            words.push(match (&field.takes, field.name.as_str()) {
                _ if field.is_tag() => text,
                (Type::Prose, "label") if is_last => format!("# {}", value.as_str()?),
                (Type::Prose, "reason") if is_last => format!("because {}", value.as_str()?),
                (Type::Prose, "text") if is_last => format!(": {}", value.as_str()?),
                (Type::Flag, name) if value == true => self.spaced(name),
                (Type::Flag | Type::Prose, name) => format!("{} {text}", self.spaced(name)),
                _ if field.required && std::mem::take(&mut may_be_bare) => text,
                (_, name) => format!("{} {text}", self.spaced(name)),
            });
        }
        let words = words.iter().filter(|word| !word.is_empty());
        let line = words.fold(String::new(), |line, word| {
            let gap = if line.is_empty() || word.starts_with(": ") { "" } else { " " };
            line + gap + word.as_str()
        });
        given.is_empty().then_some(line)
    }

    fn parts(
        &self,
        parts: &[Part],
        object: &Object,
        given: &mut Map<String, Value>,
        in_list: bool,
    ) -> Option<Vec<String>> {
        let mut words = Vec::new();
        for part in parts {
            match part {
                Part::Word(word) => words.push(word.clone()),
                Part::Fixed(field, value) => _ = given.remove(field).filter(|given| given == value)?,
                Part::Slot(field) => words.push(match (&object.field(field)?.takes, given.remove(field)?) {
                    (Type::Flag, value) => format!("{}{field}", if value == true { "" } else { "no " }),
                    (takes, value) => self.value(takes, field, &value, in_list)?,
                }),
                Part::Optional(inner) if flattened(inner).iter().all(|part| matches!(part, Part::Word(_))) => {}
                Part::Optional(inner) => {
                    let mut left = given.clone();
                    if let Some(more) = self.parts(inner, object, &mut left, in_list) {
                        words.extend(more);
                        *given = left;
                    }
                }
            }
        }
        Some(words)
    }

    fn value(&self, takes: &Type, field: &str, value: &Value, in_list: bool) -> Option<String> {
        let is_natural = self.style == Style::Natural;
        let whole = |text: String, has_commas: bool| if is_natural && !has_commas { text } else { format!("({text})") };
        let joined = |items: Vec<String>| match items.len() {
            0 => "none".to_owned(),
            length => whole(items.join(", "), in_list && length > 1),
        };
        Some(match (takes, value) {
            (Type::Null, Value::Null) => "none".into(),
            (Type::Flag, Value::Bool(flag)) => if *flag { "yes" } else { "no" }.into(),
            (Type::Integer, Value::Number(number)) => number.to_string(),
            (Type::Choice(choices), Value::String(choice)) if choices.contains(choice) => self.term(choice),
            (Type::Name(_), Value::String(name)) => self.name(name),
            (Type::Dice | Type::Date, Value::String(text)) if self.style < Style::Quoted => text.clone(),
            (Type::Dice | Type::Date | Type::Prose, Value::String(text)) => quote(text),
            (Type::List(item), Value::Array(items)) => {
                let items =
                    items.iter().map(|value| self.value(item, field, value, true)).collect::<Option<Vec<_>>>()?;
                let is_path = is_natural && field == "path" && matches!(**item, Type::Name(_)) && !items.is_empty();
                if is_path { items.join("-") } else { joined(items) }
            }
            (Type::Tuple(types), Value::Array(items)) if types.len() == items.len() => {
                let items = types.iter().zip(items).map(|(takes, value)| self.value(takes, field, value, true));
                whole(items.collect::<Option<Vec<_>>>()?.join(" "), false)
            }
            (Type::Map(keys, values), Value::Object(entries)) => {
                let entries = entries.iter().map(|(name, value)| {
                    let text = self.value(values, field, value, true)?;
                    let name = match **keys {
                        Type::Choice(_) if value.as_u64() > Some(1) => self.plural(name),
                        Type::Choice(_) => self.term(name),
                        _ => self.name(name),
                    };
                    let is_count = matches!(**values, Type::Integer) && value.is_u64() && is_natural;
                    Some(if is_count { format!("{text} {name}") } else { format!("{name}={text}") })
                });
                joined(entries.collect::<Option<_>>()?)
            }
            (Type::Object(object), Value::Object(given)) => {
                let forms = object.forms.iter().filter(|_| is_natural).map(Some).chain([None]);
                let text = forms
                    .into_iter()
                    .find_map(|form| self.fields(object, form, given.clone(), in_list && is_natural))?;
                whole(text, given.is_empty())
            }
            (Type::Either(types), _) => types.iter().find_map(|takes| self.value(takes, field, value, in_list))?,
            (Type::Order(sources), _) => {
                let verbs = self.grammar.verbs.iter().filter(|verb| sources.contains(&verb.source));
                let mut named = verbs.filter(|verb| value["type"] == *verb.tag);
                whole(named.find_map(|verb| self.wordings(verb, value).into_iter().next())?, field == "command")
            }
            _ => return None,
        })
    }

    fn spaced(&self, word: &str) -> String {
        if self.is_fluent { word.replace('_', " ") } else { word.into() }
    }

    fn term(&self, choice: &str) -> String {
        self.spaced(&self.name(choice))
    }

    /// A code such as `MI` has none.
    fn plural(&self, choice: &str) -> String {
        let one = self.term(choice);
        match one.strip_suffix("man") {
            _ if !self.is_fluent || !one.ends_with(char::is_lowercase) || one.ends_with(['o', 's', 'y']) => one,
            Some(stem) => format!("{stem}men"),
            None => one + "s",
        }
    }

    fn name(&self, name: &str) -> String {
        let is_one_word = matches!(&tokens(name)[..], [only] if only.kind == Kind::Word && only.text == name);
        if is_one_word && self.style < Style::Quoted { name.to_owned() } else { quote(name) }
    }
}
