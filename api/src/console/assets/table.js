// The table: what a touch selects, what can be done with it, and the draft in which orders gather.

import * as board from "./board.js";
import { all, byId, keepingFocus, make, on, soon } from "./dom.js";
import { OfferForm } from "./offer.js";

/** @typedef {import("./board.js").Spot} Spot */
/** @typedef {import("./board.js").Board} Board */
/** @typedef {import("./offer.js").Offer} Offer */
/** @typedef {import("./offer.js").Choice} Choice */
/** @typedef {{ text: string, account: string, summary: string, warning: string, refusal: string }} Draft */
/** @typedef {{ seq: number, boards: Board[], caption: string, turn?: { offers: Offer[], hand: string, draft: Draft } }} View */

const CHECK_AFTER_MS = 350;
const STEP_MS = 1800;
const MOST_REPLAYED = 40;
/** More actions of one type than this fold into one. */
const MOST_UNFOLDED = 2;

const [play, viewport, selection, caption] = ["play", "viewport", "selection", "caption"].map(byId);
const box = /** @type {HTMLTextAreaElement} */ (byId("draft"));
const [DRAFT, SEEN] = ["draft", "seen"].map((name) => `${name} ${play.dataset.board}`);

/** @type {View} */
let view;
/** @type {Offer[]} */
let offers = [];
/** @type {Board} */
let current;
/** What is selected: a thing that was touched, or an action from the list. @type {{ spots?: Spot[], offer?: Offer }} */
let selected = {};
/** @type {OfferForm[]} */
let forms = [];
/** The draft before and after each order that was added. @type {string[][]} */
const earlier = [];
/** Moves after this entry are new to the reader. */
let since = Math.max(Number(play.dataset.since ?? 0), Number(localStorage.getItem(SEEN))) || Number(document.body.dataset.seq);
let isReplaying = false;

// Talking to the server.

const lookingAt = () => new URLSearchParams(location.search).get("at");

/**
 * @param {Record<string, string | number>} fields
 * @returns {Promise<View>} Nothing if the request fails, which is then told.
 */
async function ask(fields) {
  const url = new URL(play.dataset.board, location.href);
  const isDraft = !fields.at && box && (box.value.trim() || fields.add);
  const body = isDraft ? new URLSearchParams(/** @type {any} */ (new FormData(box.form))) : url.searchParams;
  for (const [name, value] of Object.entries(fields)) if (value) body.set(name, String(value));
  const had = view?.boards ?? [];
  had.forEach((it) => body.append("has", it.digest));
  try {
    const response = await fetch(url, isDraft ? { method: "POST", body } : {});
    /** @type {View} */
    const answer = await response.json();
    answer.boards.forEach((it) => (it.ground ||= had.find((old) => old.digest === it.digest).ground));
    return answer;
  } catch {
    caption.textContent = "The board could not be brought up to date. Your orders are kept; try again.";
  }
}

/** Requests go one at a time, so that each sees the draft that the last one left. */
let queue = Promise.resolve();
let waiting = 0;

/** @param {() => Promise<unknown>} work */
function inTurn(work) {
  play.ariaBusy = String(++waiting > 0);
  queue = queue.then(work).catch(reportError).then(() => {
    play.ariaBusy = String(--waiting > 0);
  });
}

function load() {
  inTurn(async () => {
    const text = box?.value;
    const answer = await ask({ at: lookingAt(), after: !lookingAt() && since < Number(document.body.dataset.seq) ? since : 0 });
    if (answer && text === box?.value && !isReplaying) showView(answer);
  });
}

/**
 * Adds a form's order to the draft, unless the rules refuse it.
 * @param {OfferForm} form
 */
function add(form) {
  const { offer } = form;
  if (form.fault()) return complain(form, document.createTextNode(form.fault()));
  if (offer.is_final && !confirm(`${offer.note} Go on?`)) return;
  if (offer.is_direct || realDice()) return sendAlone(form);
  const commands = JSON.stringify(form.commands());
  inTurn(async () => {
    // The second half of a double click.
    if (!offers.includes(offer)) return;
    const before = box.value;
    const answer = await ask({ add: commands });
    const draft = answer?.turn.draft;
    if (draft?.refusal) complain(form, document.createRange().createContextualFragment(draft.refusal));
    if (!draft || draft.refusal) return;
    earlier.push([before, draft.text]);
    form.forget();
    write(draft.text);
    selected = {};
    showView(answer, true);
    if (document.activeElement === document.body) viewport.focus({ preventScroll: true });
  });
}

const realDice = () => /** @type {HTMLInputElement} */ (selection.querySelector("[name=supplied]"))?.value.trim();

/** @param {OfferForm} form */
function sendAlone(form) {
  const fields = { form_key: new FormData(box.form).get("form_key"), "json/": JSON.stringify(form.commands()[0]), supplied: realDice() };
  const inputs = Object.entries(fields).map(([name, value]) => make("input", { type: "hidden", name, value }));
  const alone = make("form", { method: "post", action: byId("actions").dataset.command, hidden: true }, ...inputs);
  if (byId("alone")?.querySelector("[aria-busy]")) return;
  clearAnswers();
  alone.addEventListener("sent", form.forget);
  selection.after(make("div", { id: "alone" }, alone, make("div", { class: "answer", role: "status" })));
  alone.requestSubmit();
}

function clearAnswers() {
  byId("alone")?.remove();
  box?.form.nextElementSibling.replaceChildren();
}

/** @param {string} text */
function write(text) {
  box.value = text;
  sessionStorage.setItem(DRAFT, text);
  byId("send-bar").hidden = !text.trim();
  clearAnswers();
}

// Showing.

/** The markup that each part was last given. @type {Record<string, string>} */
const sources = {};

/** @param {string} name @param {string} source */
const hasChanged = (name, source) => sources[name] !== (sources[name] = source);

/**
 * @param {View} next
 * @param {boolean} isOwnDoing
 */
function showView(next, isOwnDoing = false) {
  const isNewBattle = next.boards.length > (view?.boards.length ?? 0);
  view = next;
  const isPlayable = !!next.turn;
  const areOffersNew = hasChanged("offers", JSON.stringify(next.turn?.offers ?? []));
  if (areOffersNew || isOwnDoing) offers = next.turn?.offers ?? [];
  keepingFocus(() => {
    showBoard(isNewBattle ? null : current?.subject);
    caption.textContent = next.caption;
    if (isPlayable) showTurn(next.turn);
    if (box && [hasChanged("is empty", String(!box.value.trim())), areOffersNew, isOwnDoing].includes(true)) listActions();
    if (areOffersNew || isOwnDoing || !forms.length) select(selected, true);
    else markBoard();
    if (areOffersNew && current && !selection.hasChildNodes()) showWhatIsDue();
  });
  if (!lookingAt() && !isReplaying) localStorage.setItem(SEEN, String(next.seq));
}

/** Brings the place that the game is about into view, or else something that can be touched. */
function showWhatIsDue() {
  const due = offers.filter((it) => !it.optional && isOnThisBoard(it));
  const place = due.find((it) => it.place)?.place;
  board.revealAny(place ? [{ area: place }] : due.flatMap(subjectSpots));
}

/** @param {string} subject */
function showBoard(subject) {
  current = view.boards.find((it) => it.subject === subject) ?? view.boards[0];
  byId("frame").hidden = byId("key").hidden = !current;
  const tab = (/** @type {Board} */ it) => make(
    "button", { "aria-pressed": String(it === current), onclick: () => keepingFocus(() => (showBoard(it.subject), select({}))) },
    it.subject === "map" ? "The map" : "The battlefield");
  const missed = Math.min(view.seq - since, MOST_REPLAYED);
  const replay = missed > 0 && current && make("button", { "data-replay": true }, isReplaying ? "Stop" : `▶ Since you were last here (${missed})`);
  byId("boards").replaceChildren(...(view.boards.length > 1 ? view.boards.map(tab) : []), ...(replay ? [replay] : []));
  if (!current) return;
  board.show(current, isReplaying);
  if (hasChanged("key", current.key)) byId("key").lastElementChild.innerHTML = current.key;
}

/** @param {View["turn"]} turn */
function showTurn({ hand, draft }) {
  if (hasChanged("hand", hand)) byId("hand").innerHTML = hand;
  if (hasChanged("account", draft.account)) byId("account").innerHTML = draft.account;
  byId("send-bar").querySelector("code").textContent = draft.summary;
  byId("send-bar").querySelector("b").textContent = draft.warning;
}

/** The places that a field may take anywhere. @returns {Choice[]} */
const placeChoices = () => [...board.places.values()].map(({ id, name }) => ({ value: id, label: name, touch: { area: id } }));
/** @param {Offer} offer */
const isOnThisBoard = (offer) => !!offer.is_on_battlefield === (current?.subject === "battle");
/** @param {Offer} offer */
const subjectOf = (offer) => offer.fields?.find((it) => it.name === offer.subject);
/** @param {Offer} offer */
const subjectSpots = (offer) => subjectOf(offer)?.choices?.map((it) => it.touch).filter(Boolean) ?? [];
/** @param {Spot} a @param {Spot} b */
const isSameSpot = (a, b) => !!a && a.piece === b.piece && a.area === b.area && a.card === b.card;

function listActions() {
  const button = (/** @type {Offer} */ offer) => make("button", { "data-type": offer.type, onclick: () => begin(offer) }, offer.summary);
  const row = (/** @type {Offer[]} */ some) => make("div", { class: "row actions" }, ...[...new Set(some.map((it) => it.type))].flatMap(/** @returns {HTMLElement[]} */ (type) => {
    const alike = some.filter((it) => it.type === type);
    if (alike.length <= MOST_UNFOLDED) return alike.map(button);
    const title = make("summary", {}, `${type[0].toUpperCase()}${type.slice(1).replaceAll("_", " ")}… (${alike.length})`);
    return [make("details", { id: `all-${type}` }, title, make("div", { class: "row actions" }, ...alike.map(button)))];
  }));
  const [due, usual, rest] = [offers.filter((it) => !it.optional), ...[true, false].map((is) => offers.filter((it) => it.optional && it.is_prominent === is))];
  const things = [...new Set(due.flatMap(subjectSpots).map((it) => (it.card ? "a card" : it.piece ? "a piece" : "a place")))];
  const advice = things.length ? `Touch ${things.join(" or ")} with a ring around it, or choose here.`
    : due.length || !view.turn ? "" : box.value.trim() ? "Send your orders when you are ready." : "The game needs nothing from you just now.";
  const opened = all("#actions details[open]").map((it) => it.id);
  byId("actions").replaceChildren(...[
    advice && make("p", { class: "soft" }, advice),
    due.length > 0 && make("div", { id: "due" }, row(due)),
    usual.length > 0 && row(usual),
    rest.length > 0 && make("details", { id: "more-actions" }, make("summary", {}, "More that you can do"), row(rest)),
  ].filter(Boolean));
  opened.forEach((id) => byId(id)?.setAttribute("open", ""));
}

/** @param {Offer} offer */
function begin(offer) {
  if (current && !isOnThisBoard(offer) && (offer.subject || offer.target)) showBoard(offer.is_on_battlefield ? "battle" : "map");
  select({ offer });
  if (!forms[0].asked().length && !forms[0].offer.forfeits && !byId("actions").hasAttribute("data-real-dice")) return add(forms[0]);
  all("select, input, textarea, form button", selection)[0]?.focus({ preventScroll: true });
}

/**
 * @param {typeof selected} next
 * @param {boolean} isRefresh What was filled in is kept, and nothing moves.
 */
function select(next, isRefresh = false) {
  const older = isRefresh ? forms : [];
  /** @param {Offer} a @param {Offer} b */
  const isAlike = (a, b) => a.type === b.type && JSON.stringify(subjectSpots(a)[0]) === JSON.stringify(subjectSpots(b)[0]);
  const isTouched = (/** @type {Choice} */ it) => next.spots.some((spot) => isSameSpot(it.touch, spot));
  const isAbout = (/** @type {Offer} */ it) =>
    (isOnThisBoard(it) || next.spots[0].card) && (subjectOf(it)?.anywhere ? next.spots.some((spot) => spot.area) : subjectOf(it)?.choices?.some(isTouched));
  const listed = next.offer && (offers.find((it) => it.summary === next.offer.summary) ?? offers.find((it) => isAlike(it, next.offer)));
  const chosen = next.spots ? offers.filter(isAbout) : listed ? [listed] : [];
  const places = chosen.some((it) => it.fields?.some((field) => field.anywhere)) ? placeChoices() : [];
  selected = next;
  forms = chosen.map((offer) => new OfferForm(offer, places, next.spots && isTouched));
  forms.sort((a, b) => Number(!a.target) - Number(!b.target));
  for (const form of forms) {
    const old = older.find((it) => it.offer.summary === form.offer.summary) ?? (older.length === 1 && forms.length === 1 ? older[0] : null);
    old?.controls.forEach((had) => form.controls.find((it) => it.field.name === had.field.name)?.inherit(had));
  }
  selection.replaceChildren(...(next.spots || forms.length ? [heading(), ...stack(), ...forms.map(drawn)] : []));
  forms.forEach((form) => (form.onchange = markBoard));
  markBoard();
  if (!selection.hasChildNodes() && current && !isReplaying) board.rest();
  if (isRefresh || !selection.hasChildNodes()) return;
  const isLit = askForTouch();
  byId("side").scrollTo(0, 0);
  // A touch on the board must not move the board from under the finger.
  if (!next.spots?.some((it) => it.area)) (isLit ? byId("frame") : selection).scrollIntoView({ block: "nearest" });
}

/** Shows what may be touched next, and says so. @returns Whether anything is lit. */
function askForTouch() {
  const lit = forms.flatMap((form) => (form.isOpenEnded() ? [] : form.targets().map((it) => it.touch)));
  if (current) board.reveal([...lit, ...(selected.spots ?? []), ...forms.map((form) => ({ area: form.offer.place }))]);
  const aims = new Set(forms.filter((form) => form.target).map((form) => form.aim().field.label));
  const what = aims.size === 1 && selected.offer ? ` for “${[...aims][0]}”` : "";
  const next = aims.size ? (lit.length ? ` Now touch one of the lit places or pieces${what}.` : ` Now touch a place${what}.`) : "";
  caption.textContent = `${selection.querySelector("h2").textContent}.${next}`;
  return lit.length > 0;
}

function heading() {
  const [{ spots = [] }, close] = [selected, make("button", { "aria-label": "Let go", onclick: () => select({}) }, "✕")];
  const card = spots[0]?.card && document.querySelector(`#hand [data-card="${CSS.escape(spots[0].card)}"] .card`);
  const name = card && [...card.childNodes].find((it) => it.nodeType === Node.TEXT_NODE).textContent;
  const title = name ?? board.places.get(spots.find((it) => it.area)?.area)?.about ?? forms[0]?.offer.summary;
  return make("div", { class: "row spread" }, make("h2", {}, title ?? "Nothing"), close);
}

/** What is in the selected place. A piece that can do something is a button. */
function stack() {
  const { spots = [] } = selected;
  const area = spots.find((it) => it.area)?.area;
  const lines = (area && current ? board.stackAt(area) : []).map(({ piece, words }) => {
    const pressed = String(spots.some((it) => it.piece === piece));
    const pick = () => keepingFocus(() => select({ spots: [{ piece }, { area }] }));
    return make("li", {}, canAct(piece) ? make("button", { "aria-pressed": pressed, onclick: pick }, words) : words);
  });
  const idle = spots[0]?.card && !forms.length && make("p", { class: "soft" }, "This card cannot be played by itself just now.");
  return [lines.length > 0 && make("ul", { class: "stack-list" }, ...lines), idle].filter(Boolean);
}

/** @param {string} piece */
const canAct = (piece) => !!piece && offers.some((offer) => subjectSpots(offer).some((it) => it.piece === piece));

/**
 * @param {OfferForm} form
 * @param {number} index
 */
function drawn(form, index) {
  const { offer } = form;
  const isBare = selected.spots && !form.asked().length;
  const dice = byId("actions").hasAttribute("data-real-dice") && !index && make(
    "label", { class: "field" }, "Dice and cards from a real table", make("input", { name: "supplied", placeholder: "Such as 3, 4" }));
  const button = make("button", { class: !isBare && "primary" }, isBare ? offer.summary : offer.is_direct ? "Send" : "Add to your orders");
  const submit = (/** @type {Event} */ event) => (event.preventDefault(), add(form));
  const element = make("form", { "data-type": offer.type, onsubmit: submit }, ...form.draw(), dice, make("div", { class: "answer", role: "alert" }), button);
  if (isBare || !selected.spots) return element;
  const isOpen = !index && (forms.length === 1 || form.target) && form.asked().some((it) => !it.field.is_extra && (it !== form.target || it.field.is_list));
  return make("details", { name: "offer", open: !!isOpen }, make("summary", {}, offer.summary), element);
}

/**
 * @param {OfferForm} form
 * @param {Node} words
 */
function complain(form, words, tone = "bad") {
  const element = all("form", selection)[forms.indexOf(form)];
  caption.textContent = words.textContent;
  element?.closest("details")?.setAttribute("open", "");
  element?.querySelector(".answer").replaceChildren(make("p", { class: `note ${tone}` }, words));
  element?.lastElementChild.scrollIntoView({ block: "nearest" });
}

function markBoard() {
  const aiming = forms.filter((form) => form.target && isOnThisBoard(form.offer));
  const lit = aiming.flatMap((form) => (form.isOpenEnded() ? [] : form.targets().map((it) => it.touch)));
  const ready = aiming.length ? [] : offers.filter((it) => !it.optional).flatMap((it) => subjectSpots(it).filter((spot) => spot.card || isOnThisBoard(it)));
  const picked = forms.flatMap((form) => [form.subject, form.target].flatMap((it) => it?.picked.map((choice) => choice.touch) ?? []));
  const chosen = [...(selected.spots?.slice(0, 1) ?? []), ...picked].filter(Boolean);
  const distinct = (/** @type {Spot[]} */ spots) => [...new Map(spots.map((it) => [JSON.stringify(it), it])).values()];
  if (current) board.mark({ ready: distinct(ready), lit: distinct(lit), chosen: distinct(chosen) });
  for (const card of all("#hand [data-card]")) {
    card.classList.toggle("ready", ready.some((it) => [card.dataset.card, card.dataset.kind].includes(it.card)));
    card.ariaPressed = String(selected.spots?.[0].card === card.dataset.card);
  }
}

// Touches.

/**
 * The form and the choice that a touch aims at. A touch on a place will do for the one lit piece in it.
 * @param {Spot} touch
 * @returns {[OfferForm, Choice]}
 */
function aimedAt({ piece, area }) {
  const elements = all("form", selection);
  const isOpen = (/** @type {OfferForm} */ form) => Number(!!elements[forms.indexOf(form)].closest("details[open]"));
  const isHome = selected.spots?.some((it) => it.area === area);
  for (const form of forms.filter((it) => isOnThisBoard(it.offer)).sort((a, b) => isOpen(b) - isOpen(a))) {
    const here = form.targets().filter((it) => board.areaOf(it.touch) === area && !(isHome && form.isOpenEnded()));
    const choice = here.find((it) => it.touch.piece === piece) ?? (here.length === 1 ? here[0] : null);
    if (choice) return [form, choice];
  }
}

viewport.addEventListener("touched", (event) => {
  /** @type {Spot} */
  const { piece, area } = /** @type {CustomEvent} */ (event).detail;
  const [form, choice] = (area && aimedAt({ piece, area })) ?? [];
  if (form) {
    form.aim().pick(choice);
    if (!form.isAimed()) return askForTouch();
    return form.spendsCards() ? complain(form, document.createTextNode("Check the cards, and add it to your orders."), "warn") : add(form);
  }
  const able = area && current.subject === "map" ? board.stackAt(area).map((it) => it.piece).filter(canAct) : [];
  const one = able.includes(piece) ? piece : able.length === 1 ? able[0] : null;
  const spots = [...(one ? [{ piece: one }] : []), { area }];
  const isMissed = !able.length && forms.some((it) => it.target && it.targets().length && !it.isOpenEnded());
  select(!area || JSON.stringify(spots) === JSON.stringify(selected.spots) ? {} : { spots });
  if (area && isMissed) caption.textContent += " It is out of reach: only what is lit can be chosen.";
});

viewport.addEventListener("visited", (event) => {
  const { id, about } = /** @type {CustomEvent} */ (event).detail;
  markBoard();
  board.mark({ cursor: [{ area: id }] }, true);
  caption.textContent = [about, ...board.stackAt(id).map((it) => it.words), aimedAt({ area: id }) && "Lit"].filter(Boolean).join(". ");
});

on("click", "#hand [data-card]", ({ dataset: { card, kind }, ariaPressed }) => {
  const isThis = (/** @type {Choice} */ it) => [card, kind].includes(it.touch?.card);
  // While a form asks for cards, the hand answers it.
  const asking = forms.flatMap((form) => form.asked()).find((it) => it.field.is_list && it.choices.some(isThis));
  if (asking) asking.pick(asking.choices.find((it) => isThis(it) && !asking.picked.includes(it)) ?? asking.picked.find(isThis));
  else select(ariaPressed === "true" ? {} : { spots: [{ card }, { card: kind }] });
});

// The draft.

on("input", "#draft", () => {
  write(box.value);
  soon(box, CHECK_AFTER_MS, load);
});

on("click", "[data-undo]", () => inTurn(async () => {
  // What was typed goes a line at a time.
  write(earlier.at(-1)?.[1].trim() === box.value.trim() ? earlier.pop()[0] : box.value.trimEnd().replace(/.*$/, ""));
  load();
}));

on("click", "[data-send]", (_, event) => event.detail < 2 && inTurn(async () => {
  const open = forms[all("form", selection).findIndex((it) => selected.offer || it.closest("details[open]"))];
  if (!open) return box.form.requestSubmit();
  complain(open, document.createTextNode("Nothing was sent: this is still open. Finish it, or let go of it with ✕, and send again."));
}));

document.addEventListener("sent", (event) => {
  select({});
  if (event.target !== box.form) return;
  earlier.length = 0;
  sessionStorage.setItem(DRAFT, box.value);
  byId("send-bar").hidden = !box.value.trim();
  play.ariaBusy = "true";
});

document.addEventListener("refreshed", (event) => {
  const [{ isOwnDoing, hasNews }, seq] = [/** @type {CustomEvent} */ (event).detail, Number(document.body.dataset.seq)];
  if (isOwnDoing) since = seq;
  if (hasNews) clearAnswers();
  if (hasChanged("moment", `${seq} ${lookingAt()}`) || isOwnDoing || !view) load();
});

// Since you were last here.

on("click", "[data-replay]", async () => {
  isReplaying = !isReplaying;
  if (!isReplaying) return;
  const last = view.seq;
  select({});
  for (let at = Math.max(since, last - MOST_REPLAYED), step = 0; at <= last && isReplaying; at++, step++) {
    const answer = await ask({ at, after: step ? at - 1 : at });
    if (!answer || !isReplaying) break;
    showView({ ...answer, turn: null, caption: step ? answer.caption : "As you left it." });
    await new Promise((done) => setTimeout(done, step ? STEP_MS : STEP_MS / 2));
  }
  isReplaying = false;
  load();
});

if (box) write(box.value || (sessionStorage.getItem(DRAFT) ?? ""));
hasChanged("moment", `${document.body.dataset.seq} ${lookingAt()}`);
load();
