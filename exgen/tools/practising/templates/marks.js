// From what a student entered to the program's inputs, and from its outputs to marks.

const NO_ANSWER = /^[\s\-–—−]*$/;
const DECIMAL = /^(\d+|\d*[.,]\d+)$/;
const LONGEST_NUMBER = 100, MOST_PLACES = 30;
const REASON = MARKING.reasons;

// A plain decimal or a fraction. Anything else is asked for again, by the `note`.
function readNumber(typed, decimalMark) {
  const text = typed.replace(/[−‐‑‒–—]/g, "-").trim(), terms = text.replace(/^[-+]/, "").split(/ ?\/ ?/);
  if (text.length > LONGEST_NUMBER || terms.length > 2 || !terms.every((term) => DECIMAL.test(term))) {
    return { note: "Type one plain decimal or fraction, such as -0.25 or 3/8." };
  }
  for (const term of terms) {
    const [, whole, mark, rest] = term.match(/^([1-9]\d{0,2})([.,])(\d{3})$/) ?? [];
    if (mark && mark !== (decimalMark || ".")) {
      return { note: `This is unclear. Type ${whole}${decimalMark || "."}${rest} or ${whole}${rest}.` };
    }
  }
  const [above, below = ONE] = terms.map((term) => exact(term.replace(",", ".")));
  if (!below.n) return { note: "This divides by zero." };
  return { value: (text[0] === "-" ? above.negated() : above).over(below) };
}

// 0.72 for the 0.7199999999999998 that software prints.
function withoutNoise(value, places) {
  const nearest = value.toPlaces(places), noise = exact(MARKING.noise);
  return value.d >= noise.n && value.minus(nearest).abs().times(noise).lt(tenTo(-places)) ? nearest : value;
}

// The worth of the last place typed. Zeros count where they are typed, but for those that end 1200.
function stepOf(part, typed, value) {
  const [, digits] = typed.match(/[.,](\d+)\s*$/) ?? [];
  if (digits && (size(value.n) % value.d) * ten(digits.length) === BigInt(digits) * value.d) return tenTo(-digits.length);
  if (part.figures && value.d === 1n) return tenTo(String(value.n).match(/0*$/)[0].length);
  for (let places = 0; places < MOST_PLACES; places++) if (!(ten(places) % value.d)) return tenTo(-places);
}

// `typed` is text, or the letters of the options that are chosen.
function readAnswer(part, key, typed, decimalMark) {
  if (NO_ANSWER.test(typed)) return {};
  if (key.options) {
    const chosen = key.options.filter(({ letter }) => typed.includes(letter));
    return { chosen, value: chosen.reduce((sum, { value }) => sum.plus(exact(value)), ZERO) };
  }
  const { value: read, note } = readNumber(typed, decimalMark);
  if (note) return { note };
  const value = withoutNoise(read, key.places);
  return { value, step: value.n ? stepOf(part, typed, value) : undefined };
}

function inputsOf(part, { value, step }) {
  const inputs = { given: exact(Boolean(value)), value: value ?? ZERO };
  if (part.kind === "number") {
    const first = (value?.n ? value : exact(MARKING.smallest)).magnitude();
    inputs.unit = tenTo((part.figures ? first : 0) - part.places);
    inputs.step = step ?? inputs.unit;
  }
  return Object.entries(inputs).map(([name, input]) => [`${part.id}-${name}`, input]);
}

const plainMark = (outcome, note = "") => ({ outcome, credit: Number(outcome === "correct"), mistakes: [], reason: 0, note });

function markByRules(part, attempt, { value, chosen, note }) {
  if (!value) return plainMark(note ? "unreadable" : "blank", note);
  const output = (name) => attempt.named(`${part.id}-${name}`).toNumber();
  const reason = output("reason"), mark = { ...plainMark(MARKING.outcomes[output("outcome")]), reason, credit: output("credit") };
  if (part.kind === "ticks") {
    mark.mistakes = [...new Set(chosen.map(({ mistake }) => mistake).filter(Boolean))];
    if (mark.outcome === "wrong" && mark.mistakes.length) mark.outcome = "mistake";
  } else if (mark.outcome === "mistake" || reason === REASON.REPEATED) {
    mark.mistakes = [part.mistakes[output("mistake") - 1]];
  }
  let cause = "";
  if (reason && output("way") >= 0) {
    const [, worked] = attempt.topic.nodes[attempt.topic.rules[`${part.id}-${output("way")}-expected`]];
    cause = attempt.result(worked).message ?? "";
    mark.sources = Object.keys(attempt.topic.nodes[worked][2]);
  }
  return { ...mark, note: MARKING.notes[reason].replace("{}", cause) };
}

// A mark for each part, from the answer to each.
function marksFor(topic, variant, answers) {
  const isWords = ({ kind }) => kind === "text" || kind === "written";
  const read = topic.parts.map((part, at) => isWords(part) || readAnswer(part, variant.keys[at], answers[at], topic.decimalMark));
  const inputs = topic.parts.flatMap((part, at) => (isWords(part) ? [] : inputsOf(part, read[at])));
  const attempt = new Attempt(topic, variant, Object.fromEntries(inputs));
  return topic.parts.map((part, at) => {
    if (part.kind === "text") return plainMark(textOutcome(answers[at], variant.keys[at]));
    if (part.kind === "written") return plainMark(NO_ANSWER.test(answers[at]) ? "blank" : "referred");
    return markByRules(part, attempt, read[at]);
  });
}
