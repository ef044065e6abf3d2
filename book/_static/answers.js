// Works the answer boxes that book/_tools/site_answers.py puts under the exercises.
// The rules for reading text come with each box, from learnq/book/_typed.py, so that it agrees with `check`.

function rewritten(text, rewrites, { joined }) {
  const plain = text.replace(RegExp(joined, "g"), " ").normalize("NFKC").toLowerCase();
  return rewrites.reduce((result, [pattern, replacement]) => result.replace(RegExp(pattern, "g"), replacement), plain);
}

function readNumber(text, rules) {
  const found = rewritten(text, rules.numberRewrites, rules).match(rules.number);
  if (!found) return NaN;
  const [top, bottom] = [found[2], found[3] ?? "1"].map((digits) => Number(digits.replace(/[, _]/g, "")));
  return bottom === 0 ? NaN : (Number(found[1] ?? 0) + top / bottom) / (found[4] ? 100 : 1);
}

// `given` holds what was typed or chosen for one part: one text, or as many as were ticked.
function fits(given, { words, ranges }, rules) {
  if (words) {
    const read = given.map((text) => rewritten(text, rules.wordRewrites, rules));
    return read.length === words.length && words.every((word) => read.includes(word));
  }
  const number = readNumber(given[0], rules);
  return ranges.some(([centre, margin]) => number === Number(centre) || Math.abs(number - centre) <= margin);
}

function wrongForm({ label, given }, { ranges }, rules) {
  if (!given.length) return `“${label}” is still blank.`;
  if (!ranges || !Number.isNaN(readNumber(given[0], rules))) return null;
  return `“${given[0]}” is not one number. Write it like 0.25, 1/4 or 25%, with a point before any decimals.`;
}

function wrongParts(parts, accepted, rules) {
  const wrong = parts.filter(({ given }, n) => !accepted.some((tests) => fits(given, tests[n], rules)));
  if (parts.length === 1 || !wrong.length) return "";
  if (wrong.length === parts.length) return "Look again at each part. ";
  return `Look again at ${wrong.map(({ label }) => `“${label}”`).join(" and ")}. `;
}

function judge({ accepted, hinted, hint, rules }, parts) {
  if (parts.every(({ given }) => !given.length)) return "not attempted.";
  const fault = parts.map((part, n) => wrongForm(part, accepted[0][n], rules)).find(Boolean);
  if (fault) return `not yet. ${fault}`;
  const passes = (tests) => parts.every(({ given }, n) => fits(given, tests[n], rules));
  if (accepted.some(passes)) return "right.";
  const known = hinted.find(([tests]) => passes(tests));
  return `not yet. ${wrongParts(parts, accepted, rules)}${known ? known[1] : hint}`;
}

function readParts(box) {
  return [...box.querySelectorAll(".part")].map((part) => {
    const fields = [...part.querySelectorAll("[type=text], select, input:checked")];
    return { label: part.dataset.label, given: fields.map((field) => field.value.trim()).filter(Boolean) };
  });
}

function showVerdict(box) {
  const verdict = judge(JSON.parse(box.dataset.key), readParts(box));
  const line = box.querySelector(".verdict");
  line.textContent = `Exercise ${box.dataset.exercise}: ${verdict}`;
  line.classList.toggle("right", verdict === "right.");
}

// A browser may be set to refuse storage. The boxes then work, and the page says that nothing is kept.
const answerStore = (() => {
  try {
    localStorage.setItem("learnq-answer", "");
    localStorage.removeItem("learnq-answer");
    return localStorage;
  } catch {
    return null;
  }
})();

const storedName = (box) => `learnq-answer-${box.dataset.exercise}`;

function save(box, checked) {
  const given = readParts(box).map((part) => part.given);
  answerStore?.setItem(storedName(box), JSON.stringify({ given, checked }));
}

// The verdict is worked out again, so that it follows a key that has been corrected since.
function restore(box) {
  const saved = JSON.parse(answerStore?.getItem(storedName(box)) ?? "null");
  const parts = box.querySelectorAll(".part");
  if (saved?.given.length !== parts.length) return;
  parts.forEach((part, n) => {
    for (const field of part.querySelectorAll("input, select")) {
      if (field.type === "checkbox") field.checked = saved.given[n].includes(field.value);
      else field.value = saved.given[n][0] ?? "";
    }
  });
  if (saved.checked) showVerdict(box);
}

function startBox(box) {
  const line = box.querySelector(".verdict");
  restore(box);
  box.hidden = false;
  box.addEventListener("input", () => {
    line.textContent = "";
    save(box, false);
  });
  box.addEventListener("submit", (event) => {
    event.preventDefault();
    showVerdict(box);
    save(box, true);
  });
  box.addEventListener("reset", () => {
    line.textContent = "";
    answerStore?.removeItem(storedName(box));
  });
}

function storageNote(boxes) {
  const note = Object.assign(document.createElement("p"), { className: "answers-kept" });
  const clear = Object.assign(document.createElement("button"), { type: "button" });
  clear.textContent = "Clear this page’s answers";
  clear.addEventListener("click", () => boxes.forEach((box) => box.reset()));
  if (answerStore) note.append("Your answers are kept in this browser, and are sent nowhere. ", clear);
  else note.append("This browser refuses storage, so your answers will be lost when you leave the page.");
  return note;
}

document.addEventListener("DOMContentLoaded", () => {
  const boxes = document.querySelectorAll(".answer-box");
  boxes.forEach(startBox);
  boxes[0]?.closest("section")?.before(storageNote(boxes));
});
