// Checks an export of a campaign with the browser's own cryptography, and sends nothing anywhere.

/** @typedef {[sides: number, value: number]} DiePick */
/** @typedef {{ campaign: string, seq: number, hash: string, signature: string }} Receipt */
/** @typedef {{ format: number, public_key: string, receipt: Receipt }} Header */
/** @typedef {HTMLFormElement & { elements: { record: HTMLInputElement, receipt: HTMLTextAreaElement } }} Form */

/**
 * A command or an event. Its type decides which of the other fields it has.
 * @typedef {{
 *   type: string, audience?: unknown, digest?: string, name?: string, supplied_chance?: boolean,
 *   stream?: string, anchor?: string, links?: number, seed?: string, luck?: string,
 *   picks?: DiePick[], dice?: string, faces?: number[], public_key?: string, receipt?: Receipt,
 *   scenario?: { decks?: Record<string, DeckSpec> }, base?: number, chance?: string,
 *   deck?: string, player?: string, from?: string, to?: string, on?: string, card?: string, cards?: any[],
 *   face_up?: boolean, keep?: boolean, at_random?: boolean, into?: string, place?: string, among?: number,
 *   index?: number, seq?: number, rolls?: Item[],
 * }} Item
 */

/** @typedef {{ id: string, copies?: number }} CardSpec */
/** @typedef {{ preset?: string, jokers?: number, cards?: CardSpec[] }} DeckSpec */

/**
 * @typedef {{
 *   campaign: string, seq: number, prev: string, hash: string, actor: string,
 *   command: Item, events: Item[], replays?: number, notes?: unknown,
 * }} Entry
 */

const ZERO = "0".repeat(64);
/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);
/** @param {ArrayBuffer} bytes */
const toHex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
/** @param {BufferSource} bytes */
const sha256 = async (bytes) => toHex(await crypto.subtle.digest("SHA-256", bytes));
/**
 * @param {Item[]} events
 * @param {...string} types
 */
const ofType = (events, ...types) => events.filter((event) => types.includes(event.type));
/** @param {Item[]} events */
const inPublic = (events) => events.filter((event) => !("audience" in event));
/** @param {Item[]} events */
const picksOf = (events) => ofType(events, "chance", "supplied", "kept").flatMap((event) => event.picks ?? []);

/** The record is not what an honest ledger writes. */
class Broken extends Error {}
/** Nothing can be said about the record. */
class Unchecked extends Error {}

/**
 * @param {unknown} holds
 * @param {string} otherwise
 */
function demand(holds, otherwise) {
  if (!holds) throw new Broken(otherwise);
}

/** @param {string} text */
function fromHex(text) {
  demand(/^([0-9a-f]{2})+$/.test(text), "a key, seed or signature is not lower-case hex");
  return Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));
}

/**
 * RFC 8785. JavaScript sorts keys and escapes text just as it asks.
 * @param {any} value Parsed JSON.
 * @returns {string}
 */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (typeof value === "number") {
    demand(Number.isInteger(value) && Math.abs(value) <= 2 ** 53, "it holds a number that is not a safe integer");
  }
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const fields = Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`);
  return `{${fields.join(",")}}`;
}

/** @param {Item} item */
function digestOf(item) {
  if (item.type !== "hidden") return sha256(utf8(canonical(item)));
  demand(Object.keys(item).length === 2, "a hidden item holds more than its digest");
  return item.digest;
}

/** @param {Entry} entry */
async function hashOf(entry) {
  /** @type {Omit<Entry, "command" | "events"> & { command: string, events: (Item | string)[] }} */
  const covered = { ...entry, command: await digestOf(entry.command) };
  covered.events = await Promise.all(entry.events.map(digestOf));
  delete covered.hash;
  delete covered.notes;
  return sha256(utf8(canonical(covered)));
}

/**
 * Returns a function that gives a seed's picks in turn.
 * @param {string} seed
 * @param {string} luck
 * @returns {Promise<(sides: number) => Promise<number>>}
 */
async function picker(seed, luck) {
  const key = await crypto.subtle.importKey("raw", fromHex(seed), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  let index = 0;
  return async (sides) => {
    const fair = 2n ** 64n - (2n ** 64n % BigInt(sides));
    for (;;) {
      const word = new DataView(await crypto.subtle.sign("HMAC", key, utf8(`${index++}:${luck}`))).getBigUint64(0);
      if (word < fair) return Number(word % BigInt(sides)) + 1;
    }
  };
}

/**
 * Whether each of `wanted` can have a pick to itself.
 * @template T
 * @param {T[]} wanted
 * @param {DiePick[]} picks
 * @param {(item: T, pick: DiePick) => boolean} fits
 */
function allFound(wanted, picks, fits) {
  // A three-sided pick can be read in two ways, so those are spent last.
  const left = picks.toSorted((one, other) =>
    /** @type {number} */ (/** @type {unknown} */ (one[0] === 3)) -
    /** @type {number} */ (/** @type {unknown} */ (other[0] === 3)));
  return wanted.every((item) => {
    const index = left.findIndex((pick) => fits(item, pick));
    return index >= 0 && left.splice(index, 1);
  });
}

/**
 * Returns a function that says whether a pick gives a face, in an entry with these events.
 * @param {Item[]} events
 * @returns {(face: number, pick: DiePick) => boolean}
 */
function faceReader(events) {
  const hasFudge = ofType(events, "rolled").some((roll) => /df/i.test(roll.dice));
  return (face, [sides, value]) => face === value || (hasFudge && sides === 3 && face === value - 2);
}

/**
 * Public dice are exactly the public picks. Secret dice are checked where nothing is hidden.
 * @param {Item[]} events
 */
function checkFaces(events) {
  const shows = faceReader(events);
  /** @param {Item[]} among */
  const facesOf = (among) => ofType(among, "rolled").flatMap((roll) => roll.faces);
  /** @type {(faces: number[], picks: DiePick[]) => boolean} */
  const inAnyOrder = (faces, picks) => allFound(faces.toSorted((a, b) =>
    /** @type {number} */ (/** @type {unknown} */ (a === 1)) -
    /** @type {number} */ (/** @type {unknown} */ (b === 1))), picks, shows);
  const open = inPublic(events);
  const [faces, picks] = [facesOf(open), picksOf(open)];
  const isMixed = ofType(open, "chance", "supplied", "kept").length > 1;
  const agree = isMixed ? inAnyOrder(faces, picks) : faces.every((face, at) => picks[at] && shows(face, picks[at]));
  demand(agree && faces.length === picks.length, "the dice shown are not the dice that were picked");
  const isWhole = ofType(events, "hidden").length === 0;
  demand(!isWhole || inAnyOrder(facesOf(events), picksOf(events)), "a secret die shows a face that was never picked");
}

// Cards. A deck has no order: each draw is a pick among the cards that are left, so the piles must be followed.

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const MAX_COPIES = 1000;
const CARD_EVENTS = [
  "created", "cards_added", "dealt", "pinned", "passed", "played", "discarded", "card_removed", "retrieved",
  "reshuffled", "shuffled_in", "laid", "turned_up", "discarded_at_random", "returned", "put_back", "searched", "found",
];

/** @param {CardSpec} card */
function copiesOf({ id, copies = 1 }) {
  demand(copies <= MAX_COPIES, "a card has too many copies");
  return copies === 1 ? [id] : Array.from({ length: copies }, (_, index) => `${id}-${index + 1}`);
}

/**
 * The order of UTF-8 bytes, which is that of code points. JavaScript's own is that of UTF-16.
 * @param {string} one
 * @param {string} other
 */
function bytewise(one, other) {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at += 1;
  return (one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1);
}

/**
 * Says whether it was there.
 * @template T
 * @param {T[]} list
 * @param {T} item
 */
function remove(list, item) {
  const index = list.indexOf(item);
  return index >= 0 && list.splice(index, 1).length > 0;
}

/** Where every card is. */
class Piles {
  /** @type {Map<string, { loose: Set<string>, top: string[], discards: string[], buried: Map<string, number> }>} */
  decks = new Map();
  /** @type {Map<string, { held: string[], faceUp: string[], faceDown: string[] }>} */
  hands = new Map();
  /** @type {Map<string, string>} */
  deckOf = new Map();

  /** @param {string} name */
  deck(name) {
    if (!this.decks.has(name)) this.decks.set(name, { loose: new Set(), top: [], discards: [], buried: new Map() });
    return this.decks.get(name);
  }

  /** @param {string} holder */
  hand(holder) {
    if (!this.hands.has(holder)) this.hands.set(holder, { held: [], faceUp: [], faceDown: [] });
    return this.hands.get(holder);
  }

  /**
   * @param {string} deck
   * @param {CardSpec[]} cards
   */
  add(deck, cards) {
    for (const card of cards.flatMap(copiesOf)) {
      this.deck(deck).loose.add(card);
      this.deckOf.set(card, deck);
    }
  }

  /**
   * Two decks of playing cards would share ids, so then each id starts with its deck's.
   * @param {Record<string, DeckSpec>} decks
   */
  setUp(decks) {
    const isPrefixed = Object.values(decks).filter(({ preset, jokers }) => preset || jokers > 0).length > 1;
    for (const [deck, { preset, jokers = 0, cards = [] }] of Object.entries(decks)) {
      const prefix = isPrefixed ? `${deck}-` : "";
      if (preset) this.add(deck, [..."CDHS"].flatMap((suit) => RANKS.map((rank) => ({ id: prefix + rank + suit }))));
      this.add(deck, [{ id: `${prefix}joker`, copies: jokers + (preset === "standard-54" ? 2 : 0) }, ...cards]);
    }
  }

  /**
   * Takes a card from a player, and says from which of their two piles.
   * @param {string} holder
   * @param {string} card
   */
  take(holder, card) {
    if (remove(this.hand(holder).faceUp, card)) return "faceUp";
    remove(this.hand(holder).held, card);
    return "held";
  }

  /** @param {Item} event */
  apply({ type, scenario, deck: name, player, from, to, on, card, cards, face_up, keep, into, place, among, index }) {
    const deck = this.deck(name ?? this.deckOf.get(card));
    if (["played", "discarded", "card_removed"].includes(type) && player) this.take(player, card);
    if (["card_removed", "retrieved"].includes(type)) remove(deck.discards, card);
    if (["reshuffled", "searched", "shuffled_in"].includes(type) || (type === "returned" && place === "shuffled")) this.shuffle(name);
    if (type === "created") this.setUp(scenario.decks ?? {});
    else if (type === "cards_added") this.add(name, cards);
    else if (type === "played" && keep) this.hand(on ?? player).faceUp.push(card);
    else if (type === "played" || type === "discarded") deck.discards.push(card);
    else if (type === "retrieved") this.hand(player).held.push(card);
    else if (type === "passed") for (const each of cards) this.hand(to)[this.take(from, each)].push(each);
    else if (type === "pinned") deck.top.push(...cards.filter((each) => deck.loose.delete(each) || deck.buried.delete(each)));
    else if (type === "reshuffled") {
      for (const each of deck.discards.splice(0)) deck.loose.add(each);
    } else if (type === "dealt") {
      for (const each of cards) if (!remove(deck.top, each) && !deck.loose.delete(each)) deck.buried.delete(each);
      this.hand(player)[face_up ? "faceUp" : "held"].push(...cards);
    } else if (type === "laid") {
      demand(remove(this.hand(player).held, card), "a card left a hand that did not hold it");
      this.hand(player).faceDown.push(card);
    } else if (type === "turned_up") {
      const [laid] = this.hand(player).faceDown.splice(index, 1);
      demand(laid === card, "a card that was turned up is not the one that was played face down");
      this.hand(player).faceUp.push(card);
    } else if (type === "discarded_at_random") {
      for (const each of cards) this.apply({ type: "discarded", player, card: each });
    } else if (type === "put_back") {
      const sources = player ? [this.hand(player).faceUp, this.hand(player).held] : [deck.discards];
      demand(sources.some((pile) => remove(pile, card)), "a card left a hand that did not hold it");
      if (place === "bottom") deck.buried.forEach((depth, each) => deck.buried.set(each, depth + 1));
      if (place === "top") deck.top.unshift(card);
      else if (place === "shuffled") deck.loose.add(card);
      else deck.buried.set(card, among ?? 1);
    } else if (type === "found") {
      const isTrue = String(cards) === String([...deck.loose].sort(bytewise)) && (!card || deck.loose.delete(card));
      demand(isTrue, "a search found what was not in the deck");
      if (card) this.hand(player).held.push(card);
    } else if (type === "shuffled_in") {
      this.shuffle(into);
      for (const each of deck.loose) this.deck(into).loose.add(each);
      this.deck(into).discards.push(...deck.discards);
      this.decks.delete(name);
      this.deckOf.forEach((home, each) => home === name && this.deckOf.set(each, into));
    }
  }

  /** @param {string} name */
  shuffle(name) {
    const { loose, top, buried } = this.deck(name);
    for (const each of [...top.splice(0), ...buried.keys()]) loose.add(each);
    buried.clear();
  }

  /**
   * The cards of a draw that chance gave, and those that it chose among. What a peek has pinned on top comes first.
   * @param {Item} draw
   */
  choiceIn({ deck, from, player, cards }) {
    if (!deck) return { picked: cards, left: this.hand(from ?? player).held.toSorted(bytewise), buried: new Map() };
    const { top, loose, buried } = this.deck(deck);
    const isOnTop = cards.slice(0, top.length).every((card, at) => card === top[at]);
    demand(isOnTop, "a card is not the one that was on top of its deck");
    return { picked: cards.slice(top.length), left: [...loose].sort(bytewise), buried: new Map(buried) };
  }
}

/**
 * The cards that the next may be. One that was put among so many at the bottom is reached once no more are left, or
 * when nothing lies above it.
 * @param {string[]} left
 * @param {Map<string, number>} buried
 */
function candidates(left, buried) {
  const reach = Math.min(left.length + buried.size, left.length > 0 ? Infinity : Math.max(...buried.values()));
  const reached = [...buried.keys()].filter((card) => buried.get(card) >= reach);
  return reached.length > 0 ? [...left, ...reached].sort(bytewise) : left;
}

/** @param {Item} event */
const isDraw = ({ type, at_random }) => ["dealt", "pinned", "discarded_at_random"].includes(type) || (type === "passed" && at_random);
/**
 * Stands for the pile that a draw is from, and whose draw it is.
 * @param {Item} draw
 */
const routeOf = ({ deck, from, player, to }) => JSON.stringify([deck, from, player ?? to]);

/** Serves one entry's cards and secret dice again. They share a seed, whose picks they take in turn. */
class Dealer {
  /** How many dice and cards have been served from picks, kept or fresh. */
  served = 0;
  /** How many of those may have been kept dice. A face does not tell its die's size, so there may be several. */
  ways = [0];
  /** How many cards the seed gave. */
  drawn = 0;
  /** @type {Record<string, string[]>} */
  unseeded = {};

  /**
   * @param {Item[]} events
   * @param {Item[]} earlier The draws of the entry whose cards this one must keep.
   */
  constructor(events, earlier) {
    const secret = events.filter((event) => "audience" in event);
    this.accounts = ofType(events, "kept", "supplied");
    this.isSupplied = ofType(events, "supplied").length > 0;
    this.kept = picksOf(ofType(secret, "kept"));
    this.fresh = picksOf([...events.filter(({ stream }) => stream === "secret"), ...ofType(secret, "supplied")]);
    this.shows = faceReader(events);
    this.onRecord = earlier.flatMap((draw) => draw.cards.map((card) => ({ route: routeOf(draw), card })));
  }

  /** @param {number} face */
  secretDie(face) {
    const fits = (/** @type {DiePick} */ pick) => pick && this.shows(face, pick);
    const next = (/** @type {number} */ kept) =>
      [fits(this.kept[kept]) ? [kept + 1] : [], fits(this.fresh[this.served - kept]) ? [kept] : []].flat();
    this.ways = [...new Set(this.ways.flatMap(next))];
    this.served += 1;
    demand(this.ways.length > 0, "a secret die shows a face that was never picked");
  }

  /**
   * @param {Item} draw
   * @param {string} card
   * @param {string[]} left
   */
  card(draw, card, left) {
    demand(left.includes(card), "a card was drawn that was not there to draw");
    const kept = this.onRecord.find((known) => known.route === routeOf(draw) && left.includes(known.card));
    if (kept) {
      demand(kept.card === card, "a card is not the one that was drawn the first time");
      remove(this.onRecord, kept);
    }
    if (kept || this.isSupplied) {
      (this.unseeded[`${kept ? "kept" : "supplied"} ${"audience" in draw}`] ??= []).push(card);
      return;
    }
    const pick = String([left.length, left.indexOf(card) + 1]);
    this.ways = this.ways.filter((dice) => String(this.fresh[this.served - dice]) === pick);
    demand(this.ways.length > 0, "a card is not the one that was picked");
    this.served += 1;
    this.drawn += 1;
  }

  /** Nothing that the entry accounts for may be left over: a spare pick would give the host a choice. */
  finish() {
    const declared = this.accounts.filter(({ cards }) => cards.length > 0)
      .map((account) => [`${account.type} ${"audience" in account}`, account.cards]);
    const isSpent = this.ways.includes(this.kept.length) && this.served === this.kept.length + this.fresh.length;
    const agree = canonical(Object.fromEntries(declared)) === canonical(this.unseeded);
    demand(isSpent && agree, "its dice and cards are not those that it accounts for");
  }
}

/**
 * Whether an entry hides nothing, or only words: a private message, or a statement in a private dispute.
 * @param {Entry} entry
 */
function hidesNoPlay({ command, events }) {
  const hidden = ofType([command, ...events], "hidden").length;
  const words = ["disputed", "testified", "settled", "appealed", "appeal_withdrawn"];
  const isStatement = events.length === 2 && words.includes(events[0].type);
  return hidden === 0 || (hidden === 2 && events.length === 1) || isStatement;
}

/** @typedef {{ events: Item[], before?: Trail }} Trail The card events that led to a position, newest entry first. */

/** Follows the cards through an export, for as long as nothing hidden may have moved one. */
class CardAudit {
  piles = new Piles();
  /** @type {{ trail: Trail, draws: Item[] }[]} */
  past = [];
  /** Whether the last ruling has its entries played again with the cards that they had. */
  keeps = true;
  drawn = 0;
  /**
   * The entry from which cards cannot be followed.
   * @type {number}
   */
  lostAt = undefined;

  /** @param {Entry} entry */
  add(entry) {
    if (!hidesNoPlay(entry)) this.lostAt ??= entry.seq;
    if (this.lostAt) return;
    const [ruling] = ofType(entry.events, "ruled");
    const before = ruling ? this.goBack(ruling) : this.past.at(-1)?.trail;
    const dealer = new Dealer(entry.events, (this.keeps && this.past[entry.replays - 1]?.draws) || []);
    for (const event of entry.events) {
      if (event.type === "rolled" && "audience" in event) event.faces.forEach((face) => dealer.secretDie(face));
      if (isDraw(event)) {
        const { picked, left, buried } = this.piles.choiceIn(event);
        for (const card of picked) {
          dealer.card(event, card, candidates(left, buried));
          if (!remove(left, card)) buried.delete(card);
        }
      }
      if (CARD_EVENTS.includes(event.type)) this.piles.apply(event);
    }
    dealer.finish();
    this.drawn += dealer.drawn;
    const events = ofType(entry.events, ...CARD_EVENTS);
    this.past.push({ trail: events.length > 0 ? { events, before } : before, draws: events.filter(isDraw) });
  }

  /**
   * Lays the cards out as they were just after the ruling's base, and returns how they came there.
   * @param {Item} ruling
   */
  goBack({ base, chance }) {
    demand(this.past[base - 1], "it goes back to no earlier entry");
    const { trail } = this.past[base - 1];
    const steps = [];
    for (let step = trail; step; step = step.before) steps.push(step.events);
    this.piles = new Piles();
    this.keeps = chance !== "reroll";
    for (const event of steps.reverse().flat()) this.piles.apply(event);
    return trail;
  }
}

/** @typedef {Audit & { created?: Item & { campaign: string } }} Begun An audit gains `created` in `add`. */

/** Follows one export from its first entry to its last. */
class Audit {
  /** @type {Map<string, { tip: string, left: number }>} */
  chains = new Map();
  /**
   * For each entry so far: its hash, its public picks, whether it is part of a ruling, and what may be a secret roll.
   * @type {{ hash: string, picks: DiePick[], inRuling: boolean, secrets: Item[] }[]}
   */
  past = [];
  /** @type {string[]} */
  formerKeys = [];
  cards = new CardAudit();
  counts = { draws: 0, picks: 0, supplied: 0, hidden: 0, rulings: 0, moves: 0 };

  /**
   * @this {Begun}
   * @param {Entry} entry
   */
  async add(entry) {
    const { events } = entry;
    this.created ??= { ...ofType(events, "created")[0], campaign: entry.campaign };
    demand(entry.seq === this.past.length + 1, "it is missing or out of place");
    demand(entry.campaign === this.created.campaign, "it belongs to another campaign");
    demand(entry.prev === (this.past.at(-1)?.hash ?? ZERO), "it does not follow from the entry before");
    demand(entry.hash === (await hashOf(entry)), "it has been changed since it was written");
    this.count(events);
    await this.spendSeeds(events);
    this.checkOtherSources(entry);
    checkFaces(events);
    this.cards.add(entry);
    this.commit(events);
    await this.noteFormerHost(entry);
    for (const { seq, rolls } of ofType(events, "roll_shown")) {
      const digests = await Promise.all((this.past[seq - 1]?.secrets ?? []).map(digestOf));
      for (const roll of rolls) demand(digests.includes(await digestOf(roll)), "it shows a roll that is not the one that was made");
    }
    const secrets = events.filter((event) => event.type === "hidden" || (event.type === "rolled" && "audience" in event));
    const inRuling = "replays" in entry || ofType(events, "ruled").length > 0;
    this.past.push({ hash: entry.hash, picks: picksOf(inPublic(events)), inRuling, secrets });
  }

  /** @param {Item[]} events */
  count(events) {
    this.counts.picks += picksOf(ofType(events, "chance")).length;
    this.counts.draws += ofType(events, "drew", "peeked", "gave", "discarded_at_random").length;
    this.counts.supplied += ofType(events, "supplied").length;
    this.counts.hidden += ofType(events, "hidden").length;
    this.counts.rulings += ofType(events, "ruled").length;
    this.counts.moves += ofType(events, "imported", "restored").length;
  }

  /** @param {Item[]} events */
  async spendSeeds(events) {
    const spent = ofType(events, "chance");
    demand(new Set(spent.map((event) => event.stream)).size === spent.length, "it uses two seeds of one chain");
    for (const { stream, seed, luck, picks } of spent) {
      const chain = this.chains.get(stream);
      demand(chain?.tip === (await sha256(fromHex(seed))), "its seed is not the one that the host committed to");
      const pick = await picker(seed, luck);
      for (const [sides, value] of picks) demand(value === (await pick(sides)), "a die does not follow from its seed");
      this.chains.set(stream, { tip: seed, left: chain.left - 1 });
    }
  }

  /**
   * @this {Begun}
   * @param {Entry} entry
   */
  checkOtherSources({ actor, events, replays }) {
    if (ofType(events, "supplied").length > 0) {
      demand(this.created.supplied_chance, "it uses dice from a real table, which this campaign does not allow");
      demand(replays || ["moderator", "admin", "ledger"].includes(actor), "a player supplied its dice");
    }
    const original = this.past[replays - 1];
    demand(replays === undefined || (original && this.past.at(-1).inRuling), "it is played again with no ruling");
    const kept = picksOf(inPublic(ofType(events, "kept")));
    /** @type {(one: DiePick, other: DiePick) => boolean} */
    const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];
    demand(allFound(kept, original?.picks ?? [], isSame), "it keeps a die that was never rolled");
  }

  /** @param {Item[]} events */
  commit(events) {
    const hasMoved = ofType(events, "imported", "restored").length > 0;
    for (const { stream, anchor, links } of ofType(events, "committed")) {
      const isCounted = stream === "open" || this.counts.hidden === 0;
      const isEarly = isCounted && this.chains.get(stream)?.left > 0;
      demand(hasMoved || !isEarly, "the host changed its seeds before they had run out");
      this.chains.set(stream, { tip: anchor, left: links });
    }
  }

  /**
   * A campaign that has moved holds each former host's key, with its signature on all that came before.
   * @param {Entry} entry
   */
  async noteFormerHost({ campaign, seq, prev, events }) {
    for (const { public_key, receipt } of ofType(events, "imported")) {
      const fits = receipt.campaign === campaign && receipt.seq === seq - 1 && receipt.hash === prev;
      demand(fits && (await isSigned(receipt, public_key)), "the former host did not sign the entries before it");
      this.formerKeys.push(public_key);
    }
  }

  /**
   * @this {Begun}
   * @param {Header} header
   */
  async checkHeader({ receipt, public_key }) {
    const [{ seq, hash }, last] = [receipt, this.past.length];
    demand(await isSigned(receipt, public_key), "The export’s receipt is not signed by this host.");
    demand(seq <= last, `The export’s receipt is for entry ${seq}, but the export ends at entry ${last}.`);
    demand(receipt.campaign === this.created.campaign, "The export’s receipt is for another campaign.");
    demand(this.past[seq - 1].hash === hash, `Entry ${seq}, or one before it, has been rewritten.`);
    demand(seq === last, `Entry ${seq + 1}: the host has not signed it.`);
  }

  /**
   * Only a receipt that a host has signed can show a rewrite. Returns why one says nothing, if it does not.
   * @this {Begun}
   * @param {string} text
   * @param {string} publicKey
   */
  async checkKept(text, publicKey) {
    /** @type {Receipt} */
    const kept = parsed(text);
    const signed = kept && await Promise.all([publicKey, ...this.formerKeys].map((key) => isSigned(kept, key)));
    if (kept?.campaign && kept.campaign !== this.created.campaign) return `is for the campaign “${kept.campaign}”.`;
    if (!signed?.includes(true)) {
      return "is damaged, or is signed by another key. Copy it again, from { to }. If that does not help, " +
        "ask your host whether its key has changed.";
    }
    if (kept.seq > this.past.length) {
      return `is for entry ${kept.seq}, and this export ends at entry ${this.past.length}. Export the record again. ` +
        "If it still ends there, the host has lost or cut those entries.";
    }
    demand(this.past[kept.seq - 1].hash === kept.hash,
      `Your receipt shows that entry ${kept.seq}, or one before it, has been rewritten.`);
    return undefined;
  }
}

/**
 * @param {Receipt} receipt
 * @param {string} publicKey
 */
async function isSigned({ campaign, seq, hash, signature }, publicKey) {
  if (!/^[0-9a-f]{128}$/.test(signature) || !Number.isSafeInteger(seq)) return false;
  const key = await crypto.subtle.importKey("raw", fromHex(publicKey), "Ed25519", false, ["verify"]).catch(() => {
    throw new Unchecked("This browser cannot check Ed25519 signatures. Use a newer one.");
  });
  return crypto.subtle.verify("Ed25519", key, fromHex(signature), utf8(canonical({ campaign, seq, hash })));
}

/**
 * Everything that was meant for a receipt, whole or not. In a letter, a bar starts each line, and text surrounds it.
 * @param {string} text
 */
function receiptsIn(text) {
  const bare = text.replace(/=\r?\n/g, "").replace(/=20/g, "").replace(/^[>|\s]+/gm, "").replace(/[“”]/g, '"').replace(/\s/g, "");
  const found = bare.match(/\{?[^{}]*\}?/g).filter((part) => /"signature"?:|"?[0-9a-f]{120,}/.test(part));
  return text && found.length === 0 ? [text] : found;
}

/**
 * @param {string} text
 * @returns {any} Undefined if it is not JSON.
 */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} text
 * @param {string} receiptText
 * @param {(step: string) => void} progress
 */
async function verify(text, receiptText, progress) {
  if (!crypto.subtle) throw new Unchecked("Save this page, and open the saved file: here the browser will not check.");
  const [first, ...lines] = text.split(/\r?\n/).filter((line) => line.trim());
  /** @type {Header} */
  const header = parsed(first);
  if (!header?.receipt?.hash || !header.public_key) throw new Unchecked("This is not an export of a campaign.");
  if (header.format !== 1) throw new Unchecked("This export is in a newer format. Save the verifier again.");
  const audit = new Audit();
  for (const [index, line] of lines.entries()) {
    if (index % 200 === 0) progress(`Checking entry ${index + 1} of ${lines.length}…`);
    try {
      await audit.add(JSON.parse(line));
    } catch (error) {
      if (error instanceof Unchecked) throw error;
      throw new Broken(`Entry ${index + 1}: ${error instanceof Broken ? error.message : "it cannot be read"}.`);
    }
  }
  await audit.checkHeader(header);
  const receipts = receiptsIn(receiptText);
  const doubts = await Promise.all(receipts.map((kept) => audit.checkKept(kept, header.public_key)));
  const name = (/** @type {number} */ at) => (doubts.length > 1 ? `Receipt ${at + 1} of ${doubts.length}` : "Your receipt");
  const unchecked = doubts.flatMap((why, at) => (why ? [`${name(at)} ${why}`] : []));
  if (unchecked.length > 0) throw new Unchecked(`${unchecked.join(" ")} No fault was found in the export itself.`);
  return findings(audit, header, receipts.length);
}

/**
 * @param {Begun} audit
 * @param {Header} header
 * @param {number} receipts
 */
function findings({ cards, counts, created, past }, header, receipts) {
  return [
    `“${created.name}” is an unbroken chain, up to entry ${past.length}.`,
    `Dice and draws that follow from the seeds that the host committed to: ${counts.picks}.`,
    cards.drawn > 0 && `Cards that are the ones that their draws gave: ${cards.drawn}.`,
    cards.lostAt && counts.draws > 0 &&
      `Cards are not checked from entry ${cards.lostAt} on, since some play is hidden from you. ` +
      "A moderator’s export shows it, and so does anyone’s once the game has ended.",
    counts.rulings > 0 && `Rulings, each on record beside what it voided: ${counts.rulings}.`,
    counts.hidden > 0 && `Secrets that are hidden from you, and sealed in the chain: ${counts.hidden}.`,
    counts.supplied > 0 && `Results from a real table, which cannot be checked: ${counts.supplied}.`,
    counts.moves > 0 && `Imports and restores, after which the seeds began anew: ${counts.moves}.`,
    receipts > 0 && (receipts === 1 ? "Your receipt agrees with it." : `Your ${receipts} receipts agree with it.`),
    `It is signed by the key ${header.public_key}.`,
  ].filter(Boolean);
}

/**
 * @param {string} kind
 * @param {string} heading
 * @param {string[]} lines
 */
function report(kind, heading, lines) {
  /** @type {(tag: string, textContent: string) => HTMLElement} */
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const verdict = document.getElementById("verdict");
  verdict.className = `note ${kind}`;
  verdict.replaceChildren(element("h2", heading), ...lines.map((line) => element("p", line)));
}

/**
 * Notepad and PowerShell may have saved the file again as UTF-16.
 * @param {File} file
 */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

/** Counts the form's changes and checks. A verdict is shown only if there has been none since its check began. */
let changes = 0;

document.querySelector("form").addEventListener("input", () => {
  changes += 1;
  document.getElementById("verdict").replaceChildren();
  document.getElementById("verdict").className = "";
});

document.querySelector("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { record, receipt } = /** @type {Form} */ (event.target).elements;
  const began = ++changes;
  /** @type {typeof report} */
  const tell = (...verdict) => began === changes && report(...verdict);
  try {
    const text = await textOf(record.files[0]);
    tell("good", "The record is sound", await verify(text, receipt.value.trim(), (step) => tell("", step, [])));
  } catch (error) {
    if (error instanceof Broken) tell("bad", "The record is not sound", [error.message]);
    else tell("warn", "It could not be checked", [error.message]);
  }
});
