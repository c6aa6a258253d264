//! The files that pages load, and the verifier, which must load none. All are inside the binary.

use actix_web::http::header;
use actix_web::web::Path;
use actix_web::{HttpRequest, HttpResponse};
use base64::prelude::{BASE64_STANDARD, Engine};
use ledger_engine::record::Digest;
use maud::{DOCTYPE, PreEscaped, html};

use super::frame::{HTML, Page, no_page};

const STYLESHEET: &str = include_str!("assets/console.css");
const SCRIPTS: &[(&str, &str)] = &[
    ("board.js", include_str!("assets/board.js")),
    ("console.js", include_str!("assets/console.js")),
    ("dom.js", include_str!("assets/dom.js")),
    ("hosting.js", include_str!("assets/hosting.js")),
    ("offer.js", include_str!("assets/offer.js")),
    ("table.js", include_str!("assets/table.js")),
];
const VERIFIER: &str = include_str!("assets/verifier.js");

pub async fn stylesheet(request: HttpRequest) -> HttpResponse {
    cached(&request, "text/css; charset=utf-8", STYLESHEET)
}

pub async fn script(request: HttpRequest, name: Path<String>) -> Page {
    match SCRIPTS.iter().find(|(known, _)| *known == *name) {
        Some((_, text)) => Ok(cached(&request, "text/javascript; charset=utf-8", text)),
        None => no_page().await,
    }
}

pub async fn icon(request: HttpRequest) -> HttpResponse {
    cached(&request, "image/svg+xml", include_str!("assets/icon.svg"))
}

/// A browser keeps its copy, and asks each time whether an upgrade has changed it.
fn cached(request: &HttpRequest, kind: &str, text: &'static str) -> HttpResponse {
    let tag = format!("\"{}\"", Digest::of(text));
    let is_kept = request.headers().get(header::IF_NONE_MATCH).is_some_and(|kept| kept == &tag);
    let mut response = if is_kept { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    response.insert_header((header::ETAG, tag)).insert_header((header::CACHE_CONTROL, "no-cache"));
    if is_kept { response.finish() } else { response.content_type(kind).body(text) }
}

/// Its policy is in the file too, so that a saved copy can still reach nothing.
pub async fn verifier() -> HttpResponse {
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; img-src data:; form-action 'none'",
        inline_hash(STYLESHEET),
        inline_hash(VERIFIER)
    );
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                title { "Verify a record · Campaign Ledger" }
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLESHEET)) }
            }
            body { main.narrow {
                h1 { "Verify a campaign’s record" }
                p.lead {
                    "Check that no entry has been changed, and that dice and cards were fair. This one file does all the \
                     work. It needs no network, so you can keep it and need not trust the host’s copy again."
                }
                form.sheet {
                    label.field { "The export" input type="file" name="record" required; }
                    label.field {
                        "A receipt that you kept, if you have one"
                        textarea.orders name="receipt" rows="3" spellcheck="false" {}
                        small { "It shows whether the history up to your order has been rewritten since." }
                    }
                    button.primary { "Verify" }
                }
                div #verdict role="status" {}
                p.soft {
                    "What this cannot prove: a host can refuse or delay an order, can read secrets, and can foresee a \
                     roll that was sent with no luck text. Nor does it judge whether the rules were applied rightly."
                }
                script type="module" { (PreEscaped(VERIFIER)) }
            } }
        }
    };
    let policy = (header::CONTENT_SECURITY_POLICY, format!("{policy}; frame-ancestors 'none'"));
    HttpResponse::Ok().content_type(HTML).insert_header(policy).body(page.into_string())
}

/// A browser hashes the text once its HTML parser has made every line end a line feed, whatever the checkout had.
fn inline_hash(text: &str) -> String {
    BASE64_STANDARD.encode(Digest::of(text.replace("\r\n", "\n").replace('\r', "\n")).0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value is that of `printf 'a\nb\n' | openssl sha256 -binary | base64`.
    #[test]
    fn a_script_has_one_hash_with_any_line_ends() {
        assert_eq!(
            ["a\nb\n", "a\r\nb\r\n", "a\rb\r"].map(inline_hash),
            ["kRFp3arxRq/1OfWMJsSJrzuJLf8P4oPBwmTGWuWqWaI="; 3]
        );
    }
}
