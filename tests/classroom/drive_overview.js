// Uses the overview as an instructor would, and writes down what it sees.
const seen = {};
const students = () => [...document.querySelectorAll("#students tbody tr")];
const textsIn = (parent, selector) => [...parent.querySelectorAll(selector)].map((e) => e.textContent);
const withText = (selector, text) =>
  [...document.querySelectorAll(selector)].find((e) => e.textContent.includes(text));

seen.students = students().length;
const total = withText("#students button", "Total");
for (const order of ["rising", "falling"]) {
  total.click();
  seen[order] = [...new Set(students().map((row) => row.cells[2].textContent))].join(" ");
}
seen.attention = textsIn(withText(".notices details", "A fifth"), "a").length;
seen.racers = textsIn(withText(".mistake", "Race in shared memory"), "a").length;
seen["full marks"] = textsIn(withText(".people", "100 points"), "a").length;
const racer = withText("#students tbody tr", "Race in shared memory");
seen.cause = racer.cells[4].textContent;
seen.feedback = racer.querySelector("a").getAttribute("href");
seen.adjustments = [...withText("h2", "Adjustments").parentNode.querySelectorAll("tbody tr")]
  .map((row) => [0, 2, 3, 5].map((column) => row.cells[column].innerText).join(", "))
  .join("; ");
seen.held = withText(".notices details", "Held back").querySelector("li").innerText;
seen.overflow = document.documentElement.scrollWidth > window.innerWidth;

const lines = Object.entries(seen).map(([name, value]) => `${name}: ${value}`);
document.documentElement.replaceChildren(`\n${lines.join("\n")}\n`);
