
// This part finds cards, keeps the place, and reads the keys.

const [search, filter, saveButton, list, statusLine] = ["search", "filter", "save", "cards", "status"].map((id) => document.getElementById(id));
const toolbar = document.querySelector("nav");
const cardOf = new Map();
let shown = [];
let current = null;
let followedAt = 0;

function createCards() {
  const taken = new Map();
  const nearView = new IntersectionObserver(
    (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => fill(cardOf.get(entry.target))),
    { rootMargin: "1500px" },
  );
  for (const card of data.cards) {
    taken.set(card.id, (taken.get(card.id) ?? 0) + 1);
    card.anchor = taken.get(card.id) > 1 ? `${card.id}.${taken.get(card.id)}` : card.id;
    card.element = make("article", { tabIndex: 0 });
    card.element.dataset.id = card.id;
    cardOf.set(card.element, card);
    list.append(card.element);
    nearView.observe(card.element);
  }
}

// act does something to a card, and shows what it has to say.
function act(card, action) {
  select(card);
  refresh(action(card) ?? "");
}

function refresh(message) {
  const decided = decidedThreads();
  for (const card of data.cards) if (card.element.firstChild) show(card, decided);
  saveButton.textContent = unsaved.size > 0 ? `Save ${unsaved.size}` : lastFile ? "Save again" : "Save";
  saveButton.disabled = unsaved.size === 0 && !lastFile;
  statusLine.textContent = message;
  countFilters();
}

function saveAndSay() {
  const name = save();
  const where = data.folder ? `Put it into ${data.folder}` : "Put it into the folder that you give to --overrides";
  refresh(name && `Saved as ${name}. ${where}, beside any earlier ones, and run again.`);
}

// Search and filter.

function textOf(card) {
  const said = card.remarks.flatMap(({ by, parts }) => [by, parts.map((part) => part.text).join("")]);
  const credited = (card.answers ?? []).map((answer) => data.findings?.[answer.credit]?.message);
  return (card.text ??= [card.id, card.place, card.kind, ...said, ...credited].join("\n").toLowerCase());
}

function searched() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (card) => (word) => (/^#\d+$/.test(word) ? card.pr === Number(word.slice(1)) : textOf(card).includes(word));
  return data.cards.filter((card) => words.every(has(card)));
}

function passing(cards, name) {
  const decided = decidedThreads();
  if (name === "decided") return cards.filter((card) => card.decided || decided.has(nameOf(card)));
  return cards.filter((card) => name === "all" || card.tags.includes(name));
}

function createFilters() {
  const used = data.filters.filter((name) => data.cards.some((card) => card.tags.includes(name)));
  filter.append(...["all", ...used, "decided"].map((value) => make("option", { value })));
}

function countFilters() {
  const found = searched();
  for (const option of filter.options) {
    option.textContent = `${option.value === "fixed" ? "addressed" : option.value} (${passing(found, option.value).length})`;
  }
}

function narrow() {
  shown = passing(searched(), filter.value);
  const visible = new Set(shown);
  for (const card of data.cards) card.element.hidden = !visible.has(card);
  list.classList.toggle("empty", shown.length === 0);
  if (!visible.has(current)) select(null);
  countFilters();
}

function narrowAndStartOver() {
  narrow();
  select(null);
  if (list.getBoundingClientRect().top < toolbar.offsetHeight) list.scrollIntoView();
  remember();
}

// The place.

let remembering = 0;

// remember keeps the search, the filter and the card in the address. Browsers limit how often it may change.
function remember() {
  clearTimeout(remembering);
  const place = { filter: filter.value, q: search.value, card: current?.anchor };
  const address = "#" + new URLSearchParams(Object.entries(place).filter(([, value]) => value));
  try {
    history.replaceState(null, "", address);
  } catch {
    remembering = setTimeout(remember, 1000);
  }
}

function recall() {
  const place = new URLSearchParams(location.hash.slice(1));
  const card = data.cards.find((other) => other.anchor === place.get("card"));
  search.value = place.get("q") ?? "";
  filter.value = place.get("filter") ?? (card ? "all" : data.filter);
  if (!filter.value) filter.value = "all";
  narrow();
  history.scrollRestoration = "manual";
  if (shown.includes(card)) goTo(card);
}

function select(card) {
  if (card === current) return;
  current?.element.classList.remove("current");
  current = card;
  if (card) fill(card);
  card?.element.classList.add("current");
  remember();
}

function goTo(card) {
  // Its neighbours would shift it if they were laid out later.
  const at = shown.indexOf(card);
  shown.slice(Math.max(at - 8, 0), at + 8).forEach(fill);
  card.element.focus({ preventScroll: true });
  select(card);
  card.element.scrollIntoView();
  followedAt = scrollY;
}

function isInView(card) {
  const { top, bottom } = card.element.getBoundingClientRect();
  const least = 30;
  return bottom > Math.max(toolbar.getBoundingClientRect().bottom, 0) + least && top < innerHeight - least;
}

// followScroll moves the focus off a card that has left the view: to one that starts at the top, or else to the middle one.
function followScroll() {
  if (scrollY === followedAt) return;
  followedAt = scrollY;
  const at = (y) => cardOf.get(document.elementFromPoint(innerWidth / 2, y)?.closest("article"));
  const edge = toolbar.getBoundingClientRect().bottom;
  const topmost = at(edge + 30);
  const isAtTop = topmost && Math.abs(topmost.element.getBoundingClientRect().top - edge) < 30;
  if (current && isInView(current) && !isAtTop) return;
  const card = isAtTop ? topmost : (at(innerHeight / 2) ?? at(innerHeight / 2 + 30) ?? topmost ?? null);
  if (card === current) return;
  select(card);
  if (!toolbar.contains(document.activeElement)) card?.element.focus({ preventScroll: true });
}

function move(step) {
  const next = current ? shown[shown.indexOf(current) + step] : shown[0];
  if (next) goTo(next);
}

// Keys and other events.

const keysOnCard = new Map([
  ["y", confirmAsShown],
  ["a", (card) => setOutcome(card, "fixed")],
  ["n", (card) => setOutcome(card, undefined)],
  ["c", toggleCredit],
  ["d", toggleDrop],
  ["u", undoOrExplain],
  ...data.kinds.map((kind, i) => [String(i + 1), (card) => setKind(card, kind)]),
]);
const keysOnPage = new Map([
  ["j", () => move(1)],
  ["k", () => move(-1)],
  ["s", saveAndSay],
  ["/", () => search.focus()],
]);

function readKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === search) {
    if (event.key === "Enter" && shown.length > 0) goTo(shown[0]);
    return;
  }
  const [onPage, onCard] = [keysOnPage.get(event.key), keysOnCard.get(event.key)];
  if (!onPage && !onCard) return;
  event.preventDefault(); // or a list that has the focus would choose by the letter too
  followScroll();
  onPage?.();
  if (onCard && current && isInView(current)) act(current, onCard);
}

document.addEventListener("keydown", readKey);
list.addEventListener("focusin", ({ target }) => {
  select(cardOf.get(target.closest("article")) ?? current);
  followedAt = scrollY;
});
addEventListener("scroll", followScroll, { passive: true });
addEventListener("hashchange", recall);
addEventListener("storage", ({ key, newValue }) => {
  takeFromStorage(key, newValue);
  refresh("");
});
saveButton.onclick = saveAndSay;
filter.onchange = narrowAndStartOver;
search.oninput = () => {
  if (filter.value === data.filter) filter.value = "all"; // a search is of all threads, unless a person has narrowed them
  narrowAndStartOver();
};

createCards();
createFilters();
recall();
refresh("");
shown.slice(0, 20).forEach(fill);
