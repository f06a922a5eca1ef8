
// This part lays out a card.

// make builds an element. Text is only ever added as text.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean).map(printable));
  return element;
}

function printable(child) {
  if (typeof child !== "string") return child;
  return child.replace(/\r(?=\n)/g, "").replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "\ufffd");
}

const tag = (className, text) => make("b", { className: `tag ${className}` }, text);
const muted = (text) => make("span", { className: "muted" }, text);
const codeBlock = (text, className = "") => make("pre", { className }, text.replace(/\n$/, ""));

const placeOf = ({ file, line }) => (line ? `${file}:${line}` : file);
const inWords = (outcome) => (outcome === "fixed" ? "addressed" : outcome);

function headerOf(card) {
  const isWeb = /^https?:\/\//.test(card.url);
  const ownAddress = "#" + new URLSearchParams({ card: card.anchor });
  return make(
    "header",
    {},
    isWeb ? make("a", { href: card.url, rel: "noreferrer" }, card.id) : make("span", {}, card.id),
    make("code", {}, placeOf(card)),
    make("span", { className: "labels" }),
    make("a", { className: "own muted", href: ownAddress }, "link"),
  );
}

function labelsOf(card) {
  const { outcome, kind, isDropped, last } = card.state;
  const hasOdds = card.probability !== undefined && !last("addressed");
  const isUnsaved = card.kept.some((line) => !line.isSaved);
  const warnings = card.tags.filter((name) => ["doubtful", "arms differ", "not counted"].includes(name));
  const labels = [
    tag(outcome === "fixed" ? "verdict good" : "verdict", inWords(outcome)),
    kind !== "unknown" && tag("kind", kind),
    ...warnings.map((name) => tag("doubt", name)),
    last("addressed") && tag("person", "a person's verdict"),
    last("credit") && tag("person", "credits checked"),
    isDropped && tag("person", "dropped"),
    hasOdds && muted(`${Math.round(100 * card.probability)}% likely addressed`),
    card.leftOut && muted(`in no task: ${card.leftOut}`),
    card.kept.length > 0 && make("i", { className: "muted" }, isUnsaved ? "not saved yet" : "saved, for the next report"),
  ];
  return labels.filter(Boolean);
}

function remarkOf({ by, parts }, position) {
  const isBlock = (part) => !part || part.as === "block" || part.as === "suggestion";
  const partOf = ({ as, text }, i) => {
    if (as === "code") return make("code", {}, text);
    if (as) return codeBlock(text, as);
    const trimmed = isBlock(parts[i - 1]) ? text.trimStart() : text;
    return isBlock(parts[i + 1]) ? trimmed.trimEnd() : trimmed;
  };
  const words = make("div", { className: "prose" }, parts.map(partOf));
  return make("blockquote", { className: position > 0 ? "reply" : "" }, by && make("b", {}, by), words);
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
  const code = make("pre", { className: "numbered" }, rows.length ? rows : "(no lines)");
  return make("figure", { className }, make("figcaption", {}, caption), code);
}

function comparisonOf({ before, after, commented }, left, right) {
  const sides = [sideOf("before", left, before, commented), sideOf("after", right, after)];
  return make("div", { className: "columns" }, sides);
}

function codeOf(code) {
  const reviewed = code.partial ? "As reviewed, as far as the hunk shows" : "As reviewed";
  const merged = code.after.file === code.before.file ? "As merged" : `As merged, in ${code.after.file}`;
  return comparisonOf(code, reviewed, merged);
}

function weightOf(weight = 0) {
  if (Math.abs(weight) < 0.05) return make("span", {});
  const leaning = weight > 0 ? "for" : "against";
  return make("span", { className: `weight ${leaning}` }, `${leaning} ${Math.abs(weight).toFixed(1)}`);
}

function signOf({ says, detail, commit, weight, change }) {
  const words = make(
    "div",
    {},
    says,
    commit && [", in ", make("code", {}, commit)],
    detail && [": ", muted(detail)],
    change && comparisonOf(change, `Before, in ${change.before.file}`, "After"),
  );
  return make("li", {}, weightOf(weight), words);
}

function footerOf(card) {
  const button = (name, action) => make("button", { name, onclick: () => act(card, action) }, name);
  const choice = (name, values, choose) => {
    const onchange = ({ target }) => act(card, () => choose(card, target.value));
    const prompt = make("option", { value: "unknown", disabled: name === "outcome" }, `${name}…`);
    const known = values.filter((value) => value !== "unknown");
    const options = known.map((value) => make("option", { value }, inWords(value)));
    return make("select", { name, ariaLabel: name, onchange }, prompt, options);
  };
  return make(
    "footer",
    {},
    button("confirm", confirmAsShown),
    choice("outcome", data.outcomes, setOutcome),
    choice("kind", [...new Set([...data.kinds, card.state.kind])], setKind),
    button("drop", toggleDrop),
    button("undo", undo),
    button("redo", redo),
  );
}

function fill(card) {
  if (card.element.firstChild) return;
  const parts = [
    headerOf(card),
    card.lines && codeBlock(card.lines),
    card.remarks.map(remarkOf),
    card.code && codeOf(card.code),
    card.evidence && make("ul", { className: "evidence" }, card.evidence.map(signOf)),
    card.answers && armsOf(card),
    footerOf(card),
  ];
  card.element.append(...parts.flat().filter(Boolean));
  show(card);
}

// show brings a card that is laid out up to date with its state.
function show(card) {
  const find = (selector) => card.element.querySelector(selector);
  find(".labels").replaceChildren(...labelsOf(card));
  find("[name=outcome]").value = card.state.outcome;
  find("[name=kind]").value = card.state.kind;
  find("[name=drop]").ariaPressed = card.state.isDropped;
  find("[name=redo]").hidden = !lastUnsavedClick(card)[0]?.undo;
  card.element.classList.toggle("dropped", card.state.isDropped);
  for (const answer of card.answers ?? []) showAnswer(card, answer);
  card.shownState = card.state;
}
