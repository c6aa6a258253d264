// Keeps a page live, and sends its forms in place so that a refusal loses nothing.

import { all, byId, keepingFocus, on, parse, soon } from "./dom.js";

/** @typedef {HTMLFormElement & { timer?: number, sent?: object }} Form */

const CHECK_AFTER_MS = 350;
const SETTLE_MS = 120;
const RETRY_AFTER_MS = 3000;
const CATCH_UP_MS = 30_000;

/** @param {ParentNode} root */
function showLocalTimes(root) {
  /** @type {Intl.DateTimeFormatOptions} */
  const format = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  for (const time of /** @type {HTMLTimeElement[]} */ (all("time", root))) {
    const date = new Date(time.dateTime);
    const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    time.textContent = date.toLocaleString(undefined, { ...format, year });
  }
}

// Live pages.

let newestRefresh = 0;

/** What the server last sent for each live part. */
const sources = new Map(all("[data-live]").map((part) => [part.id, ""]));
const closeToast = () => document.querySelector("#toast > div")?.replaceChildren();
/** Until the page has caught up with a form that was sent, what changes is that form's doing. */
let isOwnDoing = false;

/** Fetches this page again, and swaps in each of its live parts that has changed. */
async function refresh() {
  const ticket = ++newestRefresh;
  const response = await fetch(location.href).catch(/** @returns {null} */ () => null);
  if (response?.status === 401) location.reload();
  if (!response?.ok) return;
  const fresh = document.importNode(parse(await response.text()).body, true);
  if (ticket !== newestRefresh) return;
  showLocalTimes(fresh);
  keepingFocus(() => all("[data-live]").forEach((part) => swap(part, fresh.querySelector(`#${part.id}`))));
  const hasNews = document.body.dataset.seq !== fresh.dataset.seq && !isOwnDoing;
  if (hasNews) closeToast();
  document.body.dataset.seq = fresh.dataset.seq;
  document.dispatchEvent(new CustomEvent("refreshed", { detail: { isOwnDoing, hasNews } }));
  isOwnDoing = false;
  const [slider, next] = [document, fresh].map((root) =>
    /** @type {HTMLInputElement} */ (root.querySelector("#slider")));
  if (slider) slider.max = next.max;
  if (slider && !new URLSearchParams(location.search).has("at")) slider.value = next.max;
}

/**
 * What the reader has opened stays open, and a form that they have begun to fill in stays as it is.
 * @param {Element} part
 * @param {Element} next
 */
function swap(part, next) {
  if (!next || sources.get(part.id) === next.outerHTML) return;
  sources.set(part.id, next.outerHTML);
  /** @param {Element} element */
  const twin = (element) => next.querySelector(`#${CSS.escape(element.id)}`);
  for (const details of all("details[id][open]", part)) twin(details)?.setAttribute("open", "");
  for (const box of all(".task[id]:has(form[data-touched])", part)) twin(box)?.replaceWith(box);
  part.replaceWith(next);
}

/**
 * A browser allows few connections to one host, so a hidden tab gives its own up.
 * @param {string} url
 */
function listen(url) {
  /** @type {EventSource} */
  let source;
  const connect = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(url);
    source.onmessage = ({ lastEventId }) => {
      if (Number(lastEventId) > Number(document.body.dataset.seq)) soon(source, SETTLE_MS, refresh);
    };
    source.onerror = () => {
      if (source.readyState === EventSource.CLOSED) refresh().then(() => soon(document, RETRY_AFTER_MS, connect));
    };
  };
  document.addEventListener("visibilitychange", connect);
  // Deadlines and mail make no entry, so the stream does not tell of them.
  setInterval(() => document.hidden || refresh(), CATCH_UP_MS);
  connect();
}

/**
 * @param {HTMLInputElement} slider
 * @param {string | number} at
 */
function travel(slider, at) {
  const url = new URL(/** @type {Location & string} */ (location));
  slider.value = /** @type {string} */ (at);
  if (slider.value === slider.max) url.searchParams.delete("at");
  else url.searchParams.set("at", slider.value);
  soon(slider, SETTLE_MS, () => {
    history.replaceState(null, "", url);
    refresh();
  });
}

on("input", "#slider", (/** @type {HTMLInputElement} */ slider) => travel(slider, slider.value));
on("click", "[data-step]", (button) => {
  const slider = /** @type {HTMLInputElement} */ (document.getElementById("slider"));
  travel(slider, button.dataset.step === "now" ? slider.max : Number(slider.value) + Number(button.dataset.step));
});

// Another view of the same page, which leaves its forms as they are.
on("click", "a[data-in-place]", (/** @type {HTMLAnchorElement} */ link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.replaceState(null, "", link.href);
  refresh();
});

// Forms.

/** @param {string} text */
function note(text) {
  return Object.assign(document.createElement("p"), { className: "note bad", textContent: text });
}

/**
 * Sends a form, and returns the response with the part of it that answers.
 * @param {Form} form
 * @param {Record<string, string>} extra
 */
async function send(form, extra) {
  const data = new FormData(form);
  for (const [name, value] of Object.entries(extra)) data.set(name, value);
  // The sender's own luck keeps the host from foreseeing the dice.
  data.set("luck", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  const body = form.enctype === "multipart/form-data"
    ? data
    : new URLSearchParams(/** @type {FormData & string[][]} */ (data));
  // An export may be too large to hold in memory, so it is the whole body.
  const content = form.classList.contains("streams")
    ? { body: data.get("file"), headers: { "Form-Key": String(data.get("form_key")) } }
    : { body };
  try {
    const response = await fetch(form.getAttribute("action"), { method: "POST", ...content });
    const answer = parse(await response.text()).getElementById("answer");
    return { response, answer: answer ?? note(`The server answered ${response.status}. Try again.`) };
  } catch {
    return { answer: note("No answer came. See whether this went through before you send it again.") };
  }
}

/**
 * @param {Form} form
 * @param {Element} answer
 */
function show(form, answer) {
  answer.removeAttribute("id");
  showLocalTimes(answer);
  form.nextElementSibling.replaceChildren(answer);
}

// The answer to a double click's first half may come before its second.
on("click", "form[method=post] button:not([type=button])", (_, event) => event.detail > 1 && event.preventDefault());
// A page that was left while it was busy may be brought back by the Back button.
addEventListener("pageshow", () => all("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

on("submit", "form[method=post]", async (/** @type {Form} */ form, event) => {
  event.preventDefault();
  const button = /** @type {HTMLButtonElement} */ (event.submitter);
  const question = /** @type {HTMLElement} */ ((button ?? form).closest("[data-confirm]"))?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return;
  const boxes = /** @type {HTMLInputElement[]} */ (all("form.must-be-sent input:not([type=hidden])"));
  const isAhead = form.classList.contains("last") && boxes.some((box) => box.value.trim());
  if (isAhead) return show(form, note("The results above have not been entered. Enter them, or empty their boxes."));
  clearTimeout(form.timer);
  form.sent = {};
  form.ariaBusy = "true";
  const { response, answer } = await send(form, button?.name ? { [button.name]: button.value } : {});
  if (response?.redirected) return location.assign(response.url);
  form.ariaBusy = null;
  const isDone = response?.status === 201;
  if (isDone) closeToast();
  isOwnDoing = isDone;
  const toast = isDone && form.closest("[data-live]") && document.getElementById("toast");
  show(form, answer);
  if (isDone) finish(form, answer);
  // A form in a live part is about to be replaced, and its answer must outlive it.
  if (toast) toast.querySelector("div").replaceChildren(answer);
  else answer.scrollIntoView({ block: "nearest" });
});

/**
 * @param {Form} form
 * @param {Element} answer
 */
function finish(form, answer) {
  if (!form.classList.contains("keeps")) form.reset();
  delete form.dataset.touched;
  const unsent = /** @type {HTMLInputElement} */ (answer.querySelector("[name=unsent]"))?.value;
  if (unsent) form.querySelector("textarea").value = form.dataset.touched = unsent;
  // The next refresh puts back what the form's part would otherwise be.
  sources.clear();
  form.dispatchEvent(new Event("sent", { bubbles: true }));
  form.closest("[data-live] details[name]")?.removeAttribute("open");
  if (form.classList.contains("once")) {
    form.hidden = true;
    scrollTo(0, 0);
  }
  if (document.querySelector("[data-live]")) refresh();
}

on("input", "form[method=post]", (/** @type {Form} */ form) => {
  form.dataset.touched = "";
  // A preview no longer shows what the form says.
  if (form.classList.contains("previews")) form.nextElementSibling.replaceChildren();
  if (!form.classList.contains("checks")) return;
  const sent = (form.sent = {});
  soon(form, CHECK_AFTER_MS, async () => {
    const { answer } = await send(form, { check: "yes" });
    if (form.sent === sent) show(form, answer);
  });
});

on("keydown", "textarea", (/** @type {HTMLTextAreaElement} */ box, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
});

/**
 * Shows the fieldsets that belong to the choice made in a `data-switch` group, and sends no other.
 * @param {Element} form
 */
function applySwitches(form) {
  const chosen = /** @type {HTMLElement} */ (form.querySelector("[data-switch] :checked"))?.dataset.shows;
  for (const set of /** @type {HTMLFieldSetElement[]} */ (all("[data-case]", form)))
    set.disabled = set.hidden = !set.dataset.case.split(" ").includes(chosen);
}

on("change", "[data-switch]", (group) => applySwitches(group.closest("form")));

on("click", "#toast > button", closeToast);
on("focusin", "main :is(input, select, textarea)", closeToast);

on("click", "[data-add-row]", (button) => {
  const last = button.previousElementSibling.lastElementChild;
  const row = /** @type {Element} */ (last.cloneNode(true));
  for (const input of /** @type {HTMLInputElement[]} */ (all("input", row))) input.value = "";
  last.after(row);
  row.querySelector("input").focus();
});

on("click", "[data-copy]", async (button) => {
  const input = /** @type {HTMLInputElement} */ (button.previousElementSibling);
  input.select();
  // A page served over plain HTTP has no clipboard API.
  await (navigator.clipboard?.writeText(input.value) ?? document.execCommand("copy"));
  button.textContent = "Copied";
});

// Clicks on a map fill in a form's fields, which can be typed as well.

/**
 * @param {Element} within
 * @param {string} name
 */
const fieldOf = (within, name) => /** @type {HTMLInputElement} */ (within.closest("form").elements.namedItem(name));

on("click", "svg[data-fills]", (/** @type {SVGSVGElement} */ picture, event) => {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
  const [pairs, clicks] = [picture.dataset.fills.split(" "), Number(picture.dataset.clicks ?? 0)];
  const pair = pairs[clicks % pairs.length];
  picture.dataset.clicks = String(clicks + 1);
  fieldOf(picture, `${pair}_x`).value = x.toFixed();
  fieldOf(picture, `${pair}_y`).value = y.toFixed();
  const dot = picture.querySelector(`.${pair}`) ?? document.createElementNS(picture.namespaceURI, "circle");
  for (const [name, value] of Object.entries({ class: pair, cx: x, cy: y, r: picture.dataset.dot }))
    dot.setAttribute(name, String(value));
  picture.append(dot);
  picture.closest("form").dataset.touched = "";
  all("[data-after-click]", picture.closest("form"))[0]?.focus({ preventScroll: true });
});

/**
 * Adds a place to its form's list or, if `toggles`, takes it off again.
 * @param {HTMLElement} place
 * @param {boolean} toggles
 */
function pick(place, toggles) {
  const input = fieldOf(place, /** @type {HTMLElement} */ (place.closest("[data-picks]")).dataset.picks);
  const picked = new Set(input.value.split(",").map((id) => id.trim()).filter(Boolean));
  if (!(toggles && picked.delete(place.dataset.area))) picked.add(place.dataset.area);
  place.classList.toggle("picked", picked.has(place.dataset.area));
  input.value = [...picked].join(", ");
  input.form.dataset.touched = "";
}

on("mousedown", "[data-picks] [data-area]", (place) => pick(place, true));
on("mouseover", "[data-picks] [data-area]", (place, event) => {
  if (event.buttons === 1 && !place.contains(/** @type {Node} */ (event.relatedTarget))) pick(place, false);
});

/** An invitation's token follows `#`. It leaves the address bar, and so the history, before it is sent. */
function join() {
  const form = /** @type {Form & { elements: { link: HTMLInputElement } }} */ (document.querySelector("form.join"));
  if (!form || location.hash.length < 2) return;
  form.elements.link.value = decodeURIComponent(location.hash.slice(1).replace(/%(?![0-9a-f]{2})/gi, "%25"));
  history.replaceState(null, "", location.pathname);
  form.requestSubmit();
}

for (const input of /** @type {HTMLInputElement[]} */ (all("[data-own-zone]")))
  input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
all("form:has([data-switch])").forEach(applySwitches);
showLocalTimes(document);
if (document.body.dataset.feed) listen(document.body.dataset.feed);
if (byId("play")) {
  // An address of the last entry means the present, which moves on.
  const url = new URL(location.href);
  url.searchParams.delete("at", document.body.dataset.seq);
  history.replaceState(null, "", url);
  import("./table.js");
}
if (location.pathname === "/join") join();
addEventListener("hashchange", () => location.pathname === "/join" && join());
