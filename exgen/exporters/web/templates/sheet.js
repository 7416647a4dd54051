"use strict";
const byId = (id) => document.getElementById(id);
const form = document.querySelector("form");
const sheet = form.dataset;
const inputs = [...form.querySelectorAll("input")];
const parts = [...form.querySelectorAll("[data-part]")];
const draftKey = JSON.stringify(["exgen", sheet.title, sheet.sheet, sheet.student]);
// Whoever next sits at this computer may have the same exam version.
const shared = "shared" in sheet;
const storage = () => (shared ? sessionStorage : localStorage);
let keepsDraft = true;
let unsaved = false;

function entered() {
  const values = {};
  for (const input of inputs) {
    const value = input.type === "text" || input.checked ? input.value.trim() : "";
    values[input.name] = [values[input.name], value].filter(Boolean).join(", ");
  }
  return values;
}

function fill(values) {
  for (const input of inputs) {
    const value = String(values[input.name] ?? "");
    if (input.type === "text") input.value = value;
    else input.checked = value.split(", ").includes(input.value);
  }
}

// Runs something that needs the browser's storage, then shows how things stand.
function withDraft(action) {
  try {
    action(storage());
  } catch {
    keepsDraft = false;
  }
  const values = entered();
  const answered = parts.filter((part) => values[part.dataset.part]);
  for (const part of answered) part.classList.remove("blank");
  const draft = shared ? "A draft is kept until this tab closes." : "A draft is kept in this browser.";
  byId("progress").textContent =
    `${answered.length} of ${parts.length} answered. ${keepsDraft ? draft : "No draft is kept."}`;
  byId("no-storage").hidden = keepsDraft;
}

function restore() {
  withDraft((store) => {
    fill(JSON.parse(store.getItem(draftKey)) ?? {});
    // Some browsers let a page read, and refuse only when it writes.
    store.setItem("exgen", "");
  });
}

function say(tone, ...content) {
  const notice = document.createElement("p");
  notice.className = `notice ${tone}`;
  notice.append(...content);
  byId("result").append(notice);
}

function localTime() {
  const now = new Date();
  const east = -now.getTimezoneOffset();
  const clock = new Date(now.getTime() + east * 60000).toISOString().slice(0, 19);
  const offset = new Date(Math.abs(east) * 60000).toISOString().slice(11, 16);
  return clock + (east < 0 ? "-" : "+") + offset;
}

function link(href, text) {
  return Object.assign(document.createElement("a"), { href, textContent: text });
}

function save() {
  byId("result").replaceChildren();
  const missing = inputs.find((input) => input.required && !input.value.trim());
  if (missing) {
    say("poor", "Nothing was saved. Fill in your student ID and name, at the top.");
    missing.value = "";
    missing.reportValidity();
    return;
  }
  const { student = sheet.student, name = sheet.name, ...answers } = entered();
  const { title, sheet: code } = sheet;
  const file = { format: 1, exgen: "answers", title, student, name, sheet: code, saved: localTime(), answers };
  const content = new Blob([JSON.stringify(file, null, 2) + "\n"], { type: "application/json" });
  const download = Object.assign(link(URL.createObjectURL(content), sheet.file), { download: sheet.file });
  say("good", "Look for ", download, " among your downloads, and hand it in.");
  download.click();
  unsaved = false;

  const blanks = parts.filter((part) => !answers[part.dataset.part]);
  for (const part of blanks) part.classList.add("blank");
  if (blanks.length) {
    const links = blanks.flatMap((part) => [", ", link(`#${part.id}`, part.dataset.part)]).slice(1);
    say("fair", "Left blank: ", ...links, ". If you answer more, save again and hand in the new file.");
  }
}

form.addEventListener("input", () => {
  if (!unsaved && byId("result").querySelector("[download]")) {
    byId("result").firstChild.remove();
    say("fair", "You have changed something since you saved. Save again, and hand in the new file.");
  }
  unsaved = true;
  withDraft((store) => store.setItem(draftKey, JSON.stringify(entered())));
});
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !inputs.includes(event.target)) return;
  event.preventDefault();
  const later = inputs.slice(inputs.indexOf(event.target));
  (later.find((input) => input.name !== event.target.name) ?? byId("save")).focus();
});
byId("save").addEventListener("click", save);
byId("clear").addEventListener("click", () => {
  if (!confirm("Clear everything you have typed on this sheet, and its draft?")) return;
  fill({});
  unsaved = false;
  byId("result").replaceChildren();
  withDraft((store) => store.removeItem(draftKey));
});
// A second tab of the same sheet must not overwrite the draft with older answers.
addEventListener("storage", (event) => event.key === draftKey && restore());
addEventListener("beforeunload", (event) => {
  if (unsaved && (shared || !keepsDraft)) event.preventDefault();
});
byId("no-script").hidden = true;
restore();
