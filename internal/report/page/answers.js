
// This part lays out what each arm answered. A ticked finding makes the comment's point, and is never folded away.

// offersOf lists an answer's findings: the grader's points, and then the nearest.
function offersOf(card, answer) {
  const distance = (index) => {
    const { file, line = 0 } = data.findings[index];
    return file === card.file ? Math.abs(line - (card.line ?? 0)) : Number.MAX_SAFE_INTEGER;
  };
  const nearest = reviewOf(answer).findings.toSorted((a, b) => distance(a) - distance(b));
  return [...new Set([...answer.points.map((point) => point.finding), ...nearest])];
}

const isRepeated = data.reviews?.some((review) => review.rep > 1);
const isNameable = (index) => !data.byPlace && Object.values(nameOfFinding(index)).some(Boolean);
const isTicked = (card, answer, index) => card.state.credits.get(answer).some((point) => point.finding === index);

// nameOfArm lets a line break after a colon or a slash.
function nameOfArm(arm) {
  return make("b", {}, arm.split(/(?<=[:/])/).flatMap((piece) => [piece, make("wbr", {})]));
}

function armsOf(card) {
  const byArm = Map.groupBy(card.answers, (answer) => reviewOf(answer).arm);
  const columns = [...byArm].map(([arm, answers]) => {
    const repetitions = answers.map((answer) => answerOf(card, answer));
    return make("div", {}, nameOfArm(arm), repetitions);
  });
  return make("div", { className: "columns arms" }, columns);
}

function answerOf(card, answer) {
  const { rep, counts, failure, findings } = reviewOf(answer);
  const notes = [
    isRepeated && `repetition ${rep}`,
    !counts && `not counted: ${failure || "another arm failed on this task"}`,
    !failure && findings.length === 0 && "no findings",
  ];
  const unfold = () => {
    answer.isUnfolded = !answer.isUnfolded;
    showAnswer(card, answer);
  };
  answer.result = tag("");
  answer.offers = new Map(offersOf(card, answer).map((index) => [index, make("label", { className: "offer" })]));
  answer.more = make("button", { className: "more", onclick: unfold });
  const note = muted(notes.filter(Boolean).join(" · "));
  return make("div", { className: "answer" }, answer.result, note, [...answer.offers.values()], answer.more);
}

function fillOffer(card, answer, index) {
  const { file, line, rule, message = "", suggestion } = data.findings[index];
  const box = make("input", { type: "checkbox", disabled: !isNameable(index) });
  box.onchange = () => act(card, () => setCredit(card, answer, index, box.checked));
  const place = [file ? placeOf({ file, line }) : "the whole change", rule].filter(Boolean).join(" · ");
  const words = message.split(/`([^`\n]+)`/).map((text, i) => (i % 2 ? make("code", {}, text) : text));
  const body = make(
    "div",
    {},
    muted(place),
    make("span", { className: "why muted" }),
    make("div", { className: "prose" }, words),
    suggestion && codeBlock(suggestion, "suggestion"),
  );
  answer.offers.get(index).append(box, body);
}

// whyOf says what a finding counts as, and who says so.
function whyOf(card, answer, index) {
  const credits = card.state.credits.get(answer);
  const point = credits.find((other) => other.finding === index);
  if (!point) return wordOn(card.state.standing, index) === false ? "refused by a person" : "";
  const role = point === credits[0] ? "credited" : "also makes the point,";
  return [`${role} by ${point.by}`, point.reason].filter(Boolean).join(": ");
}

function showAnswer(card, answer) {
  const isCaught = card.state.credits.get(answer).length > 0;
  answer.result.textContent = isCaught ? "caught" : "missed";
  answer.result.className = isCaught ? "tag good" : "tag missed";
  const [first] = answer.offers.keys();
  let foldable = 0;
  for (const [index, offer] of answer.offers) {
    const why = whyOf(card, answer, index);
    const canFold = index !== first && !why;
    if (canFold) foldable++;
    offer.hidden = canFold && !answer.isUnfolded;
    if (offer.hidden) continue;
    if (!offer.firstChild) fillOffer(card, answer, index);
    offer.querySelector("input").checked = isTicked(card, answer, index);
    offer.querySelector(".why").textContent = why && ` · ${printable(why)}`;
  }
  answer.more.hidden = foldable === 0;
  answer.more.textContent = answer.isUnfolded ? "fewer" : `${foldable} more`;
}

// rounded rounds as the report does.
function rounded(number, maximumFractionDigits) {
  return number.toLocaleString("en", { maximumFractionDigits, roundingMode: "halfEven", useGrouping: false });
}

function showTotals() {
  const totals = data.arms.map((arm) => {
    const { caught, comments } = totalOf(arm);
    const share = comments > 0 ? `${rounded(100 * (caught / comments), 0)}% ` : "";
    const count = make("span", { className: "count" }, `(${rounded(caught, 1)} of ${comments})`);
    return make("div", { title: arm }, muted(make("bdi", {}, arm)), make("b", {}, share, count));
  });
  if (data.cards.some(needsGrading)) totals.push(make("p", {}, "A drop has changed, which only the next run can grade."));
  document.getElementById("totals").replaceChildren(...totals);
}
