// Keeps a page live, and sends its forms in place so that a refusal loses nothing. All markup comes from the server.

const CHECK_AFTER_MS = 350;
const SETTLE_MS = 120;
const RETRY_AFTER_MS = 3000;
const CATCH_UP_MS = 30_000;

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

/** Runs `work` once its element has been quiet for a while. */
function soon(element, delay, work) {
  clearTimeout(element.timer);
  element.timer = setTimeout(work, delay);
}

function showLocalTimes(root) {
  const format = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  for (const time of all("time", root)) {
    const date = new Date(time.dateTime);
    const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    time.textContent = date.toLocaleString(undefined, { ...format, year });
  }
}

// Live pages.

let newestRefresh = 0;

/** Fetches this page again, and swaps in each of its live parts. */
async function refresh() {
  const ticket = ++newestRefresh;
  const response = await fetch(location.href).catch(() => null);
  if (response?.status === 401) location.reload();
  if (!response?.ok) return;
  const fresh = document.importNode(parse(await response.text()).body, true);
  if (ticket !== newestRefresh) return;
  showLocalTimes(fresh);
  for (const part of all("[data-live]")) {
    const next = fresh.querySelector(`#${part.id}`);
    if (next) swap(part, next);
  }
  document.body.dataset.seq = fresh.dataset.seq;
  const [slider, next] = [document, fresh].map((root) => root.querySelector("#slider"));
  if (slider) slider.max = next.max;
  if (slider && !new URL(location).searchParams.has("at")) slider.value = next.max;
}

/** What the reader has opened stays open, and a form that they have begun to fill in stays as it is. */
function swap(part, next) {
  const focused = document.activeElement;
  const twin = (element) => next.querySelector(`#${CSS.escape(element.id)}`);
  for (const details of all("details[id][open]", part)) twin(details)?.setAttribute("open", "");
  for (const box of all(".task[id]:has(form[data-touched])", part)) twin(box)?.replaceWith(box);
  part.replaceWith(next);
  if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/** A browser allows few connections to one host, so a hidden tab gives its own up. */
function listen(url) {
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

function travel(slider, at) {
  const url = new URL(location);
  slider.value = at;
  if (slider.value === slider.max) url.searchParams.delete("at");
  else url.searchParams.set("at", slider.value);
  soon(slider, SETTLE_MS, () => {
    history.replaceState(null, "", url);
    refresh();
  });
}

on("input", "#slider", (slider) => travel(slider, slider.value));
on("click", "[data-step]", (button) => {
  const slider = document.getElementById("slider");
  travel(slider, button.dataset.step === "now" ? slider.max : Number(slider.value) + Number(button.dataset.step));
});

// Forms.

function note(text) {
  return Object.assign(document.createElement("p"), { className: "note bad", textContent: text });
}

/** Sends a form, and returns the response with the part of it that answers. */
async function send(form, extra) {
  const data = new FormData(form);
  for (const [name, value] of Object.entries(extra)) data.set(name, value);
  // The sender's own luck keeps the host from foreseeing the dice.
  data.set("luck", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  try {
    const response = await fetch(form.getAttribute("action"), { method: "POST", body });
    const answer = parse(await response.text()).getElementById("answer");
    return { response, answer: answer ?? note(`The server answered ${response.status}. Try again.`) };
  } catch {
    return { answer: note("No answer came. See whether this went through before you send it again.") };
  }
}

function show(form, answer) {
  answer.removeAttribute("id");
  showLocalTimes(answer);
  form.nextElementSibling.replaceChildren(answer);
}

on("submit", "form[method=post]", async (form, event) => {
  event.preventDefault();
  const button = event.submitter;
  if (form.ariaBusy || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return;
  clearTimeout(form.timer);
  form.sent = {};
  form.ariaBusy = "true";
  const { response, answer } = await send(form, button?.name ? { [button.name]: button.value } : {});
  form.ariaBusy = null;
  if (response?.redirected) return location.assign(response.url);
  const isDone = response?.status === 201;
  if (isDone) document.querySelector("#toast > div")?.replaceChildren();
  const toast = isDone && form.closest("[data-live]") && document.getElementById("toast");
  show(form, answer);
  if (isDone) finish(form);
  // A form in a live part is about to be replaced, and its answer must outlive it.
  if (toast) toast.querySelector("div").replaceChildren(answer);
  else answer.scrollIntoView({ block: "nearest" });
});

function finish(form) {
  if (!form.classList.contains("keeps")) form.reset();
  delete form.dataset.touched;
  form.closest("[data-live] details[name]")?.removeAttribute("open");
  if (form.classList.contains("once")) {
    form.hidden = true;
    scrollTo(0, 0);
  }
  if (document.querySelector("[data-live]")) refresh();
}

on("input", "form[method=post]", (form) => {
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

on("keydown", "textarea", (box, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
});

/** Shows the fieldsets that belong to the choice made in a `data-switch` group, and sends no other. */
function applySwitches(form) {
  const chosen = form.querySelector("[data-switch] :checked")?.dataset.shows;
  for (const set of all("[data-case]", form)) set.disabled = set.hidden = !set.dataset.case.split(" ").includes(chosen);
}

on("change", "[data-switch]", (group) => applySwitches(group.closest("form")));

// A standing order's list may be a ranking, so what is ticked lines up in the order of ticking.
on("change", "[data-ranked] label", (chip) => {
  const unticked = [...chip.parentNode.children].find((other) => other !== chip && !other.querySelector(":checked"));
  chip.parentNode.insertBefore(chip, unticked ?? null);
  chip.querySelector("input").focus();
});
on("click", "#toast > button", (button) => button.previousElementSibling.replaceChildren());

on("click", "[data-add-row]", (button) => {
  const last = button.previousElementSibling.lastElementChild;
  const row = last.cloneNode(true);
  for (const input of all("input", row)) input.value = "";
  last.after(row);
  row.querySelector("input").focus();
});

on("click", "[data-copy]", async (button) => {
  const input = button.previousElementSibling;
  input.select();
  // A page served over plain HTTP has no clipboard API.
  await (navigator.clipboard?.writeText(input.value) ?? document.execCommand("copy"));
  button.textContent = "Copied";
});

/** An invitation's token follows `#`. It leaves the address bar, and so the history, before it is sent. */
function join() {
  const form = document.querySelector("form.join");
  if (!form || location.hash.length < 2) return;
  form.elements.link.value = decodeURIComponent(location.hash.slice(1).replace(/%(?![0-9a-f]{2})/gi, "%25"));
  history.replaceState(null, "", location.pathname);
  form.requestSubmit();
}

for (const input of all("[data-own-zone]")) input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
all("form:has([data-switch])").forEach(applySwitches);
showLocalTimes(document);
if (document.body.dataset.feed) listen(document.body.dataset.feed);
if (location.pathname === "/join") join();
addEventListener("hashchange", () => location.pathname === "/join" && join());
