//! The OpenAPI document. utoipa derives it from the routes and types; this module adds what all routes share, and the
//! commands and events of every ruleset.

mod examples;
mod ids;
mod operations;
mod unions;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ledger_engine::record::ExportHeader;
use ledger_engine::rulings::Effects;
use ledger_engine::schema::node::tidy;
use serde_json::{Value, json};
use utoipa::OpenApi;

use super::routes::all_routes;
use crate::web::Document;

type Schemas = BTreeMap<String, Value>;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Campaign Ledger",
        description = "Keeps the record of tabletop war campaigns played by email. Every move, roll and draw is an \
            entry in a signed hash chain. Send commands to `/commands`, and read the state, the entries or the export; \
            every answer holds only what its reader may see. Errors are RFC 9457 problem documents, and write nothing.",
    ),
    components(schemas(Document, Effects, ExportHeader)),
    tags(
        (name = "campaigns", description = "Creating, importing and listing campaigns"),
        (name = "play", description = "Commands, and the game as it stands"),
        (name = "record", description = "The entries, and the export that proves them"),
        (name = "rulings", description = "Disputes, proposals and past rulings"),
        (name = "dashboards", description = "Live streams, figures, spreadsheets and webhooks"),
        (name = "access", description = "Tokens and seats"),
        (name = "mail", description = "Play by email: messages in, addresses and reports"),
        (name = "deadlines", description = "Deadlines that run themselves"),
        (name = "rulesets", description = "The games that this service knows"),
        (name = "service", description = "The service itself"),
    ),
)]
struct Base;

/// The document that `/openapi.json` serves, and that `openapi/openapi.json` is held to.
pub fn openapi_document() -> &'static Value {
    static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
        let (mut derived, mut routes) = (Base::openapi(), Vec::new());
        for endpoint in all_routes() {
            routes.push((endpoint.path, endpoint.method, endpoint.policy));
            derived.merge(endpoint.description);
        }
        let mut document = json!(derived);
        let raw: Schemas =
            serde_json::from_value(document["components"]["schemas"].take()).expect("schemas have names");
        let mut schemas: Schemas =
            raw.iter().map(|(name, schema)| (name.clone(), tidy(schema.clone(), &raw))).collect();
        unions::add(&mut schemas);
        // Clients have one type for a seat, in the record and in a `Campaign`.
        schemas.get_mut("Seat").expect("a campaign has seats")["properties"]["handle"] = json!({
            "type": ["string", "null"],
            "description": "In a `Campaign`: the player's one public name across campaigns. The record holds none.",
        });
        document["components"]["schemas"] = json!(schemas);
        operations::add_components(&mut document);
        for (path, method, policy) in routes {
            operations::complete(&path, policy, &mut document["paths"][&path][method]);
        }
        ids::merge(&mut document);
        document
    });
    &DOCUMENT
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}
