
// The keys and buttons. A digit always gives that many points.

function firstUnanswered(chosen) {
  const number = scaleOf(current).rows.findIndex((_, index) => !chosen[index]);
  return number < 0 ? null : number;
}

function setScore(score) {
  edit(current, { score, chosen: [] });
  refusal = "";
  draw();
}

// The score is set only once every criterion has its points, so that half a mark never counts.
function choose(number, value) {
  const { rows, isWhole } = scaleOf(current);
  typed = refusal = "";
  if (isWhole) return setScore(value);
  const before = valuesOf(current).chosen;
  const chosen = rows.map((_, index) => (index === number ? value : before[index] || null));
  const isFull = rows.every(({ choices }, index) => chosen[index] === choices.at(-1)); // thirds are rounded
  const sum = isFull ? current.max : tidy(Math.min(current.max, chosen.reduce((all, each) => all + Number(each), 0)));
  edit(current, { chosen, score: chosen.includes(null) ? "" : sum });
  row = number + 1 < rows.length ? number + 1 : firstUnanswered(chosen);
  draw();
}

function refuse(why) {
  refusal = why;
  draw();
}

function pressScoreKey(key) {
  const { rows, isWhole } = scaleOf(current);
  if (row === null) return refuse("No criterion is highlighted. Press Backspace to go back to one.");
  const { choices } = rows[row];
  const most = Number(choices.at(-1));
  if (isWhole && "hf".includes(key)) return choose(0, tidy(key === "h" ? most / 2 : most));
  if (isWhole) return setScore((typed += key));
  const wanted = { h: most / 2, f: most }[key] ?? Number(key);
  const value = choices.find((each) => Math.abs(each - wanted) < 0.006);
  if (value !== undefined) return choose(row, value);
  if (most >= 10) row = null; // or the 0 of "10" would be taken for none
  refuse(`That criterion has no button for ${key}. It takes ${choices.join(", ")}.`);
}

function stepBack() {
  const { rows, isWhole } = scaleOf(current);
  if (isWhole) return setScore((typed = typed.slice(0, -1)));
  row = Math.max(0, (row ?? rows.length) - 1);
  refuse("");
}

// Moving on waits for a mistyped score to be corrected.
function moveOn(question) {
  if (current && faultIn(valuesOf(current))) {
    current.option.selected = true;
    return byId("score").select();
  }
  go(question);
}

const step = (by) => moveOn(questions[questions.indexOf(current) + by]);

function nextUnmarked() {
  const after = questions.indexOf(current) + 1;
  moveOn([...questions.slice(after), ...questions.slice(0, after)].find((question) => !isDone(question)));
}

function actionFor(event) {
  const isTyping = event.target.matches("input, textarea, select");
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  const key = event.key.toLowerCase();
  if (!current || event.getModifierState("AltGraph")) return null;
  if (event.ctrlKey || event.metaKey) return { s: data.server ? send : saveCsv, enter: () => step(1) }[key];
  if (event.altKey) {
    const button = byId("reuse").children[digit - 1];
    // On a Mac, Option with a digit types a sign such as #.
    return button && !(isTyping && key !== digit) ? () => button.click() : null;
  }
  if (key === "escape" || (key === "enter" && event.target.matches("input"))) {
    return () => byId("reading").focus({ preventScroll: true });
  }
  if (isTyping) return null;
  if (/^[\d.,hf]$/.test(key)) return () => pressScoreKey(key);
  const boxes = { s: () => byId("score").select(), c: () => byId("comment").focus() };
  return { n: () => step(1), p: () => step(-1), u: nextUnmarked, backspace: stepBack, ...boxes }[key];
}
