// Exact fractions, and the precision of formulas/precision.py for values that no fraction holds.

// A formula has no value here. The message completes "this leads to ...".
class Undefined extends Error {}

const size = (n) => (n < 0n ? -n : n);
const ten = (power) => 10n ** BigInt(power);

class Fraction {
  constructor(n, d = 1n) {
    let [common, rest] = [size(d), size(n)];
    while (rest) [common, rest] = [rest, common % rest];
    if (d < 0n) common = -common;
    [this.n, this.d] = [n / common, d / common];
  }
  plus(x) { return new Fraction(this.n * x.d + x.n * this.d, this.d * x.d); }
  minus(x) { return new Fraction(this.n * x.d - x.n * this.d, this.d * x.d); }
  times(x) { return new Fraction(this.n * x.n, this.d * x.d); }
  over(x) { return new Fraction(this.n * x.d, this.d * x.n); }
  raised(whole) { return new Fraction(this.n ** whole.n, this.d ** whole.n); }
  negated() { return new Fraction(-this.n, this.d); }
  abs() { return this.n < 0n ? this.negated() : this; }
  sign() { return exact((this.n > 0n) - (this.n < 0n)); }
  floor() { return new Fraction(this.n / this.d - BigInt(this.n % this.d < 0n)); }
  ceil() { return this.negated().floor().negated(); }
  // A half goes away from zero.
  round() { return this.abs().plus(HALF).floor().times(this.sign()); }
  eq(x) { return this.n === x.n && this.d === x.d; }
  ne(x) { return !this.eq(x); }
  lt(x) { return this.n * x.d < x.n * this.d; }
  le(x) { return !x.lt(this); }
  gt(x) { return x.lt(this); }
  ge(x) { return !this.lt(x); }
  // The power of ten of the first digit.
  magnitude() {
    const power = String(size(this.n)).length - String(this.d).length;
    return this.n ? power - this.abs().lt(tenTo(power)) : 0;
  }
  toPlaces(places) { return this.times(tenTo(places)).round().over(tenTo(places)); }
  toFigures(figures) { return this.toPlaces(figures - 1 - this.magnitude()); }
  toNumber() { return Number((this.n * ten(20)) / this.d) / 1e20; }
  toString() { return `${this.n}/${this.d}`; }
}

const tenTo = (power) => (power < 0 ? new Fraction(1n, ten(-power)) : new Fraction(ten(power)));

// From a truth value, a whole number, or text such as -0.25, 1E+3 or 2/3.
function exact(value) {
  if (typeof value !== "string") return new Fraction(BigInt(value));
  if (value.includes("/")) return value.split("/").map(exact).reduce((a, b) => a.over(b));
  const [, whole, places, power = 0] = value.match(/^([-+]?\d*)\.?(\d*)(?:e(.+))?$/i);
  return exact(BigInt(whole + places)).times(tenTo(power - places.length));
}

const [ZERO, HALF, ONE, TWO] = ["0", "0.5", "1", "2"].map(exact);
const { digits: DIGITS, tieDigits: TIE_DIGITS, leastPower: LEAST_POWER, mostPower: MOST_POWER } = MARKING;
const TIE_SCALE = ten(TIE_DIGITS);

// Drops the error of the last digits, so that a root squared is exactly its argument.
const settled = (x) => (x.d <= TIE_SCALE ? x : x.toPlaces(TIE_DIGITS + Math.max(0, -1 - x.magnitude())));

// A sum, or 0 where nothing but the error of its terms is left.
function uncancelled(total, term) {
  return total.d > TIE_SCALE && total.abs().times(exact(TIE_SCALE)).lt(term.abs()) ? ZERO : total;
}

function squareRoot(x) {
  const square = x.n * x.d * ten(2 * DIGITS);
  let root = square && 1n << BigInt(2 * square.toString(16).length);
  while (root * root > square) root = (root + square / root) / 2n;
  return new Fraction(root, x.d * ten(DIGITS));
}

// Series are summed in fixed point: whole numbers of UNITths.
const UNIT = 1n << 320n;
const fixed = (x) => (x.n * UNIT) / x.d;
const unfixed = (x) => new Fraction(x, UNIT);
const product = (a, b) => (a * b) / UNIT;
const quotient = (a, b) => (a * UNIT) / b;

// Of a number from 1/2 to 2, as twice the inverse hyperbolic tangent of (x - 1) / (x + 1).
function nearLog(x) {
  const z = quotient(x - UNIT, x + UNIT), square = product(z, z);
  let sum = 0n;
  for (let power = z, k = 1n; power; power = product(power, square), k += 2n) sum += power / k;
  return 2n * sum;
}
const LOG_TWO = nearLog(2n * UNIT);

// Of a fraction, in fixed point.
function fixedLog({ n, d }) {
  const twos = BigInt(n.toString(2).length - d.toString(2).length);
  return nearLog(((n * UNIT) << -twos) / d) + twos * LOG_TWO;
}

// Of a fixed-point number, as a fraction, which keeps its digits however small it is.
function fixedExp(x) {
  if (x < BigInt(3 * LEAST_POWER) * UNIT) return ZERO;
  const twos = x / LOG_TWO, rest = x % LOG_TWO;
  let sum = 0n;
  for (let term = UNIT, k = 1n; term; term = product(term, rest) / k++) sum += term;
  return twos < 0n ? new Fraction(sum, UNIT << -twos) : new Fraction(sum << twos, UNIT);
}

const kept = (x, figures = DIGITS) => (x.magnitude() < LEAST_POWER ? ZERO : x.toFigures(figures));
const exponential = (x) => kept(fixedExp(fixed(x)));
const logarithm = (x) => (uncancelled(x.minus(ONE), x).n ? kept(unfixed(fixedLog(x))) : ZERO);

function remembered(work) {
  const found = new Map();
  return (...values) => {
    const key = values.join();
    if (!found.has(key)) found.set(key, work(...values));
    return found.get(key);
  };
}
