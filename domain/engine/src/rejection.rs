//! Why a command was not carried out. A rejection changes nothing, and tells no secret to its sender.

use std::borrow::Cow;
use std::fmt;

use derive_more::Deref;
use serde::Serialize;
use utoipa::ToSchema;

use crate::text::no_such;

/// A name for programs, such as `not_adjacent`, or a numbered rule.
pub type Code = Cow<'static, str>;

pub type Verdict<T = ()> = Result<T, Rejection>;

/// A stable code for programs, and a sentence that tells the sender what to change.
#[derive(Debug, Clone, PartialEq, Eq, Deref)]
#[deref(forward)]
pub struct Rejection(Box<Reasons>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reasons {
    pub grounds: Grounds,
    pub code: Code,
    pub detail: String,
    /// A JSON Pointer to the field at fault.
    pub pointer: Option<String>,
    /// The numbered rule that forbids the command, such as `WE-12`.
    pub rule: Option<Code>,
    /// Every fault, when a document has been checked whole.
    pub faults: Vec<Fault>,
    /// What the moderator must hear of, and the sender may not know.
    pub for_moderator: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grounds {
    /// The input cannot be read.
    Malformed,
    /// The sender's role may not do this.
    Forbidden,
    /// The entry, dispute or proposal named does not exist.
    Missing,
    /// The request is stale, or a name is taken.
    Conflict,
    /// The rules or a limit forbid it.
    Refused,
    /// The stored history cannot be read.
    Damaged,
    /// A preview has gone as far as it may. This never reaches a sender as an error.
    Halted(Halt),
}

/// What a preview stopped in front of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Halt {
    /// A die or card that is not on record.
    Chance,
    /// A secret that is kept from the reader.
    Secret,
}

/// One thing wrong with a document, and its place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Fault {
    /// A JSON Pointer to the place.
    #[schema(examples("/scenario/tracks/gold/start"))]
    pub pointer: String,
    pub detail: String,
}

impl Rejection {
    /// The code of [`unreadable`](Self::unreadable).
    pub const UNREADABLE: &str = "storage_failing";
    pub(crate) const MISFIT: &str = "supplied_does_not_fit";

    pub fn new(grounds: Grounds, code: impl Into<Code>, detail: impl Into<String>) -> Self {
        let (code, detail) = (code.into(), detail.into());
        Rejection(Box::new(Reasons {
            grounds,
            code,
            detail,
            pointer: None,
            rule: None,
            faults: Vec::new(),
            for_moderator: None,
        }))
    }

    /// A refusal under a numbered rule. `detail` says what would be legal.
    pub fn rule(rule: impl Into<Code>, code: impl Into<Code>, detail: impl Into<String>) -> Self {
        let mut rejection = Self::refused(code, detail);
        rejection.0.rule = Some(rule.into());
        rejection
    }

    pub fn refused(code: impl Into<Code>, detail: impl Into<String>) -> Self {
        Self::new(Grounds::Refused, code, detail)
    }

    pub fn malformed(code: impl Into<Code>, detail: impl Into<String>) -> Self {
        Self::new(Grounds::Malformed, code, detail)
    }

    pub fn forbidden(code: impl Into<Code>, detail: impl Into<String>) -> Self {
        Self::new(Grounds::Forbidden, code, detail)
    }

    pub fn missing(code: impl Into<Code>, detail: impl Into<String>) -> Self {
        Self::new(Grounds::Missing, code, detail)
    }

    pub fn conflict(code: impl Into<Code>, detail: impl Into<String>) -> Self {
        Self::new(Grounds::Conflict, code, detail)
    }

    pub fn damaged(detail: impl Into<String>) -> Self {
        Self::new(Grounds::Damaged, "damaged_history", detail)
    }

    /// The history cannot be read just now, though it may be sound.
    pub fn unreadable(detail: impl Into<String>) -> Self {
        Self::new(Grounds::Damaged, Self::UNREADABLE, detail)
    }

    /// There is no `what` called `name`. `known` holds only names that the sender may see.
    pub fn unknown<S: AsRef<str>>(
        code: impl Into<Code>,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::refused(code, no_such(what, name, known))
    }

    pub(crate) fn halted(halt: Halt) -> Self {
        Self::new(Grounds::Halted(halt), "halted", "the preview stops here")
    }

    /// Rejects a document for all of its faults at once, or accepts it if it has none.
    pub fn for_faults(grounds: Grounds, code: impl Into<Code>, faults: Vec<Fault>) -> Verdict {
        let Some(first) = faults.first() else { return Ok(()) };
        let detail = match faults.len() {
            1 => first.detail.clone(),
            count => format!("{} (the first of {count} faults; `faults` lists each with its place)", first.detail),
        };
        let mut rejection = Self::new(grounds, code, detail);
        rejection.0.pointer = Some(first.pointer.clone());
        rejection.0.faults = faults;
        Err(rejection)
    }

    /// Names the field at fault. Called again, it names the field that holds that one.
    #[must_use]
    pub fn at(mut self, field: impl fmt::Display) -> Self {
        self.0.pointer = Some(format!("/{field}{}", self.0.pointer.as_deref().unwrap_or_default()));
        for fault in &mut self.0.faults {
            fault.pointer.insert_str(0, &format!("/{field}"));
        }
        self
    }

    /// Puts words before the detail.
    #[must_use]
    pub fn introduced(mut self, words: &str) -> Self {
        self.0.detail = format!("{words}: {}", self.0.detail);
        self
    }

    #[must_use]
    pub fn telling_the_moderator(mut self, detail: String) -> Self {
        self.0.for_moderator = Some(detail);
        self
    }

    /// Whether it is no judgement of the command: a preview has stopped, or real dice or the history do not serve.
    pub fn is_beyond_the_rules(&self) -> bool {
        matches!(self.grounds, Grounds::Halted(_) | Grounds::Damaged) || self.code == Self::MISFIT
    }

    /// The same words as a refusal by the rules, for a command that is judged inside another.
    pub(crate) fn into_refusal(mut self) -> Self {
        self.0.grounds = Grounds::Refused;
        self
    }

    pub(crate) fn halt(&self) -> Option<Halt> {
        match self.grounds {
            Grounds::Halted(halt) => Some(halt),
            _ => None,
        }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.rule {
            Some(rule) => write!(f, "{} ({rule})", self.detail),
            None => f.write_str(&self.detail),
        }
    }
}

impl std::error::Error for Rejection {}
