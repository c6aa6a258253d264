// What the host's pages and the desk need besides console.js. Every form works without it.

/** @typedef {{ reader: string, answers: string[] }} Kept */

/**
 * @template {Element} [E=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} root
 */
const all = (selector, root = document) => /** @type {E[]} */ ([...root.querySelectorAll(selector)]);

// A new link is shown once, since the service keeps only its digest. So the page's own entry in the tab's history
// keeps it: a reload or Back shows it again, and a new visit does not.

const keeper = document.getElementById("kept");
const { reader } = keeper.dataset;

/** @returns {string[]} */
function keptAnswers() {
  /** @type {Kept} */
  const kept = history.state?.kept;
  return kept?.reader === reader ? kept.answers : [];
}

/** @param {string[]} answers */
const keep = (answers) => history.replaceState({ ...history.state, kept: { reader, answers } }, "");

function keepNewAnswers() {
  for (const answer of all("[data-once]")) {
    const isForNewSession = answer.dataset.once === "reload";
    delete answer.dataset.once;
    keep([answer.outerHTML, ...keptAnswers()]);
    // The browser has a new token, and the forms on the page carry the old one's key.
    if (isForNewSession) location.reload();
  }
}

function showKeptAnswers() {
  const answers = keptAnswers();
  keeper.hidden = answers.length === 0;
  keeper.firstElementChild.innerHTML = answers.join("");
  for (const form of all("main > form.once")) form.hidden = !keeper.hidden;
}

keeper.querySelector("[data-forget]").addEventListener("click", () => {
  keep([]);
  showKeptAnswers();
});

// A list of seats is a live part of its form. When it is replaced, the same seat stays chosen.

/** @type {WeakMap<HTMLSelectElement, string>} */
const choices = new WeakMap();
/** @param {ParentNode} root */
const seatLists = (root) => /** @type {HTMLSelectElement[]} */ (all("select:has(> [data-live])", root));

function restoreChoices() {
  for (const list of seatLists(document)) if (choices.has(list)) list.value = choices.get(list);
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLSelectElement) choices.set(target, target.value);
});
document.addEventListener("reset", ({ target }) => {
  for (const list of seatLists(/** @type {HTMLFormElement} */ (target))) choices.delete(list);
});

// The question before a form is sent names the people in it: `{who}` stands for what that field shows.
document.addEventListener("submit", ({ target }) => {
  const form = /** @type {HTMLFormElement} */ (target);
  for (const button of all("[data-asks]", form)) {
    button.dataset.confirm = button.dataset.asks.replace(/\{(\w+)\}/g, (_, name) => {
      const field = /** @type {HTMLInputElement | HTMLSelectElement} */ (form.elements.namedItem(name));
      return field instanceof HTMLSelectElement ? field.selectedOptions[0].text : field.value;
    });
  }
}, { capture: true });

// Where Enter must not send a form, it goes on to the next field.
document.addEventListener("keydown", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  const isTyped = field instanceof HTMLInputElement && field.type !== "file" && !event.isComposing;
  if (event.key !== "Enter" || !isTyped || !field.form?.querySelector("[data-not-on-enter]")) return;
  event.preventDefault();
  const fields = all(":is(input:not([type=radio]:not(:checked)), select, textarea):enabled", field.form);
  fields.slice(fields.indexOf(field) + 1).find((next) => next.checkVisibility())?.focus();
});

showKeptAnswers();
new MutationObserver(() => {
  keepNewAnswers();
  restoreChoices();
}).observe(document.body, { childList: true, subtree: true });
