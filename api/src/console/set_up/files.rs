//! Loading spreadsheets, a saved set-up, and pictures.

use std::collections::BTreeSet;

use ledger_engine::decide::Decision;

use super::revise;
use crate::app::Loaded;
use crate::console::board;
use crate::console::frame::checked;
use crate::console::prelude::*;
use crate::images::Purpose;
use crate::web::{Body, blocking};

const MAX_ROWS_SHOWN: usize = 300;

pub fn section(ctx: &PageContext) -> Markup {
    let hint = "CSV, xlsx or ods, or a saved set-up. A sheet of pieces has the headings `name`, `player`, `place` and, if \
        you like, `side`, `kind`, `count`, `move` and `sight`. Other sheets may hold places, links, terrain, sides, \
        cards and result tables";
    html! {
        h2 { "2. Armies, and other spreadsheets" }
        (ctx.upload_form("files-form", "/set-up/files", "previews", html! {
            (field("Files", html! { input type="file" name="files" multiple required; }, hint))
            div.row { button name="check" value="yes" { "Preview" } button.primary { "Load" } }
        }))
    }
}

pub async fn load(ctx: PageContext, request: HttpRequest, body: Body) -> Page {
    ctx.access.check_sees_all()?;
    let (fields, files) = Fields::with_uploads(&request, body.bytes().await?).await?;
    let ((app, access), dry_run) = (ctx.checked(&fields)?, fields.given("check").is_some());
    let files = files.into_iter().map(|file| (file.name, file.bytes.into())).collect();
    let Loaded { materials, decision, .. } = app.load_materials(access, files, dry_run).await?.first();
    let notes = html! { @for note in &materials.notes { p { (prose(note)) } } };
    match decision.filter(|_| dry_run) {
        Some(decision) => {
            let preview = blocking(move || preview(&ctx, &decision, &materials.changes)).await?;
            checked(html! { div.note { p { b { "Nothing is loaded yet. It would be read so:" } } (notes) } (preview) })
        }
        None => done(html! { div.note.good { p { b { "Loaded." } } (notes) } }),
    }
}

fn preview(ctx: &PageContext, decision: &Decision, changes: &Value) -> Verdict<Markup> {
    let (names, now) = (decision.campaign.names(), &ctx.campaign().unfiltered_game().table);
    let changed: Vec<_> = names.table.pieces.iter().filter(|(id, piece)| now.pieces.get(*id) != Some(piece)).collect();
    let gone = now.pieces.keys().filter(|id| !names.table.pieces.contains_key(*id));
    Ok(html! {
        @for (id, side) in names.table.sides.all.iter().filter(|_| changes.get("sides").is_some()) {
            p { b { (names.seat(id)) ": " } (names.seats(&side.players)) }
        }
        @for id in gone { p.note.warn { code { (id) } " would be removed." } }
        @if !changed.is_empty() {
            div.scroll { table {
                thead { tr { th { "Piece" } th { "Player" } th { "Place" } th.number { "Count" } th { "Kind" } th { "Attributes" } } }
                @for (id, piece) in changed.iter().take(MAX_ROWS_SHOWN) { tr {
                    @let was = now.pieces.get(*id);
                    th { (id) @if was.is_some() { " " span.tag.warn { "changed" } } }
                    td { (piece.owner.as_ref().map_or("nobody", |owner| names.seat(owner))) }
                    td { (names.area(&piece.at)) @if let Some(was) = was.filter(|was| was.at != piece.at) { " " span.tag.warn { "now at " (names.area(&was.at)) } } }
                    td.number { (piece.count) @if let Some(was) = was.filter(|was| was.count != piece.count) { " " span.tag.warn { "now " (was.count) } } }
                    td { (piece.kind) }
                    td.soft { (piece.attributes.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ")) }
                } }
            } }
        }
        (board::foreseen(ctx, decision, ctx.reader())?)
    })
}

pub fn art_section(ctx: &PageContext) -> Markup {
    let (table, scenario) = (&ctx.campaign().unfiltered_game().table, &ctx.campaign().setting().scenario);
    let kinds = table.pieces.values().map(|piece| piece.kind.as_str());
    let names: BTreeSet<&str> = kinds.chain(table.cards.kinds().keys().map(|card| card.as_str())).collect();
    html! {
        h2 { "Pictures for counters and cards" }
        div.row { @for (name, image) in &scenario.pictures { img.art src=(ctx.link(&format!("/images/{image}"))) alt=(name) title=(name); } }
        @if names.is_empty() { p.soft { "Load the pieces or the cards first." } } @else {
            (ctx.upload_form("art-form", "/set-up/picture", "", html! {
                (field("Kind of piece, or card", html! { select name="of" { @for name in names { option { (name) } } } }, "A player sees the picture only once they see such a piece or card"))
                (field("Picture", html! { input type="file" name="picture" required; }, ""))
                button { "Add the picture" }
            }))
        }
    }
}

/// With `of`, it is for a kind of piece or a card, and otherwise for the map.
pub async fn add_picture(ctx: PageContext, request: HttpRequest, body: Body) -> Page {
    ctx.access.check_sees_all()?;
    let (fields, mut files) = Fields::with_uploads(&request, body.bytes().await?).await?;
    let ((app, access), of) = (ctx.checked(&fields)?, fields.given("of"));
    let file = files.pop().ok_or_else(|| Rejection::malformed("invalid_form", "choose a picture"))?;
    let uploaded = match app.upload_image(access, of.map_or(Purpose::Map, |_| Purpose::Counter), file.bytes).await {
        Err(Error::Rejected(refusal)) => {
            return Err(refusal.introduced(&format!("`{}` was not taken", file.name)).into());
        }
        uploaded => uploaded?.first(),
    };
    let changes = match of {
        Some(name) => json!({"pictures": {name: uploaded.image}}),
        None => json!({"map": {"image": uploaded}}),
    };
    revise(&ctx, changes).await
}
