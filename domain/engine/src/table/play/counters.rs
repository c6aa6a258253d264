//! Tracks and sealed rounds.

use crate::record::only;
use crate::table::{Attribute, DecisionContext, Table, TableEvent, Track};
use crate::text::fold;
use crate::{Id, Rejection, SeatId, Verdict};

impl DecisionContext {
    pub(super) fn adjust_within_bounds(
        &mut self,
        track: Id,
        by: i64,
        player: Option<SeatId>,
        label: Option<String>,
    ) -> Verdict {
        self.change_track(track, |_, was| Ok(was.saturating_add(by)), "by", player, label)
    }

    pub(super) fn set_track(
        &mut self,
        track: Id,
        to: &Attribute,
        player: Option<SeatId>,
        label: Option<String>,
    ) -> Verdict {
        // A box may be called by a number, such as a year.
        let value =
            |spec: &Track, _| match (spec.boxes.iter().position(|it| fold(it) == fold(&to.to_string())), to.number()) {
                (Some(place), number) if number.is_none_or(|it| it >= 0) => Ok(spec.bounds().0 + place as i64),
                (_, Some(number)) => Ok(number),
                _ if spec.boxes.is_empty() => Err(Rejection::refused("unknown_box", format!("`{to}` is no number"))),
                _ => Err(Rejection::unknown("unknown_box", "box", &to.to_string(), &spec.boxes)),
            };
        self.change_track(track, value, "to", player, label)
    }

    /// `value` gives the new value from the old, and `field` is where it came from.
    fn change_track(
        &mut self,
        track: Id,
        value: impl FnOnce(&Track, i64) -> Verdict<i64>,
        field: &str,
        player: Option<SeatId>,
        label: Option<String>,
    ) -> Verdict {
        let tracks = &self.table().tracks;
        let spec = &tracks
            .get(&track)
            .ok_or_else(|| Rejection::unknown("unknown_track", "track", &track, tracks.keys()).at("track"))?
            .clone();
        let player = match (spec.shared, player) {
            (true, None) => None,
            (true, Some(_)) => {
                return Err(
                    Rejection::refused("shared_track", format!("`{track}` is shared; leave out `player`")).at("player")
                );
            }
            (false, player) => Some(self.seat_for(player, "player")?.ok_or_else(|| {
                Rejection::refused("no_player", format!("each player has their own `{track}`; name the `player`"))
                    .at("player")
            })?),
        };
        let audience = self.table().track_audience(&track, player.as_ref());
        if let Some(seats) = &audience {
            if player.is_none() && !self.sender.moderates() {
                return Err(Rejection::forbidden("moderator_only", format!("only the moderator keeps `{track}`")));
            }
            self.keep_secret(seats);
            self.look_at_side_of(player.as_ref())?;
        }
        let was = self.table().track(&track, player.as_deref().unwrap_or_default());
        let (to, (min, max)) = (value(spec, was).map_err(|error| error.at(field))?, spec.bounds());
        let by = to.saturating_sub(was);
        if !(min..=max).contains(&to) {
            let bound =
                if to < min { format!("below {}", spec.show(min)) } else { format!("above {}", spec.show(max)) };
            let detail =
                format!("`{track}` stands at {}, and cannot go {bound}; {by:+} would make it {to}", spec.show(was));
            return Err(Rejection::refused("out_of_bounds", detail).at(field));
        }
        self.emit_to(audience, TableEvent::Adjusted { track, player, by, to, label });
        Ok(())
    }

    pub(super) fn add_track(&mut self, track: Id, spec: Track) -> Verdict {
        if self.table().tracks.contains_key(&track) {
            return Err(Rejection::conflict("track_taken", format!("there is already a track `{track}`")).at("track"));
        }
        if self.table().tracks.len() >= Table::MAX_TRACKS {
            return Err(Rejection::refused(
                "too_many_tracks",
                format!("a campaign has at most {} tracks", Table::MAX_TRACKS),
            ));
        }
        if let Some((field, detail)) = spec.fault() {
            return Err(Rejection::refused("out_of_bounds", detail).at(field));
        }
        self.emit(TableEvent::TrackAdded { track, spec });
        Ok(())
    }

    pub(super) fn seal_round(&mut self, round: Id, text: String) -> Verdict {
        self.keep_secret([]);
        let player = self.sender.seat().cloned();
        let player =
            player.ok_or_else(|| Rejection::refused("no_player", "orders are a player's; say whose with `as`"))?;
        if self.table().rounds.get(&round).is_some_and(|round| round.unsealed) {
            let detail = format!("round `{round}` has been unsealed; seal orders for a new round");
            return Err(Rejection::refused("round_unsealed", detail).at("round"));
        }
        if self.table().rounds.get(&round).is_some_and(|round| round.closed) {
            let detail = format!("time has run out on round `{round}`; seal orders for a new round");
            return Err(Rejection::refused("round_closed", detail).at("round"));
        }
        self.emit(TableEvent::Sealed { round: round.clone(), player: player.clone() });
        self.emit_to(only([&player]), TableEvent::SealedText { round, player, text });
        self.open_full_rounds()
    }

    /// With no moderator, a round opens on its last seal.
    pub fn open_full_rounds(&mut self) -> Verdict {
        let table = self.table();
        let open = table.open_rounds().into_iter().filter(|_| table.is_unmoderated);
        let full = open.filter(|(_, round)| table.playing().all(|seat| round.sealed.contains(seat)));
        full.map(|(id, _)| id.clone()).collect::<Vec<_>>().iter().try_for_each(|id| self.unseal_round(id))
    }

    pub fn unseal_round(&mut self, id: &Id) -> Verdict {
        let rounds = &self.table().rounds;
        let round = match rounds.get(id) {
            Some(round) if !round.unsealed => round,
            Some(_) => {
                return Err(
                    Rejection::refused("round_unsealed", format!("round `{id}` is unsealed already")).at("round")
                );
            }
            None => {
                let sealed = rounds.iter().filter(|(_, round)| !round.unsealed).map(|(id, _)| id);
                return Err(Rejection::unknown("unknown_round", "sealed round", id, sealed).at("round"));
            }
        };
        round.sealed.iter().try_for_each(|seat| self.look_at(seat))?;
        self.emit(TableEvent::Unsealed { round: id.clone(), texts: round.texts.clone() });
        Ok(())
    }
}
