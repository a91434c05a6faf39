
const CHECK_EVERY = 3000; // milliseconds

function listen() {
  byId("score").oninput = ({ target }) => ((typed = ""), setScore(target.value));
  for (const name of ["comment", "extra"]) byId(name).oninput = ({ target }) => (edit(current, { [name]: target.value }), draw());
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("jump").onchange = ({ target }) => moveOn(questions.find((question) => question.id === target.value));
  byId("papers").onchange = ({ target }) => (location.hash = `${target.value}/`);
  byId("save").onclick = saveCsv;
  addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("hashchange", followAddress);
  addEventListener("storage", ({ key, newValue }) => {
    if (isOurs(key) && newValue) adopt(key, newValue);
    draw();
  });
  addEventListener("pagehide", sendOnLeaving);
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // it has missed other tabs' marks
  addEventListener("beforeunload", (event) => {
    if (unsent().length && (trouble || !canStore)) event.preventDefault();
  });
}

learn(data.questions);
restore();
const paperOptions = (data.papers ?? []).map(({ id, label, group }) => ({ group, option: new Option(`All checks of ${label}`, id) }));
fillMenu(byId("papers"), paperOptions, [new Option("The open work", "")]);
listen();
followAddress().then(send);
if (data.server) setInterval(send, CHECK_EVERY);
