
// This part lays out a card, and says what a person can do to one.

// make builds an element. Text is only ever added as text.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  const printable = (child) => (typeof child === "string" ? child.replace(/\r(?=\n)/g, "").replace(unprintable, "\ufffd") : child);
  element.append(...children.flat().filter(Boolean).map(printable));
  return element;
}
const unprintable = /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu;

const tag = (className, text) => make("b", { className: `tag ${className}` }, text);
const muted = (text) => make("span", { className: "muted" }, text);
const codeBlock = (text, className = "") => make("pre", { className }, text.replace(/\n$/, ""));

function headerOf(card) {
  const isWeb = /^https?:\/\//.test(card.url);
  return make(
    "header",
    {},
    isWeb ? make("a", { href: card.url, rel: "noreferrer" }, card.id) : make("span", {}, card.id),
    make("code", {}, card.place),
    tag("verdict"),
    tag("kind"),
    card.tags.filter((name) => name === "doubtful" || name === "arms differ").map((name) => tag("doubt", name)),
    tag("person", "a person's decision"),
    (card.notes ?? []).map(muted),
    make("a", { className: "own muted", href: "#" + new URLSearchParams({ card: card.anchor }) }, "link"),
  );
}

function remarkOf({ by, parts }, position) {
  const isBlock = (part) => !part || part.as === "block" || part.as === "suggestion";
  const partOf = ({ as, text }, i) => {
    if (as === "code") return make("code", {}, text);
    if (as) return codeBlock(text, as);
    const trimmed = isBlock(parts[i - 1]) ? text.trimStart() : text;
    return isBlock(parts[i + 1]) ? trimmed.trimEnd() : trimmed;
  };
  return make("blockquote", { className: position > 0 ? "reply" : "" }, by && make("b", {}, by), make("div", { className: "prose" }, parts.map(partOf)));
}

function sideOf(className, caption, side, [first, last] = []) {
  const lines = side.text ? side.text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  const rows = lines.map((text, i) => {
    const number = side.line + i;
    const row = make("span", {}, make("i", {}, String(number)), text + "\n");
    row.classList.toggle("changed", side.changed.includes(i));
    row.classList.toggle("commented", number >= first && number <= last);
    return row;
  });
  return make("figure", { className }, make("figcaption", {}, caption), make("pre", { className: "numbered" }, rows.length ? rows : "(no lines)"));
}

function comparisonOf({ before, after, partial, commented }) {
  const reviewed = partial ? "As reviewed, as far as the hunk shows" : "As reviewed";
  const merged = after.file === before.file ? "As merged" : `As merged, in ${after.file}`;
  return make("div", { className: "columns" }, sideOf("before", reviewed, before, commented), sideOf("after", merged, after));
}

function signOf({ says, detail, commit, weight = 0, change }) {
  const leaning = Math.abs(weight) < 0.05 ? "" : weight > 0 ? "for" : "against";
  const cited = change && [sideOf("before", `Before, in ${change.before.file}`, change.before), sideOf("after", "After", change.after)];
  return make(
    "li",
    {},
    make("span", { className: `weight ${leaning}` }, leaning && `${leaning} ${Math.abs(weight).toFixed(1)}`),
    make("div", {}, says, commit && [", in ", make("code", {}, commit)], detail && [": ", muted(detail)], cited && make("div", { className: "columns" }, cited)),
  );
}

// offersOf lists an answer's findings: those with a credit, and then the nearest.
function offersOf(card, answer) {
  const distance = (index) => {
    const { file, line = 0 } = data.findings[index];
    if (index === answer.credit || index === answer.graders) return index === answer.credit ? -2 : -1;
    return file === card.file ? Math.abs(line - card.line) : Number.MAX_SAFE_INTEGER;
  };
  return [...new Set(data.reviews[answer.review].findings)].sort((a, b) => distance(a) - distance(b));
}

const isNameable = (index) => !data.byPlace && Object.values(namesOf(index)).some(Boolean);

function offerOf(card, answer, index) {
  const { file = "the whole change", line, rule, message = "", suggestion } = data.findings[index];
  const by = answer.by === "override" ? "a person" : answer.by;
  const credit = index === answer.credit && `credited by ${by}` + (answer.reason ? `: ${answer.reason}` : "");
  const box = make("input", { type: "checkbox", disabled: !isNameable(index), checked: isCredited(card, answer, index) });
  box.isCredited = () => isCredited(card, answer, index);
  box.onchange = () => act(card, () => setCredit(card, answer, index, box.checked));
  const words = message.split(/(`[^`\n]+`)/).map((text, i) => (i % 2 ? make("code", {}, text.slice(1, -1)) : text));
  return make(
    "label",
    { className: "offer" },
    box,
    make(
      "div",
      {},
      muted([line ? `${file}:${line}` : file, rule, credit].filter(Boolean).join(" · ")),
      make("div", { className: "prose" }, words),
      suggestion && codeBlock(suggestion, "suggestion"),
    ),
  );
}

function answerOf(card, answer) {
  const { name, failure } = data.reviews[answer.review];
  const [first, ...others] = offersOf(card, answer);
  const more = others.length > 0 && make("details", {}, make("summary", { className: "muted" }, `${others.length} more`));
  if (more) more.addEventListener("toggle", () => others.forEach((index) => more.append(offerOf(card, answer, index))), { once: true });
  const offer = first === undefined ? !failure && make("p", { className: "muted" }, "no findings") : offerOf(card, answer, first);
  return make("div", { className: "answer" }, make("b", {}, name), failure && make("p", { className: "muted" }, `failed: ${failure}`), offer, more);
}

function footerOf(card) {
  const button = (name, text, action) => make("button", { name, onclick: () => act(card, action) }, text);
  const choice = (name, values, choose) =>
    make(
      "select",
      { name, ariaLabel: name, onchange: ({ target }) => act(card, () => choose(card, target.value)) },
      make("option", { value: "", disabled: true }, `${name}…`),
      values.map((value) => make("option", { value }, value === "fixed" ? "addressed" : value)),
    );
  return make(
    "footer",
    {},
    button("confirm", "confirm", confirmAsShown),
    choice("outcome", data.outcomes, setOutcome),
    choice("kind", data.kinds, setKind),
    button("drop", "drop", toggleDrop),
    button("undo", "undo", undoOrExplain),
  );
}

function fill(card) {
  if (card.element.firstChild) return;
  const parts = [
    headerOf(card),
    card.lines && codeBlock(card.lines),
    card.remarks.map(remarkOf),
    card.code && comparisonOf(card.code),
    card.evidence && make("ul", { className: "evidence" }, card.evidence.map(signOf)),
    card.answers && make("div", { className: "columns" }, card.answers.map((answer) => answerOf(card, answer))),
    footerOf(card),
  ];
  card.element.append(...parts.flat().filter(Boolean));
  show(card, decidedThreads());
}

// show brings a card that is laid out up to date with the decisions.
function show(card, decided) {
  const find = (selector) => card.element.querySelector(selector);
  const [outcome, kind, dropped] = [outcomeOf(card), kindOf(card), isDropped(card)];
  find(".verdict").textContent = outcome === "fixed" ? "addressed" : outcome || "not addressed";
  find(".verdict").classList.toggle("fixed", outcome === "fixed");
  find(".kind").textContent = kind === "unknown" ? "" : kind;
  find("[name=outcome]").value = data.outcomes.includes(outcome) ? outcome : "";
  find("[name=kind]").value = data.kinds.includes(kind) && kind !== "unknown" ? kind : "";
  find("[name=drop]").setAttribute("aria-pressed", dropped);
  card.element.classList.toggle("dropped", dropped);
  card.element.classList.toggle("decided", card.decided === true || decided.has(nameOf(card)));
  for (const box of card.element.querySelectorAll(".offer input")) box.checked = box.isCredited();
}

// What a person can do.

const setOutcome = (card, outcome) => decide(card, { addressed: outcome === "fixed", outcome, was: card.outcomeBefore });
const setKind = (card, kind) => decide(card, { kind });

function toggleDrop(card) {
  const drop = !isDropped(card);
  change(card, { drop }, () => isDropped(card) === drop);
}

function setCredit(card, answer, index, credited) {
  change(card, { finding: namesOf(index), same_point: credited }, () => isCredited(card, answer, index) === credited);
}

// creditsOf lists each answer with its findings that pass a test.
function creditsOf(card, passes) {
  const offers = (card.answers ?? []).flatMap((answer) => offersOf(card, answer).map((index, rank) => ({ answer, index, rank })));
  return offers.filter((offer) => isNameable(offer.index) && passes(offer));
}

// toggleCredit takes the card's credits away, or gives the same ones back. On a card
// that never had any, it credits each answer's nearest finding in the comment's file.
function toggleCredit(card) {
  const hasOrHad = ({ answer, index }) => index === answer.credit || index === answer.graders || isCredited(card, answer, index);
  const isNearest = ({ index, rank }) => rank === 0 && data.findings[index].file === card.file;
  const known = creditsOf(card, hasOrHad);
  const held = known.filter(({ answer, index }) => isCredited(card, answer, index));
  const offers = [held, known, creditsOf(card, isNearest)].find((list) => list.length > 0) ?? [];
  // Two arms may have the same finding, and one decision is on both.
  const distinct = new Map(offers.map((offer) => [JSON.stringify(namesOf(offer.index)), offer]));
  for (const { answer, index } of distinct.values()) setCredit(card, answer, index, held.length === 0);
}

// confirmAsShown agrees with the verdict of an audit's card, and with each credit and miss of a replay's.
function confirmAsShown(card) {
  if (!card.answers) {
    const outcome = outcomeOf(card);
    if (data.outcomes.includes(outcome)) setOutcome(card, outcome);
    return;
  }
  const held = creditsOf(card, ({ answer, index }) => isCredited(card, answer, index));
  const missed = creditsOf(card, ({ answer }) => !held.some((credit) => credit.answer === answer));
  // One decision is on a finding in every arm, so it cannot confirm a credit in one and a miss in another.
  const isIn = (offers, index) => offers.some((offer) => JSON.stringify(namesOf(offer.index)) === JSON.stringify(namesOf(index)));
  if (held.some(({ index }) => isIn(missed, index))) return "Two answers have the same finding, and only one is credited. Decide it with its check box.";
  for (const { index } of missed.filter(({ rank }) => rank === 0)) decide(card, { finding: namesOf(index), same_point: false });
  for (const { index } of held) decide(card, { finding: namesOf(index), same_point: true });
}

function undoOrExplain(card) {
  return undo(card) ? "" : "This page has no decision on that thread to take back.";
}
