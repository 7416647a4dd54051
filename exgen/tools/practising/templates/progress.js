// What the browser keeps of a student's practice: a record for each exercise.

const RECURS = 2; // variants with the same mistake

class Progress {
  constructor(entry, onUnkept) {
    Object.assign(this, { entry, onUnkept, key: `exgen practice 1 ${entry.id}` });
    this.forget();
    try {
      Object.assign(this.record, JSON.parse(localStorage.getItem(this.key)));
    } catch {
      onUnkept();
    }
    // A page that was written again may have other variants.
    if (this.record.edition !== entry.edition) Object.assign(this.record, { edition: entry.edition, dealt: 0, work: {} });
  }

  forget() {
    this.record = { edition: this.entry.edition, dealt: 0, work: {}, cases: {}, mistakes: {} };
  }

  save() {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.record));
    } catch {
      this.onUnkept();
    }
  }

  // On the variant that is dealt. `first` says of each part whether its first check was right.
  get work() {
    return (this.record.work = { answers: [], checked: [], first: [], made: [], ...this.record.work });
  }

  get mastered() { return this.entry.cases.filter((name) => this.record.cases[name] === true).length; }
  get isMastered() { return this.mastered === this.entry.cases.length; }
  get recurring() { return Object.values(this.record.mistakes).filter(({ count }) => count >= RECURS); }
  get need() { return this.recurring.length ? 2 : Number(!this.isMastered); }

  deal() {
    Object.assign(this.record, { dealt: this.record.dealt + 1, work: {} });
  }

  // A mistake counts once in a variant.
  noteMistake(id, feedback) {
    if (this.work.made.includes(id)) return;
    this.work.made.push(id);
    this.record.mistakes[id] = { count: (this.record.mistakes[id]?.count ?? 0) + 1, feedback };
  }

  // A case is mastered by a variant that is right throughout at the first check, and lost by an error.
  noteCheck(at, isRight, parts, name) {
    const { first, solved } = this.work;
    if (solved || typeof first[at] === "boolean" || !parts[at].points) return;
    first[at] = isRight;
    if (!isRight) this.record.cases[name] = false;
    if (!parts.every((part, other) => first[other] || !part.points)) return;
    this.record.cases[name] = true;
    for (const mistake of Object.values(this.record.mistakes)) mistake.count = Math.max(0, mistake.count - 1);
  }
}
