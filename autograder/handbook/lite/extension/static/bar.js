// The bar across the top of the page.
const bar = document.createElement("div");
bar.id = "highcard-bar";
bar.style.minHeight = "40px"; // JupyterLab measures it before the style sheet has come
bar.innerHTML = `
  <link rel="stylesheet" href="${new URL("bar.css", import.meta.url)}">
  <div>
    <a target="_blank">Handbook</a>
    <span>Your work is saved <b>only in this browser</b>. Download a copy each time you stop.</span>
    <button name="download">Download my work</button>
    <button name="load">Load my work</button>
    <button name="stop" disabled>Stop Python</button>
    <input type="file" accept=".zip" hidden>
  </div>`;
const notice = document.createElement("div");
notice.id = "highcard-notice";
notice.hidden = true;
notice.innerHTML = '<p role="status"></p><button>Close</button>';
notice.querySelector("button").onclick = () => (notice.hidden = true);
let hiding;

/** An error stays until it is closed. */
export function tell(text, kind = "news") {
  Object.assign(notice, { hidden: false, className: kind });
  notice.querySelector("p").textContent = text;
  clearTimeout(hiding);
  if (kind !== "error") hiding = setTimeout(() => (notice.hidden = true), 30_000);
}

/** Each action may return a sentence to show. */
export function makeBar(handbook, { download, load, stop }) {
  const picker = bar.querySelector("input");
  const reporting = (failure, action) => async () => {
    try {
      const said = await action();
      if (typeof said === "string") tell(said);
    } catch (error) {
      tell(`${failure}: ${error.message}`, "error");
    }
  };
  bar.querySelector("a").href = handbook;
  bar.querySelector("[name=download]").onclick = reporting("Your work could not be downloaded", download);
  bar.querySelector("[name=stop]").onclick = reporting("Python could not be stopped", stop);
  bar.querySelector("[name=load]").onclick = () => picker.click();
  picker.onchange = reporting("Your work could not be loaded", () =>
    load(picker.files[0]).finally(() => (picker.value = "")),
  );
  document.body.append(notice);
  return bar;
}
