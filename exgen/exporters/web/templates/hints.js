// A few sure signs that graders.read_number would refuse an answer. In doubt, there is no hint.
const SEVERAL = "This looks like more than one answer. Give one number.";
const NOT_A_NUMBER = "This cannot be read. Give a number, with no words after it.";
const REFUSALS = [
  [/^\P{N}*$|\p{L}$/u, NOT_A_NUMBER],
  [/[-+*/^]$|^[^()]*[()][^()]*$/, "This looks unfinished."],
  [/±|\+\/?-/, "Give one number, with one sign and no margin."],
  [/^(?!.*(\d{3} \d|\d \d{3}))-?[\d.,]*\d [-+]?[.,]?\d[\d.,]*$/, SEVERAL],
  [/\d \d+ ?\//, "A mixed number cannot be read. Give a decimal or one fraction."],
  [/^(?!.*[.,]\d{3}[.,])-?\d*[.,]\d*[.,]\d+$/, "This has two decimal marks."],
  [/\/ ?0$/, "This divides by zero."],
  [/\^[\d.]+\^/, "A power of a power cannot be read. Give a decimal."],
];

// Says why an answer earns nothing as it stands, or, with `counts`, why it may lose marks.
function hintFor(typed, places, decimalMark) {
  const text = typed.replace(/\p{Cf}/gu, "").replace(/[−‐‑‒–—﹣]/g, "-").replace(/\s+/g, " ").trim();
  const refused = (words) => ({ words, counts: false });
  if (!text) return null;
  if (text.length > 300) return refused("This is too long to be read. Give one number.");
  if (/^-+$/.test(text)) return refused("A dash counts as no answer.");
  if (/[\\{$]/.test(text)) return /\p{N}/u.test(text) ? null : refused(NOT_A_NUMBER); // TeX
  if (/[<>≤≥≠]/.test(text)) return refused("This is a comparison. Give one number.");
  const stages = text.split(/ ?[=≈≃≅≐≒＝:：~∼～] ?/);
  if (/ (or|and) |;|, /i.test(stages.join("=").replace(/[(（].*[)）]/, "#"))) return refused(SEVERAL);
  const value = stages.at(-1).replace(/\.+$/, "");
  const refusal = REFUSALS.find(([sign]) => sign.test(value));
  if (refusal) return refused(refusal[1]);

  const plain = value.match(/^[-+]? ?(\d*)(?:([.,])(\d+))?(e[-+]?\d+)?$/i);
  if (!plain) return null;
  const [, whole, mark, digits = "", exponent = ""] = plain;
  if (/^[1-9]\d{0,2}$/.test(whole) && digits.length === 3 && mark !== (decimalMark || ".")) {
    if (decimalMark === ".") return null; // thousands
    return refused(`This is unclear. Type ${whole}${decimalMark || "."}${digits}${exponent} or ${whole}${digits}${exponent}.`);
  }
  if (exponent || digits.length >= places || !Number(whole + digits)) return null;
  const words = `Give ${places} decimal place${places > 1 ? "s" : ""}, unless the rest are zeros.`;
  return { words, counts: true };
}
