//! The umpired campaign of the demo. It is set up as a moderator would, from a picture and spreadsheets.

use ledger_engine::decide::NewCampaign;

use super::{PLAYERS, Table};
use crate::app::OrderText;
use crate::images::Purpose;
use crate::prelude::*;

const SHEETS: [(&str, &[u8]); 4] = [
    ("armies.csv", include_bytes!("armies.csv")),
    ("places.csv", include_bytes!("places.csv")),
    ("roads.csv", include_bytes!("roads.csv")),
    ("terrain.csv", include_bytes!("terrain.csv")),
];

/// Who writes what, in order. It ends with one player still to give their orders for turn 3.
const LETTERS: [(&str, &str); 13] = [
    (
        "moderator",
        "note to north: Take Osier Bridge before the Southerners can fortify it.\nnote to south: Hold the river.\npublish:\n# The Osier campaign\nThe snows have gone, and **both armies march**.\nend",
    ),
    (
        "amber",
        "move guard to Osier Bridge with guns on contact attack\nmove hussars to Millford on contact withdraw\ndone",
    ),
    (
        "cobalt",
        "move highlanders to Fellwood\nmove decoy to Eastmere\ncourier to amber: I will wait in the wood.\ndone",
    ),
    ("jade", "move grenadiers to Osier Bridge on contact defend\nmove lancers to Millford\ndone"),
    ("saffron", "move militia to Southport\nhide rangers\ndone"),
    ("moderator", "resolve\npublish: Dust rises on every road."),
    ("amber", "done"),
    ("cobalt", "done"),
    ("jade", "done"),
    ("saffron", "seal: The militia burns the boats at Southport.\ndone"),
    (
        "moderator",
        "resolve\nmodify all of north in Osier Bridge by -10%\nmodify grenadiers by -600\npublish: Cannon are heard along the **Osier**.",
    ),
    ("cobalt", "move highlanders to Osier Bridge on contact attack\ndone"),
    ("jade", "move grenadiers to Southport\ndone"),
];

pub fn campaign() -> NewCampaign {
    let players = &PLAYERS[..4];
    let mut new =
        NewCampaign::new("Demo: The Osier campaign", "open-table", &players.iter().map(|it| it.0).collect::<Vec<_>>());
    new.players.iter_mut().zip(players).for_each(|(seat, (_, name))| seat.name = Some((*name).into()));
    new.with_scenario("umpired".into())
}

pub async fn play(mut table: Table<'_>) -> Result<(), Error> {
    let (app, access) = (table.app, table.access(&Actor::Moderator).await?);
    let mut image = json!(app.upload_image(&access, Purpose::Map, include_bytes!("map.png")).await?.first());
    (image["first"], image["last"]) = (json!({"x": 90, "y": 87}), json!({"x": 1080, "y": 866}));
    let scenario = json!({
        "map": {"image": image, "hexes": {"columns": 12, "rows": 8, "labels": "letters", "terrain": "clear"}},
        "fog": {"rounding": 500},
        "couriers": {"speed": 4, "talk": "side"},
    });
    table.send(&Actor::Moderator, json!({"type": "revise", "scenario": scenario})).await?;
    app.load_materials(&access, SHEETS.map(|(name, bytes)| (name.into(), bytes.into())).into(), false).await?;
    for (who, text) in LETTERS {
        let outcome =
            app.send_orders(&table.access(who).await?, OrderText { text, ..Default::default() }, None).await?.first();
        if let Some(problem) = outcome.problems.first() {
            return Err(
                Rejection::damaged(format!("the demo's orders for {who} are refused: {}", problem.detail)).into()
            );
        }
    }
    table.send(&Actor::Moderator, json!({"type": "add_track", "track": "gold", "start": 10, "secret": true})).await?;
    let (script, reason) = (include_str!("house-rules.rhai"), "From now on, armies must be paid");
    table
        .send(&Actor::Moderator, json!({"type": "reinterpret", "option": "script", "value": script, "reason": reason}))
        .await?;
    Ok(())
}
