//! What a script declares in its `///` comments: orders, hooks and the orders that players may use. They are read
//! without running it, so `help` and `/actions` work whatever it does. The open table runs scripts.

use std::sync::{LazyLock, OnceLock};

use serde_json::{Map, Value, json};

use super::{Erased, TableCommand};
use crate::record::Audience;
use crate::schema::Schema;
use crate::text::no_such;

const MAX_ORDERS: usize = 50;
const MAX_FIELDS: usize = 8;
const MAX_FORM_BYTES: usize = 300;
const MAX_AMOUNT: i64 = 1_000_000;

pub struct Script {
    /// With its line. `None` if players may use every order.
    pub allowed: Option<(usize, Vec<String>)>,
    pub hooks: Vec<DeclaredHook>,
    pub orders: Vec<DeclaredOrder>,
    /// Each with its line.
    pub faults: Vec<(usize, String)>,
    /// Of the declared orders.
    pub schema: Schema,
    /// Only the reader of orders can make or use it.
    pub grammar: OnceLock<Erased>,
    /// Only the ruleset can make or use it.
    pub compiled: OnceLock<Erased>,
}

pub struct DeclaredHook {
    pub hook: String,
    pub function: String,
    pub line: usize,
}

#[derive(Default)]
pub struct DeclaredOrder {
    /// The command's `type`, and the function that carries it out.
    pub name: String,
    pub line: usize,
    /// As in [`Ruleset::ORDER_FORMS`](crate::ruleset::Ruleset).
    pub form: String,
    pub help: String,
    pub is_secret: bool,
    /// It may be given by a player who is not awaited.
    pub is_for_any_turn: bool,
    /// With none, it may be given in any phase.
    pub phases: Vec<String>,
    pub fields: Vec<DeclaredField>,
}

pub struct DeclaredField {
    pub name: String,
    pub takes: FieldType,
    pub is_list: bool,
    pub is_required: bool,
}

#[derive(Clone, PartialEq)]
pub enum FieldType {
    /// One that the player may order.
    Piece,
    /// Any other piece that they see.
    Enemy,
    Area,
    /// One in their hand, or face up before them.
    Card,
    Player,
    Text,
    Number(i64, i64),
    Choice(Vec<String>),
}

/// What a script has used, and has learnt, in the course of one entry.
#[derive(Debug, Clone, Default)]
pub struct ScriptUse {
    /// Deciding stops, as a preview does, where the script would run.
    pub is_off: bool,
    pub has_run: bool,
    pub operations: u64,
    pub time: std::time::Duration,
    pub acts: usize,
    pub bytes: usize,
    /// A measure of the turns, phases and rounds that it has had ended.
    pub steps: usize,
    /// Those who know every secret that it has read.
    pub privy: Audience,
}

impl Script {
    /// The scenario's field, and the `option` of the ruling that changes it.
    pub const OPTION: &str = "script";
    pub const MAX_BYTES: usize = 128 << 10;
    /// The code of a rejection for an error in the script.
    pub const FAILED: &str = "script_failed";

    pub fn read(text: &str) -> Script {
        let (mut allowed, mut hooks, mut orders, mut faults) = (None, Vec::new(), Vec::new(), Vec::new());
        let (mut order, mut hook, mut help) = (DeclaredOrder::default(), None, Vec::new());
        for (line, number) in text.lines().map(str::trim).chain(["."]).zip(1..) {
            if let Some(comment) = line.strip_prefix("///").map(str::trim) {
                let (word, rest) = comment.split_once(':').unwrap_or_default();
                match word.trim().to_lowercase().as_str() {
                    "allow" => allowed.get_or_insert((number, Vec::new())).1.extend(list(rest).map(as_command)),
                    "hook" => hook = Some((rest.trim().to_owned(), number)),
                    "turn" if rest.trim().eq_ignore_ascii_case("any") => order.is_for_any_turn = true,
                    "phase" | "phases" => order.phases.extend(list(rest).map(String::from)),
                    word @ ("order" | "secret order") => {
                        (order.line, order.is_secret) = (number, word != "order");
                        faults.extend(order.read_form(rest).err().map(|detail| (number, detail)));
                    }
                    _ => help.push(comment),
                }
                continue;
            } else if line.is_empty() || line.starts_with("//") {
                let word = line.trim_start_matches('/').split_once(':').map(|(word, _)| word.trim());
                let lacks_a_slash = word.filter(|word| {
                    ["allow", "hook", "order", "secret order"].contains(word)
                        || order.line > 0 && ["phase", "phases", "turn"].contains(word)
                });
                faults.extend(
                    lacks_a_slash.map(|word| {
                        (number, format!("write `/// {word}:` with three slashes, or reword this comment"))
                    }),
                );
                help.retain(|_| order.line > 0 || !line.is_empty());
                continue;
            }
            let (order, hook, help) = (std::mem::take(&mut order), hook.take(), std::mem::take(&mut help).join(" "));
            // Another language's keyword is a syntax error, which is told by itself.
            let after_keyword = ["fn ", "function ", "def "].iter().find_map(|keyword| line.strip_prefix(keyword));
            let Some(name) = after_keyword.and_then(|rest| Some(rest.split_once('(')?.0.trim())) else {
                let lines = [hook.map(|it| it.1), Some(order.line).filter(|line| *line > 0)].into_iter().flatten();
                faults.extend(lines.map(|line| (line, "put this straight above the `fn` that it is about".into())));
                continue;
            };
            hooks.extend(hook.map(|(hook, line)| DeclaredHook { hook, function: name.into(), line }));
            if order.line > 0 && orders.len() == MAX_ORDERS {
                faults.push((order.line, format!("a script declares at most {MAX_ORDERS} orders")));
            } else if order.line > 0 && !order.form.is_empty() {
                orders.push(DeclaredOrder { name: name.into(), help, ..order });
            }
        }
        static SHARED: LazyLock<Schema> = LazyLock::new(Schema::of::<TableCommand>);
        let schema = SHARED.with_variants(orders.iter().map(DeclaredOrder::schema).collect());
        Script { allowed, hooks, orders, faults, schema, grammar: OnceLock::new(), compiled: OnceLock::new() }
    }

    pub fn order(&self, name: &str) -> Option<&DeclaredOrder> {
        self.orders.iter().find(|order| order.name == name)
    }

    /// Whether players may give this order of the game.
    pub fn allows(&self, kind: &str) -> bool {
        let kind = if kind == "move_stack" { "move" } else { kind };
        let is_listed = |(_, list): &(_, Vec<String>)| {
            list.iter().any(|it| it == kind || it == "conditional" && kind == "cancel_conditionals")
        };
        self.allowed.as_ref().is_none_or(is_listed) || ["resign", "choose"].contains(&kind) || self.schema.has(kind)
    }
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn as_command(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}

impl DeclaredOrder {
    /// The words that its form starts with.
    pub fn verb(&self) -> &str {
        self.form.split(['{', '[']).next().unwrap_or_default().trim()
    }

    /// `recruit {count: 1..5} at {area} [with {card}]`
    fn read_form(&mut self, text: &str) -> Result<(), String> {
        const EXAMPLE: &str = "write it like `recruit {count: number} at {town: area} [with {card}]`";
        let (mut form, mut rest) = (String::new(), text.trim());
        if text.len() > MAX_FORM_BYTES || text.matches('{').count() > MAX_FIELDS {
            return Err(format!("an order has at most {MAX_FIELDS} fields, in {MAX_FORM_BYTES} bytes"));
        }
        loop {
            let (words, slot) = rest.split_once('{').map_or((rest, None), |(words, slot)| (words, Some(slot)));
            if let Some(stray) = words.chars().find(|c| !c.is_alphanumeric() && !" []".contains(*c)) {
                return Err(format!("`{stray}` has no meaning in an order; {EXAMPLE}"));
            }
            form += &words.to_lowercase();
            let Some(slot) = slot else { break };
            let (slot, after) = slot.split_once('}').ok_or(format!("a `{{` is not closed; {EXAMPLE}"))?;
            let (name, takes) = slot.split_once(':').unwrap_or((slot, slot));
            let (name, is_required) = (name.trim(), form.matches('[').count() == form.matches(']').count());
            let is_word =
                name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_word || name == "type" || self.fields.iter().any(|field| field.name == name) {
                return Err(format!("each field needs a name of its own, of one word other than `type`; {EXAMPLE}"));
            }
            let (takes, is_list) = FieldType::read(&takes.trim().to_lowercase())?;
            self.fields.push(DeclaredField { name: name.into(), takes, is_list, is_required });
            form += &format!(" {{{name}}} ");
            rest = after;
        }
        if !form.starts_with(char::is_alphabetic) || form.matches('[').count() != form.matches(']').count() {
            return Err(format!("an order starts with a word, and closes each `[`; {EXAMPLE}"));
        }
        self.form = form;
        Ok(())
    }

    fn schema(&self) -> Value {
        let fields = self.fields.iter().map(|field| {
            let one = field.takes.schema();
            (field.name.clone(), if field.is_list { json!({"type": "array", "items": one}) } else { one })
        });
        let mut properties: Map<String, Value> = fields.collect();
        properties.insert("type".into(), json!({"type": "string", "enum": [self.name]}));
        let required = self.fields.iter().filter(|field| field.is_required).map(|field| field.name.as_str());
        let required: Vec<&str> = required.chain(["type"]).collect();
        json!({"type": "object", "description": self.help, "required": required, "properties": properties})
    }
}

impl FieldType {
    /// In words, if it is a number with a range of its own.
    pub fn range(&self) -> Option<String> {
        match self {
            FieldType::Number(least, most @ ..MAX_AMOUNT) => Some(format!("{least} to {most}.")),
            _ => None,
        }
    }

    /// The type, and whether it is a list.
    fn read(text: &str) -> Result<(FieldType, bool), String> {
        use FieldType as T;
        let named = [
            ("piece", "pieces", T::Piece),
            ("enemy", "enemies", T::Enemy),
            ("area", "areas", T::Area),
            ("card", "cards", T::Card),
            ("player", "players", T::Player),
            ("number", "number", T::Number(1, MAX_AMOUNT)),
            ("text", "text", T::Text),
        ];
        if let Some((one, _, takes)) = named.iter().find(|(one, several, _)| [one, several].contains(&&text)) {
            return Ok((takes.clone(), *one != text));
        }
        let bound = |text: &str| text.trim().parse::<i32>().ok().map(i64::from);
        match text.split_once("..").and_then(|(least, most)| bound(least).zip(bound(most.trim_start_matches('=')))) {
            Some((least, most)) if least <= most => Ok((T::Number(least, most), false)),
            _ if text.contains('|') && text.split('|').all(|word| word.contains(char::is_alphanumeric)) => {
                Ok((T::Choice(text.split('|').map(|word| word.trim().into()).collect()), false))
            }
            _ => Err(format!(
                "{}; a range such as `1..5` and a choice such as `foot|horse` are types too",
                no_such("type of field", text, named.iter().map(|it| it.0))
            )),
        }
    }

    fn schema(&self) -> Value {
        let named = |name: &str| json!({"$ref": format!("#/components/schemas/{name}")});
        match self {
            FieldType::Piece | FieldType::Enemy => named("PieceId"),
            FieldType::Area => named("AreaId"),
            FieldType::Card => named("CardId"),
            FieldType::Player => named("SeatId"),
            FieldType::Text => json!({"type": "string"}),
            FieldType::Number(least, most) => {
                json!({"type": "integer", "minimum": least, "maximum": most, "description": self.range()})
            }
            FieldType::Choice(words) => json!({"type": "string", "enum": words}),
        }
    }
}
