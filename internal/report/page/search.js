
// This part chooses the cards that are shown.

const [search, filter, list] = ["search", "filter", "cards"].map((id) => document.getElementById(id));
let shown = [];

function textOf(card) {
  const said = card.remarks.flatMap(({ by, parts }) => [by, parts.map((part) => part.text).join("")]);
  const points = (card.answers ?? []).flatMap((answer) => answer.points);
  const credited = points.map((point) => data.findings[point.finding].message);
  return [card.id, placeOf(card), ...said, ...credited].join("\n").toLowerCase();
}

// isAt is true of a comment's own URL, and of its pull request's. Either may be the start of another's.
function isAt(card, url) {
  const own = card.url?.toLowerCase() ?? "";
  return own === url || own.startsWith(url + "#");
}

function has(card, word) {
  if (/^#\d+$/.test(word)) return card.pr === Number(word.slice(1));
  card.text ??= textOf(card);
  return isAt(card, word) || card.state.kind === word || card.text.includes(word);
}

// rankOf puts first the thread that a word names, then those of the file that it names, then of similar files.
function rankOf(card, words) {
  const path = "/" + card.file.toLowerCase();
  if (words.some((word) => isAt(card, word) || word === card.id.toLowerCase())) return 0;
  if (words.some((word) => path.endsWith("/" + word))) return 1;
  return words.some((word) => path.includes(word)) ? 2 : 3;
}

function searched() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = data.cards.filter((card) => words.every((word) => has(card, word)));
  return found.sort((a, b) => rankOf(a, words) - rankOf(b, words));
}

// passes keeps a card in the queue until a report has its check, so that saved work stays in view.
function passes(card, name) {
  const wasQueued = card.queued && !card.inReport.isChecked;
  return card.tags.includes(name) || (name === queueName && wasQueued);
}

function firstFilter() {
  return isReplay && data.cards.some((card) => passes(card, queueName)) ? queueName : "all";
}

function createFilters() {
  const results = isReplay ? ["arms differ", "caught", "missed", "not counted"] : data.outcomes;
  filter.append(...["all", queueName, ...results, "decided"].map((value) => make("option", { value })));
}

function countFilters() {
  const found = searched();
  for (const option of filter.options) {
    const count = found.filter((card) => card.tags.includes(option.value)).length;
    option.textContent = `${inWords(option.value)} (${count})`;
  }
}

// narrow is not called on a decision, so no card vanishes under a person's hands.
function narrow() {
  shown = searched().filter((card) => passes(card, filter.value));
  list.replaceChildren();
  for (const card of shown) list.append(card.element);
  countFilters();
}
