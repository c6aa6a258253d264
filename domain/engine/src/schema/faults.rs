//! Collects what is wrong with a document, so that its author hears everything at once.

use crate::text::no_such;
use crate::{Fault, Verdict};

/// More faults than this come from one mistake repeated, and are not listed.
const MAX_FAULTS: usize = 200;

#[derive(Debug, Default)]
pub struct Faults(Vec<Fault>);

impl Faults {
    /// Notes a fault at a JSON Pointer. A place gets one fault: what follows from the first is noise.
    pub fn add(&mut self, pointer: impl Into<String>, detail: impl Into<String>) {
        self.add_all(pointer.into(), [detail.into()]);
    }

    /// The same for a text that has faults on several of its lines.
    pub fn add_all(&mut self, pointer: String, details: impl IntoIterator<Item = String>) {
        let covers = |fault: &Fault| {
            pointer.strip_prefix(&fault.pointer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        if !self.is_full() && !self.0.iter().any(covers) {
            let faults = details.into_iter().map(|detail| Fault { pointer: pointer.clone(), detail });
            self.0.extend(faults.take(MAX_FAULTS - self.0.len()));
        }
    }

    /// Notes a fault unless `holds`.
    pub fn require(&mut self, holds: bool, pointer: impl Into<String>, detail: impl Into<String>) {
        if !holds {
            self.add(pointer, detail);
        }
    }

    /// Notes a fault unless `name` is one of the `known` names of a `what`.
    pub fn require_one_of(
        &mut self,
        at: &str,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let known: Vec<_> = known.into_iter().collect();
        if !known.iter().any(|known| known.as_ref() == name) && !self.is_full() {
            self.add(at, no_such(what, name, known));
        }
    }

    /// The same for each name of the list at `at`.
    pub fn require_known(
        &mut self,
        at: &str,
        what: &str,
        names: &[impl AsRef<str>],
        known: impl IntoIterator<Item = impl AsRef<str>> + Clone,
    ) {
        for (index, name) in names.iter().enumerate() {
            self.require_one_of(&format!("{at}/{index}"), what, name.as_ref(), known.clone());
        }
    }

    /// Notes a rejection as a fault, or passes on what was accepted.
    pub fn keep<T>(&mut self, pointer: &str, verdict: Verdict<T>) -> Option<T> {
        verdict.inspect_err(|rejection| self.add(pointer, rejection.detail.clone())).ok()
    }

    /// Checks one part of the document, with pointers that start at that part.
    pub(crate) fn within<T>(&mut self, pointer: &str, check: impl FnOnce(&mut Faults) -> T) -> T {
        let mut inner = Faults::default();
        let checked = check(&mut inner);
        for faults in inner.0.chunk_by(|one, next| one.pointer == next.pointer) {
            self.add_all(format!("{pointer}{}", faults[0].pointer), faults.iter().map(|fault| fault.detail.clone()));
        }
        checked
    }

    pub(crate) fn all_within(&self, pointer: &str) -> bool {
        self.0.iter().all(|fault| fault.pointer.starts_with(pointer))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MAX_FAULTS
    }

    pub fn into_vec(self) -> Vec<Fault> {
        self.0
    }
}

/// A key as one step of a JSON Pointer (RFC 6901).
pub fn escape_pointer(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}
