// The form for one action, made from its `fields`. It knows no game, and no field by its name.

import { make } from "./dom.js";

/** @typedef {import("./board.js").Spot} Spot */
/**
 * @typedef {object} Choice
 * @property {any} value
 * @property {string} label
 * @property {Spot} [touch]
 * @property {number} [price]
 * @property {number} [count]
 * @property {number} [most]
 * @property {string} [group]
 * @property {Record<string, unknown[]>} [narrows]
 */
/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} kind
 * @property {string} [hint]
 * @property {boolean} [required]
 * @property {boolean} [is_list]
 * @property {boolean} [is_extra]
 * @property {boolean} [anywhere]
 * @property {any} [initial]
 * @property {number} [least]
 * @property {number} [most]
 * @property {"map" | "items" | "commands"} [counting]
 * @property {Choice[]} [choices]
 */
/**
 * @typedef {object} Offer
 * @property {string} type
 * @property {string} summary
 * @property {Record<string, any>} example
 * @property {Field[]} [fields]
 * @property {string} [subject]
 * @property {string} [target]
 * @property {string} [place]
 * @property {{ amount: number, unit: string }} [budget]
 * @property {string} [note]
 * @property {string[]} [terms]
 * @property {string} [forfeits]
 * @property {boolean} [optional]
 * @property {boolean} [is_final]
 * @property {boolean} [is_on_battlefield]
 * @property {boolean} is_prominent
 * @property {boolean} is_direct
 */

/** A longer list is picked from a menu, and a longer menu is filled only when it is wanted. */
const [MOST_CHIPS, MOST_AT_ONCE] = [30, 500];

/** @param {unknown} a @param {unknown} b */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** What was typed in a form outlasts the form, until its order is given. @type {Map<string, string>} */
const typed = new Map();

/** One field, with what has been chosen or typed for it. */
class Control {
  /**
   * @param {Field} field
   * @param {Choice[]} places
   * @param {OfferForm} form
   */
  constructor(field, places, form) {
    this.field = field;
    this.form = form;
    const yesOrNo = [{ value: true, label: "Yes" }, { value: false, label: "No" }];
    /** @type {Choice[]} */
    this.choices = field.anywhere ? places : (field.choices ?? (field.kind === "flag" ? yesOrNo : []));
    /** In the order in which they were picked. @type {Choice[]} */
    this.picked = [];
    this.counts = new Map(this.choices.filter((it) => it.count).map((it) => [it, it.count]));
    this.text = "";
    /** @type {(choice: Choice) => boolean} */
    this.allows = () => true;
    this.redraw = () => {};
    this.key = `${form.offer.summary}/${field.name}`;
    this.take(typed.get(this.key) ?? field.initial);
  }

  /** @param {any} value As a command has it. */
  take(value) {
    if (value == null) return;
    this.text = String(value);
    this.picked = [];
    for (const item of this.field.is_list ? value : [value]) {
      const choice = this.choices.find((it) => same(it.value, item) && !this.picked.includes(it));
      if (choice) this.picked.push(choice);
    }
  }

  /** @param {Control} older The same field, from before the game moved on. */
  inherit(older) {
    if (!this.field.counting) return this.take(older.value());
    const had = (/** @type {Choice} */ it) => older.counts.get(older.choices.find((old) => same(old.value, it.value)));
    this.counts = new Map(this.choices.map((it) => [it, Math.min(had(it) ?? 0, it.most ?? Infinity)]));
  }

  /** @returns {[Choice, number][]} */
  amounts() {
    /** @type {[Choice, number][]} */
    const all = this.field.counting ? [...this.counts] : this.picked.map((it) => [it, 1]);
    return all.filter(([choice, count]) => count > 0 && this.allows(choice));
  }

  total = () => this.amounts().reduce((sum, [, count]) => sum + count, 0);

  value() {
    const [{ counting, is_list, kind, required }, amounts] = [this.field, this.amounts()];
    if (!this.choices.length) return this.text.trim() === "" ? undefined : kind === "number" ? Number(this.text) : this.text.trim();
    // With every number at 0, leaving the field out could mean all.
    const isEmptied = this.choices.some((it) => it.count);
    if (!amounts.length && !((required || isEmptied) && (counting || is_list))) return undefined;
    if (counting === "map") return Object.fromEntries(amounts.map(([it, count]) => [it.value, count]));
    if (counting === "items") return amounts.map(([it, count]) => ({ ...it.value, count }));
    return is_list ? amounts.map(([it]) => it.value) : amounts[0]?.[0].value;
  }

  fault() {
    const { label, required, counting, is_list, least = counting === "commands" || (required && is_list && this.form.isTouched(this)) ? 1 : 0, most = Infinity } = this.field;
    if (!counting && !is_list) return required && this.value() === undefined ? `“${label}” is needed.` : "";
    if (this.total() >= least && this.total() <= most) return "";
    return `“${label}” takes ${least === most ? least : this.total() < least ? `at least ${least}` : `at most ${most}`}, not ${this.total()}.`;
  }

  /** @param {Choice} choice */
  pick(choice) {
    const others = this.picked.filter((it) => it !== choice);
    // One too many of a group takes the place of the earliest.
    const rivals = others.filter((it) => it.group && it.group === choice?.group);
    const kept = others.filter((it) => rivals.length < choice?.most || it !== rivals[0]);
    if (!this.field.is_list) this.picked = choice ? [choice] : [];
    else this.picked = others.length < this.picked.length ? others : [...kept, choice];
    this.form.update();
  }

  /** @param {Choice} choice */
  wording(choice) {
    return choice.price ? `${choice.label} · ${choice.price} ${this.form.offer.budget?.unit ?? ""}` : choice.label;
  }

  /** @param {Choice} [opened] The choice whose group starts unfolded. */
  draw(opened) {
    const { label, hint, required, counting, is_list } = this.field;
    const help = !required && hint && make("small", {}, hint.replaceAll("`", ""));
    if (!counting && !is_list) return make("label", { class: "field" }, label, this.choices.length ? this.menu() : this.box(), help);
    return make("fieldset", {}, make("legend", {}, label), counting ? this.numbers(opened) : this.chips(), !counting && help);
  }

  box() {
    const { name, kind, least, most } = this.field;
    const example = this.form.offer.example[name];
    const box = kind === "text"
      ? make("textarea", { name, rows: 1, placeholder: example })
      : make("input", { name, type: kind === "number" ? "number" : "text", min: least, max: most, autocapitalize: "none" });
    box.value = this.text;
    box.addEventListener("input", () => typed.set(this.key, (this.text = box.value)));
    return box;
  }

  menu() {
    const { name, required, is_list } = this.field;
    const menu = make("select", { name, "aria-label": is_list && `Add to ${this.field.label}` });
    let isFull = this.choices.length <= MOST_AT_ONCE;
    const fill = () => {
      const chosen = is_list ? undefined : this.amounts()[0]?.[0];
      const options = this.choices.flatMap((it, index) =>
        this.allows(it) && (isFull || it === chosen) ? [make("option", { value: index, selected: it === chosen }, this.wording(it))] : []);
      menu.replaceChildren(...(required && chosen ? [] : [make("option", { value: "" }, "–")]), ...options);
    };
    menu.addEventListener("focus", () => isFull || ((isFull = true), fill()));
    menu.addEventListener("change", () => this.pick(this.choices[/** @type {any} */ (menu.value)]));
    this.redraw = fill;
    return menu;
  }

  chips() {
    const [row, menu] = [make("div", { class: "row chips" }), this.choices.length > MOST_CHIPS && this.menu()];
    const fillMenu = this.redraw;
    /** @type {Map<Choice, HTMLButtonElement>} */
    const chips = new Map();
    const chip = (/** @type {Choice} */ it) =>
      chips.get(it) ?? chips.set(it, make("button", { type: "button", onclick: () => this.pick(it) }, this.wording(it))).get(it);
    if (!menu) row.append(...this.choices.map(chip));
    this.redraw = () => {
      fillMenu();
      if (menu) row.replaceChildren(...this.picked.map(chip));
      for (const [choice, button] of chips) {
        const rank = this.picked.indexOf(choice) + 1;
        Object.assign(button, { ariaPressed: String(rank > 0), hidden: !this.allows(choice) });
        button.dataset.rank = rank && this.picked.length > 1 ? String(rank) : "";
      }
    };
    return make("div", { class: "stack" }, row, menu);
  }

  /** @param {Choice} [opened] */
  numbers(opened = this.choices[0]) {
    const total = make("output");
    const rows = new Map(this.choices.map((choice) => {
      const name = [choice.label, choice.group].filter(Boolean).join(", ");
      const box = make("input", { type: "number", name, min: 0, max: choice.most, value: this.counts.get(choice) ?? 0, "aria-label": name });
      const set = () => (this.counts.set(choice, Math.max(0, Math.floor(Number(box.value)))), this.form.update());
      box.addEventListener("input", set);
      const step = (/** @type {number} */ by) =>
        make("button", { type: "button", "aria-label": `${by > 0 ? "More" : "Fewer"}: ${name}`, onclick: () => (box.stepUp(by), set()) }, by > 0 ? "+" : "−");
      return [choice, make("div", { class: "count" }, make("span", {}, this.wording(choice)), step(-1), box, step(1))];
    }));
    const groups = [...new Set(this.choices.map((it) => it.group))].map((group) => {
      const own = this.choices.filter((it) => it.group === group).map((it) => rows.get(it));
      return group ? make("details", { open: group === opened.group }, make("summary", {}, group), ...own) : make("div", {}, ...own);
    });
    this.redraw = () => {
      rows.forEach((row, choice) => (row.hidden = !this.allows(choice)));
      total.textContent = `${this.total()}${this.field.most ? ` of ${this.field.most}` : " in all"}`;
    };
    return make("div", {}, ...groups, total);
  }
}

export class OfferForm {
  /**
   * @param {Offer} offer
   * @param {Choice[]} places Every place of the map.
   * @param {(choice: Choice) => boolean} [isSubject] What was touched for it.
   */
  constructor(offer, places, isSubject) {
    this.offer = offer;
    this.controls = (offer.fields ?? []).map((field) => new Control(field, places, this));
    this.subject = this.controls.find((it) => it.field.name === offer.subject);
    this.target = this.controls.find((it) => it.field.name === offer.target);
    this.touched = isSubject && this.subject?.choices.find(isSubject);
    if (this.touched) this.subject.picked = [this.touched];
    // The example's subject and target are no choice of the player's.
    const untouched = this.target ? [this.target, !this.touched && this.subject] : [];
    for (const control of untouched) if (control && control.choices.length > 1 && !(this.touched && control === this.subject)) control.picked = [];
    this.cost = make("output", { class: "tag" });
    this.onchange = () => {};
    this.update();
  }

  /** @param {Control} control */
  isTouched = (control) => control === this.subject || control === this.target;

  /** Those that leave the player a choice. */
  asked() {
    const isSettled = (/** @type {Control} */ it) => !it.field.counting && it.field.required &&
      (it.field.is_list ? it.field.most === 1 && it === this.subject && this.touched : it.choices.length === 1 && it.picked.length || it === this.subject && this.touched && !it.choices.some((other) => other !== this.touched && Array.isArray(other.value)));
    return this.controls.filter((it) => !isSettled(it));
  }

  update() {
    for (const control of this.controls) {
      const limits = this.controls.flatMap((it) => it.picked.map((choice) => choice.narrows?.[control.field.name])).filter(Boolean);
      control.allows = (choice) => limits.every((values) => values.some((value) => same(value, choice.value)));
      control.redraw();
    }
    const { amount, unit } = this.offer.budget ?? {};
    const spent = this.controls.flatMap((it) => it.amounts()).reduce((sum, [it, count]) => sum + (it.price ?? 0) * count, 0);
    this.cost.textContent = `${Math.max(spent, 0)} of ${amount} ${unit}`;
    this.cost.classList.toggle("bad", spent > amount);
    this.onchange();
  }

  /** The field that the next touch fills. */
  aim = () => (this.target && this.subject?.picked.length === 0 && this.subject.choices.some((it) => it.touch) ? this.subject : this.target);

  /** The choices that the next touch may pick. */
  targets = () => this.aim()?.choices.filter((it) => it.touch && this.aim().allows(it)) ?? [];

  /** Whether nearly any touch would do, so that lighting the targets would tell nothing. */
  isOpenEnded = () => this.aim()?.field.anywhere && this.targets().length === this.aim().choices.length;

  /** Whether the target wants no more touches. */
  isAimed = () => this.target.total() === (this.target.field.is_list ? this.target.field.most : 1);

  /** Cards are never spent unseen. */
  spendsCards = () => this.asked().some((it) => it !== this.subject && it.field.kind === "card" && it.picked.length > 0);

  forget = () => this.controls.forEach((it) => typed.delete(it.key));

  fault = () => this.controls.map((it) => it.fault()).find(Boolean);

  commands() {
    const command = { ...this.offer.example, ...Object.fromEntries(this.controls.map((it) => [it.field.name, it.value()])) };
    const each = this.controls.find((it) => it.field.counting === "commands");
    return each?.amounts().map(([it, number]) => ({ ...command, [each.field.name]: it.value, number })) ?? [command];
  }

  /** Everything between the form's heading and its button. */
  draw() {
    const { note, terms = [], forfeits, budget } = this.offer;
    const [usual, extra] = [false, true].map((isExtra) => this.asked().filter((it) => !!it.field.is_extra === isExtra));
    const fields = (/** @type {Control[]} */ some) => make("div", { class: "fields" }, ...some.map((it) => it.draw(it === this.subject ? this.touched : undefined)));
    const parts = [
      note && make("p", { class: "soft" }, note.replaceAll("`", "")),
      forfeits && make("p", { class: "note warn" }, forfeits),
      fields(usual),
      extra.length > 0 && make("details", {}, make("summary", {}, "More choices"), fields(extra)),
      ...terms.map((term) => make("p", { class: "soft" }, term)),
      budget && this.cost,
    ];
    this.update();
    return parts;
  }
}
