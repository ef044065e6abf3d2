// Fits what is wider than the page: sentences wrap, tables and formulas shrink a little, and the rest scrolls.

const SMALLEST = 0.8; // of the usual size, and still readable

// A printed table lines up its columns with runs of spaces, and may indent its heading. A sentence does neither.
const hasColumns = (line) => /\S {2,}\S/.test(line);
const hasWords = (line) => /[a-z]{3}\S? \S/i.test(line) && line.trim().split(" ").length > 2; // unlike a line of a file
const isSentence = (line) => !hasColumns(line) && /^\S/.test(line) && hasWords(line);

// Printed notes are broken at about 70 characters, and go on indented or in the middle of a sentence.
const carriesOn = (before, line) => before.length + line.trim().split(" ")[0].length > 64 && /^( {1,2}\S|[a-z\d(])/.test(line);

// Each paragraph goes in a span, which book.css lets a narrow screen break afresh.
function markSentences(pre) {
  const lines = pre.textContent.split(/(?<=\n)/);
  if (!lines.some(isSentence)) return;
  pre.replaceChildren();
  let paragraph = null;
  lines.forEach((line, n) => {
    const isMore = paragraph && carriesOn(lines[n - 1], line) && !hasColumns(line);
    if (!isMore) {
      paragraph = isSentence(line) ? Object.assign(document.createElement("span"), { className: "sentence" }) : null;
      if (paragraph) pre.append(paragraph);
    }
    (paragraph ?? pre).append(line);
  });
}

const overflows = (box) => box.scrollWidth > box.clientWidth;

function shrinkToFit(box) {
  box.style.removeProperty("--shrink");
  for (let size = 0.95; overflows(box) && size > SMALLEST - 0.01; size -= 0.05) box.style.setProperty("--shrink", size);
}

function fitBoxes() {
  for (const maths of document.querySelectorAll("article span.math")) {
    maths.classList.remove("too-wide"); // the window may have grown
    const line = maths.closest("p, li, dd, div");
    if (maths.firstElementChild?.offsetWidth > line.clientWidth) maths.classList.add("too-wide");
  }
  const results = ".output pre, div.math, .output.text_html, .pst-scrollable-table-container";
  // The cue can alter a box's width by a pixel. If a box were measured with it, it might come and go for ever.
  const boxes = [...document.querySelectorAll(`article :is(pre, ${results})`)];
  boxes.forEach((box) => box.classList.remove("scrolls"));
  boxes.filter((box) => box.matches(results)).forEach(shrinkToFit);
  boxes.filter(overflows).forEach((box) => box.classList.add("scrolls"));
  // A box that scrolls sideways must be reachable by keyboard; one that fits should not be a tab stop.
  for (const box of document.querySelectorAll(`article :is(pre, .too-wide, ${results})`)) {
    if (overflows(box)) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("article .output:is(.stream, .text_plain) pre").forEach(markSentences);
});

window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const article = document.querySelector("article");
  // Fitting changes the article's height, which an observer may not do while it is being told of a change.
  if (article) new ResizeObserver(() => requestAnimationFrame(fitBoxes)).observe(article);
});
