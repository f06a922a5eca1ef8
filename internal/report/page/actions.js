
// This part is what a person can do to a card. An action may return something to say.

const setKind = (card, kind) => decide(card, [{ kind }]);
const setOutcome = (card, outcome) => decide(card, [{ addressed: outcome === "fixed", outcome, was: card.outcome }]);

function lastUnsavedClick(card) {
  const last = card.kept.at(-1);
  return card.kept.filter((line) => line.name === last.name && !line.isSaved);
}

// toggle decides, unless that only reverses the last click, which is then discarded.
function toggle(card, lines, holds) {
  const subjectOf = (click) => JSON.stringify(click.map((line) => [line.undo, matterOf(line), line.finding]));
  const last = lastUnsavedClick(card);
  if (last.length > 0 && subjectOf(last) === subjectOf(lines)) {
    discard(last[0].name);
    update();
    if (holds()) return;
  }
  decide(card, lines);
}

function toggleDrop(card) {
  const drop = !card.state.isDropped;
  toggle(card, [{ drop }], () => card.state.isDropped === drop);
}

// linesOn has one line for a finding that several answers hold, since it counts for them all.
function linesOn(offers, samePoint) {
  const indexes = new Set(offers.map((offer) => offer.index));
  return [...indexes].map((index) => ({ finding: nameOfFinding(index), same_point: samePoint }));
}

function setCredits(card, offers, samePoint) {
  const holds = () => offers.every(({ answer, index }) => isTicked(card, answer, index) === samePoint);
  toggle(card, linesOn(offers, samePoint), holds);
}

const setCredit = (card, answer, index, samePoint) => setCredits(card, [{ answer, index }], samePoint);

// allOffers lists the findings of a card that can be decided on. isFirst marks the top one of an answer.
function allOffers(card) {
  const ofAnswer = (answer) => offersOf(card, answer).map((index, i) => ({ answer, index, isFirst: i === 0 }));
  return (card.answers ?? []).flatMap(ofAnswer).filter((offer) => isNameable(offer.index));
}

// toggleCredit takes the card's credits away, or gives back the grader's. On a card
// that never had any, it credits each answer's nearest finding in the comment's file.
function toggleCredit(card) {
  const offers = allOffers(card);
  const ticked = offers.filter(({ answer, index }) => isTicked(card, answer, index));
  if (ticked.length > 0) return setCredits(card, ticked, false);
  const graders = offers.filter(({ answer, index }) => answer.points.some((point) => point.finding === index));
  if (graders.length > 0) return setCredits(card, graders, true);
  const nearest = offers.filter(({ index, isFirst }) => isFirst && data.findings[index].file === card.file);
  if (nearest.length > 0) return setCredits(card, nearest, true);
  return "No finding in this comment's file can be credited.";
}

// confirmAsShown agrees with each credit and miss of a card, or with its verdict where it has no findings.
function confirmAsShown(card) {
  const offers = allOffers(card);
  if (offers.length === 0) {
    if (card.state.outcome === "unknown") return "There is no verdict to confirm. Choose an outcome.";
    return setOutcome(card, card.state.outcome);
  }
  const creditOf = (answer) => card.state.credits.get(answer)[0];
  const credited = offers.filter(({ answer, index }) => creditOf(answer)?.finding === index);
  const missed = offers.filter(({ answer, isFirst }) => isFirst && !creditOf(answer));
  const lines = [...linesOn(missed, false), ...linesOn(credited, true)];
  const after = stateOf(card, [...card.kept, ...lines.map((line) => ({ ...line, at: "9999-01-01" }))]);
  const changes = (answer) => Boolean(creditOf(answer)) !== Boolean(after.credits.get(answer)[0]);
  if (card.answers.some(changes)) {
    return "Two answers have the same finding, and only one is credited. Decide it with its check box.";
  }
  return decide(card, lines);
}

// undo takes back the last click that stands on a card. One that has left the page is named, so
// that no other is touched.
function undo(card) {
  const last = card.state.standing.at(-1);
  if (!last) return "There is no decision on this thread to take back.";
  if (!last.name) return "The report was made without this decision's file. Give that to --overrides, or decide anew.";
  if (card.kept.includes(last) && !last.isSaved) return discard(last.name);
  const click = card.state.standing.filter((line) => line.name === last.name);
  const matters = [...new Set(click.map(matterOf))];
  const thread = last.url ? { url: last.url } : { id: last.id };
  decide(card, matters.map((matter) => ({ ...thread, undo: matter, of: last.name })));
  return card.kept.includes(last) ? "" : "Took back a decision that this report was made with. Redo restores it.";
}

// redo discards an undo that is not saved yet.
const redo = (card) => discard(card.kept.at(-1).name);
