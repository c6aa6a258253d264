//! Runs a fenced block, by its kind.

use std::io::{BufRead, BufReader, Read};
use std::net::TcpListener;

use ledger_engine::input::{Syntax, parse_document};
use ledger_engine::table::read_deck;
use serde_json::{Value, json};

use super::markdown::Block;
use super::stage::{Stage, succeeded};
use super::{Checked, ensure, shell, spans};
use crate::support::ADMIN;

pub fn run(stage: &Stage, Block { kind, text, .. }: &Block) -> Checked {
    match kind.as_str() {
        "sh" => shell::run(stage, text),
        "ini" => text.lines().try_for_each(shell::check_setting),
        "json" => json(stage, serde_json::from_str(text).map_err(|error| error.to_string())?),
        "toml" => scenario(stage, text),
        "rhai" => {
            let ruling = json!({"type": "reinterpret", "option": "script", "value": text, "reason": "An example"});
            succeeded(stage.call(
                "POST",
                "/commands?dry_run=true",
                "moderator",
                &json!({"command": ruling}).to_string(),
            ))
        }
        "csv" => read_deck(text.as_bytes()).map(drop).map_err(|error| error.to_string()),
        "csv pieces" | "csv table" => succeeded(stage.call("POST", "/materials?dry_run=true", "moderator", text)),
        // A diagram, and what `check-mail` prints with real mail servers.
        "mermaid" => Ok(()),
        "text" if text.contains('→') || text.starts_with("ok  ") => Ok(()),
        "text" if text.starts_with("WHAT HAPPENED") => report(stage, text),
        "text" | "text moderator" if text.starts_with("deadline") => {
            text.lines().try_for_each(|it| stage.takes_aside(it))
        }
        "text" => orders(stage, "ann", text),
        "text moderator" => orders(stage, "moderator", text),
        // These need another program. What they ask of ours is checked, and `openapi/dashboard/recipes.py` runs the recipes.
        "html" | "python" | "caddyfile" | "nginx" => addresses(stage, text),
        _ => Err(format!("no test runs a block of the kind `{kind}`")),
    }
}

/// A game's orders belong to some position in mid-play, so they are only read.
fn orders(stage: &Stage, who: &str, text: &str) -> Checked {
    if !stage.is_open_table() {
        return stage.reads(text);
    }
    let answer = stage.mail(who, text);
    ensure(answer["problems"] == json!([]), &answer["problems"])?;
    ensure(answer["entries"] != json!([]), "this holds no order, and is no other known kind of text")?;
    let first_order = answer["orders"][0]["line"].as_u64();
    let chat = answer["ignored"].as_array().into_iter().flatten().find(|chat| chat["line"].as_u64() > first_order);
    chat.map_or(Ok(()), |chat| Err(format!("only a greeting may be chat: {chat}")))
}

fn json(stage: &Stage, example: Value) -> Checked {
    match example["type"].as_str() {
        Some("about:blank") => {
            let answer =
                stage.call("POST", "/commands", "ann", r#"{"command": {"type": "roll", "dice": "d6", "lable": ""}}"#);
            ensure(is_part_of(&example, &answer.json()), format!("the answer is {}", answer.text()))
        }
        Some("entry.recorded") => webhook(stage, &example),
        Some(_) if stage.is_open_table() => send(stage, &json!({"command": example})),
        Some(_) => stage.reads(&example.to_string()),
        None if example["command"].is_object() => send(stage, &example),
        None if example["ruleset"].is_string() => succeeded(stage.server.post("/v1/campaigns", ADMIN, &example)),
        None => Err("this JSON is of no known kind".into()),
    }
}

fn is_part_of(part: &Value, whole: &Value) -> bool {
    part.as_object().unwrap().iter().all(|(name, value)| whole[name] == *value)
}

/// As Ann or, if it is not hers to send, as the moderator.
fn send(stage: &Stage, body: &Value) -> Checked {
    while stage.server.state(&stage.game, "ann")["seq"].as_u64() < body["expected_seq"].as_u64() {
        stage.server.play(&stage.game, "bo", json!({"type": "roll", "dice": "1d6"}));
    }
    let from = |who| stage.call("POST", "/commands", who, &body.to_string());
    succeeded(Some(from("ann")).filter(|reply| reply.status != 403).unwrap_or_else(|| from("moderator")))
}

/// A part of a scenario, laid over the game's starter.
fn scenario(stage: &Stage, text: &str) -> Checked {
    let parse = |text| parse_document(text, Syntax::Toml).map_err(|error| error.to_string());
    let mut scenario = parse(&stage.book.about.scenarios[0].1)?;
    json_patch::merge(&mut scenario, &parse(text)?);
    let players: Vec<Value> =
        stage.game.created["mail"].as_object().unwrap().keys().map(|id| json!({"id": id})).collect();
    let request = json!({"name": "Example", "ruleset": stage.book.about.id, "players": players, "scenario": scenario});
    succeeded(stage.server.post("/v1/campaigns", ADMIN, &request))
}

/// The dice and the entries' numbers differ from one campaign to the next.
fn report(stage: &Stage, sample: &str) -> Checked {
    let words = |text: &str| text.replace(|c: char| c.is_ascii_digit() || c.is_whitespace() || c == '|', "");
    let real = stage.call("GET", "/report?after=1", "ann", "").text();
    ensure(words(&real).contains(&words(sample)), format!("a report reads:\n{real}"))
}

fn webhook(stage: &Stage, sample: &Value) -> Checked {
    let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
    let new = json!({"url": format!("http://{}", receiver.local_addr().unwrap())});
    succeeded(stage.call("POST", "/webhooks", "moderator", &new.to_string()))?;
    stage.server.play(&stage.game, "bo", json!({"type": "roll", "dice": "1d6"}));
    let mut request = BufReader::new(receiver.accept().unwrap().0);
    request.by_ref().lines().map(Result::unwrap).find(String::is_empty);
    let posted: Value = serde_json::Deserializer::from_reader(request).into_iter().next().unwrap().unwrap();
    let has_fields =
        |sample: &Value, real: &Value| sample.as_object().unwrap().keys().all(|it| it == "…" || !real[it].is_null());
    let is_alike =
        posted["type"] == sample["type"] && has_fields(sample, &posted) && has_fields(&sample["data"], &posted["data"]);
    ensure(is_alike, format!("a webhook posts {posted}"))
}

fn addresses(stage: &Stage, text: &str) -> Checked {
    let paths = text.split("127.0.0.1:8080").skip(1).filter_map(|rest| rest.split(['"', ';', '\n']).next());
    paths.filter(|path| !path.is_empty()).try_for_each(|path| spans::route(stage, Some("GET"), path))
}
