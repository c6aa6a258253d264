//! Campaigns on the open table, played through the crate's public interface.

mod audit;
mod battles;
mod bots;
mod cards;
mod dice;
mod disputes;
mod fair_play;
mod fog;
mod friends;
mod house_rules;
mod materials;
mod promises;
mod properties;
mod random;
mod rulesets;
mod rulings;
mod scenarios;
mod scripted_games;
mod support;
mod table;
mod umpire;
