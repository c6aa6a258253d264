//! What a seat may do now, with its real choices.

use std::collections::BTreeSet;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Sample, capital};

use super::combat::attack::YELLOW_CARDS;
use super::combat::piles::INFLUENCE_CAP;
use super::flow::Phase;
use super::hand::{Hand, Red};
use crate::model::{
    Answer, Arranging, Attacks, CardChoice, Combat, CombatKind, Command, Leaning, Orders, Private, Reaction, Side,
    Stance, Step,
};
use crate::{Board, FOREIGN, GOLD};

/// More would not fit a line. Any surplus that is left goes as usual.
const MAX_EXAMPLE_DISCARDS: usize = 3;

pub(crate) fn list(board: &Board, seat: &SeatId, private: &Private) -> Vec<Action> {
    let offers = Offers { board, seat, hand: Hand::seen(board, seat, private) };
    let mut actions = match &board.state.combat {
        Some(combat) => {
            offers.in_combat(combat).into_iter().map(|action| Action { place: combat.town.clone(), ..action }).collect()
        }
        None if board.mover() == Some(seat) => offers.moves(),
        None if board.phase() == Some(Phase::Politics) => vec![
            Action::new(&Command::Vote { stance: Stance::War }, "Vote in secret for war or peace")
                .choice("stance", [Stance::War, Stance::Peace])
                .terms([("War", &board.rules.war), ("Peace", &board.rules.peace)].map(|(name, season)| {
                    let unlimited = match board.readings.attacks {
                        Attacks::Unlimited => "any number of attacks",
                        Attacks::OncePerTown => "an attack from each town",
                    };
                    let attacks = season.attacks.map_or(unlimited.into(), |most| counted(most, "attack"));
                    format!("{name} deals {} cards each, and allows {attacks}.", season.cards)
                })),
        ],
        None if board.buyer() == Some(seat) => {
            let purchase = offers.purchase("Buy cards and walls");
            let purchase = purchase.term("To choose your defence hand, put `arrange defence CARDS` above the `buy`.");
            vec![purchase, offers.arranging().optional()]
        }
        None if board.buyer().is_some() => vec![offers.arranging().optional()],
        None if board.phase() == Some(Phase::Purchases) => vec![offers.arranging()],
        None => Vec::new(),
    };
    if !board.table.awaits(seat) {
        actions = actions.into_iter().map(Action::optional).collect();
    }
    actions.extend(
        offers.early(private).into_iter().chain(offers.housekeeping(private.standing.general())).map(Action::optional),
    );
    actions
}

struct Offers<'a> {
    board: &'a Board<'a>,
    seat: &'a SeatId,
    hand: Hand,
}

impl Offers<'_> {
    fn purchase(&self, summary: &str) -> Action {
        let Offers { board, seat, .. } = *self;
        let counts: Vec<u32> =
            (0..=board.rules.hand_limit.min(50)).filter(|n| board.cost(seat, *n, None, &[]).is_ok()).collect();
        let towns = || board.towns_of(seat).into_iter();
        let castles: Vec<_> = towns().filter(|town| board.cost(seat, 0, Some(town), &[]).is_ok()).collect();
        let fortresses: Vec<_> = towns().filter(|town| board.cost(seat, 0, None, &[(*town).clone()]).is_ok()).collect();
        let prices = board.rules.prices_for(board.table.seats.len());
        let walls = |castle: Option<&&AreaId>, fortress: Option<&&AreaId>, summary: &str| {
            let order = Command::Buy {
                cards: 0,
                castle: castle.copied().cloned(),
                fortresses: Vec::from_iter(fortress.copied().cloned()),
            };
            castle.or(fortress).map(|_| Sample::new(&order, summary))
        };
        let terms = format!(
            "You have {} gold. A card costs {}, a castle {}, and a fortress on a castle {}. Put all in one `buy`.",
            board.table.track(GOLD, seat),
            prices.card,
            prices.castle,
            prices.fortress
        );
        let example = Command::Buy { cards: counts.get(1).copied().unwrap_or(0), castle: None, fortresses: Vec::new() };
        let no_walls = castles.is_empty() && fortresses.is_empty();
        let at_price =
            |towns: &[&AreaId], price| towns.iter().map(|town| Choice::new(town).price(price)).collect::<Vec<_>>();
        Action::new(&example, summary)
            .options("cards", counts.iter().map(|count| Choice::new(count).price(count * prices.card)))
            .options("castle", at_price(&castles, prices.castle))
            .options("fortresses", at_price(&fortresses, prices.fortress))
            .label("cards", "Battle cards")
            .label("castle", "A castle in")
            .label("fortresses", "Fortresses in")
            .budget(board.table.track(GOLD, seat), "gold")
            .variants(walls(castles.first(), None, &format!("Castle, {} gold", prices.castle)))
            .variants(walls(None, fortresses.first(), &format!("Fortress, {} gold", prices.fortress)))
            .term(terms)
            .term("`buy nothing` keeps your gold.")
            .terms(no_walls.then(|| "You lack the gold or the town for a castle or a fortress.".into()))
            .choice("cards", counts)
            .choice("castle", castles)
            .choice("fortresses", fortresses)
    }

    fn arranging(&self) -> Action {
        let Offers { board, seat, hand } = self;
        let (discards, yellow) = (board.usual_discards(seat, hand), hand.yellow(board));
        let defence: Vec<CardId> = yellow.iter().filter(|card| !discards.contains(card)).take(1).cloned().collect();
        let example = Command::Arrange {
            discard: board.kinds(&discards[..discards.len().min(MAX_EXAMPLE_DISCARDS)]),
            defence: board.kinds(&defence),
        };
        let may_go = if discards.is_empty() { Vec::new() } else { hand.attack_first() };
        let summary = match discards.len() {
            0 => "Choose your defence hand".into(),
            _ => format!("Discard down to {} cards, and choose your defence hand", board.rules.hand_limit),
        };
        Action::new(&example, summary).choice("discard", board.kinds(&may_go)).choice("defence", board.kinds(&yellow))
    }

    fn moves(&self) -> Vec<Action> {
        let mut actions = if self.board.expansion_is_open().is_ok() { self.expansions() } else { Vec::new() };
        let warning = (!actions.is_empty()).then_some("Once you attack, you can take no free town this turn.");
        actions.extend(self.attack().into_iter().map(|attack| attack.forfeits(warning)));
        actions.push(Action::new(&Command::EndTurn {}, "End your turn"));
        actions
    }

    fn expansions(&self) -> Vec<Action> {
        let Offers { board, seat, .. } = *self;
        let (by_road, by_sea) = (board.free_by_road(seat), board.free_by_sea(seat));
        let towns: Vec<AreaId> = by_road.iter().copied().take(board.most_expansions(seat, false)).cloned().collect();
        let mut actions = Vec::new();
        if !towns.is_empty() {
            let example = Command::Expand { towns, from: None };
            actions.push(
                Action::new(
                    &example,
                    format!(
                        "Before any attack, take up to {} {}",
                        counted(board.most_expansions(seat, false) as u32, "free town"),
                        if board.towns_of(seat).is_empty() { "anywhere, as you have none" } else { "by road" }
                    ),
                )
                .choice("towns", by_road)
                .between("towns", 1, board.most_expansions(seat, false) as u32)
                .subject("towns")
                .target("towns")
                .omit(&["from"]),
            );
        }
        if let Some((to, from)) = by_sea.first().filter(|_| board.most_expansions(seat, true) > 0) {
            let example = Command::Expand { towns: vec![(*to).clone()], from: Some((*from).clone()) };
            let ports = by_sea.iter().map(|(to, _)| to);
            actions.push(
                Action::new(&example, "Take a free port by sea")
                    .choice("towns", ports)
                    .choice("from", [from])
                    .between("towns", 1, 1)
                    .subject("towns"),
            );
        }
        actions
    }

    /// One action for each town that can attack, so that any of its choices is legal.
    fn attack(&self) -> Vec<Action> {
        let Offers { board, seat, hand } = self;
        let Some(best) = hand.attack.last_chunk::<YELLOW_CARDS>() else { return Vec::new() };
        let targets = board.targets(seat);
        let from_one_town = targets.chunk_by(|one, other| one.0 == other.0).map(|pairs| {
            let (from, to) = (pairs[0].0.clone(), pairs[0].1.clone());
            let example = Command::Attack { from: from.clone(), to, cards: board.kinds(best), influence: 0 };
            let action = Action::new(&example, format!("Attack from {} with two yellow cards", board.name(&from)));
            let defended = |(_, town): &(&AreaId, &AreaId)| {
                let defence = board.rules.defence.of(board.walls(town)) + board.mountain_bonus(town);
                match board.table.owner_of(town).is_some_and(|owner| owner == FOREIGN) {
                    true => format!("{} (defence {})", board.name(town), defence + i64::from(board.rules.foreign_card)),
                    false => format!("{} (defence {defence} and a card)", board.name(town)),
                }
            };
            let action = action
                .unlisted(&["to"])
                .term(format!("Targets: {}", pairs.iter().map(defended).collect::<Vec<_>>().join(", ")));
            self.pile_choices(action, &hand.attack, None)
                .options("to", pairs.iter().map(|pair| Choice::new(pair.1).label(defended(pair))))
                .subject("from")
                .target("to")
                .choice("from", [from])
                .choice("to", pairs.iter().map(|it| it.1))
        });
        from_one_town.collect()
    }

    fn pile_choices(&self, action: Action, yellow: &[CardId], combat: Option<&Combat>) -> Action {
        let board = self.board;
        let red = Red::ALL.into_iter().filter(|red| board.may_seal(*red, combat).is_ok());
        let held = red.filter(|red| red.among(&self.hand.red, &board.table.cards).is_some());
        let (yellow, red): (_, Vec<_>) = (board.kinds(yellow), held.map(|red| CardId::from(red.id())).collect());
        let needed = if combat.is_some() { 1 } else { YELLOW_CARDS as u32 };
        let options = yellow.iter().map(|card| Choice::new(card).among("yellow", needed));
        let options: Vec<Choice> = options.chain(red.iter().map(Choice::new)).collect();
        let most = board.most_influence(self.seat);
        let influence = (most > 0).then(|| format!("Add `influence {most}`, or less, to raise your total."));
        action
            .omit(if most == 0 { &["influence"] } else { &[] })
            .options("cards", options)
            .choice("cards", yellow.iter().chain(&red))
            .choice("influence", 0..=most)
            .unlisted(&["influence"])
            .terms(influence)
    }

    fn in_combat(&self, combat: &Combat) -> Vec<Action> {
        let Offers { board, seat, hand } = self;
        let title = board.title(combat);
        match combat.step {
            Step::Piles if combat.to_lay().contains(seat) => {
                let cards = board.kinds(&board.standing_pile(combat, seat, hand, &Orders::default()).cards);
                let example = match combat.kind {
                    CombatKind::Attack => Command::Defend { cards, influence: 0 },
                    CombatKind::BigBattle | CombatKind::NavalEngagement => Command::Commit { cards, influence: 0 },
                };
                let action = Action::new(&example, format!("Seal your pile for {title}"));
                vec![self.pile_choices(action, &hand.yellow(board), Some(combat))]
            }
            Step::Appeal if !combat.is_principal(seat) => {
                let most = board.influence_of(seat).min(INFLUENCE_CAP);
                let example = Command::Ally { side: Some(Side::Defence), influence: most.min(1) };
                let action = Action::new(&example, format!("Help a side in {title}, or stay out with 0"));
                let sides = [(Side::Attack, "attacks", &combat.attacker), (Side::Defence, "defends", &combat.defender)];
                let sides =
                    sides.map(|(side, does, seat)| Choice::new(side).label(format!("{}, who {does}", capital(seat))));
                let action = action.options("side", sides).choice("side", [Side::Attack, Side::Defence]);
                vec![action.choice("influence", 0..=most)]
            }
            Step::SignOfGod | Step::Retreat if combat.loser() == Some(seat) => vec![self.reaction(combat, &title)],
            _ => Vec::new(),
        }
    }

    fn reaction(&self, combat: &Combat, title: &str) -> Action {
        let (choices, savable) = (self.board.reactions(combat, self.seat), self.board.savable(combat, self.seat));
        Action::new(&Command::React { with: choices[0], save: None }, format!("You are losing {title}: react or pass"))
            .choice("with", choices)
            .choice("save", self.board.kinds(&savable))
    }

    /// Orders that would be filed.
    fn early(&self, private: &Private) -> Vec<Action> {
        let Offers { board, seat, .. } = *self;
        let (now, mut actions) = (&board.state.this_turn, Vec::new());
        if !private.filed.is_empty() {
            actions.push(Action::new(&Command::CancelFiled {}, "Take back your filed orders"));
        }
        if !now.bought.contains(seat) && board.buyer() != Some(seat) {
            let purchase = self.purchase("File your purchases, to be made after the vote");
            let is_filed = private.filed.iter().any(|order| matches!(order, Command::Buy { .. }));
            let is_asked = private.standing.general().arrange == Some(Arranging::Ask);
            let purchase = purchase.terms((!is_asked).then(|| {
                "To choose your defence hand once the cards are dealt, also send `standing arrange ask`.".into()
            }));
            actions.push(if is_filed { purchase } else { purchase.early() });
        }
        if now.bought.contains(seat) && !now.finished.contains(seat) && board.mover() != Some(seat) {
            let filed =
                |action: Action| Action { summary: format!("File for your turn: {}", action.summary), ..action };
            let end = Action::new(&Command::EndTurn {}, "End your turn");
            actions.extend(self.expansions().into_iter().chain([end]).map(filed));
        }
        actions
    }

    fn housekeeping(&self, in_force: &Orders) -> Vec<Action> {
        let rivals: BTreeSet<&SeatId> = self.board.table.seats.iter().filter(|other| *other != self.seat).collect();
        let orders = Orders { defend: Some(CardChoice::Usual), defend_influence: Some(1), ..Orders::default() };
        let standing = Command::Standing { town: None, against: None, clear: false, orders };
        let mut actions = vec![
            Action::new(&standing, "Say how you defend, and whether you ally")
                .term("`standing defend ask` has you asked each time.")
                .choice("town", self.board.map.ids())
                .choice("against", &rivals)
                .blank()
                .options(
                    "defend",
                    [
                        Choice::new(CardChoice::Ask).label("Ask me each time"),
                        Choice::new(CardChoice::Usual).label("Play the best card of my defence hand"),
                        Choice::new(CardChoice::Highest).label("Play my highest card"),
                        Choice::new(CardChoice::Lowest).label("Play my lowest card"),
                    ],
                )
                .label("defend", "When a town of mine is attacked")
                .label("defend_influence", "Influence to add in defence")
                .options(
                    "ally",
                    [
                        Choice::new(Answer::Ask).label("Ask me whom to help"),
                        Choice::new(Answer::Yes).label("Help as I have pledged"),
                        Choice::new(Answer::No).label("Stay out"),
                    ],
                )
                .label("ally", "When others fight")
                .initial("defend", in_force.defend)
                .initial("defend_influence", in_force.defend_influence)
                .initial("ally", in_force.ally),
            Action::new(&Command::CallAllies { text: "Who stands with me?".into() }, "Ask for allies"),
        ];
        actions.extend(rivals.first().map(|rival| {
            let pledge =
                Command::Pledge { leaning: Leaning::Against, player: (*rival).clone(), influence: 1, town: None };
            Action::new(&pledge, "Pledge influence for or against a player, in each of their combats")
                .choice("player", &rivals)
                .choice("influence", 0..=INFLUENCE_CAP)
        }));
        actions
    }
}

impl Board<'_> {
    /// What the loser can do now, the most promising first. Passing is always among them.
    pub(crate) fn reactions(&self, combat: &Combat, loser: &SeatId) -> Vec<Reaction> {
        let has = |red| self.reaction_card(combat, loser, red).is_some();
        let sign = (combat.step == Step::SignOfGod && has(Red::SignOfGod)).then_some(Reaction::SignOfGod);
        let retreat = (has(Red::Retreat) && !self.savable(combat, loser).is_empty()).then_some(Reaction::Retreat);
        sign.into_iter().chain(retreat).chain([Reaction::Pass]).collect()
    }
}
