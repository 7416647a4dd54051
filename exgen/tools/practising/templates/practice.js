// The page: the list of exercises, the variant that is dealt, and what is said of each answer.

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const sentence = (clause) => clause[0].toUpperCase() + clause.slice(1).replace(/\.?$/, ".");
const listed = (items) => new Intl.ListFormat("en-GB").format(items);

// Text stays text. Only what exgen wrote is ever set as HTML.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
const prose = (innerHTML) => Object.assign(element("div", "prose"), { innerHTML });

// Each exercise is unpacked when it is first opened.
const topicAt = remembered(async (at) => {
  const bytes = Uint8Array.from(atob(byId(`topic-${at}`).textContent), (letter) => letter.charCodeAt(0));
  const source = new ReadableStream({ start: (queue) => (queue.enqueue(bytes), queue.close()) });
  return new Response(source.pipeThrough(new DecompressionStream("deflate"))).json();
});

function withFiles(html, topic) {
  return html.replace(/(src|href)="file-(\d+)"/g, (_, attribute, at) => {
    const [kind, content] = topic.files[at];
    return `${attribute}="data:${kind},${kind.endsWith("base64") ? content : encodeURIComponent(content)}"`;
  });
}

const everyProgress = CONTENTS.map((entry) => new Progress(entry, () => (byId("no-storage").hidden = false)));
let shown; // the topic, its progress and the variant

const forms = () => [...byId("problem").querySelectorAll("form")];
const fieldsOf = (form) => [...form.querySelectorAll("[name]")];
const isBox = (field) => field.type === "radio" || field.type === "checkbox";
const answerIn = (form) => fieldsOf(form).filter((field) => !isBox(field) || field.checked).map(({ value }) => value).join(" ");

function showStanding() {
  for (const button of byId("topics").querySelectorAll("button")) {
    const progress = everyProgress[button.value], { mastered, isMastered, recurring, entry } = progress;
    const some = mastered ? `${mastered} of ${counted(entry.cases.length, "case")} mastered` : "Not mastered yet";
    const [tone, words] = recurring.length ? ["poor", "A mistake recurs"] : isMastered ? ["good", "Mastered"] : [mastered ? "fair" : "", some];
    button.lastElementChild.replaceWith(element("span", `chip ${tone}`, words));
    button.setAttribute("aria-current", progress === shown.progress);
  }
}

// Those with a recurring mistake come first, and those that are mastered last.
function openNeediest() {
  const need = (item) => everyProgress[item.firstElementChild.value].need;
  byId("topics").append(...[...byId("topics").children].sort((a, b) => need(b) - need(a)));
  return openTopic(byId("topics").querySelector("button").value);
}

async function openTopic(at) {
  shown = { topic: await topicAt(at), progress: everyProgress[at] };
  showVariant();
}

function showVariant() {
  const { topic, progress } = shown, { work, recurring } = progress, at = progress.record.dealt % topic.variants.length;
  shown.variant = topic.variants[at];
  byId("problem").innerHTML = withFiles(shown.variant.question, topic);
  byId("rules").innerHTML = topic.stated;
  byId("dealt").textContent = `Variant ${at + 1} of ${topic.variants.length}`;
  byId("recurring").hidden = !recurring.length;
  byId("recurring").lastElementChild.replaceChildren(...recurring.map(({ feedback }) => prose(feedback)));
  forms().forEach((form, position) => {
    const answer = work.answers[position] ?? "";
    for (const field of fieldsOf(form)) {
      if (isBox(field)) field.checked = answer.includes(field.value);
      else field.value = answer;
    }
  });
  showSolution(false);
  showMarks();
  showStanding();
}

function showSolution(open) {
  byId("solution").innerHTML = open ? withFiles(shown.variant.solution, shown.topic) : "";
  byId("solve").setAttribute("aria-expanded", open);
}

function diagnosis(mark, at, marks) {
  const { parts } = shown.topic, part = parts[at], key = shown.variant.keys[at], lines = [];
  if (part.kind === "ticks" && mark.outcome !== "blank" && mark.outcome !== "correct") {
    const ticked = key.options.filter(({ letter }) => answerIn(forms()[at]).includes(letter));
    const [right, all] = [ticked, key.options].map((claims) => claims.filter(({ value }) => value === "1").length);
    lines.push(`You ticked ${right} of ${counted(all, "true claim")}, and ${counted(ticked.length - right, "false one")}.`);
  }
  if (mark.outcome === "imprecise") lines.push(`Right as far as it goes, but the question asks for ${part.asked}.`);
  else if (mark.reason === REASON.ROUNDED) lines.push(`The question asks for ${part.asked}.`);
  if (mark.reason === REASON.CARRIED || mark.reason === REASON.SHORT) {
    const used = parts.filter(({ id }) => mark.sources.includes(id));
    const astray = used.filter((source) => marks[parts.indexOf(source)].outcome !== "correct");
    const letters = (astray.length ? astray : used).map(({ letter }) => `(${letter})`);
    lines.push(`Your method is right. It carries forward your answer${letters.length > 1 ? "s" : ""} to ${listed(letters)}.`);
  }
  if (mark.outcome === "referred") lines.push("This is close to an accepted answer. Your instructor would decide.");
  if (mark.note) lines.push(sentence(mark.note));
  const feedback = mark.mistakes.map((id) => shown.variant.feedback[id]).filter(Boolean);
  return [...feedback.map(prose), ...lines.map((line) => element("p", "", line))];
}

function notice(tone, verdict, points, ...said) {
  const heading = element("p", "verdict", element("b", "", verdict), " ", element("span", "faint", points));
  return element("div", `notice marked ${tone}`, heading, ...said);
}

function pointsFor(credit, { points }) {
  const rounded = (x) => Math.round(100 * x) / 100;
  return points ? `${rounded(credit * points)} of ${counted(rounded(points), "point")}` : "not counted";
}

function noticeFor(mark, at, marks) {
  const part = shown.topic.parts[at];
  if (part.kind === "written" && mark.outcome === "referred") {
    return notice("open", "Judge it yourself", "", prose(shown.variant.keys[at].guide));
  }
  const isOpen = ["blank", "unreadable", "referred"].includes(mark.outcome);
  const tone = isOpen ? "open" : mark.credit >= 1 ? "good" : mark.credit ? "fair" : "poor";
  const verdict = MARKING.forReason[mark.reason] ?? MARKING.verdicts[mark.outcome];
  return notice(tone, verdict, isOpen ? "" : pointsFor(mark.credit, part), ...diagnosis(mark, at, marks));
}

// What has not changed is left alone, so a screen reader does not repeat it and a rubric keeps its ticks.
const lastSaid = new WeakMap();
function say(form, said) {
  if (lastSaid.get(form) === said.innerHTML) return;
  lastSaid.set(form, said.innerHTML);
  form.lastElementChild.replaceChildren(...said.childNodes);
}

// One answer bears on the marks of others, so all that were checked are marked again.
function showMarks() {
  const { topic, variant, progress } = shown, marks = marksFor(topic, variant, forms().map(answerIn));
  forms().forEach((form, at) => {
    say(form, element("div", "", progress.work.checked[at] ? noticeFor(marks[at], at, marks) : ""));
  });
  return marks;
}

function noteCheck(at, isRight) {
  shown.progress.noteCheck(at, isRight, shown.topic.parts, shown.variant.case);
  showStanding();
}

function check(at) {
  const { progress, variant } = shown;
  progress.work.checked[at] = true;
  const { outcome, mistakes } = showMarks()[at];
  if (["blank", "unreadable", "referred"].includes(outcome)) {
    // There is nothing for a student to tick in a written part without a rubric.
    if (outcome === "referred" && variant.keys[at].lines === 0) noteCheck(at, true);
    return;
  }
  for (const id of mistakes) if (variant.feedback[id]) progress.noteMistake(id, variant.feedback[id]);
  noteCheck(at, outcome === "correct");
}

function judge(form, at) {
  const lines = [...form.querySelectorAll("[data-share]")], met = lines.filter((line) => line.checked);
  const credit = met.reduce((sum, line) => sum + Number(line.dataset.share), 0);
  form.querySelector(".verdict .faint").textContent = pointsFor(credit, shown.topic.parts[at]);
  if (met.length === lines.length) noteCheck(at, true);
}

function on(id, kind, act) {
  byId(id).addEventListener(kind, async (event) => {
    await act(event);
    shown.progress.save();
  });
}

function goToProblem() {
  const heading = byId("problem").querySelector("h2");
  heading.tabIndex = -1;
  heading.focus();
}

on("problem", "submit", (event) => {
  event.preventDefault();
  check(forms().indexOf(event.target));
});
on("problem", "input", ({ target }) => {
  const at = forms().indexOf(target.form), { answers, checked } = shown.progress.work;
  if (target.dataset.share) return judge(target.form, at);
  [answers[at], checked[at]] = [answerIn(target.form), false];
  say(target.form, element("div", ""));
});
on("problem", "click", ({ target }) => {
  if (!target.matches(".unchoose")) return;
  const fields = fieldsOf(target.form);
  for (const field of fields) field.checked = false;
  fields[0].dispatchEvent(new Event("input", { bubbles: true }));
  fields[0].focus();
});
on("solve", "click", () => {
  shown.progress.work.solved = true;
  showSolution(!byId("solution").hasChildNodes());
});
on("deal", "click", () => {
  shown.progress.deal();
  showVariant();
  goToProblem();
});
on("topics", "click", async ({ target }) => {
  if (!target.closest("button")) return;
  await openTopic(target.closest("button").value);
  goToProblem();
});
on("forget", "click", () => {
  if (!confirm("Forget what you have mastered, and your answers, on this page?")) return;
  for (const progress of everyProgress) {
    progress.forget();
    progress.save();
  }
  showVariant();
});

openNeediest().then(() => {
  byId("no-script").hidden = true;
  byId("practice").hidden = false;
});
