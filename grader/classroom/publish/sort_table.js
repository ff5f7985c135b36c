// A click on a title sorts the students by that column, and a second click turns the order round.
const table = document.getElementById("students");
const titles = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a, b) {
  if (a.dataset.value === undefined) return collator.compare(a.textContent, b.textContent);
  return a.dataset.value - b.dataset.value;
}

titles.forEach((title, column) => {
  title.addEventListener("click", () => {
    const sign = title.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of titles) other.removeAttribute("aria-sort");
    title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows = [...table.tBodies[0].rows];
    rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    table.tBodies[0].append(...rows);
  });
});
