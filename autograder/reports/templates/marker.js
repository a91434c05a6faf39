"use strict";
const root = document.getElementById("marking");
const { marker, course, stamp } = root.dataset;
const byId = (id) => document.getElementById(id);
const BLANK = { score: "", comment: "", chosen: [], sent: true };

// Each question is stored by itself, so two tabs cannot undo each other, and a later split's page finds it again.
const questions = [...root.querySelectorAll(".question")].map((element) => {
  const work = element.parentElement;
  const { assignment, student } = work.dataset;
  const { check, max, answer, title } = element.dataset;
  const key = JSON.stringify(["highcard", course, marker, assignment, student, check, answer]);
  const rows = [...element.querySelectorAll(".criterion")];
  const [box, comment] = element.querySelectorAll("input, textarea");
  return { element, work, assignment, student, check, max, answer, title, key, rows, box, comment, state: BLANK };
});
let current = questions[0];
let row = 0; // the criterion that the digit keys answer

function stored(action) {
  try {
    return action(localStorage);
  } catch {
    byId("forgetful").hidden = false;
  }
}

function load(question) {
  question.state = { ...BLANK, ...stored((storage) => JSON.parse(storage.getItem(question.key))) };
}

function change(question, changes) {
  question.state = { ...question.state, sent: false, ...changes };
  stored((storage) => storage.setItem(question.key, JSON.stringify(question.state)));
}

// The score as it goes into the CSV, or "" for one that is missing or cannot be right.
function scoreOf({ state, max }) {
  const text = state.score.trim().replace(",", ".");
  return /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= Number(max) ? String(Number(text)) : "";
}

// The comments written on the same check for other students, the most used first.
function reusable() {
  const uses = new Map();
  for (const { check, state } of questions.filter((each) => each !== current)) {
    if (check !== current.check) continue;
    for (const line of state.comment.split("\n").map((text) => text.trim()).filter(Boolean)) {
      uses.set(line, (uses.get(line) ?? 0) + 1);
    }
  }
  return [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a));
}

function draw() {
  const { state, box, comment, rows, element, max } = current;
  if (box.value !== state.score) box.value = state.score;
  if (comment.value !== state.comment) comment.value = state.comment;
  const wrong = state.score.trim() !== "" && scoreOf(current) === "";
  box.setAttribute("aria-invalid", wrong);
  element.querySelector(".fault").textContent = wrong ? `Give a number from 0 to ${max}. This one will not be saved.` : "";
  rows.forEach((criterion, number) => {
    criterion.classList.toggle("current", number === row);
    criterion.querySelectorAll("button").forEach((button) => {
      button.setAttribute("aria-pressed", button.value === state.chosen[number]);
    });
  });
  const marked = questions.filter(scoreOf).length;
  const unsent = questions.some((each) => !each.state.sent);
  Object.assign(root.querySelector("progress"), { max: questions.length, value: marked });
  byId("progress").value = `${marked} of ${questions.length} marked${unsent ? " · changes not yet in a CSV" : ""}`;
  questions.forEach((each, number) => {
    const text = `${scoreOf(each) ? "✓" : "○"} ${number + 1}. ${each.title}`;
    if (each.option.text !== text) each.option.text = text;
  });
}

function show(question) {
  if (!question) return;
  current.element.hidden = current.work.hidden = true;
  current = question;
  current.element.hidden = current.work.hidden = false;
  current.option.selected = true;
  row = Math.max(0, current.rows.findIndex((_, number) => !current.state.chosen[number]));
  byId("previous").disabled = current === questions[0];
  byId("next").disabled = current === questions.at(-1);
  current.element.querySelector(".reuse").replaceChildren(...reusable().map(reuseButton));
  draw();
}

function reuseButton(text, number) {
  const button = document.createElement("button");
  if (number < 9) button.append(Object.assign(document.createElement("kbd"), { textContent: `Alt+${number + 1} ` }));
  button.append(text);
  button.addEventListener("click", () => {
    const lines = current.state.comment.split("\n").filter(Boolean);
    if (!lines.includes(text)) change(current, { comment: [...lines, text].join("\n") });
    draw();
  });
  return button;
}

function go(question) {
  if (!question) return;
  show(question);
  current.element.querySelector(".answer").focus({ preventScroll: true }); // the arrow keys then scroll it
  scrollTo(0, 0);
}

const step = (by) => go(questions[questions.indexOf(current) + by]);

function nextUnmarked() {
  const after = questions.indexOf(current) + 1;
  go([...questions.slice(after), ...questions.slice(0, after)].find((each) => !scoreOf(each)));
}

// The score is set only once every criterion has its points, so that half a mark never counts.
function choose(number, value) {
  const chosen = current.rows.map((_, index) => (index === number ? value : current.state.chosen[index] ?? null));
  const sum = chosen.reduce((total, each) => total + Number(each), 0);
  const score = String(Math.min(Number(current.max), Number(sum.toFixed(2))));
  change(current, { chosen, score: chosen.includes(null) ? "" : score });
  row = (number + 1) % chosen.length;
  draw();
}

function save() {
  // The leading quote keeps a spreadsheet from running the text as a formula. highcard takes it off again.
  const cell = (text) => `"${text.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'").replaceAll('"', '""')}"`;
  const table = [["assignment", "student", "check", "score", "max", "comment", "marker", "answer"]];
  for (const each of questions) {
    table.push([each.assignment, each.student, each.check, scoreOf(each), each.max, each.state.comment, marker, each.answer]);
    if (!each.state.sent) change(each, { sent: true });
  }
  const text = `\ufeff${table.map((cells) => `${cells.map(cell).join(",")}\r\n`).join("")}`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${marker}-${stamp}.csv` }).click();
  draw();
}

function actionFor(event) {
  const typing = event.target.matches("input, textarea, select");
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  if (event.getModifierState("AltGraph")) return null;
  if (event.ctrlKey || event.metaKey) return { s: save, Enter: () => step(1) }[event.key];
  if (event.altKey) {
    const button = current.element.querySelectorAll(".reuse button")[digit - 1];
    // On a Mac, Option with a digit types a sign such as #.
    return button && !(typing && event.key !== digit) ? () => button.click() : null;
  }
  if (event.key === "Escape" || (event.key === "Enter" && event.target === current.box)) {
    return () => current.element.querySelector(".answer").focus({ preventScroll: true });
  }
  if (typing) return null;
  if (digit) return () => current.rows[row].querySelectorAll("button")[digit]?.click();
  const keys = { n: () => step(1), p: () => step(-1), u: nextUnmarked, s: () => current.box.select(), c: () => current.comment.focus() };
  return keys[event.key.toLowerCase()];
}

function start() {
  stored((storage) => (storage.setItem("highcard", "1"), storage.removeItem("highcard")));
  for (const question of questions) {
    load(question);
    question.option = byId("jump").appendChild(new Option());
    question.box.addEventListener("input", () => (change(question, { score: question.box.value, chosen: [] }), draw()));
    question.comment.addEventListener("input", () => (change(question, { comment: question.comment.value }), draw()));
    question.rows.forEach((criterion, number) => {
      criterion.addEventListener("click", ({ target }) => target.matches("button") && choose(number, target.value));
    });
  }
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  byId("jump").addEventListener("change", ({ target }) => show(questions[target.selectedIndex]));
  byId("save").addEventListener("click", save);
  addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("storage", ({ key }) => {
    questions.filter((each) => each.key === key).forEach(load);
    draw();
  });
  addEventListener("beforeunload", (event) => {
    if (!byId("forgetful").hidden && questions.some((each) => !each.state.sent)) event.preventDefault();
  });
  go(questions.find((each) => !scoreOf(each)) ?? current);
}

if (current) start();
