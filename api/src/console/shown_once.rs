//! For the forms that cannot be sent twice, and whose answer holds a secret that the service does not keep.
//!
//! `hosting.js` keeps each answer that is marked `data-once` in the page's own entry of the tab's history.

use crate::console::prelude::*;

/// Where such answers come back after a reload or Back, if the page is still for the same `reader`.
pub fn keeper(reader: &str) -> Markup {
    html! {
        section #kept .stack data-reader=(reader) aria-label="Made earlier on this page" hidden {
            div.stack {}
            button type="button" data-forget { "Hide this for good" }
        }
        script type="module" src="/scripts/hosting.js" {}
    }
}

/// Goes first in a form. Enter presses a form's first button, and does nothing if that is disabled.
pub fn not_on_enter() -> Markup {
    html! { button disabled hidden data-not-on-enter {} }
}
