//! A chronicle's maps. They share one copy of each of the moderator's images.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::record::Digest;
use maud::{Markup, html};

use super::Chronicle;
use crate::picture::{Picture, Subject};

/// Past either, the maps are of every second turn, or every third, and so on.
const MAX_MAPS: usize = 100;
const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(super) struct Maps {
    /// As SVG, by turn.
    drawn: BTreeMap<u32, String>,
    /// Each image that a map has asked for, by its id in the page.
    images: RefCell<BTreeMap<String, Option<Image>>>,
}

struct Image {
    address: String,
    /// It is the board, and not a counter.
    is_stretched: bool,
}

impl Maps {
    /// `turns` has each turn's first and last entries of play. The last turn always has its map.
    pub fn of(chronicle: &Chronicle, turns: Vec<(u32, (u64, u64))>) -> Verdict<Maps> {
        let (mut maps, mut room, mut stride, mut next) = (Maps::default(), MAX_BYTES, None, 0);
        while let Some((turn, play)) = turns.iter().nth_back(next).filter(|_| room > 0) {
            let svg = maps.draw(chronicle, *play)?;
            let bytes = svg.as_ref().map_or(1, String::len);
            next += *stride.get_or_insert_with(|| turns.len().div_ceil((MAX_BYTES / bytes).clamp(1, MAX_MAPS)));
            room = room.saturating_sub(bytes);
            maps.drawn.extend(svg.map(|svg| (*turn, svg)));
        }
        Ok(maps)
    }

    fn draw(&self, chronicle: &Chronicle, (first, last): (u64, u64)) -> Verdict<Option<String>> {
        let Chronicle { campaign, reader, history, .. } = *chronicle;
        let then = campaign.at(last, history)?;
        let images = &|digest: &Digest| {
            let is_stretched = then.setting().scenario.map.image.as_ref().is_some_and(|map| map.image == *digest);
            let (id, mut images) = (format!("image-{digest}"), self.images.borrow_mut());
            let fetch = || (chronicle.images)(digest).map(|address| Image { address, is_stretched });
            images.entry(id.clone()).or_insert_with(fetch).as_ref().map(|_| format!("#{id}"))
        };
        let picture =
            Picture { images, after: Some((first - 1).max(1)), ..Picture::new(campaign, &then, reader, history) };
        let svg = picture.subjects().contains(&Subject::Map).then(|| picture.svg(Subject::Map)).transpose()?;
        // `use` takes the same attributes as `image`, and can refer to the page. Users' text has no bare `<`.
        Ok(svg.map(|svg| svg.replace("<image ", "<use ").replace("</image>", "</use>")))
    }

    pub fn after(&self, turn: u32) -> Option<&str> {
        self.drawn.get(&turn).map(String::as_str)
    }

    /// What the maps refer to.
    pub fn images(&self) -> Markup {
        html! {
            svg.images aria-hidden="true" { @for (id, image) in self.images.borrow().iter() {
                @if let Some(Image { address, is_stretched }) = image {
                    symbol id=(id) { image href=(address) width="100%" height="100%" preserveAspectRatio=[is_stretched.then_some("none")] {} }
                }
            } }
        }
    }
}
