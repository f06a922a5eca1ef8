"use strict";
// A decision is one line of the overrides file, on one matter of one thread.
// Those that the report was made with are `applied`; those made since are `pending`,
// and stay in the browser's storage until a report comes back that has them.

const cards = [...document.querySelectorAll("article")];
const controls = document.getElementById("controls");
const kinds = [...controls.content.querySelectorAll("[data-kind]")].map((button) => button.dataset.kind);
const applied = new Map();
let pending = new Map();
let current = null;
let isSaved = false;

const threadOf = (card) => (card.dataset.url ? { url: card.dataset.url } : { id: card.dataset.id });
const nameOf = (line) => line.url || line.id;

function keyOf(line) {
  if (line.finding) {
    const { file = "", line: number, message = "" } = line.finding;
    return JSON.stringify([nameOf(line), file, number || 0, message]);
  }
  const matter = ["kind", "drop"].find((name) => name in line) ?? "verdict";
  return JSON.stringify([nameOf(line), matter]);
}

// split takes a line that decides several matters apart.
function split({ url, id, addressed, outcome, kind, drop, finding, same_point }) {
  const thread = url ? { url } : { id };
  return [
    (addressed !== undefined || outcome) && { ...thread, addressed: addressed ?? outcome === "fixed", outcome },
    kind && { ...thread, kind },
    drop !== undefined && { ...thread, drop },
    finding && { ...thread, finding: typeof finding === "string" ? { message: finding } : finding, same_point },
  ].filter(Boolean);
}

function addAll(decisions, lines) {
  for (const line of lines.flatMap(split)) {
    decisions.delete(keyOf(line)); // so that the latest is written last
    decisions.set(keyOf(line), line);
  }
}

function findingOf(box) {
  const { file, line, message } = box.dataset;
  return { file, line: Number(line) || undefined, message: JSON.parse(message) };
}

// An earlier stage may have applied decisions that the report was not given.
function decisionsShownBy(card) {
  const { decided, outcome, kind, dropped } = card.dataset;
  const line = threadOf(card);
  if (decided.includes("addressed")) Object.assign(line, { addressed: outcome === "fixed", outcome: outcome || undefined });
  if (decided.includes("kind")) line.kind = kind;
  if (dropped !== undefined) line.drop = true;
  return line;
}

function restore() {
  pending = new Map();
  try {
    addAll(pending, JSON.parse(localStorage.getItem(document.body.dataset.store) ?? "[]"));
  } catch {
    // Without storage the page still works until it is closed.
  }
  for (const [key, line] of pending) {
    if (JSON.stringify(applied.get(key)) === JSON.stringify(line)) pending.delete(key);
  }
}

function changed() {
  isSaved = false;
  try {
    localStorage.setItem(document.body.dataset.store, JSON.stringify([...pending.values()]));
  } catch {
    window.onbeforeunload = () => !isSaved || undefined;
  }
  showAll();
}

function decide(card, decision) {
  addAll(pending, [{ ...threadOf(card), ...decision }]);
  changed();
}

function undo(card) {
  for (const [key, line] of pending) {
    if (nameOf(line) === nameOf(threadOf(card))) pending.delete(key);
  }
  changed();
}

function stateOf(card) {
  const lookUp = (matter) => pending.get(keyOf({ ...threadOf(card), ...matter }));
  const verdict = lookUp({});
  return {
    outcome: verdict ? (verdict.outcome ?? (verdict.addressed ? "fixed" : "")) : card.dataset.outcome,
    kind: lookUp({ kind: "" })?.kind ?? card.dataset.kind,
    drop: lookUp({ drop: true })?.drop ?? "dropped" in card.dataset,
    credit: (box) => lookUp({ finding: findingOf(box) })?.same_point ?? box.defaultChecked,
  };
}

function show(card, edited) {
  const state = stateOf(card);
  const verdict = card.querySelector(".verdict");
  verdict.textContent = state.outcome === "fixed" ? "addressed" : state.outcome || "not addressed";
  verdict.classList.toggle("fixed", state.outcome === "fixed");
  card.querySelector(".tag.kind").textContent = state.kind === "unknown" ? "" : state.kind;
  card.classList.toggle("dropped", state.drop);
  card.classList.toggle("decided", state.drop || card.dataset.decided !== "" || edited.has(nameOf(threadOf(card))));
  for (const button of card.querySelectorAll("footer button")) {
    const { outcome, kind, drop } = button.dataset;
    button.ariaPressed = outcome === state.outcome || kind === state.kind || (drop !== undefined && state.drop);
  }
  for (const box of card.querySelectorAll(".offer input")) box.checked = state.credit(box);
}

const editedThreads = () => new Set([...pending.values()].map(nameOf));

function showAll() {
  const edited = editedThreads();
  for (const footer of document.querySelectorAll("article > footer")) show(footer.parentElement, edited);
  const count = pending.size === 1 ? "1 new decision" : `${pending.size} new decisions`;
  document.getElementById("status").textContent = pending.size ? count + (isSaved ? ", saved" : ", not saved") : "";
}

function fill(card) {
  if (card.querySelector(":scope > footer")) return;
  const waiting = card.querySelector(":scope > template");
  waiting?.replaceWith(waiting.content);
  card.append(controls.content.cloneNode(true));
  show(card, editedThreads());
}

function select(card) {
  current?.classList.remove("current");
  current = card;
  fill(card);
  card.classList.add("current");
}

function move(step) {
  const shown = cards.filter((card) => !card.hidden);
  const next = shown[Math.max(shown.indexOf(current) + step, 0)];
  if (!next) return;
  select(next);
  next.focus({ preventScroll: true });
  next.scrollIntoView();
}

function save() {
  const all = new Map(applied);
  addAll(all, [...pending.values()]);
  const lines = [...all.values()].map((line) => JSON.stringify(line) + "\n");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  link.download = "overrides.ndjson";
  link.click();
  isSaved = true;
  showAll();
}

async function load(file) {
  try {
    const lines = (await file.text()).split("\n").filter((line) => line.trim());
    const earlier = [...pending.values()];
    addAll(pending, [...lines.map((line) => JSON.parse(line)), ...earlier]);
    changed();
  } catch (error) {
    document.getElementById("status").textContent = `${file.name} is not one JSON object a line: ${error.message}`;
  }
}

const setOutcome = (card, outcome) => decide(card, { addressed: outcome === "fixed", outcome });
const toggleDrop = (card) => decide(card, { drop: !stateOf(card).drop });

// toggleCredit turns the first finding of each answer on, or off if any is on.
function toggleCredit(card) {
  const boxes = [...card.querySelectorAll(".answer > .offer input")];
  const same_point = !boxes.some((box) => box.checked);
  for (const box of boxes) decide(card, { finding: findingOf(box), same_point });
}

const keysOnCard = {
  a: (card) => setOutcome(card, "fixed"),
  n: (card) => decide(card, { addressed: false }),
  c: toggleCredit,
  d: toggleDrop,
  u: undo,
  ...Object.fromEntries(kinds.map((kind, i) => [i + 1, (card) => decide(card, { kind })])),
};
const keysOnPage = { j: () => move(1), k: () => move(-1), s: save };

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  keysOnPage[event.key]?.();
  if (current && !current.hidden) keysOnCard[event.key]?.(current);
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "save") save();
  const card = target.closest("article");
  if (!card) return;
  select(card);
  if (!target.matches("footer button")) return;
  const { outcome, kind } = target.dataset;
  if (outcome) setOutcome(card, outcome);
  else if (kind) decide(card, { kind });
  else if ("drop" in target.dataset) toggleDrop(card);
  else undo(card);
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "load") {
    load(target.files[0]);
  } else if (target.name === "filter") {
    for (const card of cards) card.hidden = target.value !== "" && !card.dataset.tags.split("|").includes(target.value);
  } else {
    decide(target.closest("article"), { finding: findingOf(target), same_point: target.checked });
  }
});

// The other page may be open in another tab.
window.addEventListener("storage", () => {
  restore();
  showAll();
});

// The toolbar wraps in a narrow window, and must not cover the card that a key moves to.
const toolbar = document.getElementById("cards");
new ResizeObserver(() => (document.documentElement.style.scrollPaddingTop = `${toolbar.offsetHeight}px`)).observe(toolbar);

addAll(applied, [...cards.map(decisionsShownBy), ...JSON.parse(document.body.dataset.overrides)]);
restore();
const nearView = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => fill(entry.target)),
  { rootMargin: "1500px" },
);
for (const card of cards) {
  if (card.querySelector(":scope > template")) nearView.observe(card);
  else fill(card);
}
showAll();
