// Runs the program of exgen/rules for one attempt, as rules/interpreter.py does.
// A node is its operator and then the places of its arguments in `nodes`.

const ENDS_INCLUDED = exact("1.000000001");

// Grading works the rules in decimals of so many digits, and a tie may rest on that.
const RULE_DIGITS = 28, SHORT_ENOUGH = ten(RULE_DIGITS / 2);
function inDecimals(x) {
  if (size(x.n) < SHORT_ENOUGH && !(SHORT_ENOUGH % x.d)) return x;
  const scale = tenTo(RULE_DIGITS - 1 - x.magnitude()), units = x.times(scale);
  // A half goes to the even side.
  return (units.d === 2n ? units.over(TWO).round().times(TWO) : units.round()).over(scale);
}

function atAJump(x) {
  const near = settled(x);
  return near.d <= 2n ? near : x;
}

function applied({ run, jumps, domain }, values) {
  if (jumps === "at a tie") return run(uncancelled(values[0].minus(values[1]), values[0]), ZERO);
  for (const [at, relation, whole, otherwise] of domain) {
    const limit = exact(whole);
    if (settled(values[at]).eq(limit)) values[at] = limit;
    if (!values[at][relation](limit)) throw new Undefined(otherwise);
  }
  return run(...(jumps === "never" ? values : values.map(atAJump)));
}

// The value of any node, worked out once. `leaves` handle all that are no operator.
function evaluator(nodes, leaves, held = (x) => x) {
  const found = new Map();
  function work(op, ...rest) {
    if (op === "number") return exact(rest[0]);
    if (op in leaves) return leaves[op](...rest);
    const operator = OPERATORS[op];
    if (operator.lazy) return operator.run(...rest.map((at) => () => value(at)));
    return held(applied(operator, rest.map(value)));
  }
  function value(at) {
    if (!found.has(at)) found.set(at, work(...nodes[at]));
    return found.get(at);
  }
  return value;
}

class Attempt {
  constructor(topic, variant, inputs) {
    Object.assign(this, { topic, variant, inputs });
    this.result = remembered((worked) => this.resultFor(worked, variant.known));
    this.value = evaluator(topic.nodes, {
      name: (name) => this.named(name),
      cases: (otherwise, ...cases) => this.value(cases.find(([test]) => this.value(test).n)?.[1] ?? otherwise),
      among: (at, name) => {
        const x = this.value(at);
        return exact(variant.windows[name].some(([low, high = low]) => x.ge(exact(low)) && x.le(exact(high))));
      },
      result: (worked) => (this.result(worked) instanceof Undefined ? ZERO : inDecimals(this.result(worked))),
      defined: (worked) => exact(!(this.result(worked) instanceof Undefined)),
      common: (worked, at, reach) => exact(this.isCommon(worked, this.value(at), this.value(reach))),
    }, inDecimals);
  }

  named(name) {
    if (name in this.inputs) return this.inputs[name];
    return name in this.variant.numbers ? exact(this.variant.numbers[name]) : this.value(this.topic.rules[name]);
  }

  // A formula of the exercise with the student's own values, or why it has no value.
  resultFor(worked, known) {
    const [, formula, own] = this.topic.nodes[worked];
    const value = evaluator(this.topic.nodes, {
      name: (name) => {
        if (Object.hasOwn(own, name)) return this.value(own[name]);
        return Object.hasOwn(known, name) ? exact(known[name]) : value(this.topic.steps[name]);
      },
    });
    try {
      return settled(value(formula));
    } catch (error) {
      if (error instanceof Undefined) return error;
      throw error;
    }
  }

  isCommon(worked, x, reach) {
    const results = this.topic.peers.map((known) => this.resultFor(worked, known));
    const fits = (result) => !(result instanceof Undefined) && result.minus(x).abs().le(reach.times(ENDS_INCLUDED));
    return results.filter(fits).length > this.topic.mostPeers;
  }
}
