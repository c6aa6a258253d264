//! Times the commands of real games over HTTP.
//!
//! What is legal depends on the dice, so the commands cannot be written beforehand. In each round a bot chooses one for
//! every campaign, on a copy that is kept here, and only then are they all sent and timed.

use std::cell::RefCell;
use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use crate::Outcome;
