"use strict";
// Sorting and searching work on a list of rows. Only those to be shown are put in the page.
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
// Punctuation parts the words of a search and is dropped from a row, so "O'Brien" and "obrien" find each other.
const PUNCTUATION = /[^\p{L}\p{N}\s]|\u02bc/gu;
const collator = new Intl.Collator(undefined, { numeric: true });

for (const card of document.querySelectorAll(".students")) {
  const body = card.querySelector("tbody");
  const search = card.querySelector("input");
  const more = card.querySelector(".more");
  const headings = [...card.querySelectorAll("thead th")];
  const rows = [...body.rows].map((element) => {
    const cells = [...element.cells].map((cell) => cell.textContent.trim());
    return { element, cells, words: fold(`${cells.join(" ")} ${element.dataset.id}`).replace(PUNCTUATION, "") };
  });
  let limit = Number(card.dataset.rows);

  const show = (most = limit) => {
    const words = fold(search.value).replace(PUNCTUATION, " ").split(/\s+/);
    const found = rows.filter((row) => words.every((word) => row.words.includes(word)));
    const shown = found.slice(0, most).map((row) => row.element);
    for (const element of shown) element.hidden = false;
    body.replaceChildren(...shown);
    more.hidden = shown.length === found.length;
    card.querySelector("output").value = `Showing ${shown.length} of ${found.length}`;
  };

  const sortBy = (heading, column) => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    // Empty cells go last either way: no mark is not a low mark.
    rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) => (a && b ? direction * compare(a, b) : !a - !b));
    show();
  };

  headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(heading, column)));
  search.addEventListener("input", () => show());
  more.addEventListener("click", () => show((limit += 500)));
  addEventListener("pageshow", () => setTimeout(show)); // after Back, the browser refills the box with no input event
  addEventListener("beforeprint", () => show(Infinity));
  addEventListener("afterprint", () => show());
  show();
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll(".review > details")) details.open = true;
});
