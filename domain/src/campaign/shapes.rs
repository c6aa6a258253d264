//! The schemas of what every campaign shares, whatever its ruleset.

use std::sync::LazyLock;

use super::RecordCommand;
use crate::input::Shape;
use crate::record::RecordEvent;
use crate::rulings::Remedy;
use crate::table::{Scenario, TableCommand, TableEvent};

#[non_exhaustive]
pub struct SharedShapes {
    pub table_command: Shape,
    pub record_command: Shape,
    pub remedy: Shape,
    pub table_event: Shape,
    pub record_event: Shape,
    pub scenario: Shape,
}

pub static SHAPES: LazyLock<SharedShapes> = LazyLock::new(|| SharedShapes {
    table_command: Shape::of::<TableCommand>(),
    record_command: Shape::of::<RecordCommand>(),
    remedy: Shape::of::<Remedy>(),
    table_event: Shape::of::<TableEvent>(),
    record_event: Shape::of::<RecordEvent>(),
    scenario: Shape::of::<Scenario>(),
});
