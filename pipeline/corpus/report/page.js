"use strict";

const PAGE = 12;
const form = document.getElementById("filters");
const more = document.getElementById("more");
const examples = [...document.querySelectorAll(".example")].map((element) => ({
  element,
  modules: [...element.querySelectorAll("[data-module]")].map((tag) => tag.dataset.module),
  text: element.textContent.toLowerCase(),
}));
let shown = PAGE;

function passes(example, [name, wanted]) {
  if (!wanted) return true;
  if (name === "text") return example.text.includes(wanted.toLowerCase());
  if (name === "module") return example.modules.includes(wanted);
  return example.element.dataset[name] === wanted;
}

function show(count) {
  shown = count;
  const filters = [...new FormData(form)];
  let matches = 0;
  for (const example of examples) {
    const isMatch = filters.every((filter) => passes(example, filter));
    example.element.hidden = !isMatch || ++matches > shown;
  }
  document.getElementById("matches").value = `${matches} of ${examples.length} examples`;
  more.hidden = matches <= shown;
}

for (const bar of document.querySelectorAll("button.bar")) {
  const select = form.elements[bar.dataset.filter];
  bar.disabled = ![...select.options].some((option) => option.value === bar.value);
  bar.addEventListener("click", () => {
    form.reset();
    select.value = bar.value;
    show(PAGE);
    select.focus({ preventScroll: true });
    document.getElementById("examples").scrollIntoView();
  });
}

form.addEventListener("input", () => show(PAGE));
form.addEventListener("change", () => show(PAGE));
// The fields are cleared only after this event.
form.addEventListener("reset", () => setTimeout(show, 0, PAGE));
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => show(shown + 2 * PAGE));
form.hidden = false;
show(PAGE);
