
// This part keeps the place, and reads the keys.

const [saveButton, statusLine, toolbar] = ["save", "status", "toolbar"].map((id) => document.getElementById(id));
const cardOf = new Map();
let current = null;
let followedAt = 0;

// fillNear lays out the cards that come near the view. That changes their height, and the browser's own
// anchor may be a card behind the toolbar, so the current one is held in its place here.
function fillNear(entries) {
  followScroll();
  const held = current && isInView(current) ? current.element : null;
  const top = held?.getBoundingClientRect().top;
  for (const entry of entries) if (entry.isIntersecting) fill(cardOf.get(entry.target));
  const shift = held ? held.getBoundingClientRect().top - top : 0;
  if (Math.abs(shift) >= 1) scrollBy(0, shift);
  followedAt = scrollY;
}

function createCards() {
  const taken = new Map();
  const nearView = new IntersectionObserver(fillNear, { rootMargin: "1500px" });
  for (const card of data.cards) {
    taken.set(card.id, (taken.get(card.id) ?? 0) + 1);
    card.anchor = taken.get(card.id) > 1 ? `${card.id}.${taken.get(card.id)}` : card.id;
    card.element = make("article", { tabIndex: 0 });
    card.element.dataset.id = card.id;
    cardOf.set(card.element, card);
    nearView.observe(card.element);
  }
}

// act does something to a card, and shows what it has to say.
function act(card, action) {
  select(card);
  refresh(action(card) ?? "");
}

function refresh(message) {
  update();
  for (const card of data.cards) {
    if (card.shownState && card.shownState !== card.state) show(card);
  }
  const unsaved = new Set(unsavedLines().map((line) => line.name)).size;
  const canSave = unreportedLines().length > 0;
  saveButton.textContent = canSave ? "Save again" : "Save";
  if (unsaved > 0) saveButton.textContent = `Save ${unsaved}`;
  saveButton.disabled = !canSave;
  statusLine.textContent = message;
  countFilters();
  if (isReplay) showTotals();
  list.style.setProperty("--toolbar", `${toolbar.offsetHeight + 6}px`);
}

function saveAndSay() {
  const name = save();
  const folder = data.folder || "the folder that you give to --overrides";
  refresh(name && `Saved as ${name}. Put it into ${folder}, beside any earlier ones, and run again.`);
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
  filter.value = place.get("filter") ?? (card ? "all" : firstFilter());
  if (!filter.value) filter.value = "all";
  narrow();
  if (card && !shown.includes(card)) {
    filter.value = "all"; // a decision has taken it out of its filter
    narrow();
  }
  select(null);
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
  const isTyping = document.activeElement.matches("#toolbar *, select");
  if (!isTyping) card?.element.focus({ preventScroll: true });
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
  ["u", undo],
  ...data.kinds.map((kind, i) => [String(i + 1), (card) => setKind(card, kind)]),
]);
const keysToMove = new Map([
  ["j", () => move(1)],
  ["k", () => move(-1)],
  ["/", () => search.focus({ preventScroll: true })],
]);

// leaveControl gives the keys back to the card.
function leaveControl() {
  document.activeElement.blur();
  current?.element.focus({ preventScroll: true });
}

// actionOf returns what a key does, if anything. A list or a box needs its letters for itself.
function actionOf({ key, target }) {
  const isInControl = target.matches("input, select");
  if (isInControl && key === "Escape") return leaveControl;
  if (target === search) return key === "Enter" && shown.length > 0 && (() => goTo(shown[0]));
  if (isInControl || keysToMove.has(key)) return keysToMove.get(key);
  if (key === "s") return saveAndSay;
  return keysOnCard.has(key) && (() => actOnCurrent(keysOnCard.get(key)));
}

function actOnCurrent(action) {
  if (current && isInView(current)) act(current, action);
}

function readKey(event) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  const action = !hasModifier && actionOf(event);
  if (!action) return;
  event.preventDefault();
  followScroll();
  action();
}

document.addEventListener("keydown", readKey);
list.addEventListener("focusin", ({ target }) => {
  select(cardOf.get(target.closest("article")) ?? current);
  followedAt = scrollY;
});
// A click leaves no box with the focus, so the keys go on working.
list.addEventListener("click", ({ target, detail }) => {
  if (target.type === "checkbox" && detail > 0) leaveControl();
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
  // A search is of all threads, unless a person has narrowed them.
  if (filter.value === firstFilter()) filter.value = "all";
  narrowAndStartOver();
};

update();
createCards();
createFilters();
refresh("");
recall();
shown.slice(0, 20).forEach(fill);
