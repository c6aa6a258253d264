//! One game as the rest of the ledger knows it: its facts, schemas, options and built-in scenarios.

use std::marker::PhantomData;
use std::sync::LazyLock;

use serde_json::Value;

use super::erased::{AnyRuleset, Of};
use super::{About, Ruleset};
use crate::input::{Faults, Shape};
use crate::table::Options;
use crate::{Rejection, Verdict};

pub struct Rulebook {
    pub about: About,
    pub shapes: LazyLock<Shapes>,
    pub(crate) rules: Box<dyn AnyRuleset>,
}

/// The schemas of a ruleset's types.
#[non_exhaustive]
pub struct Shapes {
    pub rules: Shape,
    pub readings: Shape,
    pub command: Shape,
    pub event: Shape,
    pub state: Shape,
    pub private: Shape,
}

impl Rulebook {
    pub(super) fn of<R: Ruleset>() -> Rulebook {
        let shapes = || Shapes {
            rules: Shape::of::<R::Rules>(),
            readings: Shape::of::<R::Readings>(),
            command: Shape::of::<R::Command>(),
            event: Shape::of::<R::Event>(),
            state: Shape::of::<R::State>(),
            private: Shape::of::<R::Private>(),
        };
        let rules = Box::new(Of::<R>(PhantomData));
        Rulebook { about: R::ABOUT, shapes: LazyLock::new(shapes), rules }
    }

    pub fn default_options(&self) -> Options {
        self.rules.default_options()
    }

    /// The values that an option may take, and what they mean.
    pub fn option(&self, option: &str) -> (Vec<Value>, &str) {
        let shape = &self.shapes.readings;
        let field = &shape.root()["properties"][option];
        let values =
            shape.resolve(field)["enum"].as_array().cloned().unwrap_or_else(|| vec![true.into(), false.into()]);
        (values, field["description"].as_str().or(shape.resolve(field)["description"].as_str()).unwrap_or_default())
    }

    /// Reads options as people write them, and puts them in their exact form. Pointers start at the options.
    pub(crate) fn read_options(&self, options: &mut Value, faults: &mut Faults) {
        self.shapes.readings.read_leniently::<Options>(options, "", faults);
    }

    /// A built-in scenario's TOML text.
    pub fn scenario(&self, name: &str) -> Verdict<&'static str> {
        let scenarios = self.about.scenarios;
        let names = scenarios.iter().map(|(name, _)| name);
        let found = scenarios.iter().find(|(id, _)| *id == name).map(|(_, text)| *text);
        found.ok_or_else(|| Rejection::unknown("unknown_scenario", "built-in scenario", name, names))
    }
}
