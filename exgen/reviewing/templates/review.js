"use strict";
const urls = document.currentScript.dataset;
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const field = (name) => one(`#entry [name=${name}]`);
const viewer = one("dialog");
const undos = JSON.parse(sessionStorage.undos || "[]");
let saved = false;
let missedKey = false;
const STOPPED = "exgen review has stopped. Run it again; all that you saved before is kept.";

function say(text, tone = "good") {
  Object.assign(one("#said"), { textContent: text, className: tone });
}

// While one thing is under way, keys do nothing, so that none lands on an item not yet seen.
async function alone(work) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  saved = false;
  try {
    await work();
  } catch {
    say(saved ? `Saved, but ${STOPPED}` : `Not saved: ${STOPPED}`, "poor");
  } finally {
    document.body.ariaBusy = "false";
  }
}

async function show(address) {
  const response = await fetch(address);
  const main = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  if (!main) throw new Error(response.statusText);
  one("main").replaceWith(main);
  if (response.url !== location.href) history.pushState(null, "", response.url);
  scrollTo(0, 0);
  one("[autofocus]")?.focus();
}

async function post(address, body) {
  const headers = { "Content-Type": "application/json" };
  const reply = await (await fetch(address, { method: "POST", headers, body: JSON.stringify(body) })).json();
  if (reply.error) say(`Not saved: ${reply.error}`, "poor");
  saved = !reply.error;
  return reply;
}

function keepUndos() {
  sessionStorage.undos = JSON.stringify(undos.slice(-200));
}

function typed() {
  const { offered, confirms, max } = one("#entry").dataset;
  const entry = { points: field("points").value, reading: field("reading")?.value ?? "", comment: field("comment").value };
  // Points that are left alone keep the scale that they were given on, so nothing is rounded.
  if (entry.points === field("points").defaultValue) Object.assign(entry, { points: field("points").dataset.given, max_points: max });
  if (entry.reading === offered && !field("reading")?.dataset.given) {
    entry.reading = "";
    if (confirms && !entry.points) entry.points = "ok";
  }
  return entry;
}

async function decide(given = {}) {
  const { student, label, seen, walk } = one("#entry").dataset;
  const entry = { student: Number(student), label, seen, ...typed(), ...given };
  const from = location.href;
  missedKey = false;
  const reply = await post(urls.decide, { entries: [entry], walk });
  if (reply.overtaken) {
    await show(from);
    const yours = [entry.reading, entry.points, entry.comment].filter(Boolean).join(", ");
    say(`Not saved: ${reply.error}. This is how it stands. You had entered: ${yours}`, "poor");
  }
  if (reply.error) return;
  const changed = reply.undo.some((old) => old.seen !== seen);
  if (changed) undos.push({ entries: reply.undo, from });
  keepUndos();
  await show(reply.next);
  say(reply.stays ? `${changed ? "Saved, but this" : "This"} still needs a decision.` : `Saved. ${reply.said}`, reply.stays ? "fair" : "good");
}

const actions = {
  save() {
    if (one("[data-do=rival]") && !one("#entry").dataset.edited) return say("Choose with Y or T, or type a decision.", "fair");
    if (!missedKey) return decide();
    missedKey = false;
    say("A key came before this item was shown, and was not taken. Check your entry, then press Enter.", "fair");
  },
  own() {
    one("#entry").reset();
    return decide({ points: field("points").dataset.given });
  },
  rival: ({ dataset }) => decide({ points: dataset.points, reading: dataset.reading, max_points: dataset.max }),
  give: (button) => decide({ points: button.value, max_points: "" }),
  accept: () => decide({ points: /waive|day/i.test(field("points").value) ? `ok, ${field("points").value.replace(/^ok\W*/i, "")}` : "ok" }),
  waive: () => decide({ points: /^ok/i.test(field("points").value) ? "ok, waive" : "waive" }),
  withdraw: () => decide({ points: "", reading: "", comment: "" }),
  reuse(button) {
    field("comment").value = button.value;
    field("comment").focus();
  },
  async undo() {
    if (!undos.length) return say("There is nothing to undo in this tab.", "fair");
    const { entries, from } = undos.at(-1);
    const reply = await post(urls.decide, { entries });
    if (reply.error && !reply.overtaken) return;
    undos.pop();
    keepUndos();
    await show(from);
    if (!reply.error) say("Undone.");
  },
  async grade() {
    say("Writing the scores and feedback…", "open");
    const reply = await post(urls.grade, {});
    if (reply.error) return;
    await show(reply.next);
    say(reply.said);
  },
  async page(button) {
    one("dialog img").src = await (await fetch(button.dataset.from)).text();
    viewer.showModal();
  },
  names() {
    localStorage.anonymous = localStorage.anonymous ? "" : "yes";
    showNames();
  },
};

function showNames() {
  one("[data-do=names]").ariaPressed = document.body.classList.toggle("anonymous", Boolean(localStorage.anonymous));
}

function enter(box) {
  box.focus();
  box.select();
}

function moveAmong(rows, step) {
  const at = rows.indexOf(document.activeElement);
  rows.at(at < 0 ? Math.min(step, 0) : (at + step) % rows.length)?.focus();
}

function nextComment(box, step) {
  const stock = ["", ...all("[data-do=reuse]").map((button) => button.value)];
  const at = stock.indexOf(box.value);
  if (at >= 0) box.value = stock.at((at + step) % stock.length);
  return at >= 0;
}

// Each of these returns whether it used the key.
function inField(box, { key, shiftKey, repeat }) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && box.name === "comment") return nextComment(box, step);
  if (key === "Escape") box.blur();
  else if (key !== "Enter" || shiftKey) return false;
  else if (!repeat) one(box.id === "find" ? "[data-find]:not([hidden]) a" : "[data-do=save]")?.click();
  return true;
}

function outsideFields({ key, repeat, target }) {
  if (key === "Enter" && target.matches("a, button")) return false;
  key = key.length === 1 ? key.toLowerCase() : key;
  const control = all("[data-key]").find((each) => each.dataset.key === key);
  const name = { r: "reading", p: "points", c: "comment" }[key];
  const form = one("#entry");
  if (control) {
    if (!repeat) control.click();
  } else if (name && field(name)) {
    enter(field(name));
  } else if (form && /^[-\d.,]$/.test(key) && !one("#entry [type=checkbox]")) {
    enter(field(form.dataset.first));
    return false;
  } else if (!form && (key === "j" || key === "k")) {
    moveAmong(all("tr:not([hidden]) [data-row], li a"), key === "j" ? 1 : -1);
  } else {
    return false;
  }
  return true;
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  let used = document.body.ariaBusy === "true";
  if (used) missedKey ||= /^[-\d.,]$/.test(event.key);
  else if (viewer.open) used = event.key.toLowerCase() === "v" && (viewer.close(), true);
  else if (event.target.matches("[type=text], textarea")) used = inField(event.target, event);
  else used = outsideFields(event);
  if (used) event.preventDefault();
});

addEventListener("click", (event) => {
  const control = event.target.closest("a[href]:not([download]), [data-do]");
  if (event.target.closest("dialog")) viewer.close();
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (control.href && control.origin !== location.origin) return;
  event.preventDefault();
  control.blur();
  say("");
  alone(() => (control.href ? show(control.href) : actions[control.dataset.do](control)));
});

addEventListener("input", ({ target }) => {
  if (target.id === "find") {
    const words = target.value.toLowerCase().split(/\s+/);
    for (const row of all("[data-find]")) row.hidden = !words.every((word) => row.dataset.find.toLowerCase().includes(word));
    return;
  }
  if (target.name !== "comment") one("#entry").dataset.edited = "yes";
  if (target.name === "reading" && field("points").value === field("points").defaultValue) field("points").value = "";
  if (target.name === "points") for (const box of all("#entry :checked")) box.checked = false;
  if (target.type === "checkbox") field("points").value = all("#entry :checked").map((box) => box.value).join(" ");
});

addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", () => location.reload());
addEventListener("storage", showNames);
showNames();
