//! Finding what a cell names, by its id or by what people call it.

use std::collections::BTreeMap;

use crate::table::Map;
use crate::text::{fold, listed, nearest, no_such, slug};
use crate::{Id, SeatId};

#[derive(Default)]
pub(super) struct Lookup {
    by_key: BTreeMap<String, Vec<Id>>,
    spellings: Vec<String>,
}

fn key(name: &str) -> String {
    Some(fold(&slug(name))).filter(|key| !key.is_empty()).unwrap_or(name.into())
}

impl Lookup {
    pub fn of_players(seats: &[(&SeatId, &str)]) -> Lookup {
        let mut players = Lookup::default();
        seats.iter().for_each(|(id, name)| players.add(id, name));
        for (id, first) in seats.iter().filter_map(|(id, name)| Some((id, name.split_once(' ')?.0))) {
            if seats.iter().all(|(id, name)| key(id) != key(first) && key(name) != key(first)) {
                players.add(id, first);
            }
        }
        players
    }

    pub fn of_places(map: &Map) -> Lookup {
        let mut places = Lookup::default();
        map.ids().for_each(|id| places.add(id, map.name(id)));
        places
    }

    pub fn add(&mut self, id: &str, name: &str) {
        for spelling in [id, name] {
            let ids = self.by_key.entry(key(spelling)).or_default();
            ids.extend((!ids.iter().any(|known| known == id)).then(|| id.into()));
        }
        self.spellings.push(name.into());
    }

    pub fn has_one_like(&self, typed: &str) -> bool {
        nearest(typed, &self.spellings).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    /// A spreadsheet drops the first zero of a hex such as `0304`.
    pub fn all(&self, typed: &str) -> &[Id] {
        let padded = || self.by_key.get(&format!("{:0>4}", typed.parse::<u16>().ok()?));
        self.by_key.get(&key(typed)).or_else(padded).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, what: &str, typed: &str) -> Result<Id, String> {
        match self.all(typed) {
            [] => Err(no_such(what, typed, &self.spellings)),
            [only] => Ok(only.clone()),
            several => several
                .iter()
                .find(|id| *id == typed)
                .cloned()
                .ok_or_else(|| format!("the {what} `{typed}` could be any of {}; say which", listed(several))),
        }
    }
}
