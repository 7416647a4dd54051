const search = document.getElementById("search");
const tally = document.querySelector("[role=status]");
const topics = [...document.querySelectorAll(".topic")];
const links = document.querySelectorAll("nav a");

// So that "r2" finds R², and "chi square" finds chi_square.
const wordsOf = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").split(/[^\p{L}\p{N}]+/u).filter(Boolean);
const cards = [...document.querySelectorAll(".card")].map((element) => {
  const described = [element.parentElement.firstElementChild, ...element.querySelectorAll(":scope > summary, :scope > dl > dd")];
  return { element, words: described.flatMap((each) => wordsOf(each.textContent)) };
});

function filter() {
  const wanted = wordsOf(search.value);
  for (const { element, words } of cards) {
    // A lone letter is a name, as in "t test", and not the start of a word.
    element.hidden = !wanted.every((start) => words.some((word) => (start.length > 1 ? word.startsWith(start) : word === start)));
  }
  topics.forEach((topic, at) => { topic.hidden = links[at].hidden = !topic.querySelector(".card:not([hidden])"); });
  tally.textContent = `${cards.filter(({ element }) => !element.hidden).length} of ${cards.length} exercises`;
}

search.parentElement.hidden = false;
search.addEventListener("input", filter);
filter();

for (const button of document.querySelectorAll(".block button")) {
  const block = button.previousElementSibling;
  button.hidden = false;
  button.addEventListener("blur", () => { button.textContent = "Copy"; });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(`\n${block.textContent}\n`);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(block);
      button.textContent = "Selected: copy it yourself";
    }
  });
}
