// Works the answer boxes that book/_tools/site_answers.py puts under the exercises. progress.js keeps their answers.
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
  const number = readNumber(given[0] ?? "", rules);
  return ranges.some(([centre, margin]) => number === Number(centre) || Math.abs(number - centre) <= margin);
}

const passes = (answer, tests, rules) => answer.every((given, n) => fits(given, tests[n], rules));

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
  const answer = parts.map(({ given }) => given);
  if (accepted.some((tests) => passes(answer, tests, rules))) return "right.";
  const known = hinted.find(([tests]) => passes(answer, tests, rules));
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

function fillBox(box, { given = [], checked = false }) {
  box.querySelectorAll(".part").forEach((part, n) => {
    for (const field of part.querySelectorAll("input, select")) {
      if (field.type === "checkbox") field.checked = given[n]?.includes(field.value);
      else field.value = given[n]?.[0] ?? "";
    }
  });
  if (checked) showVerdict(box);
  else hideVerdict(box);
}

function hideVerdict(box) {
  box.querySelector(".verdict").textContent = "";
}

document.addEventListener("DOMContentLoaded", () => {
  for (const box of document.querySelectorAll(".answer-box")) {
    box.hidden = false;
    box.addEventListener("input", () => hideVerdict(box));
    box.addEventListener("reset", () => hideVerdict(box));
    box.addEventListener("submit", (event) => {
      event.preventDefault();
      showVerdict(box);
    });
  }
});
