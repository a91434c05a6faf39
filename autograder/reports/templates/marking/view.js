
// The view: one question at a time, from the open work or from all the checks of one paper.

let paper = ""; // its id, or "" for the open work
let questions = [];
let current = null;
let row = null; // the criterion that a key answers; null once all have their points
let typed = ""; // the digits so far, where a check is scored as a whole
let refusal = ""; // why the last key did nothing
const openDetails = new Map(); // by class name, where the marker has opened or closed one

const scaleOf = (question) => data.scales[question.scale];
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fillMenu(menu, entries, before = []) {
  const groups = new Map();
  for (const { group, option } of entries) {
    if (!groups.has(group)) groups.set(group, element("optgroup", { label: group }));
    groups.get(group).append(option);
  }
  menu.replaceChildren(...before, ...groups.values());
}

function list(id, listed) {
  [paper, questions] = [id, listed];
  for (const question of questions) question.option = new Option("", question.id);
  fillMenu(byId("jump"), questions);
  byId("papers").value = paper;
  byId("work").hidden = !questions.length;
  byId("nothing").hidden = questions.length > 0;
}

function optionText(question) {
  const targets = targetsOf(question);
  const sign = targets.some(isMistyped) ? "!" : isDone(question) ? "✓" : "○";
  const score = valuesOf(question).score || targets[0].tested;
  const more = question.students.length > 1 ? ` and ${question.students.length - 1} more` : "";
  if (paper) return `${score === null ? sign : `${score} / ${question.max}`} · ${question.title}`;
  return `${sign} ${question.students[0].label}${more}: ${question.title}`;
}

function drawStatus() {
  const done = questions.filter(isDone).length;
  const mistyped = questions.filter((question) => targetsOf(question).some(isMistyped)).length;
  const waiting = unsent().length;
  const words = [`${done} of ${questions.length} marked`];
  if (mistyped) words.push(`${counted(mistyped, "score")} to correct`);
  if (data.server) words.push(waiting ? (trouble ? "not saved" : "saving") : "all saved");
  else if (waiting) words.push("changes not yet in a CSV");
  Object.assign(document.querySelector("progress"), { max: questions.length || 1, value: done });
  byId("progress").value = words.join(" · ");
  const kept = waiting ? `${counted(waiting, "mark")} will be saved then. Or press Save CSV, and put that file in the folder marks.` : "";
  const behind = isBehind ? "Work has been imported or taken back. Reload the page to see it." : "";
  byId("alarm").textContent = trouble ? `Marks cannot be saved now. ${trouble} ${kept}` : behind;
  byId("alarm").hidden = !byId("alarm").textContent;
  byId("save").hidden = Boolean(data.server) && !(trouble && waiting);
  byId("forgetful").hidden = canStore || byId("save").hidden;
}

function faultIn({ score, extra }) {
  if (targetsOf(current).some(isMistyped)) return `"${score}" does not count. Give a number from 0 to ${current.max}.`;
  return extra.trim() && numberIn(extra.replace(/^-/, "")) === null ? "Extra credit must be a number." : "";
}

function draw() {
  drawStatus();
  for (const question of questions) {
    const text = optionText(question);
    if (question.option.text !== text) question.option.text = text;
  }
  if (!current) return;
  const values = valuesOf(current);
  for (const name of ["score", "comment", "extra"]) {
    const isSame = name === "score" && numberIn(values.score) !== null && numberIn(byId(name).value) === numberIn(values.score);
    if (byId(name).value !== values[name] && !isSame) byId(name).value = values[name];
  }
  byId("score").setAttribute("aria-invalid", targetsOf(current).some(isMistyped));
  byId("fault").textContent = faultIn(values) || refusal;
  const isDraft = values.score === "" && targetsOf(current)[0].tested === null;
  byId("comment-note").textContent = isDraft ? "The student reads it once there is a score" : "The student reads it";
  [...byId("rows").children].forEach((criterion, number) => {
    const chosen = numberIn((scaleOf(current).isWhole ? values.score : values.chosen[number]) ?? "");
    criterion.classList.toggle("current", number === row);
    for (const button of criterion.querySelectorAll("button")) button.setAttribute("aria-pressed", Number(button.value) === chosen);
  });
  for (const button of byId("offers").querySelectorAll("button")) {
    const { score, comment } = button.offer;
    button.setAttribute("aria-pressed", isDone(current) && score === values.score && (!score || comment === values.comment));
  }
}

function criterionRow({ html, choices }, number) {
  const buttons = choices.map((value, index) => {
    const key = /^\d$/.test(value) ? "" : element("kbd", {}, index === choices.length - 1 ? " f" : " h");
    return element("button", { value, onclick: () => choose(number, value) }, value, key);
  });
  return element("div", { className: "criterion", role: "group" }, element("div", { className: "prose", innerHTML: html }), ...buttons);
}

function offerButtons() {
  const buttons = offersFor(current).map((offer) => {
    const who = offer.marker === data.marker ? "You" : offer.marker;
    const said = `${who} gave ${offer.score || "part of a mark"}${offer.isOutdated ? " before the answer changed" : ""}`;
    const onclick = () => (accept(current, offer), draw());
    return element("button", { offer, onclick }, element("b", {}, said), element("span", { className: "text" }, offer.comment));
  });
  const { tested } = targetsOf(current)[0];
  if (data.server && tested !== null) {
    const onclick = () => (edit(current, { score: "", chosen: [] }), draw());
    buttons.push(element("button", { offer: { score: "" }, onclick }, element("b", {}, `The test gave ${tested}`)));
  }
  return buttons.length ? [element("p", { className: "soft" }, "Press the mark that is to count, or give another."), ...buttons] : [];
}

function reuseButton(text, number) {
  const onclick = () => {
    const { comment } = valuesOf(current);
    if (!comment.split("\n").includes(text)) edit(current, { comment: comment.trim() ? `${comment.trimEnd()}\n${text}` : text });
    draw();
  };
  return element("button", { onclick }, number < 9 ? element("kbd", {}, `Alt+${number + 1} `) : "", text);
}

async function fillPane(id, name) {
  const pane = byId(id);
  if (pane.dataset.shows === name) return pane.filled;
  pane.dataset.shows = name;
  pane.replaceChildren();
  const loading = data.panes ? Promise.resolve({ html: data.panes[name] }) : ask(`/pane/${name}`);
  pane.filled = loading.then(
    ({ html }) => pane.dataset.shows === name && (pane.innerHTML = html),
    (error) => pane.dataset.shows === name && ((pane.textContent = `This cannot be shown. ${error.message}`), (pane.dataset.shows = "")),
  );
  return pane.filled;
}

// Opens the code at the line in question, or else at the last cell up to the answer.
function focusCode() {
  const [file, cell, line] = (byId("answer").firstElementChild?.dataset.focus ?? "0 0 0").split(" ").map(Number);
  const pane = byId("code");
  const nearest = [...pane.querySelectorAll(`[data-file="${file}"]`)].findLast((each) => each.dataset.cell <= cell);
  const exact = Number(nearest?.dataset.cell) === cell ? nearest.querySelector(`[data-n="${line}"]`) : null;
  pane.querySelector(".focus")?.classList.remove("focus");
  exact?.classList.add("focus");
  pane.scrollTop = exact ? exact.offsetTop - pane.clientHeight / 3 : (nearest?.offsetTop ?? 0) - 40;
}

async function fillPanes(question) {
  await Promise.all(Object.entries(question.panes).map(([id, name]) => fillPane(id, name)));
  if (question !== current) return;
  for (const details of byId("task").querySelectorAll("details")) {
    details.open = openDetails.get(details.className) ?? details.open;
    details.firstElementChild.onclick = () => openDetails.set(details.className, !details.open);
  }
  byId("reading").scrollTop = 0;
  focusCode();
}

function show(question) {
  [current, typed, refusal] = [question ?? null, "", ""];
  byId("previous").disabled = !current || current === questions[0];
  byId("next").disabled = !current || current === questions.at(-1);
  if (!current) return draw();
  const [scale, values, names] = [scaleOf(current), valuesOf(current), current.students.map((student) => student.label)];
  row = scale.isWhole ? 0 : values.score ? null : firstUnanswered(values.chosen);
  current.option.selected = true;
  byId("student").textContent = names[0];
  byId("title").textContent = `${current.group}, ${current.title}`;
  byId("alike").hidden = names.length === 1;
  byId("alike").textContent = `One mark for ${names.length} students with this same answer: ${names.join(", ")}.`;
  byId("max").textContent = current.max;
  byId("score").value = values.score;
  byId("lead").innerHTML = scale.lead;
  byId("offers").replaceChildren(...offerButtons());
  byId("rows").replaceChildren(...scale.rows.map(criterionRow));
  byId("reuse").replaceChildren(...reusable(current).map(reuseButton));
  fillPanes(current);
  draw();
}

// Each question has an address, so that Back and reloading work.
function go(question) {
  if (!question) return;
  if (question !== current) history.pushState(null, "", `#${paper}/${question.id}`);
  show(question);
  byId("reading").focus({ preventScroll: true }); // the arrow keys then scroll it
  scrollTo(0, 0);
}

async function followAddress() {
  const [id = "", questionId] = location.hash.slice(1).split("/");
  const found = id && data.server ? await ask(`/paper/${id}`).catch(() => null) : null;
  Object.assign(data.scales, found?.scales);
  learn(found?.questions ?? []);
  list(found ? id : "", found?.questions ?? data.questions);
  const hasLostPoints = (question) => targetsOf(question).some(({ tested, max }) => tested !== max);
  const first = questions.find(paper ? hasLostPoints : (question) => !isDone(question)) ?? questions[0];
  show(questions.find((question) => question.id === questionId) ?? first);
  history.replaceState(null, "", `#${paper}/${current?.id ?? ""}`);
  byId("reading").focus({ preventScroll: true });
}
