//! Checks code within a line, if it has the look of a route, a command line, a file, a setting or an order.

use std::sync::LazyLock;

use ledger_engine::campaign::SCHEMAS;
use serde_json::{Value, json};

use super::markdown::Span;
use super::stage::{DICE_PAGE, OPENAPI, Stage, succeeded};
use super::{Checked, ensure, shell};

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const CAMPAIGN: &str = "/v1/campaigns/{campaign}";
/// They start with a slash, and are not routes.
const NOT_ROUTES: [&str; 7] = ["///", "/FOLDER", "/etc/", "/var/", "/usr/", "/dev/", "/proc/"];
static OPENAPI_TEXT: LazyLock<String> = LazyLock::new(|| OPENAPI.to_string());

pub fn check(stage: &Stage, span: &Span) -> Checked {
    let text = span.text.as_str();
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    match (first, &span.body) {
        (_, Some(body)) if METHODS.contains(&first) => succeeded(stage.call(first, rest, "moderator", body)),
        _ if METHODS.contains(&first) && !rest.is_empty() => route(stage, Some(first), rest),
        _ if first.starts_with('/') && !NOT_ROUTES.iter().any(|it| text.starts_with(it)) => route(stage, None, text),
        _ if first.starts_with("--") || first.starts_with("LEDGER_") => shell::check_setting(first),
        ("campaign-ledger" | "cargo" | "sudo", _) => shell::read(&shell::commands(text)[0]),
        _ if shell::is_in_repository(first) => shell::read(&shell::commands(text)[0]),
        ("time", _) if rest.starts_with("zone ") => stage.takes_aside(text),
        _ if stage.page == DICE_PAGE && span.column.as_deref() == Some("Write") => {
            let roll = json!({"command": {"type": "roll", "dice": text}});
            succeeded(stage.call("POST", "/commands", "ann", &roll.to_string()))
        }
        _ if is_order(stage, span) => stage.reads(text),
        _ => Ok(()),
    }
}

/// Under these headings, whatever has several words is an order. Elsewhere, so is what starts with one's verb.
fn is_order(stage: &Stage, Span { text, column, .. }: &Span) -> bool {
    let Some((verb, _)) = text.split_once(' ') else { return false };
    let is_name = || OPENAPI_TEXT.contains(&format!("\"{}\"", text.replace(' ', "_")));
    let is_pattern = text.contains(['…', '{']) && !text.starts_with("{\"") || text.contains("ORDER");
    let is_command =
        serde_json::from_str(text).is_ok_and(|json: Value| json["type"].is_string() && json["type"] != "set_up");
    let schemas = [&stage.book.schemas.command, &SCHEMAS.table_command, &SCHEMAS.record_command, &SCHEMAS.remedy];
    let is_example = matches!(column.as_deref(), Some("Example" | "Order" | "By mail" | "Then answer"));
    (is_example || is_command || schemas.iter().any(|schema| schema.has(verb))) && !is_pattern && !is_name()
}

/// A route is in the OpenAPI document, or is one of the service's pages.
pub fn route(stage: &Stage, method: Option<&str>, address: &str) -> Checked {
    let is_page = || {
        let page = address.split('#').next().unwrap_or_default();
        method.is_none_or(|it| it == "GET")
            && !page.contains(['{', '…', ' '])
            && stage.server.get(page, "").status != 404
    };
    documented_route(method, address)
        .or_else(|why| ensure(address == "/v1" || !address.starts_with("/v1") && is_page(), why))
}

/// `address` may leave out the campaign's own part.
fn documented_route(method: Option<&str>, address: &str) -> Checked {
    let (path, query) =
        address.trim_start_matches('…').split_once('?').unwrap_or((address.trim_start_matches('…'), ""));
    let fits = |pattern: &str, path: &str| {
        let mut steps = pattern.split('/').zip(path.split('/'));
        pattern.matches('/').count() == path.matches('/').count()
            && steps.all(|(it, step)| it == step || it.starts_with('{'))
    };
    let routes = OPENAPI["paths"].as_object().unwrap().iter();
    let routes = routes.filter(|(pattern, _)| fits(pattern, path) || fits(pattern, &format!("{CAMPAIGN}{path}")));
    let operations = routes.flat_map(|(_, operations)| operations.as_object().unwrap());
    let mut operations = operations.filter(|(name, _)| method.is_none_or(|method| name.eq_ignore_ascii_case(method)));
    let takes_query = |operation: &Value| {
        let mut names = query.split('&').filter_map(|pair| pair.split('=').next()).filter(|name| !name.is_empty());
        names.all(|name| {
            name == "access_token"
                || operation["parameters"].as_array().into_iter().flatten().any(|it| it["name"] == name)
        })
    };
    ensure(operations.any(|(_, operation)| takes_query(operation)), format!("the API has no `{address}`"))
}
