"use strict";
// A decision is one line of an overrides file, on one matter of one thread. The page knows only
// the new ones: a save adds a file, and never rewrites what was decided before or elsewhere.

const data = JSON.parse(document.getElementById("data").textContent);
// Unsaved decisions outlive a reload. Each has its own entry, so that no tab overwrites another's.
const storagePrefix = JSON.stringify(["dokimi", data.page, data.repo, location.pathname]);
const unsaved = new Map();
// Saved ones are only in memory: from then on their file is the truth, and may be edited.
const saved = new Map();
let lastFile = null;
let lastTime = 0;

const threadOf = (card) => (card.url ? { url: card.url } : { id: card.id });
const nameOf = (line) => line.url || line.id;
const isOn = (card) => (line) => nameOf(line) === nameOf(card);

function matterOf(line) {
  if (line.finding) return "credit";
  return line.undo ?? ["kind", "drop"].find((name) => name in line) ?? "addressed";
}

function keyOf(line) {
  const { file, line: number, message } = line.finding ?? {};
  return JSON.stringify([nameOf(line), matterOf(line), file, number, message]);
}

// useStorage lets the page work where the browser has no storage, or no room in it.
function useStorage(action) {
  try {
    action(localStorage);
  } catch {
    window.onbeforeunload = () => unsaved.size > 0 || undefined;
  }
}

function takeFromStorage(name, value) {
  if (!name?.startsWith(storagePrefix)) return;
  const key = name.slice(storagePrefix.length);
  if (value === null) unsaved.delete(key);
  else unsaved.set(key, JSON.parse(value));
}

// decide gives each decision a later time than the one before, even within a millisecond.
function decide(card, decision) {
  lastTime = Math.max(Date.now(), lastTime + 1);
  const line = { ...threadOf(card), ...decision, page: data.page, at: new Date(lastTime).toISOString() };
  unsaved.set(keyOf(line), line);
  useStorage((storage) => storage.setItem(storagePrefix + keyOf(line), JSON.stringify(line)));
}

function discard(key) {
  unsaved.delete(key);
  useStorage((storage) => storage.removeItem(storagePrefix + key));
}

// newest returns the new decision on a matter, which is named as in a line.
function newest(card, matter) {
  const key = keyOf({ ...threadOf(card), ...matter });
  return unsaved.get(key) ?? saved.get(key);
}

// change makes a decision, unless it only returns to what holds without the unsaved one.
function change(card, decision, holds) {
  const key = keyOf({ ...threadOf(card), ...decision });
  const wasUnsaved = unsaved.has(key);
  discard(key);
  if (!wasUnsaved || !holds()) decide(card, decision);
}

// undo discards a card's unsaved decisions, or else takes back its earlier ones. It reports whether there were any.
function undo(card) {
  const fresh = [...unsaved.values()].filter(isOn(card));
  fresh.map(keyOf).forEach(discard);
  if (fresh.length > 0) return true;
  const savedHere = [...saved.values()].filter(isOn(card)).map((line) => ({ undo: matterOf(line), finding: line.finding }));
  const undos = [...(card.undos ?? []), ...savedHere].filter((line) => !newest(card, line)?.undo);
  for (const line of undos) decide(card, line);
  return undos.length > 0;
}

// save downloads the unsaved decisions, or the last file once more. It returns the file's name.
function save() {
  if (unsaved.size > 0) {
    const lines = [...unsaved.values()].sort((a, b) => a.at.localeCompare(b.at));
    const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
    const lot = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
    const content = lines.map((line) => JSON.stringify(line) + "\n");
    lastFile = new File(content, `overrides-${data.page}-${time}-${lot}.ndjson`, { type: "application/x-ndjson" });
    for (const line of lines) {
      saved.set(keyOf(line), line);
      discard(keyOf(line));
    }
  }
  if (!lastFile) return "";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(lastFile);
  link.download = lastFile.name;
  link.click();
  return lastFile.name;
}

// What holds of a card, with the new decisions laid over it.

function outcomeOf(card) {
  const line = newest(card, {});
  if (!line) return card.outcome;
  if (line.undo) return card.outcomeBefore ?? (card.decided ? "unknown" : card.outcome);
  return line.outcome ?? "";
}

function kindOf(card) {
  const line = newest(card, { kind: "" });
  return line ? (line.kind ?? "") : (card.kind ?? "");
}

function isDropped(card) {
  const line = newest(card, { drop: true });
  return line ? line.drop === true : card.dropped === true;
}

// namesOf is a finding as an override names it.
function namesOf(index) {
  const { file, line, message } = data.findings[index];
  return { file, line, message };
}

function isCredited(card, answer, index) {
  const line = newest(card, { finding: namesOf(index) });
  if (!line) return index === answer.credit;
  return line.undo ? index === answer.graders : line.same_point;
}

function decidedThreads() {
  const lines = [...new Map([...saved, ...unsaved]).values()];
  return new Set(lines.map(nameOf));
}

useStorage((storage) => Object.entries(storage).forEach(([name, value]) => takeFromStorage(name, value)));
