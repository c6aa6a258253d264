//! What an operation's policy adds to its description: the token, `?as=`, the `Idempotency-Key` and the errors.

use serde_json::{Value, json};

use super::reference;
use crate::web::{MAX_PAGE, Policy, TOKEN_PARAMETER};

/// Status, response name, meaning, and an example's code and detail.
#[rustfmt::skip]
const ERRORS: [(u16, &str, &str, &str, &str); 10] = [
    (400, "Malformed", "The request cannot be read", "invalid_field", "there is no field `dic`; did you mean `dice`?"),
    (401, "NoValidToken", "There is no valid token", "no_valid_token", "this token is not valid: it is mistyped, or has been revoked"),
    (403, "Forbidden", "This is not the token's to do", "moderator_only", "this needs a moderator's token"),
    (404, "Unknown", "There is no such thing", "unknown_entry", "there is no entry 90; the entries run from 1 to 12"),
    (408, "TooSlow", "The body stopped coming", "too_slow", "the body stopped for 60 s, or came at under 1 KiB a second; check its `Content-Length`, and send it again"),
    (409, "Conflict", "The request is stale, or a name is taken", "stale_seq", "the last entry is 8, not 7; read what has happened, and send again"),
    (413, "TooLarge", "The body is over its limit", "too_large", "this request may hold at most 256 KiB; send less"),
    (422, "Refused", "The rules or a limit forbid it", "campaign_ended", "the game is over; only a ruling can reopen it"),
    (429, "TooFast", "There have been too many requests", "too_fast", "too many requests; try again in 1 s"),
    (503, "StorageFailing", "Storage is failing, and nothing was acknowledged", "storage_failing", "storage is failing: the disk is nearly full; writing resumes when there is room"),
];

pub(super) fn add_components(document: &mut Value) {
    document["components"]["securitySchemes"] = json!({
        "token": {"type": "http", "scheme": "bearer"},
        "token_in_url": {
            "type": "apiKey", "in": "query", "name": TOKEN_PARAMETER,
            "description": "For programs that cannot send a header. The admin's token is not taken this way.",
        },
    });
    for (status, name, meaning, code, detail) in ERRORS {
        let title = actix_web::http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
        let example = json!({"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail});
        let content = json!({"application/problem+json": {"schema": reference("Problem"), "example": example}});
        document["components"]["responses"][name] = json!({"description": meaning, "content": content});
    }
    document["components"]["responses"]["TooFast"]["headers"] =
        json!({"Retry-After": {"description": "How many seconds to wait", "schema": {"type": "integer"}}});
}

pub(super) fn complete(path: &str, policy: Policy, operation: &mut Value) {
    if policy.authenticated {
        operation["security"] = security(policy);
    }
    add_responses(policy, operation);
    let parameters = parameters(path, policy, operation);
    if !parameters.is_empty() {
        operation["parameters"] = parameters.into();
    }
}

/// `{}` stands for no token, with which a public campaign can be read.
fn security(policy: Policy) -> Value {
    if policy.permission.is_some() {
        json!([{"token": []}])
    } else if policy.token_in_url {
        json!([{"token": []}, {"token_in_url": []}, {}])
    } else {
        json!([{"token": []}, {}])
    }
}

fn add_responses(policy: Policy, operation: &mut Value) {
    for (status, name, ..) in ERRORS {
        let applies = match status {
            401 | 403 | 429 => policy.authenticated,
            408 | 413 => operation["requestBody"].is_object(),
            409 => policy.writes,
            503 => true,
            _ => policy.strict,
        };
        if applies {
            operation["responses"][status.to_string()] = json!({"$ref": format!("#/components/responses/{name}")});
        }
    }
    if policy.cached {
        operation["responses"]["304"] = json!({"description": "The `ETag` sent in `If-None-Match` is still right"});
    }
}

fn parameters(path: &str, policy: Policy, operation: &Value) -> Vec<Value> {
    let mut parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
    let is_paged = operation["responses"]["200"]["content"]["application/json"].is_object();
    for parameter in &mut parameters {
        // A query string has no null.
        if let Some(kind) = parameter["schema"]["type"].get(0).cloned() {
            parameter["schema"]["type"] = kind;
        } else if let Some(choice) =
            parameter["schema"]["oneOf"].as_array().and_then(|all| all.iter().find(|it| it["type"] != "null"))
        {
            parameter["schema"] = choice.clone();
        }
        if is_paged && parameter["name"] == "limit" {
            parameter["schema"]["minimum"] = 1.into();
            parameter["schema"]["maximum"] = MAX_PAGE.into();
        }
    }
    let text = json!({"type": "string"});
    if path.contains("{campaign}") {
        parameters.retain(|parameter| parameter["name"] != "campaign");
        parameters.insert(0, json!({"name": "campaign", "in": "path", "required": true, "schema": text, "description": "The campaign's id"}));
    }
    if policy.idempotent {
        let meaning = "A repeat with the same key gets the first answer, also after a restart";
        parameters.push(json!({"name": "Idempotency-Key", "in": "header", "required": false, "schema": text, "description": meaning}));
    }
    if policy.viewpoint {
        let meaning = if !policy.writes {
            "Answer as an `observer` would be answered or, for a moderator, as this seat would"
        } else {
            "For a moderator: show the answer as this seat, or an `observer`, would see it. It does not act for the seat."
        };
        parameters
            .push(json!({"name": "as", "in": "query", "required": false, "schema": text, "description": meaning}));
    }
    parameters
}
