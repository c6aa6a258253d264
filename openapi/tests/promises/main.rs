//! No change to the document breaks a client that was written for a released one.
//!
//! `fixtures/api-promises.txt` holds what has been released. `UPDATE_PROMISES=1 cargo test --test promises` adds what
//! the document promises today, provided that it keeps the rest.

mod breaks;
mod cases;
mod promise;
mod survey;

use breaks::breaks;
use campaign_ledger::openapi_document;
use survey::survey;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/api-promises.txt");

#[test]
fn the_document_keeps_every_released_promise() {
    let (today, updating) = (survey(openapi_document()), std::env::var_os("UPDATE_PROMISES").is_some());
    let released = promise::read(&std::fs::read_to_string(PATH).unwrap_or_default());
    assert!(updating || !released.is_empty(), "{PATH} is missing");
    let broken = breaks(&released, &today);
    assert!(broken.is_empty(), "this would break clients; add something new instead:\n{}", broken.join("\n"));
    if updating {
        std::fs::write(PATH, promise::write(&today)).unwrap();
    }
}

#[test]
fn promises_are_read_as_they_were_written() {
    let today = survey(openapi_document());
    assert!(promise::read(&promise::write(&today)) == today);
}
