//! The seats of a new campaign, from the form's rows of players.

use ledger_engine::decide::NewSeat;
use ledger_engine::text::{ascii_slug, fold};

use crate::console::prelude::*;

const MAX_SHORT_NAME_BYTES: usize = 24;

struct Row {
    name: Option<String>,
    email: Option<String>,
    id: Option<String>,
    handle: Option<String>,
}

/// `seats` are those that the scenario file names. A row takes the one that it names, or else the first that is left.
pub fn seats(fields: &Fields, mut seats: Vec<NewSeat>) -> Verdict<Vec<NewSeat>> {
    let (mut free, mut others): (Vec<usize>, Vec<Row>) = ((0..seats.len()).collect(), Vec::new());
    for row in rows(fields)? {
        match free.iter().position(|index| row.names(&seats[*index])) {
            Some(place) => row.take(&mut seats[free.remove(place)]),
            None => others.push(row),
        }
    }
    let mut taken: Vec<String> = fields.all("seat").map(fold).chain(seats.iter().map(|seat| fold(&seat.id))).collect();
    let mut free = free.into_iter();
    for row in others {
        if row.id.is_none()
            && let Some(index) = free.next()
        {
            row.take(&mut seats[index]);
            continue;
        }
        let Row { name, email, id, handle } = row;
        let id = id.unwrap_or_else(|| short_name(name.as_deref().unwrap_or_default(), &taken));
        let refusal = |why| {
            Rejection::refused("invalid_id", why).introduced(&format!("{}’s short name", name.as_ref().unwrap_or(&id)))
        };
        let seat = Id::parse(&id).map_err(refusal)?.into();
        taken.push(fold(&id));
        seats.push(NewSeat { id: seat, name, email, handle, bot: false });
    }
    Ok(seats)
}

/// Those that are not empty.
fn rows(fields: &Fields) -> Verdict<Vec<Row>> {
    let mut rows = Vec::new();
    let handles = fields.all("handle").chain(std::iter::repeat(""));
    for (name, email, id, handle) in
        itertools::izip!(fields.all("player"), fields.all("email"), fields.all("seat"), handles)
    {
        match [name, email, id, handle].map(|text| Some(text.trim().to_owned()).filter(|text| !text.is_empty())) {
            [None, None, None, None] => {}
            [None, Some(known), None, _] | [None, None, None, Some(known)] => {
                return Err(Rejection::refused("invalid_name", format!("give `{known}` a name")));
            }
            [name, email, id, handle] => rows.push(Row { name, email, id, handle }),
        }
    }
    Ok(rows)
}

impl Row {
    fn names(&self, seat: &NewSeat) -> bool {
        match (&self.id, &self.name) {
            (Some(id), _) => fold(id) == fold(&seat.id),
            (None, Some(name)) => {
                let known = [Some(seat.id.as_str()), seat.name.as_deref()];
                known.into_iter().flatten().any(|it| fold(it) == fold(name))
                    || fold(&short_name(name, &[])) == fold(&seat.id)
            }
            (None, None) => false,
        }
    }

    /// An address or a handle in the file may be another person's, so it does not stay.
    fn take(self, seat: &mut NewSeat) {
        (seat.name, seat.email, seat.handle) = (self.name.or(seat.name.take()), self.email, self.handle);
    }
}

/// The first word of a name, or failing that the whole of it, or that with a number. `taken` holds folded ids.
pub fn short_name(name: &str, taken: &[String]) -> String {
    let mut whole = Some(ascii_slug(name)).filter(|slug| !slug.is_empty()).unwrap_or("player".into());
    whole.truncate(MAX_SHORT_NAME_BYTES);
    let first = whole.split('-').next().unwrap_or_default().to_owned();
    let is_free = |id: &String| !taken.contains(&fold(id)) && !Actor::from(fold(id)).moderates() && id != "observer";
    let numbered = (2_u64..).map(|number| format!("{whole}-{number}"));
    [first, whole.clone()].into_iter().chain(numbered).find(is_free).expect("numbers never run out")
}
