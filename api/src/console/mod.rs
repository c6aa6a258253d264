//! The web console, at `/`.

mod link;

pub use link::sign_in_link;
