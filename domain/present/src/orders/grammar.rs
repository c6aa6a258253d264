//! The verbs of one game and the types of their fields, worked out once from the commands' schemas.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use ledger_engine::campaign::{RecordCommand, Remedy, SCHEMAS};
use ledger_engine::ruleset::Rulebook;
use ledger_engine::schema::Schema;
use ledger_engine::schema::node::{allows_null, choices, not_null, referred_name, type_of, values_of};
use ledger_engine::table::{Script, TableCommand};
use ledger_engine::{Id, Verdict};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Language;
use super::forms::{self, Form, Part, flattened};
use super::tokens::key;
use super::vocabulary::{NameKind, Naming};

/// A type that holds itself can be typed to this depth. Beyond it, a command is written as JSON.
const MAX_NESTING: usize = 8;

pub(crate) struct Grammar {
    /// The ruleset's own come first.
    pub(super) verbs: Vec<Verb>,
    /// The keys of the other words of the players' orders: fields, choices and the words of forms.
    pub(super) terms: HashSet<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// The scenario's script.
    Declared,
    Ruleset,
    Table,
    Record,
    Remedy,
}

pub(super) struct Verb {
    pub tag: String,
    pub about: String,
    pub source: Source,
    pub for_players: bool,
    /// The key of the first word of each of its forms.
    pub first_words: BTreeSet<String>,
    /// Its last form is the plain one.
    pub object: Object,
}

pub(super) struct Object {
    /// The required ones first, in the order declared.
    pub fields: Vec<Field>,
    pub forms: Vec<Form>,
}

pub(super) struct Field {
    pub name: String,
    pub key: String,
    pub about: String,
    pub required: bool,
    pub takes: Type,
}

pub(super) enum Type {
    Name(Naming),
    /// Free text, which runs to the end of the line unless it is in quotes.
    Prose,
    Dice,
    Date,
    Choice(Vec<String>),
    Integer,
    Flag,
    List(Box<Type>),
    Tuple(Vec<Type>),
    Map(Box<Type>, Box<Type>),
    Object(Object),
    Either(Vec<Type>),
    /// `none`.
    Null,
    /// Another order: an amendment's command, or a proposal's remedy.
    Order(&'static [Source]),
}

impl Grammar {
    /// A game's grammar, which is worked out when it is first needed.
    pub(super) fn of(book: &Rulebook) -> &Grammar {
        book.grammar
            .get_or_init(|| Arc::new(Grammar::new(book, &Script::read(""))))
            .downcast_ref()
            .expect("only this fills the slot")
    }

    /// With the orders that a script declares.
    pub(super) fn with<'a>(book: &'a Rulebook, script: &'a Script) -> &'a Grammar {
        match script.orders.is_empty() {
            true => Grammar::of(book),
            false => script
                .grammar
                .get_or_init(|| Arc::new(Grammar::new(book, script)))
                .downcast_ref()
                .expect("only this fills the slot"),
        }
    }

    pub(super) fn new(book: &Rulebook, script: &Script) -> Grammar {
        let sources = [Source::Declared, Source::Ruleset, Source::Table, Source::Record, Source::Remedy];
        let verbs = sources.into_iter().flat_map(|source| {
            let schema = source.schema(book, script);
            schema.variants().iter().map(move |(tag, node)| Builder { book, script, schema, source, tag }.verb(node))
        });
        let mut grammar = Grammar { verbs: verbs.collect(), terms: HashSet::new() };
        for verb in &mut grammar.verbs {
            for mut head in verb.object.forms.iter().map(|form| form.head.split(' ').map(key)) {
                let first = head.next().filter(|word| !word.starts_with("secret")).or_else(|| head.next());
                verb.first_words.extend(first);
                grammar.terms.extend(head.filter(|_| verb.for_players && verb.tag != "conditional"));
            }
            // A condition is written in everyday words.
            if verb.for_players && verb.source != Source::Record && verb.tag != "conditional" {
                verb.object.add_terms(&mut grammar.terms);
            }
        }
        grammar
    }

    /// The verbs in the order in which they are tried. For a seat, a ruleset's command hides the table's of that name.
    pub(super) fn verbs_for(&self, for_seat: bool) -> Vec<&Verb> {
        let hiding = if for_seat { Source::Ruleset } else { Source::Table };
        let is_hidden = |verb: &Verb| {
            verb.source != hiding && self.verbs.iter().any(|other| other.source == hiding && other.tag == verb.tag)
        };
        self.verbs.iter().filter(|verb| !(is_hidden(verb) || for_seat && self.is_redeclared(verb))).collect()
    }

    /// Whether an order of the script's is written with this one's name, and so takes its place for the players.
    pub(super) fn is_redeclared(&self, verb: &Verb) -> bool {
        let mut declared = self.verbs.iter().take_while(|other| other.source == Source::Declared);
        matches!(verb.source, Source::Ruleset | Source::Table)
            && declared.any(|other| other.object.forms[0].head_key == key(&verb.tag))
    }
}

impl Source {
    fn schema<'a>(self, book: &'a Rulebook, script: &'a Script) -> &'a Schema {
        match self {
            Source::Declared => &script.schema,
            Source::Ruleset => &book.schemas.command,
            Source::Table => &SCHEMAS.table_command,
            Source::Record => &SCHEMAS.record_command,
            Source::Remedy => &SCHEMAS.remedy,
        }
    }

    /// Checks a command, and gives the one form that all commands of the same meaning share.
    pub fn normal(self, language: &Language, command: &Value) -> Result<Value, String> {
        fn through<T: Serialize + DeserializeOwned>(schema: &Schema, command: &Value) -> Verdict<Value> {
            schema.read::<T>(command).map(|command| json!(command))
        }
        let (book, script) = (language.book, language.campaign.setting().script());
        let schema = self.schema(book, script);
        let normal = match self {
            Source::Declared => schema.read(command),
            Source::Ruleset => book.rules.normal(schema, command),
            Source::Table => through::<TableCommand>(schema, command),
            Source::Record => through::<RecordCommand>(schema, command),
            Source::Remedy => through::<Remedy>(schema, command),
        };
        normal.map_err(|error| error.faults.first().map_or(&error.detail, |fault| &fault.detail).clone())
    }
}

impl Object {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    fn add_terms(&self, terms: &mut HashSet<String>) {
        let parts = self.forms.iter().flat_map(|form| flattened(&form.parts));
        terms.extend(parts.filter_map(|part| if let Part::Word(word) = part { Some(key(word)) } else { None }));
        for field in self.fields.iter().filter(|field| !field.is_prose()) {
            terms.insert(field.key.clone());
            field.takes.add_terms(terms);
        }
    }

    /// An object of nothing but optional numbers is a tally, and is written as counts: `2 knights, 1 archer`.
    fn into_type(self) -> Type {
        let is_tally = self.fields.iter().all(|field| matches!(field.takes, Type::Integer) && !field.required);
        if !is_tally || self.fields.len() < 2 || !self.forms.is_empty() {
            return Type::Object(self);
        }
        let kinds = Type::Choice(self.fields.into_iter().map(|field| field.name).collect());
        Type::Map(Box::new(kinds), Box::new(Type::Integer))
    }

    /// The field that a number in front fills, as in `2 knights`.
    pub fn count(&self) -> Option<&Field> {
        let mut counts = ["count", "number", "quantity"].into_iter().filter_map(|name| self.field(name));
        counts.find(|field| matches!(field.takes, Type::Integer))
    }
}

impl Type {
    fn add_terms(&self, terms: &mut HashSet<String>) {
        match self {
            Type::Choice(choices) => terms.extend(choices.iter().map(|choice| key(choice))),
            Type::List(item) => item.add_terms(terms),
            Type::Map(keys, values) => [keys, values].iter().for_each(|takes| takes.add_terms(terms)),
            Type::Tuple(types) | Type::Either(types) => types.iter().for_each(|takes| takes.add_terms(terms)),
            Type::Object(object) => object.add_terms(terms),
            _ => {}
        }
    }
}

impl Field {
    pub fn is_prose(&self) -> bool {
        matches!(self.takes, Type::Prose)
    }

    pub fn takes_number(&self) -> bool {
        let is_number = |takes: &Type| matches!(takes, Type::Integer);
        is_number(&self.takes) || matches!(&self.takes, Type::Either(types) if types.iter().any(is_number))
    }

    /// Whether it takes a number that is not an entry's.
    pub fn is_amount(&self) -> bool {
        matches!(self.takes, Type::Integer) && !["seq", "to", "from", "dispute", "proposal"].contains(&&*self.name)
    }

    /// Whether it only says which variant of an enum its object is.
    pub fn is_tag(&self) -> bool {
        self.required && matches!(&self.takes, Type::Choice(values) if values.len() == 1)
    }
}

struct Builder<'a> {
    book: &'a Rulebook,
    script: &'a Script,
    schema: &'a Schema,
    source: Source,
    tag: &'a str,
}

impl Builder<'_> {
    fn verb(&self, node: &Value) -> Verb {
        let about = description(node);
        let mut object = self.object(node, self.tag, 0);
        // A picture is attached, not typed, and each note is an order of its own.
        let untyped = [("say", "pictures"), ("publish", "pictures"), ("publish", "notes")];
        object.fields.retain(|field| field.name != "type" && !untyped.contains(&(self.tag, &field.name)));
        object.forms.push(Form::plain(self.tag));
        let for_players = match self.source {
            Source::Declared => true,
            Source::Remedy => false,
            Source::Table if !self.book.about.is_freeform => ["roll", "resign"].contains(&self.tag),
            Source::Ruleset | Source::Table | Source::Record => !about.contains(". Moderator o"),
        };
        Verb { tag: self.tag.into(), about, source: self.source, for_players, first_words: BTreeSet::new(), object }
    }

    fn object(&self, node: &Value, name: &str, depth: usize) -> Object {
        let required: Vec<&str> = node["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let fields = node["properties"].as_object().into_iter().flatten().map(|(name, node)| Field {
            name: name.clone(),
            key: key(name),
            about: description(node),
            required: required.contains(&name.as_str()),
            takes: self.type_of(node, name, depth + 1),
        });
        let mut fields: Vec<Field> = fields.collect();
        let place = |field: &Field| required.iter().position(|name| *name == field.name).unwrap_or(usize::MAX);
        fields.sort_by_key(|field| (!field.is_tag(), place(field)));
        let declared = self.script.order(name).map(|order| format!("{name}: {}", order.form));
        let templates = match self.source {
            Source::Declared => Vec::from_iter(declared.as_deref()),
            Source::Ruleset => self.book.rules.order_forms(),
            _ => forms::SHARED.to_vec(),
        };
        let tags: Vec<&str> = self.schema.variants().keys().map(String::as_str).collect();
        Object { fields, forms: Form::all_for(name, &templates, &tags) }
    }

    fn type_of(&self, given: &Value, field: &str, depth: usize) -> Type {
        let node = self.schema.resolve(given);
        let referred = [given].into_iter().chain(choices(given)).find_map(referred_name).unwrap_or_default();
        let inner = |node: &Value| self.type_of(node, field, depth + 1);
        match (type_of(node), field) {
            _ if depth > MAX_NESTING => Type::Either(Vec::new()),
            (_, "command") if self.source == Source::Remedy => {
                Type::Order(&[Source::Declared, Source::Ruleset, Source::Table])
            }
            (_, "command") if self.source == Source::Record => {
                Type::Order(&[Source::Table, Source::Record, Source::Ruleset])
            }
            (_, "then") if self.tag == "conditional" => Type::Order(&[Source::Table]),
            ("string", "deadline") if self.source == Source::Record => Type::Prose,
            (_, "for" | "column") if self.source == Source::Table => Type::Name(Naming::Only(NameKind::New)),
            (_, "scenario") if self.source == Source::Ruleset => Type::Either(Vec::new()),
            (_, "remedy") if self.source == Source::Record => Type::Order(&[Source::Remedy]),
            (_, "value") if self.source == Source::Remedy => self.reading(),
            _ if !choices(node).is_empty() => Type::Either(not_null(choices(node)).into_iter().map(inner).collect()),
            ("string", _) if !values_of(node).is_empty() => {
                Type::Choice(values_of(node).into_iter().map(String::from).collect())
            }
            ("string", _) if self.source == Source::Declared && referred.is_empty() => Type::Prose,
            ("string", "dice") if self.source == Source::Table => Type::Dice,
            ("string", "until") if self.source == Source::Record => Type::Date,
            ("string", "text" | "reason" | "label" | "message" | "name") if !Id::SCHEMAS.contains(&referred) => {
                Type::Prose
            }
            ("string", _) if !Id::SCHEMAS.contains(&referred) && self.source != Source::Ruleset => {
                Type::Name(Naming::Only(NameKind::New))
            }
            ("string", _) => Type::Name(self.naming(field, referred)),
            ("integer", _) => Type::Integer,
            ("boolean", _) => Type::Flag,
            ("array", _) => match node["prefixItems"].as_array() {
                Some(items) => Type::Tuple(items.iter().map(inner).collect()),
                None => Type::List(Box::new(inner(&node["items"]))),
            },
            ("object", _) if node["additionalProperties"].is_object() && node["properties"].is_null() => {
                let keys = node.get("propertyNames").map_or_else(|| Type::Name(self.naming(field, "Id")), inner);
                let values = &node["additionalProperties"];
                let may_be_null = allows_null(values) || referred_name(values) == Some("AttributeOrNull");
                let values = if may_be_null { Type::Either(vec![Type::Null, inner(values)]) } else { inner(values) };
                Type::Map(Box::new(keys), Box::new(values))
            }
            ("object", _) => self.object(node, referred.rsplit('.').next().unwrap_or_default(), depth).into_type(),
            _ => Type::Either(vec![Type::Integer, Type::Flag, Type::Name(self.naming(field, referred))]),
        }
    }

    /// The value of any of the game's options. Any other word is left for the ruling to refuse, with the choices.
    fn reading(&self) -> Type {
        let options = self.book.default_options();
        let values = options.keys().flat_map(|option| self.book.option(option).0);
        let words = values.filter_map(|value| value.as_str().map(String::from)).collect();
        Type::Either(vec![Type::Choice(words), Type::Flag, Type::Name(Naming::Only(NameKind::New))])
    }

    /// `id` is the name of the field's schema.
    fn naming(&self, field: &str, id: &str) -> Naming {
        let is_shared = self.source != Source::Ruleset || self.book.about.is_freeform;
        let sort = match (self.tag, field) {
            ("place", "piece") | ("split", "name") | ("add_track", "track") | ("add_seat", "player") | (_, "id")
                if is_shared && self.source != Source::Declared =>
            {
                NameKind::New
            }
            _ if id == "SeatId" || id == "Actor" => NameKind::Seat,
            _ if id == "AreaId" => NameKind::Area,
            _ if id == "PieceId" => NameKind::Piece,
            _ if id == "CardId" => NameKind::Card,
            _ if id == "DeckId" => NameKind::Deck,
            (_, "track") => NameKind::Track,
            (_, "table") => NameKind::Table,
            (_, "round") => NameKind::Round,
            (_, "kind" | "item" | "kingdom") => NameKind::Term,
            _ if is_shared => NameKind::Term,
            _ => return Naming::Any,
        };
        if is_shared { Naming::Only(sort) } else { Naming::Rather(sort) }
    }
}

fn description(node: &Value) -> String {
    node["description"].as_str().unwrap_or_default().replace('\n', " ")
}
