//! Who takes part and how they are reached: tokens, seats, addresses and mail.

pub mod contacts;
pub mod mail;
pub mod read_tokens;
pub mod seats;
pub mod tokens;
