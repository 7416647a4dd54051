const byId = (id) => document.getElementById(id);
const form = document.querySelector("form");
const sheet = form.dataset;
const inputs = [...form.querySelectorAll("input, textarea")];
const isTyped = (input) => input.type === "text" || input.type === "textarea";
const parts = [...form.querySelectorAll("[data-part]")];
// Whoever next sits at this computer may have the same exam version.
const shared = "shared" in sheet;
const storage = () => (shared ? sessionStorage : localStorage);
const sheetKey = JSON.stringify(["exgen", sheet.title, sheet.sheet, sheet.student]);
// Each person who uses an unnamed sheet has a draft of their own, which only a reload resumes unasked.
const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
let draftKey = sheet.student ? sheetKey : (reloaded && history.state) || sheetKey + Date.now();
let offered = []; // drafts that may be someone else's
let saved; // the time and the values of the last file
let lastSecond = 0;
let keepsDraft = true;
let refused = false;
let pressing = false;

function entered() {
  const values = {};
  for (const input of inputs) {
    const value = isTyped(input) || input.checked ? input.value.trim() : "";
    values[input.name] = [values[input.name], value].filter(Boolean).join(", ");
  }
  return values;
}

function fill(draft) {
  saved = draft.saved;
  for (const input of inputs) {
    const value = String(draft[input.name] ?? "");
    if (isTyped(input)) input.value = value;
    else input.checked = value.split(", ").includes(input.value);
  }
}

const unsaved = (draft) => inputs.some(({ name }) => (draft[name] ?? "") !== (draft.saved?.values[name] ?? ""));
const current = () => ({ ...entered(), saved });
const missing = () => inputs.find((input) => input.required && !input.value.trim());

// Runs something that needs the browser's storage, then shows how things stand.
function withDraft(action) {
  try {
    action(storage());
  } catch {
    keepsDraft = false;
  }
  show();
}

function keep() {
  withDraft((store) => {
    store.setItem(draftKey, JSON.stringify(current()));
    if (history.state !== draftKey) history.replaceState(draftKey, "");
  });
}

function restore() {
  withDraft((store) => {
    fill(JSON.parse(store.getItem(draftKey)) ?? {});
    // Some browsers let a page read, and refuse only when it writes.
    store.setItem("exgen", "");
  });
}

function askWhose(store) {
  if (sheet.student || store.getItem(draftKey)) return;
  for (const key of Object.keys(store).filter((key) => key.startsWith(sheetKey)).sort()) {
    const draft = JSON.parse(store.getItem(key));
    const who = draft.name ? `I am ${draft.name}` : draft.student ? `My ID ends in ${draft.student.slice(-3)}` : "The draft with no name is mine";
    const button = make("button", { type: "button", className: "button" }, who);
    button.addEventListener("click", () => {
      draftKey = key;
      restore();
      keep();
    });
    byId("afresh").before(button);
    offered.push(draft);
  }
}

function make(tag, properties, ...content) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...content);
  return element;
}

const notice = (tone, ...content) => make("p", { className: `notice ${tone}` }, ...content);
const linked = (part) => make("a", { href: `#${part.id}` }, part.dataset.part);

// Every notice is drawn from the state alone, so a reload or another tab shows the same.
function show() {
  const values = entered();
  const blanks = parts.filter((part) => !values[part.dataset.part]);
  const hints = parts.flatMap((part) => showHint(part) ?? []);
  for (const part of parts) part.classList.toggle("blank", Boolean(saved) && blanks.includes(part));
  const answered = parts.length - blanks.length - hints.filter((hint) => !hint.counts).length;
  const toCheck = hints.length ? `, ${hints.length} to check` : "";
  const draft = shared ? "A draft is kept until this tab closes." : "A draft is kept in this browser.";
  byId("progress").textContent =
    `${answered} of ${parts.length} answered${toCheck}. ${keepsDraft ? draft : "No draft is kept."}`;
  byId("no-storage").hidden = keepsDraft;
  byId("whose").hidden = !offered.length;
  // A browser asks before closing only a page that has been used since it loaded.
  byId("at-risk").hidden = !atRisk() || Boolean(navigator.userActivation?.hasBeenActive);

  const result = make("div", {}, ...notices(blanks, hints));
  // Unchanged words stay, or a screen reader would repeat them at each key.
  if (result.textContent !== byId("result").textContent) byId("result").replaceChildren(result);
}

function showHint(part) {
  const box = part.querySelector("[data-places]");
  if (!box) return null;
  const hint = hintFor(box.value, Number(box.dataset.places), sheet.decimalMark);
  const beside = part.querySelector(".hint");
  // Every number is unfinished while it is being typed.
  const early = box === document.activeElement && !beside.textContent;
  const words = hint && !early ? hint.words : "";
  if (beside.textContent !== words) beside.textContent = words;
  box.ariaInvalid = Boolean(words) && !hint.counts;
  return hint && { ...hint, part };
}

function* notices(blanks, hints) {
  if (refused && missing()) yield notice("poor", "Nothing was saved. Fill in your student ID and name, at the top.");
  if (!saved) return;
  if (unsaved(current())) yield notice("fair", "You have changed something since you saved. Save again, and hand in the new file.");
  else yield notice("good", "Look for ", savedFile(), " among your downloads, and hand it in.");
  if (blanks.length) {
    const links = blanks.flatMap((part) => [", ", linked(part)]).slice(1);
    yield notice("fair", "Left blank: ", ...links, ". If you answer more, save again and hand in the new file.");
  }
  if (hints.length) {
    const lines = hints.map(({ part, words }) => make("li", {}, linked(part), `: ${words}`));
    yield make("div", { className: "notice fair" }, "Check these, and save again if you change them.", make("ul", {}, ...lines));
  }
}

const atRisk = () => (shared || !keepsDraft) && [current(), ...offered].some(unsaved);

// Never the same second twice: the time names the file, and tells the grader which save is the latest.
function nextTime() {
  lastSecond = Math.max(Math.floor(Date.now() / 1000), lastSecond + 1, saved ? Date.parse(saved.time) / 1000 + 1 : 0);
  const east = -new Date().getTimezoneOffset();
  const clock = new Date((lastSecond + east * 60) * 1000).toISOString().slice(0, 19);
  const offset = new Date(Math.abs(east) * 60000).toISOString().slice(11, 16);
  return clock + (east < 0 ? "-" : "+") + offset;
}

function savedFile() {
  const { student = sheet.student, name = sheet.name, ...answers } = saved.values;
  const { title, sheet: code } = sheet;
  const file = { format: 1, exgen: "answers", title, student, name, sheet: code, saved: saved.time, answers };
  const typedId = student.match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 40);
  const stem = (!sheet.student && typedId) || sheet.stem;
  const download = `${stem}-answers-${saved.time.slice(0, 19).replace("T", "-").replaceAll(":", "")}.json`;
  const link = make("a", { download }, download);
  link.addEventListener("click", () => {
    link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 2) + "\n"], { type: "application/json" }));
  });
  return Object.assign(link, { href: "#" });
}

byId("save").addEventListener("click", () => {
  const empty = missing();
  refused = Boolean(empty);
  if (empty) {
    empty.value = "";
    show();
    empty.reportValidity();
    return;
  }
  saved = { time: nextTime(), values: entered() };
  keep();
  byId("result").querySelector("[download]").click();
});
byId("clear").addEventListener("click", () => {
  if (!confirm("Clear everything you have typed on this sheet, and its draft?")) return;
  fill({});
  refused = false;
  withDraft((store) => store.removeItem(draftKey));
});
byId("whose").addEventListener("click", (event) => {
  if (!event.target.matches("button")) return;
  offered = [];
  show();
  inputs[0].focus();
});
for (const button of form.querySelectorAll(".unchoose")) {
  button.addEventListener("click", () => {
    const chosen = button.parentElement.querySelector(":checked");
    chosen.checked = false;
    chosen.focus();
    keep();
  });
}
form.addEventListener("input", keep);
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  const later = inputs.slice(inputs.indexOf(event.target));
  (later.find((input) => input.name !== event.target.name) ?? byId("save")).focus();
});
// A hint that appeared in the middle of a click would move its target from under the pointer.
form.addEventListener("focusout", () => pressing || show());
addEventListener("mousedown", () => (pressing = true));
addEventListener("mouseup", () => {
  pressing = false;
  setTimeout(show);
});
// A second tab of the same sheet must not overwrite the draft with older answers.
addEventListener("storage", (event) => event.key === draftKey && restore());
addEventListener("beforeunload", (event) => atRisk() && event.preventDefault());
byId("no-script").hidden = true;
restore();
withDraft(askWhose);
