//! The small words of English that tell a sentence from an order. Each list holds keys, so `I'll` is `ill`.

use super::tokens::{is_blank, key};

#[derive(Clone, Copy)]
pub(super) struct Words(&'static str);

/// These stand in orders and in sentences alike.
pub(super) const NEUTRAL: Words = Words(
    "a again against all also an and another any as at away back both by can could down each for from going gonna i id ill im \
     in into just let lets like me more my new next no now of off ok okay on one onto or out over please pls ps shall so \
     some thank thanks the then this to too toward towards until up using via vs w want when will wish with would yes",
);
/// These speak to a person, or of something that is not named.
pub(super) const CONVERSATIONAL: Words = Words(
    "about always anyone anything are arent be because been before being but cant did didnt do does doesnt dont ever \
     everyone everything had has have havent he her here hes him his how if is isnt it its ive never not our really \
     she should someone something than that thats their them there theres these they theyre those us very was wasnt \
     we well were weve what whatever whats where which while who why wont you youll your youre yours yourself \
     yourselves youve",
);
/// What people write in place of an order's verb.
pub(super) const OTHER_VERBS: Words = Words(
    "add advance assault build buy charge chuck construct deal delete deploy disband drop finish finished fire flip go grab \
     hand hire hit hold init invade kill look make march mv occupy pass pay pick pull purchase put raise raze recruit \
     reroll retreat scrap send shift shuffle side spend steal subtract support take tell throw toss train undo use whisper",
);
/// What an order may be about in any game.
pub(super) const GAME_NOUNS: Words = Words(
    "board card cards deck dice die hand hex minus move order orders phase piece plus round sided table turn unit",
);
/// No sentence ends with one of these.
pub(super) const NEVER_LAST: Words =
    Words("a an and because but dont every i id if ill im ive my nor of or our than the their unless whether your");
/// Few sentences end with one of these, and a verb often follows.
pub(super) const RARELY_LAST: Words = Words(
    "all also always am are as at be been being better both by can cannot cant could did didnt do does for from get \
     gets got had has have he in into is just lets may might must nearly never not on please rather shall she should \
     simply that then they to us was we were when will with wont would you",
);
/// After `say`, these go on with a sentence: "say no more", "say what you like".
pub(super) const AFTER_SAY: Words = Words(
    "a about again all an any anything anyone as bye cheese everything farewell for goodbye goodnight her him his how if \
     in it its less me more much my no nothing nowt of one our please so something sorry such thank thanks that the \
     them there these they this those uncle what whatever when where whether which who why yes you your",
);
/// These make an order depend on something that the ledger cannot judge.
pub(super) const CONDITIONS: Words = Words("assuming but except if only otherwise provided providing unless");
/// An order may go on with one of these.
pub(super) const CONNECTIVES: Words = Words("against and at by for from in into on to via with");
pub(super) const PRIVACY: Words = Words(
    "confidence confidential confidentially covertly dm hidden pm private privately psst quietly seal sealed sealing \
     secret secretly secrets whisper",
);
pub(super) const NEGATIONS: Words = Words("arent isnt neednt never no nor not nothing without");
pub(super) const PRAISE: Words = Words("bold brilliant clever congratulations cunning good great lovely nice sneaky");
/// A verb follows one of these, however short the line that it ends.
pub(super) const AUXILIARIES: Words =
    Words("almost am are be been can could is may might must nearly rather shall should was were will would");
pub(super) const GREETINGS: Words =
    Words("attention attn dear dearest for greetings hallo hello hey hi in just my oi only re to yo");
const SIGN_OFFS: Words = Words(
    "best bye cheers ciao goodluck kindregards later manythanks regards seeyou sentfrom sincerely ta takecare \
     thanks thankyou thx yours",
);

impl Words {
    pub fn has(self, key: &str) -> bool {
        self.0.split(' ').any(|word| word == key)
    }
}

/// The keys of a text's words, without the marks around them.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = String> {
    let bare = text.split(is_blank).map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    bare.filter(|word| !word.is_empty()).map(key)
}

/// The words of a sentence, or of a part of one that brackets or dashes set off.
pub(super) struct Clause {
    pub words: Vec<String>,
}

impl Clause {
    pub fn of(text: &str) -> Clause {
        Clause { words: words(text).collect() }
    }

    /// Whether it has any of these words or phrases, which commas part.
    pub fn has(&self, phrases: &str) -> bool {
        phrases.split(", ").any(|phrase| {
            self.words
                .windows(phrase.split(' ').count())
                .any(|run| run.iter().map(String::as_str).eq(phrase.split(' ')))
        })
    }
}

pub(super) fn clauses(text: &str) -> impl Iterator<Item = Clause> {
    let parts = text.split(['(', ')', '[', ']', '.', '!', '?', '—', '–', '\n']);
    parts.map(Clause::of).filter(|clause| !clause.words.is_empty())
}

/// The close of a letter.
pub(super) fn is_sign_off(line: &str) -> bool {
    let words: Vec<String> = words(line).take(6).collect();
    (1..6).contains(&words.len()) && (SIGN_OFFS.has(&words[0]) || SIGN_OFFS.has(&words[..2.min(words.len())].concat()))
}

pub(super) fn ends_sentence(line: &str) -> bool {
    line.trim_end_matches(['"', '”', '’', '\'', ')']).ends_with(['.', '!', '?', '…', '。', '！', '？'])
}

pub(super) fn starts_small(line: &str) -> bool {
    line.starts_with(char::is_lowercase)
}
