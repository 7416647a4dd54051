// Both tails of each distribution, and their inverses, to more digits than decide a tie.
// The smaller tail is worked out and the other is the rest, so a far tail keeps its digits.

const TAIL_DIGITS = 60;
const CONVERGED = UNIT / ten(TAIL_DIGITS + 8);
const STIRLING_FROM = 80n * UNIT, STIRLING_TERMS = 40;

// 1, 2, 16, 272, ..., from which the Bernoulli numbers come.
const tangentNumbers = remembered(() => {
  const row = [1n];
  for (let k = 1; k < STIRLING_TERMS; k++) row.push(row[k - 1] * BigInt(k));
  for (let k = 1; k < STIRLING_TERMS; k++) {
    for (let j = k; j < STIRLING_TERMS; j++) row[j] = BigInt(j - k) * row[j - 1] + BigInt(j - k + 2) * row[j];
  }
  return row;
});

// The logarithm of the gamma function, but for a constant.
function stirling(a) {
  let z = fixed(a), skipped = UNIT;
  for (; z < STIRLING_FROM; z += UNIT) skipped = product(skipped, z);
  let sum = product(z - UNIT / 2n, fixedLog(unfixed(z))) - z - fixedLog(unfixed(skipped || 1n)), power = z;
  tangentNumbers().forEach((tangent, at) => {
    const k = BigInt(at + 1), four = 4n ** k;
    sum += quotient((at % 2 ? -tangent : tangent) * UNIT, four * (four - 1n) * (2n * k - 1n) * power);
    power = product(power, product(z, z));
  });
  return sum;
}
const logGamma = remembered((a) => stirling(a) - stirling(ONE));

// 1 / (first + a1 / (b1 + a2 / (b2 + ...))), where `level(k)` is [ak, bk].
function continued(first, level) {
  let value = first, above = first, below = 0n;
  for (let k = 1n; ; k++) {
    const [a, b] = level(k);
    below = quotient(UNIT, b + product(a, below) || 1n);
    above = b + quotient(a, above) || 1n;
    const change = product(above, below);
    value = product(value, change);
    if (size(change - UNIT) < CONVERGED) return quotient(UNIT, value);
  }
}

function tailsFrom(logFront, rest) {
  const front = fixedExp(logFront), tail = front.n ? front.times(unfixed(rest())) : ZERO;
  return [tail, ONE.minus(tail)];
}

function gammaTails(point, shape) {
  if (point.le(ZERO)) return [ZERO, ONE];
  const x = fixed(point), a = fixed(shape), front = product(a, fixedLog(point)) - x - logGamma(shape);
  if (x > a + 20n * UNIT) {
    const level = (k) => [k * (a - k * UNIT), x - a + (2n * k + 1n) * UNIT];
    return tailsFrom(front, () => continued(x - a + UNIT, level)).reverse();
  }
  return tailsFrom(front, () => {
    let sum = 0n;
    for (let term = quotient(UNIT, a), k = a + UNIT; term; term = (term * x) / k, k += UNIT) sum += term;
    return sum;
  });
}

// At x / (1 - x), which stays precise at both ends.
function betaTails(odds, first, second) {
  if (odds.le(ZERO)) return [ZERO, ONE];
  if (odds.gt(first.plus(ONE).over(second.plus(ONE)))) return betaTails(ONE.over(odds), second, first).reverse();
  const a = fixed(first), b = fixed(second), x = fixed(odds.over(odds.plus(ONE)));
  const logBeta = logGamma(first) + logGamma(second) - logGamma(first.plus(second));
  const front = product(a, fixedLog(odds)) - product(a + b, fixedLog(odds.plus(ONE))) - logBeta;
  const level = (k) => {
    const m = (k / 2n) * UNIT, top = k % 2n ? -(a + m) * (a + b + m) : m * (b - m);
    return [(top * x) / ((a + (k - 1n) * UNIT) * (a + k * UNIT)), UNIT];
  };
  return tailsFrom(front, () => quotient(continued(UNIT, level), a));
}

function symmetricTails(x, [, beyond]) {
  const tails = [beyond.over(TWO), ONE.minus(beyond.over(TWO))];
  return x.lt(ZERO) ? tails : tails.reverse();
}

const TAILS = {
  normal: (x) => symmetricTails(x, gammaTails(x.times(x).over(TWO), HALF)),
  t: (x, df) => symmetricTails(x, betaTails(x.times(x).over(df), HALF, df.over(TWO))),
  chi2: (x, df) => gammaTails(x.over(TWO), df.over(TWO)),
  f: (x, df1, df2) => betaTails(x.times(df1).over(df2), df1.over(TWO), df2.over(TWO)),
  binomial(most, n, p) {
    if (n.d !== 1n) throw new Undefined("a number of trials that is not whole");
    const k = most.floor();
    if (k.ge(n)) return [ONE, ZERO];
    if (k.lt(ZERO) || p.eq(ONE)) return [ZERO, ONE];
    return betaTails(p.over(ONE.minus(p)), k.plus(ONE), n.minus(k)).reverse();
  },
};

const tail = remembered((family, upper, ...values) => kept(TAILS[family](...values)[upper], TAIL_DIGITS));

// Seeks the logarithm of its size: by halving until it is near, and then by secants.
const quantile = remembered((family, symmetric, p, ...shape) => {
  if (symmetric && !uncancelled(p.minus(HALF), p).n) return ZERO;
  const area = p.gt(HALF) ? ONE.minus(p) : p, upper = Number(symmetric || p.gt(HALF));
  const share = (log) => TAILS[family](fixedExp(log), ...shape)[upper].over(area);
  const isBeyond = (log) => share(log).lt(ONE) === Boolean(upper);
  const [least, most] = [LEAST_POWER, MOST_POWER].map((power) => fixedLog(tenTo(power)));
  let low = -UNIT, high = UNIT;
  while (high < most && !isBeyond(high)) [low, high] = [high, 2n * high];
  while (low > least && isBeyond(low)) [low, high] = [2n * low, low];
  while (high - low > UNIT >> 14n) {
    const middle = (low + high) / 2n;
    if (isBeyond(middle)) high = middle;
    else low = middle;
  }
  if (high > most || low < least) throw new Undefined("a quantile too far out to find");
  let earlier = fixedLog(share(low));
  for (let steps = 20; steps && size(high - low) > CONVERGED; steps--) {
    const miss = fixedLog(share(high));
    if (miss === earlier) break;
    [low, earlier, high] = [high, miss, high - (miss * (high - low)) / (miss - earlier)];
  }
  const found = kept(fixedExp(high), TAIL_DIGITS);
  return symmetric && p.lt(HALF) ? found.negated() : found;
});

// A printed table, read in a straight line between its entries.
function tableOf(...columns) {
  const [xs, ys] = columns.map((column) => column.split(" ").map(exact));
  return (x) => {
    const at = xs.findIndex((entry) => entry.gt(x));
    if (at < 1) return ys.at(at);
    return ys[at].plus(x.minus(xs[at]).times(ys[at].minus(ys[at - 1])).over(xs[at].minus(xs[at - 1])));
  };
}
