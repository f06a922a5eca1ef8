"use strict";
// This part keeps the decisions that are made in the page. Each is a line of an overrides file, and
// the lines of one click share a name. The browser keeps a line until a report is made with it.

const data = JSON.parse(document.getElementById("data").textContent);
const reported = new Set(data.reported);

// Each line has its own entry in the storage, so that no tab overwrites another's.
const storagePrefix = JSON.stringify(["dokimi", data.page, data.repo, location.pathname]);
const kept = new Map();

const randomName = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
const timeOf = (line) => Date.parse(line.at ?? "0001-01-01");
const byTime = (a, b) => timeOf(a) - timeOf(b);
const keptLines = () => [...kept.values()].sort(byTime);
const unsavedLines = () => keptLines().filter((line) => !line.isSaved);
const unreportedLines = () => keptLines().filter((line) => !reported.has(line.name));

// useStorage lets the page work where the browser has no storage, or no room in it.
function useStorage(action) {
  try {
    action(localStorage);
  } catch {
    window.onbeforeunload = () => kept.size > 0 || undefined;
  }
}

function keep(key, line) {
  kept.set(key, line);
  useStorage((storage) => storage.setItem(key, JSON.stringify(line)));
}

function discard(name) {
  for (const [key, line] of kept) {
    if (line.name !== name) continue;
    kept.delete(key);
    useStorage((storage) => storage.removeItem(key));
  }
}

// takeFromStorage follows an entry that was written earlier, or by another tab.
function takeFromStorage(key, value) {
  if (!key?.startsWith(storagePrefix)) return;
  if (value === null) {
    // A saved line goes once a newer report has it. This tab's report does not, so it stays in view.
    if (kept.get(key)?.isSaved) reported.add(kept.get(key).name);
    else kept.delete(key);
    return;
  }
  const line = JSON.parse(value);
  line.name ??= line.at;
  kept.set(key, line);
  if (reported.has(line.name)) discard(line.name);
}

// decide keeps the lines of one click. They come after all others on the card, whatever the clock says.
function decide(card, lines) {
  const latest = Math.max(...card.decisions.map(timeOf), ...card.kept.map(timeOf));
  const at = new Date(Math.max(Date.now(), latest + 1)).toISOString();
  const name = randomName();
  lines.forEach((line, i) => {
    const thread = line.id || !card.url ? { id: card.id } : { url: card.url };
    keep(`${storagePrefix}${name}.${i}`, { ...thread, ...line, name, at });
  });
}

// save downloads all that no report has yet, since a page cannot tell whether an earlier download was
// cancelled. A line that is in two files counts once. It returns the file's name, if there is one.
function save() {
  const content = unreportedLines().map(({ isSaved, ...line }) => JSON.stringify(line) + "\n");
  if (content.length === 0) return "";
  const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(content, { type: "application/x-ndjson" }));
  link.download = `overrides-${data.page}-${time}-${randomName().slice(0, 6)}.ndjson`;
  link.click();
  for (const [key, line] of kept) {
    if (!line.isSaved) keep(key, { ...line, isSaved: true });
  }
  return link.download;
}

useStorage((storage) => {
  for (const [key, value] of Object.entries(storage)) takeFromStorage(key, value);
});
