// Short texts, as graders/words.py compares them. The rules know only of numbers and options.

function lowered(text) {
  const plain = text.replace(/[−‐‑‒–—]/g, "-").replace(/[‘’ʼ´“”„«»"]/g, "'").replace(/\p{Cf}/gu, "");
  const caseless = (letter) => (letter === "ı" ? letter : letter.toLowerCase().toUpperCase().toLowerCase());
  return [...plain.normalize("NFKC")].map(caseless).join("").normalize("NFKC");
}

function folded(text) {
  const plain = lowered(text).trim().replace(/\s+/g, " ").replace(/^'(.+)'\.?$/, "$1");
  const spacing = /(?<=[\p{L}_])-(?=[\p{L}\p{N}_])|(?<=\p{Nd})-(?=[\p{L}_])|(?<!\p{Nd}) | (?!\p{Nd})/gu;
  return plain.replace(/\.$/, "").replace(/。$/, "").replace(spacing, "");
}

function wordsOf(text) {
  const bare = lowered(text).normalize("NFD").replace(/\p{M}/gu, "");
  return bare.match(/[\p{L}\p{N}]+/gu) ?? bare.match(/\S+/g) ?? [];
}

// The letters of the longest run that two lists share, and likewise on each side of it.
function sharedLetters(a, b) {
  let [from, to, longest] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j < b.length; j++) {
      let run = 0;
      while (i + run < a.length && a[i + run] === b[j + run]) run++;
      if (run > longest) [from, to, longest] = [i, j, run];
    }
  }
  if (!longest) return 0;
  const after = sharedLetters(a.slice(from + longest), b.slice(to + longest));
  return sharedLetters(a.slice(0, from), b.slice(0, to)) + longest + after;
}

function isNear(own, right) {
  const within = (some, all) => some.every((word) => all.includes(word));
  if (within(own, right) || within(right, own)) return own.length > 0;
  const whole = right.join(""), [shorter, longer] = [own.join(""), whole].sort((a, b) => a.length - b.length);
  if (longer.includes(shorter) && new TextEncoder().encode(shorter).length >= MARKING.shortestStem) return true;
  const runs = [own, ...own.map((_, at) => own.slice(at, at + right.length))];
  return runs.map((run) => [[...run.join("")], [...whole]]).some(
    ([a, b]) => (2 * sharedLetters(a, b)) / (a.length + b.length) >= MARKING.alike || `${a.sort()}` === `${b.sort()}`,
  );
}

function textOutcome(typed, { accepted, rejected }) {
  const isAmong = (texts) => texts.map(folded).includes(folded(typed));
  if (isAmong(accepted)) return "correct";
  if (NO_ANSWER.test(typed)) return "blank";
  return !isAmong(rejected) && accepted.some((right) => isNear(wordsOf(typed), wordsOf(right))) ? "referred" : "wrong";
}
