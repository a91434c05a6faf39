"use strict";
// The marks. Each is on a target: one check of one student's answer. A question is a view of one or more targets.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const BLANK = { score: "", comment: "", chosen: [], extra: "", time: 0, overrules: [], follows: null, sent: true };
const KEY_START = ["highcard", data.server?.folder ?? data.course, data.marker];
const marks = new Map(); // by keyOf(target)

// Each mark is stored by itself, so two tabs cannot undo each other, and a later split's page finds it again.
const keyOf = (target) => (target.key ??= JSON.stringify([...KEY_START, target.assignment, target.student, target.check, target.answer]));
const markOf = (target) => marks.get(keyOf(target));
const targetsOf = (question) => question.students.flatMap((student) => student.targets);
const tidy = (number) => String(Number(number.toFixed(6)));

function learn(questions) {
  for (const target of questions.flatMap(targetsOf)) {
    const served = { ...BLANK, ...target.start };
    if (!marks.has(keyOf(target)) || markOf(target).time < served.time) marks.set(keyOf(target), served);
  }
}

// The number in what was typed, or null unless it is one from 0 to `most`.
function numberIn(text, most = Infinity) {
  const plain = text.trim().replace(",", ".");
  return /^(\d+\.?\d*|\.\d+)$/.test(plain) && Number(plain) <= Number(most) ? Number(plain) : null;
}

const scoreOf = (target) => numberIn(markOf(target).score, target.max);
const isMistyped = (target) => markOf(target).score.trim() !== "" && scoreOf(target) === null;
const isInDoubt = (target) => target.isInDoubt && markOf(target).time <= (target.start.time ?? 0);
const isSettled = (target) => !isMistyped(target) && !isInDoubt(target) && (scoreOf(target) !== null || target.tested !== null);
const isDone = (question) => targetsOf(question).every(isSettled);

function total(scores, targets) {
  const wrong = scores.find((score, index) => score.trim() !== "" && numberIn(score, targets[index].max) === null);
  if (wrong !== undefined || scores.length === 1) return wrong ?? scores[0];
  return scores.some((score) => score.trim() === "") ? "" : tidy(scores.reduce((sum, score) => sum + numberIn(score), 0));
}

// What the boxes show. Students with the same answer may still have been marked apart, and then a box is empty.
function valuesOf(question) {
  const each = question.students.map(({ targets }) => ({
    ...markOf(targets[0]),
    score: total(targets.map((target) => markOf(target).score), targets),
  }));
  const common = (name) => (each.every((values) => String(values[name]) === String(each[0][name])) ? each[0] : BLANK)[name];
  return { score: common("score"), comment: common("comment"), chosen: common("chosen"), extra: common("extra") };
}

// One score for several checks goes to each by its points.
function spread(text, targets) {
  let room = targets.reduce((sum, target) => sum + Number(target.max), 0);
  let left = numberIn(text, tidy(room));
  if (left === null || targets.length === 1) return targets.map((_, index) => (index ? "" : text));
  return targets.map(({ max }) => {
    const fair = room > 0 ? Number(((left * max) / room).toFixed(2)) : 0;
    room -= max;
    const share = Math.min(Number(max), left, Math.max(fair, left - room));
    left -= share;
    return tidy(Math.max(0, share));
  });
}

// What is typed takes the place of the other marks that the page showed, but for one that it is to follow.
function change(target, changes, follows = null) {
  const others = (target.offers ?? []).filter((offer) => !offer.isOutdated && ![data.marker, follows].includes(offer.marker));
  const time = Math.max(Date.now() / 1000, markOf(target).time + 0.001);
  const overrules = others.map((offer) => [offer.marker, offer.score]);
  keep(keyOf(target), { ...markOf(target), ...changes, overrules, follows, time, isOnResult: target.tested !== null, sent: false });
}

// The comment and the rest go on the first of a question's checks, so that the student reads them once.
function edit(question, { score, ...rest }) {
  for (const { targets } of question.students) {
    const scores = score === undefined ? null : spread(score, targets);
    targets.forEach((target, index) => {
      if (scores || index === 0) change(target, { ...(index ? {} : rest), ...(scores ? { score: scores[index] } : {}) });
    });
  }
  send();
}

const isSameSource = (offer, other) => offer.marker === other.marker && offer.isOutdated === other.isOutdated;

// The marks that were given elsewhere or earlier, each with a value for every one of the question's checks.
function offersFor(question) {
  const found = new Map();
  for (const { targets } of question.students) {
    for (const [place, offer] of targets.flatMap((target, place) => (target.offers ?? []).map((offer) => [place, offer]))) {
      const values = targets.map((target, index) => (index === place ? offer : target.offers.find((other) => isSameSource(offer, other))));
      const score = total(values.map((value) => value?.score ?? ""), targets);
      const comment = values.map((value) => value?.comment).filter(Boolean).join("\n");
      found.set(JSON.stringify([offer.marker, offer.isOutdated, score, comment]), { ...offer, score, comment, values });
    }
  }
  const isNews = (offer) => offer.marker !== data.marker || offer.isOutdated;
  const offers = [...found.values()];
  return offers.some(isNews) || !isDone(question) || valuesOf(question).score === "" ? offers : [];
}

// A marker's mark is followed and not copied, so that a later file of theirs can still correct it.
function accept(question, { values }) {
  for (const { targets } of question.students) {
    targets.forEach((target, index) => {
      const value = values[index];
      if (!value) return;
      const own = target.offers.filter((offer) => isSameSource(offer, value));
      const isTheirs = !value.isOutdated && value.marker !== data.marker && own.length === 1 && own[0].score === value.score;
      change(target, { score: value.score, comment: value.comment, chosen: value.chosen }, isTheirs ? value.marker : null);
    });
  }
  send();
}

// The lines of the comments on the same check for other students, the most used first.
function reusable(question) {
  const { assignment, check } = question.students[0].targets[0];
  const own = new Set(targetsOf(question).map(keyOf));
  const uses = new Map();
  for (const [key, { comment }] of marks) {
    if (!comment || own.has(key)) continue;
    const subject = subjectOf(key);
    if (subject.assignment !== assignment || subject.check !== check) continue;
    for (const line of comment.split("\n").map((text) => text.trim()).filter(Boolean)) uses.set(line, (uses.get(line) ?? 0) + 1);
  }
  return [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a));
}

function subjectOf(key) {
  const [assignment, student, check, answer] = JSON.parse(key).slice(KEY_START.length);
  return { assignment, student, check, answer };
}
