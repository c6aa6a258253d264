//! What a command is decided on: a setting that seldom changes, and the game within it.
//!
//! Each has a part that belongs to the ruleset. The table carries those parts, and never looks inside them.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::interner::Interner;
use super::{Map, Scenario, Script, Table, TableEvent};
use crate::{Rejection, Verdict};

/// A value of a type that only its ruleset knows.
pub type Erased = Arc<dyn Any + Send + Sync>;

/// A campaign's scenario, read once for play.
pub struct Setting {
    pub scenario: Scenario,
    pub map: Map,
    /// The scenario's `rules` section.
    pub rules: Erased,
    script: OnceLock<Script>,
}

/// The part of a campaign that a ruling can take back.
#[derive(Clone)]
pub struct Game {
    pub setting: Arc<Setting>,
    pub table: Table,
    pub own: RulesetState,
}

/// A ruleset's own state, shared until it changes.
#[derive(Clone)]
pub struct RulesetState(pub Erased);

impl Game {
    pub(crate) fn apply_event(&mut self, event: &TableEvent) -> Verdict {
        match event {
            TableEvent::OptionSet { option, value } if *option == Script::OPTION => {
                return self.patch_scenario(&json!({Script::OPTION: value}));
            }
            TableEvent::Revised { changes } => self.patch_scenario(changes)?,
            _ => {}
        }
        self.table.apply(event);
        Ok(())
    }

    fn patch_scenario(&mut self, changes: &Value) -> Verdict {
        let mut document = json!(self.setting.scenario);
        json_patch::merge(&mut document, changes);
        self.setting.with_scenario(document).map(|setting| self.setting = setting)
    }
}

impl Setting {
    pub fn script(&self) -> &Script {
        self.script.get_or_init(|| Script::read(&self.scenario.script))
    }

    /// With the same rules.
    pub(crate) fn with_scenario(&self, document: Value) -> Verdict<Arc<Setting>> {
        let scenario = serde_json::from_value(document);
        let scenario = scenario.map_err(|error| Rejection::damaged(format!("the scenario cannot be read: {error}")))?;
        Ok(Setting::shared(scenario, self.rules.clone()))
    }

    /// Campaigns of one scenario keep one copy of it. `rules` must have been read from `scenario`.
    pub(crate) fn shared(scenario: Scenario, rules: Erased) -> Arc<Setting> {
        static SETTINGS: Interner<Setting> = Interner::new();
        let mut setting = Arc::new(Setting { map: Map::new(&scenario.map), scenario, rules, script: OnceLock::new() });
        SETTINGS.share(&mut setting);
        setting
    }
}

/// The map and the rules follow from the scenario, and from the type as which the rules were read.
impl PartialEq for Setting {
    fn eq(&self, other: &Setting) -> bool {
        (*self.rules).type_id() == (*other.rules).type_id() && self.scenario == other.scenario
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenario_that_differs_or_is_read_by_another_ruleset_is_not_shared() {
        let named = |name: &str| Scenario { name: name.into(), ..Scenario::default() };
        let acre = Setting::shared(named("Acre"), Arc::new(1_u8));
        assert_eq!(Setting::shared(named("Tyre"), Arc::new(1_u8)).scenario.name, "Tyre");
        assert!(Setting::shared(named("Acre"), Arc::new(1_u16)).rules.is::<u16>());
        assert!(*Setting::shared(named("Acre"), Arc::new(1_u8)) == *acre);
    }
}
