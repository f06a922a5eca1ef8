
// This part lays the decisions over a card, by the rules of the package overrides.

const isReplay = data.page === "replay";
const queueName = isReplay ? "to check" : "doubtful";

const reviewOf = (answer) => data.reviews[answer.review];
const isCreditable = (card) => Boolean(card.answers) && !data.byPlace;

function matterOf(line) {
  if (line.matter) return line.matter;
  if (line.finding) return "credit";
  if ("kind" in line) return "kind";
  return "drop" in line ? "drop" : "addressed";
}

// nameOfFinding is a finding as an override names it.
function nameOfFinding(index) {
  const { file, line, message } = data.findings[index];
  return { file, line, message };
}

// wordOn is the last word on whether a finding makes a comment's point, or undefined.
function wordOn(standing, index) {
  const finding = data.findings[index];
  const agrees = ([field, value]) => value === undefined || value === finding[field];
  const isOnIt = (line) => matterOf(line) === "credit" && Object.entries(line.finding).every(agrees);
  return standing.findLast(isOnIt)?.same_point;
}

// creditsOf lists the findings of an answer that make a comment's point. The first is the one that is credited.
function creditsOf(standing, answer) {
  if (data.byPlace) return answer.points;
  const given = reviewOf(answer).findings.filter((index) => wordOn(standing, index));
  const byPerson = given.map((finding) => ({ finding, by: "a person" }));
  const points = [...answer.points.slice(0, 1), ...byPerson, ...answer.points.slice(1)];
  return points.filter((point) => wordOn(standing, point.finding) !== false);
}

function outcomeOver(before, line) {
  if (!line) return before;
  if (line.outcome) return line.outcome;
  if (line.addressed) return "fixed";
  return before === "fixed" || before === "unknown" ? "ignored" : before;
}

function isKindCounted(kind) {
  return data.countedKinds?.some((wanted) => wanted.toLowerCase() === kind.toLowerCase()) ?? true;
}

// sharesOf maps each arm to the share of its repetitions that have a credit.
function sharesOf(credits) {
  const counted = [...credits.keys()].filter((answer) => reviewOf(answer).counts);
  const shares = new Map();
  for (const [arm, answers] of Map.groupBy(counted, (answer) => reviewOf(answer).arm)) {
    const caught = answers.filter((answer) => credits.get(answer).length > 0);
    shares.set(arm, caught.length / answers.length);
  }
  return shares;
}

// stateOf is what holds of a card, given the report's decisions and some lines of the page's own.
function stateOf(card, lines) {
  const isTakenBack = (line) => lines.some((undo) => undo.undo === matterOf(line) && undo.of && undo.of === line.name);
  const all = [...card.decisions, ...lines].sort(byTime);
  const standing = all.filter((line) => !line.undo && !isTakenBack(line));
  const last = (matter) => standing.findLast((line) => matterOf(line) === matter);

  const outcome = outcomeOver(card.outcome, last("addressed"));
  const kind = last("kind")?.kind || card.kind || "unknown";
  const isDropped = last("drop")?.drop === true;
  const counts = outcome === "fixed" && !isDropped && isKindCounted(kind);
  const credits = new Map((card.answers ?? []).map((answer) => [answer, creditsOf(standing, answer)]));
  const isMoot = isReplay ? !counts : isDropped;
  const isChecked = isMoot || last(isCreditable(card) ? "credit" : "addressed") !== undefined;
  return { standing, last, outcome, kind, isDropped, counts, credits, isChecked, shares: sharesOf(credits) };
}

// tagsOf names the filters that a card passes.
function tagsOf(card) {
  const { standing, outcome, counts, shares, isChecked } = card.state;
  const tags = ["all"];
  if (card.queued && !isChecked) tags.push(queueName);
  if (standing.length > 0) tags.push("decided");
  if (!isReplay) return [...tags, outcome];
  if (!counts || shares.size === 0) return [...tags, "not counted"];
  if (new Set(shares.values()).size > 1) tags.push("arms differ");
  return [...tags, Math.max(...shares.values()) > 0 ? "caught" : "missed"];
}

// update works out every card anew.
function update() {
  const byThread = Map.groupBy(keptLines(), (line) => line.url || line.id);
  for (const card of data.cards) {
    card.decisions ??= [];
    card.inReport ??= stateOf(card, []);
    card.kept = [card.url, card.id].flatMap((name) => byThread.get(name) ?? []).sort(byTime);
    card.state = card.kept.length > 0 ? stateOf(card, card.kept) : card.inReport;
    card.tags = tagsOf(card);
  }
}

// totalOf is how many comments an arm catches, and of how many, as the next report will have it.
function totalOf(arm) {
  const counted = data.cards.filter(({ state }) => state.counts && state.shares.has(arm));
  const caught = counted.reduce((sum, { state }) => sum + state.shares.get(arm), 0);
  return { caught, comments: counted.length };
}

// needsGrading is true where a drop has effects that the page cannot know: a comment that comes back has
// no answers here, and by place one that goes leaves its finding to a neighbour.
function needsGrading(card) {
  if (card.state.isDropped === card.inReport.isDropped) return false;
  return data.byPlace || (!card.answers && card.state.counts);
}
