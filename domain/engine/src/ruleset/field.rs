//! One field of an action, described so that a form or a board can ask for it with no knowledge of the game.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::schema::is_default;
use crate::{AreaId, CardId, PieceId};

#[serde_with::apply(
    bool => #[serde(default, skip_serializing_if = "is_default")],
    Vec => #[serde(default, skip_serializing_if = "is_default")],
)]
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
#[schema(as = ActionField)]
pub struct Field {
    /// Its name in the command.
    pub name: String,
    pub label: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hint: String,
    pub kind: FieldKind,
    pub required: bool,
    /// It takes several values, in order.
    pub is_list: bool,
    /// It is seldom wanted, so a form can fold it away.
    pub is_extra: bool,
    /// Any place of the map will do, and `choices` does not list them.
    pub anywhere: bool,
    /// The value that a form starts with.
    pub initial: Option<Value>,
    /// The bounds of a number, of a list's length, or of the sum of the counts.
    pub least: Option<i64>,
    pub most: Option<i64>,
    /// For `counts`: how the numbers are written into the command.
    pub counting: Option<Counting>,
    pub choices: Vec<Choice>,
}

/// `counts` takes a number for each of its choices, `name` is an id that the sender makes up, and `flag` is yes or no.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ActionFieldKind)]
pub enum FieldKind {
    Piece,
    Place,
    Card,
    Seat,
    Choice,
    Counts,
    Flag,
    Number,
    Name,
    #[default]
    Text,
}

/// `map` is an object from each choice's value to its number. `items` is a list of the values, which are objects, each
/// with its number under `count`. `commands` is one command for each choice, with its number under `number`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ActionCounting)]
pub enum Counting {
    Map,
    Items,
    Commands,
}

/// A value that a field may take.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = ActionChoice)]
pub struct Choice {
    pub value: Value,
    pub label: String,
    /// What stands for it on the board or in the hand.
    pub touch: Option<Spot>,
    /// In the unit of the action's `budget`. For `counts`, of one.
    pub price: Option<i64>,
    /// For `counts`: the number that a form starts with.
    pub count: Option<u32>,
    /// For `counts`: the highest number. In a list: how many of its `group` may be chosen.
    pub most: Option<u32>,
    /// A heading that it shares with the choices beside it.
    pub group: Option<String>,
    /// Once it is chosen, these other fields may take only these values.
    #[serde(default, skip_serializing_if = "is_default")]
    pub narrows: BTreeMap<String, Vec<Value>>,
}

/// A card is named by its id, or by the id that its copies share.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ActionSpot)]
pub enum Spot {
    Piece(PieceId),
    Area(AreaId),
    Card(CardId),
}

/// What there is to spend on an action's choices.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = ActionBudget)]
pub struct Budget {
    pub amount: i64,
    #[schema(examples("gold"))]
    pub unit: String,
}

impl Choice {
    /// Its label, and what to touch for it, follow from its field's kind unless they are given.
    pub fn new(value: impl Serialize) -> Choice {
        let (label, touch, price, count, most, group, narrows) = Default::default();
        Choice { value: json!(value), label, touch, price, count, most, group, narrows }
    }

    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Choice {
        Choice { label: label.into(), ..self }
    }

    #[must_use]
    pub fn at(self, area: &str) -> Choice {
        Choice { touch: Some(Spot::Area(area.into())), ..self }
    }

    #[must_use]
    pub fn on(self, piece: &str) -> Choice {
        Choice { touch: Some(Spot::Piece(piece.into())), ..self }
    }

    #[must_use]
    pub fn by_card(self, card: &str) -> Choice {
        Choice { touch: Some(Spot::Card(card.into())), ..self }
    }

    #[must_use]
    pub fn price(self, price: impl Into<i64>) -> Choice {
        Choice { price: Some(price.into()), ..self }
    }

    #[must_use]
    pub fn count(self, count: u32, most: u32) -> Choice {
        Choice { count: Some(count), most: Some(most), ..self }
    }

    #[must_use]
    pub fn group(self, heading: impl Into<String>) -> Choice {
        Choice { group: Some(heading.into()), ..self }
    }

    #[must_use]
    pub fn among(self, group: &str, most: u32) -> Choice {
        Choice { most: Some(most), ..self.group(group) }
    }

    #[must_use]
    pub fn narrows(mut self, field: &str, values: impl IntoIterator<Item = impl Serialize>) -> Choice {
        self.narrows.insert(field.into(), values.into_iter().map(|value| json!(value)).collect());
        self
    }
}
