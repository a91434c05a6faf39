
// Saving. A mark goes into the browser's storage at once. From there it goes to the server, or into a CSV file.

const TOKEN_KEY = JSON.stringify(["highcard token", data.server?.folder]);
const isOurs = (key) => key?.startsWith(`${JSON.stringify(KEY_START).slice(0, -1)},`);
const unsent = () => [...marks].filter(([, mark]) => !mark.sent);
let canStore = true;
let isSending = false;
let trouble = ""; // why the server does not take marks
let isBehind = false; // work has been imported since the page was loaded

function stored(action) {
  try {
    return action(localStorage);
  } catch {
    canStore = false;
  }
}

function keep(key, mark) {
  marks.set(key, mark);
  stored((storage) => storage.setItem(key, JSON.stringify(mark)));
}

// For a mark from an earlier visit, or from another tab.
function adopt(key, text) {
  const mark = { ...BLANK, ...JSON.parse(text) };
  if (!marks.has(key) || mark.time >= marks.get(key).time) marks.set(key, mark);
}

function restore() {
  stored((storage) => {
    storage.setItem(TOKEN_KEY, data.server?.token ?? ""); // a tab from before a restart goes on with it
    for (const key of Object.keys(storage).filter(isOurs)) adopt(key, storage.getItem(key));
  });
}

async function ask(path, options) {
  const token = stored((storage) => storage.getItem(TOKEN_KEY)) ?? data.server.token;
  const response = await fetch(`${path}?token=${token}`, options).catch(() => {
    throw new Error("Start highcard mark again, and open the address that it prints.");
  });
  if (!response.ok) throw new Error(await response.text());
  if (!location.search.includes(token)) history.replaceState(null, "", `?token=${token}${location.hash}`);
  return response.json();
}

function asGiven([key, mark]) {
  const { score, comment, chosen } = mark.follows ? BLANK : mark;
  const { extra, time, overrules, isOnResult } = mark;
  const values = { score: score.trim(), comment, chosen: chosen.map((each) => each ?? ""), extra: extra.trim() };
  return { ...subjectOf(key), ...values, time, overrules, is_on_result: isOnResult };
}

async function send() {
  if (!data.server || isSending) return;
  const batch = unsent();
  isSending = true;
  try {
    const { version } = await ask("/marks", { method: "POST", body: JSON.stringify(batch.map(asGiven)) });
    [trouble, isBehind] = ["", version !== data.server.version];
    for (const [key] of batch.filter(([key, mark]) => marks.get(key) === mark)) {
      marks.get(key).sent = true;
      stored((storage) => storage.removeItem(key));
    }
  } catch (error) {
    trouble = error.message;
  }
  isSending = false;
  drawStatus();
  if (!trouble && unsent().length) send();
}

function sendOnLeaving() {
  if (!data.server || !unsent().length) return;
  ask("/marks", { method: "POST", body: JSON.stringify(unsent().map(asGiven)), keepalive: true }).catch(() => {});
}

function csvRow(key, mark, max = "") {
  const { assignment, student, check, answer, score, comment, chosen } = asGiven([key, mark]);
  const time = mark.time ? new Date(mark.time * 1000).toISOString() : "";
  return [assignment, student, check, score, max, comment, data.marker, answer, score ? chosen.join(" + ") : "", time];
}

// With a server this is a way out when that cannot be reached, so it holds just what the server has missed.
function saveCsv() {
  const targets = new Map(data.questions.flatMap(targetsOf).map((target) => [keyOf(target), target]));
  const keys = data.server ? unsent().map(([key]) => key) : [...targets.keys()];
  const table = [["assignment", "student", "check", "score", "max", "comment", "marker", "answer", "criteria", "time"]];
  for (const key of keys) {
    table.push(csvRow(key, marks.get(key), targets.get(key)?.max));
    if (!data.server && !marks.get(key).sent) keep(key, { ...marks.get(key), sent: true });
  }
  // The leading quote keeps a spreadsheet from running the text as a formula. highcard takes it off again.
  const cell = (text) => `"${text.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'").replaceAll('"', '""')}"`;
  const text = `\ufeff${table.map((cells) => `${cells.map(cell).join(",")}\r\n`).join("")}`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${data.marker}-${data.stamp}.csv` }).click();
  const mistyped = questions.find((question) => targetsOf(question).some(isMistyped));
  if (mistyped) go(mistyped);
  draw();
}
