//! Pieces and areas.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::record::{Entry, Reader};
use crate::table::state::merge;
use crate::table::{Attribute, DecisionContext, Piece, Table, TableCommandKind, TableEvent};
use crate::text::listed;
use crate::{Actor, AreaId, Id, PieceId, Rejection, SeatId, Verdict};

type Changes = BTreeMap<Id, Option<Attribute>>;

pub(super) struct PieceChange {
    pub kind: Option<Id>,
    pub owner: Option<SeatId>,
    pub count: Option<u32>,
    pub attributes: Changes,
    pub secrets: Changes,
}

impl DecisionContext {
    pub(super) fn place_new(&mut self, name: &PieceId, mut spec: Piece, is_neutral: bool) -> Verdict {
        if is_neutral && (spec.owner.is_some() || spec.secret || !spec.secrets.is_empty()) {
            return Err(Rejection::refused("neutral", "a neutral marker has no owner and no secrets").at("neutral"));
        }
        spec.owner = if is_neutral { None } else { self.seat_for(spec.owner, "owner")? };
        self.place_named(name, spec)
    }

    pub(super) fn place_named(&mut self, name: &PieceId, mut spec: Piece) -> Verdict {
        let has_fog = self.table().sides.has_fog;
        spec.secret |= has_fog;
        if spec.secret || !spec.secrets.is_empty() {
            self.keep_to_side(spec.owner.as_ref());
        }
        Table::check_piece_name(name).map_err(|detail| Rejection::malformed("invalid_field", detail).at("piece"))?;
        self.setting().map.place(&spec.at).map_err(|error| error.at("at"))?;
        // The moderator knows every name that is taken.
        let is_plain = !spec.secret || has_fog && self.sender.seat().is_none();
        let id = if is_plain { name.clone() } else { Table::secret_id(spec.owner.as_ref(), name) };
        self.place_as(&id, spec)
    }

    pub(super) fn place_as(&mut self, id: &PieceId, spec: Piece) -> Verdict {
        if spec.secret {
            self.look_at_side_of(spec.owner.as_ref())?;
        }
        self.check_unused(id, &spec)?;
        // Counting others' secret pieces would tell how many there are.
        let counted = self.table().pieces.values().filter(|piece| !piece.secret || piece.owner == spec.owner);
        if self.table().pieces.len() >= Table::MAX_PIECES && counted.count() >= Table::MAX_PIECES {
            let detail = format!("the table holds at most {} pieces; give one a `count` instead", Table::MAX_PIECES);
            return Err(Rejection::refused("too_many_pieces", detail));
        }
        self.place(id, spec);
        Ok(())
    }

    /// An id names one piece for good, so that no order played again finds a new target. A piece whose placing was
    /// voided may be placed anew, since it is the same piece.
    fn check_unused(&self, id: &PieceId, spec: &Piece) -> Verdict {
        let is_another = |(kind, owner): &(Id, Option<SeatId>)| (kind, owner) != (&spec.kind, &spec.owner);
        let detail = if self.table().pieces.contains_key(id) {
            format!("there is already a piece `{id}`; choose another id")
        } else if self.table().has_had(id)
            || !self.own_names.contains(id) && self.decided.names.get(id).is_some_and(is_another)
        {
            format!("`{id}` was another piece earlier in this campaign, and ids are never reused; choose another")
        } else {
            return Ok(());
        };
        Err(Rejection::conflict("piece_taken", detail).at("piece"))
    }

    pub(super) fn move_own(&mut self, name: &PieceId, to: &AreaId) -> Verdict {
        let piece = self.own_piece_in_private(name)?;
        self.setting().map.place(to).map_err(|error| error.at("to"))?;
        self.move_piece(&piece, to);
        Ok(())
    }

    pub(super) fn change_own(&mut self, name: &PieceId, change: PieceChange) -> Verdict {
        let PieceChange { kind, owner, count, attributes, secrets } = change;
        let piece = self.own_piece_in_private(name)?;
        let was = self.table().pieces[&piece].clone();
        if let Some(owner) = &owner {
            self.table().seat(owner).map_err(|error| error.at("owner"))?;
            if was.secret && !self.table().sides.is_screened {
                return Err(
                    Rejection::refused("secret_piece", "`reveal` a secret piece before it changes sides").at("owner")
                );
            }
        }
        let (openly, handed_over) = (kind.is_some() || count.is_some() || !attributes.is_empty(), owner.is_some());
        if !openly && !handed_over && secrets.is_empty() {
            let detail = "say what changes: `kind`, `owner`, `count`, `attributes` or `secrets`";
            return Err(Rejection::malformed("invalid_field", detail));
        }
        if !secrets.is_empty() && was.owner.is_none() && !self.sender.moderates() {
            return Err(
                Rejection::refused("neutral", "a neutral marker is changed openly; use `attributes`").at("secrets")
            );
        }
        if !secrets.is_empty() {
            self.keep_to_side(was.owner.as_ref());
        }
        if openly || handed_over {
            self.emit_about(&piece, |_| TableEvent::Changed { piece: piece.clone(), kind, owner, count, attributes });
        }
        // A new owner is told the secrets, whether or not there are any.
        if handed_over || !secrets.is_empty() {
            self.look_at_side_of(was.owner.as_ref())?;
            let mut all = was.secrets;
            merge(&mut all, &secrets);
            let audience = self.table().sides.audience(self.table().pieces[&piece].owner.as_ref());
            self.emit_to(audience, TableEvent::SecretsSet { piece, secrets: all });
        }
        Ok(())
    }

    /// Turns a piece over: it is `reduced` or no longer so, and each `back_NAME` changes places with `NAME`.
    pub fn flip(&mut self, name: &PieceId) -> Verdict {
        let piece = &self.table().pieces[&self.own_piece(name)?];
        let swapped = |all: &BTreeMap<Id, Attribute>| -> Changes {
            let pairs =
                all.iter().filter_map(|(back, value)| Some((back, value, Id::from(back.strip_prefix("back_")?))));
            pairs
                .flat_map(|(back, value, front)| {
                    [(back.clone(), all.get(&front).cloned()), (front, Some(value.clone()))]
                })
                .collect()
        };
        let (mut attributes, secrets) = (swapped(&piece.attributes), swapped(&piece.secrets));
        attributes.insert("reduced".into(), (!piece.is("reduced")).then_some(true.into()));
        self.change_own(name, PieceChange { kind: None, owner: None, count: None, attributes, secrets })
    }

    pub(super) fn reveal(&mut self, name: &PieceId) -> Verdict {
        let piece = self.own_piece(name)?;
        let mut spec = self.table().pieces[&piece].clone();
        self.look_at_side_of(spec.owner.as_ref())?;
        if !spec.secret && spec.secrets.is_empty() {
            return Err(Rejection::refused("nothing_to_reveal", format!("`{piece}` has no secrets")).at("piece"));
        }
        Arc::make_mut(&mut spec.attributes).append(&mut spec.secrets);
        spec.secret = false;
        self.emit(TableEvent::Revealed { piece, spec });
        Ok(())
    }

    pub(super) fn claim_for(&mut self, area: &AreaId, owner: Option<SeatId>, secret: bool) -> Verdict {
        self.setting().map.place(area).map_err(|error| error.at("area"))?;
        let owner = self.seat_for(owner, "owner")?;
        match owner {
            Some(owner) if secret => {
                self.keep_to_side(Some(&owner));
                let audience = self.table().sides.audience(Some(&owner));
                self.emit_to(audience, TableEvent::ClaimedInSecret { area: area.clone(), owner });
            }
            None if secret => {
                return Err(Rejection::refused("no_player", "name the `owner` of a secret claim").at("owner"));
            }
            owner => self.emit(TableEvent::Claimed { area: area.clone(), owner }),
        }
        Ok(())
    }

    /// Hides the command from all but its sender and those who share the secrets of `owner`.
    pub(super) fn keep_to_side(&mut self, owner: Option<&SeatId>) {
        self.keep_secret(&self.table().sides.audience(owner).unwrap_or_default());
    }

    /// As [`Self::look_at`], for a secret that the owner's side shares.
    pub(super) fn look_at_side_of(&self, owner: Option<&SeatId>) -> Verdict {
        if self.viewer.is_in(&self.table().sides.audience(owner)) { Ok(()) } else { self.look_at(&Actor::Moderator) }
    }

    pub(super) fn mark(&mut self, area: AreaId, terrain: Option<Id>, attributes: Changes) -> Verdict {
        self.setting().map.place(&area).map_err(|error| error.at("area"))?;
        if terrain.is_none() && attributes.is_empty() {
            return Err(Rejection::malformed("invalid_field", "say what changes: `terrain` or `attributes`"));
        }
        self.emit(TableEvent::Marked { area, terrain, attributes });
        Ok(())
    }

    /// A secret piece's short name can be a public piece's too, so a command played again could come to mean the other.
    pub(crate) fn check_same_piece(&self, command: &Value, original: &Entry) -> Verdict {
        let Some(name) = command["piece"]
            .as_str()
            .filter(|_| !original.command.is(TableCommandKind::Place) && *command == original.command.body())
        else {
            return Ok(());
        };
        let meant = original.events.iter().find_map(|event| event.body()["piece"].as_str().map(PieceId::from));
        match self.own_piece(&name.trim().into()) {
            Ok(found) if meant.is_some_and(|meant| meant != found) => {
                Err(Rejection::refused("unknown_piece", format!("the `{name}` that it meant is not on the table"))
                    .at("piece"))
            }
            _ => Ok(()),
        }
    }

    /// As [`Self::own_piece`], and a command about a secret piece is secret.
    pub(super) fn own_piece_in_private(&mut self, name: &PieceId) -> Verdict<PieceId> {
        let id = self.own_piece(name)?;
        if let Some(seats) = self.table().audience_of(&self.table().pieces[&id]) {
            self.keep_secret(&seats);
        }
        Ok(id)
    }

    /// The piece that the sender means and may handle. Another seat's secret piece is as unknown as one that never was.
    pub fn own_piece(&self, name: &PieceId) -> Verdict<PieceId> {
        let (pieces, seat) = (&self.table().pieces, self.sender.seat());
        let reader = seat.map_or(Reader::Moderator, |seat| Reader::Seat(seat.clone()));
        let visible =
            || pieces.iter().filter(|(_, piece)| reader.is_in(&self.table().audience_of(piece))).map(|(id, _)| id);
        let is_visible =
            |id: &PieceId| pieces.get(id).is_some_and(|piece| reader.is_in(&self.table().audience_of(piece)));
        let is_own = |id: &PieceId| pieces.get(id).is_some_and(|piece| piece.owner.as_ref() == seat);
        let secret = Table::secret_id(seat, name);
        let id = if is_own(&secret) && !is_own(name) {
            secret
        } else if is_visible(name) {
            name.clone()
        } else {
            self.look_at(&self.holder())?;
            let alike: Vec<&PieceId> =
                visible().filter(|id| id.split_once(':').is_some_and(|id| name == id.1)).collect();
            match alike[..] {
                [only] => only.clone(),
                [] => return Err(Rejection::unknown("unknown_piece", "piece", name, visible()).at("piece")),
                _ => {
                    return Err(
                        Rejection::refused("unknown_piece", format!("say which: {}", listed(alike))).at("piece")
                    );
                }
            }
        };
        match &pieces[&id].owner {
            Some(owner)
                if !self.sender.moderates() && !seat.is_some_and(|it| self.table().sides.commands(it, Some(owner))) =>
            {
                Err(Rejection::forbidden("not_yours", format!("`{id}` is {owner}'s; ask them to do it")).at("piece"))
            }
            None if !self.sender.moderates() && !self.table().is_unmoderated => {
                Err(Rejection::forbidden("not_yours", format!("`{id}` has no owner, so only the moderator handles it"))
                    .at("piece"))
            }
            _ => Ok(id),
        }
    }
}
