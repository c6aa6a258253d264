// Shows a board that the server has drawn: pans it, zooms it, marks things on it, and tells what is touched.

import { all, byId, on } from "./dom.js";

/** @typedef {{ piece?: string, area?: string, card?: string }} Spot */
/** @typedef {{ id: string, name: string, about: string, element: Element, x: number, y: number, w: number, h: number }} Place */
/**
 * @typedef {object} Board
 * @property {"map" | "battle"} subject
 * @property {string} title
 * @property {number[]} extent
 * @property {number[]} focus
 * @property {string} digest
 * @property {string} ground
 * @property {string} overlay
 * @property {string} key
 * @property {Record<string, { piece: string, words: string }[]>} stacks
 */

/** In pixels to a unit of the drawing. A board opens at no less than `READABLE`, where its smallest words are 10 px. */
const [READABLE, LARGEST_FIT, LARGEST, SMALLEST] = [0.9, 1.5, 3, 0.2];
/** A hex is still a finger wide. */
const TOUCHABLE = 0.5;
const ZOOM_STEP = 1.4;
/** What is drawn may reach so far beyond its tile. */
const OVERHANG = 250;
const DRAG_PIXELS = 6;
/** A touch this near to a place is on it. */
const NEAR = 45;
const SLIDE_MS = 600;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const viewport = byId("viewport");
const svg = viewport.querySelector("svg");
const [ground, overlay, marks] = ["ground", "overlay", "marks"].map(byId);

/** @type {Board} */
let shown;
let scale = 1;
/** @type {number} */
let resting;
/** @type {MouseEvent} */
let lastTouch;
/** @type {Map<string, Place>} */
export let places = new Map();
/** @type {Map<string, string>} */
let placeOfPiece = new Map();
/** @type {{ element: HTMLElement, x: number, y: number, size: number }[]} */
let tiles = [];
/** Where the keyboard is. @type {Place} */
let cursor;

/** @param {string} text */
const numbers = (text) => text.match(/-?[\d.]+/g).map(Number);
/** @param {Spot} spot */
export const areaOf = (spot) => spot.area ?? placeOfPiece.get(spot.piece);
/** @param {string} area */
export const stackAt = (area) => (Object.hasOwn(shown.stacks, area) ? shown.stacks[area] : []);
/** @param {string} piece */
const counterOf = (piece) => overlay.querySelector(`[data-piece="${CSS.escape(piece)}"]`);
const fitting = () => Math.min(viewport.offsetWidth / shown.extent[2], viewport.offsetHeight / shown.extent[3]);

/**
 * @param {Board} board
 * @param {boolean} isReplay Pieces slide to their places, and the view follows what has changed.
 */
export function show(board, isReplay = false) {
  const [before, counters] = [shown, all("[data-piece]", overlay)];
  const were = new Map(counters.map((it) => [it.dataset.piece, numbers(it.getAttribute("transform"))]));
  shown = board;
  if (board.digest !== before?.digest) {
    ground.innerHTML = board.ground;
    places = new Map(all("[data-area]", ground).map((element) => {
      const [{ area: id, name = id, box }, about] = [element.dataset, element.firstChild.textContent];
      const [x, y, w, h] = numbers(box);
      return [id, { id, name, about, element, x, y, w, h }];
    }));
  }
  if (board.overlay !== before?.overlay) overlay.innerHTML = board.overlay;
  placeOfPiece = new Map(Object.entries(board.stacks).flatMap(([area, stack]) => stack.map((it) => [it.piece, area])));
  tiles = all("[data-tile]", svg).map((element) => {
    const [x, y, size] = numbers(element.dataset.tile);
    return { element, x, y, size };
  });
  svg.setAttribute("viewBox", board.extent.join(" "));
  if (board.subject !== before?.subject) {
    // Laying out every tile of a large board would take seconds.
    tiles.forEach((tile) => tile.element.setAttribute("display", "none"));
    cursor = null;
    return open();
  }
  resize(scale);
  hideFarTiles();
  if (!isReplay) return;
  const isChanged = (/** @type {string} */ area) => JSON.stringify(board.stacks[area]) !== JSON.stringify(before.stacks[area]);
  reveal(Object.keys(board.stacks).filter(isChanged).map((area) => ({ area })));
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  for (const counter of all("[data-piece]", overlay)) {
    const [was, now] = [were.get(counter.dataset.piece), numbers(counter.getAttribute("transform"))];
    if (!was) counter.animate({ opacity: [0, 1] }, SLIDE_MS);
    else counter.animate({ translate: [`${was[0] - now[0]}px ${was[1] - now[1]}px`, "0 0"] }, SLIDE_MS);
  }
}

// The view. The browser scrolls it, which keeps panning smooth.

function open() {
  resting = lastTouch = undefined;
  resize(Math.max(READABLE, Math.min(LARGEST_FIT, fitting())));
  bring(shown.focus[0], shown.focus[1], middle());
}

/** @param {number} wanted */
function resize(wanted) {
  scale = Math.min(LARGEST, Math.max(wanted, SMALLEST, Math.min(READABLE, fitting())));
  Object.assign(svg.style, { width: `${Math.floor(shown.extent[2] * scale)}px`, height: `${Math.floor(shown.extent[3] * scale)}px` });
}

function middle() {
  const { left, top } = viewport.getBoundingClientRect();
  return { clientX: left + viewport.clientWidth / 2, clientY: top + viewport.clientHeight / 2 };
}

/** @param {{ clientX: number, clientY: number }} point */
function onBoard({ clientX, clientY }) {
  const { left, top } = svg.getBoundingClientRect();
  return [shown.extent[0] + (clientX - left) / scale, shown.extent[1] + (clientY - top) / scale];
}

/**
 * Scrolls a point of the board to a point of the screen.
 * @param {number} x
 * @param {number} y
 * @param {{ clientX: number, clientY: number }} to
 */
function bring(x, y, to) {
  const [there, here] = onBoard(to);
  viewport.scrollBy((x - there) * scale, (y - here) * scale);
  hideFarTiles();
}

/** @param {number} factor */
function zoom(factor, around = middle()) {
  const [x, y] = onBoard(around);
  resting = null;
  resize(scale * factor);
  bring(x, y, around);
}

/** The left, top, right and bottom of what is in sight. */
function sight() {
  const [[x, y], w, h] = [onBoard(middle()), viewport.clientWidth / scale / 2, viewport.clientHeight / scale / 2];
  return [x - w, y - h, x + w, y + h];
}

function hideFarTiles() {
  const [left, top, right, bottom] = sight();
  for (const { element, x, y, size } of tiles) {
    const isFar = Math.max(x - right, left - x - size, y - bottom, top - y - size) > OVERHANG;
    if (isFar && !element.hasAttribute("display")) element.setAttribute("display", "none");
    if (!isFar) element.removeAttribute("display");
  }
}

/**
 * Pans, and zooms out, no further than is needed to show these. If they do not fit even so, it shows their middle.
 * @param {Spot[]} spots
 */
export function reveal(spots) {
  const wanted = spots.map((spot) => places.get(areaOf(spot))).filter(Boolean);
  if (!wanted.length) return;
  const spans = /** @type {const} */ ([["x", "w"], ["y", "h"]]).map(([centre, reach]) => [
    Math.min(...wanted.map((it) => it[centre] - it[reach] * 0.8)),
    Math.max(...wanted.map((it) => it[centre] + it[reach] * 0.8)),
  ]);
  const [across, down] = spans.map(([from, to]) => to - from);
  const needed = Math.max(TOUCHABLE, Math.min(viewport.clientWidth / across, viewport.clientHeight / down));
  if (needed < scale) {
    const own = resting ?? scale;
    zoom(needed / scale);
    resting = own;
  }
  const view = sight();
  const [dx, dy] = spans.map(([from, to], axis) => {
    const [short, over] = [from - view[axis], to - view[axis + 2]];
    return short < over ? (short + over) / 2 : Math.min(short, 0) + Math.max(over, 0);
  });
  viewport.scrollBy(dx * scale, dy * scale);
}

/**
 * Shows the first of these, unless one of them is in sight.
 * @param {Spot[]} spots
 */
export function revealAny(spots) {
  const [[left, top, right, bottom], wanted] = [sight(), spots.map((spot) => places.get(areaOf(spot))).filter(Boolean)];
  if (wanted.length && !wanted.some(({ x, y }) => x > left && x < right && y > top && y < bottom)) bring(wanted[0].x, wanted[0].y, middle());
}

/** Goes back to the reader's own zoom, after `reveal` has changed it. */
export function rest() {
  if (resting) zoom(resting / scale, lastTouch);
}

viewport.addEventListener("scroll", () => shown && hideFarTiles());
new ResizeObserver(() => shown && hideFarTiles()).observe(viewport);

viewport.addEventListener("wheel", (event) => {
  // A touchpad's pinch comes as this too.
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), event);
}, { passive: false });

let span = 0;
for (const type of /** @type {const} */ (["touchstart", "touchmove"])) {
  viewport.addEventListener(type, (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [a, b] = [event.touches[0], event.touches[1]];
    const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
    if (type === "touchmove") zoom(now / span, { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });
    span = now;
  }, { passive: false });
}

let dragged = 0;
viewport.addEventListener("pointerdown", () => (dragged = 0));
viewport.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
  if (pointerType !== "mouse" || buttons !== 1) return;
  dragged += Math.hypot(movementX, movementY);
  if (dragged > DRAG_PIXELS) viewport.scrollBy(-movementX, -movementY);
});

/** @param {boolean} isFull */
function fill(isFull) {
  byId("play").classList.toggle("full", isFull);
  // The page behind is out of reach.
  all("header, main > :not(#play)").forEach((part) => (part.inert = isFull));
  document.querySelector("[data-tool=full]").ariaPressed = String(isFull);
  open();
}

on("click", "[data-tool]", ({ dataset: { tool } }) => {
  if (tool === "full") fill(!byId("play").classList.contains("full"));
  else zoom(tool === "fit" ? fitting() / scale : ZOOM_STEP ** (tool === "in" ? 1 : -1));
});

// Marks.

/**
 * @param {Record<string, Spot[]>} kinds The spots that get each class of mark.
 * @param {boolean} keepsOthers
 */
export function mark(kinds, keepsOthers = false) {
  const rings = Object.entries(kinds).flatMap(([kind, spots]) => spots.map((spot) => ring(kind, spot)));
  marks.replaceChildren(...(keepsOthers ? marks.children : []), ...rings.filter(Boolean));
}

/**
 * @param {string} kind
 * @param {Spot} spot
 */
function ring(kind, spot) {
  const [place, counter] = [places.get(areaOf(spot)), spot.piece && counterOf(spot.piece)];
  if (!place) return null;
  const [x, y, size] = counter ? numbers(counter.getAttribute("transform")) : [place.x, place.y];
  const outline = !counter && place.element.querySelector(":scope > path")?.getAttribute("d");
  const isRound = counter || place.w === place.h;
  const [w, h] = counter ? [19 * size, 19 * size] : isRound ? [place.w, place.h] : [place.w + 6, place.h + 6];
  const shape = /** @type {SVGElement} */ (document.createElementNS(svg.namespaceURI, outline ? "path" : "rect"));
  const box = { x: x - w, y: y - h, width: 2 * w, height: 2 * h, rx: isRound ? w : 13 };
  const attributes = { class: kind, ...(outline ? { d: outline } : box) };
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.dataset.of = spot.piece ?? spot.area;
  return shape;
}

// Touches.

/** @param {Spot} spot */
const tell = (spot) => viewport.dispatchEvent(new CustomEvent("touched", { detail: spot }));

/** @param {(place: Place) => number} distance */
function nearest(distance) {
  let [found, least] = /** @type {[Place, number]} */ ([null, Infinity]);
  for (const place of places.values()) if (distance(place) < least) [found, least] = [place, distance(place)];
  return found;
}

viewport.addEventListener("click", (event) => {
  if (dragged > DRAG_PIXELS || !shown) return;
  lastTouch = event;
  const [hit, [x, y]] = [/** @type {Element} */ (event.target).closest("[data-in], [data-area]"), onBoard(event)];
  const { piece, in: within, area } = /** @type {HTMLElement} */ (hit)?.dataset ?? {};
  const near = () => nearest((it) => (Math.hypot(it.x - x, it.y - y) < NEAR ? Math.hypot(it.x - x, it.y - y) : Infinity));
  tell({ piece, area: within ?? area ?? near()?.id });
});

viewport.addEventListener("keydown", (event) => {
  const way = ARROWS[/** @type {keyof ARROWS} */ (event.key)];
  if (way) {
    const [x, y] = cursor ? [cursor.x, cursor.y] : onBoard(middle());
    cursor = nearest((it) => {
      const [ahead, aside] = [(it.x - x) * way[0] + (it.y - y) * way[1], Math.abs((it.x - x) * way[1] - (it.y - y) * way[0])];
      return cursor ? (ahead > 1 ? ahead + 1.5 * aside : Infinity) : Math.hypot(ahead, aside);
    }) ?? cursor;
    if (!cursor) return;
    reveal([{ area: cursor.id }]);
    viewport.dispatchEvent(new CustomEvent("visited", { detail: cursor }));
  } else if (cursor && [" ", "Enter"].includes(event.key)) tell({ area: cursor.id });
  else if ("+=-".includes(event.key) && !event.ctrlKey && !event.metaKey) zoom(ZOOM_STEP ** (event.key === "-" ? -1 : 1));
  else return;
  event.preventDefault();
});

addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (byId("selection").hasChildNodes()) tell({});
  else if (byId("play").classList.contains("full")) fill(false);
});
