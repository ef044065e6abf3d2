// Shows the work that work.js keeps: in each chapter, in the menu, on the front page and on the progress page.

const STATES = { done: "Done", wrong: "Still wrong", unchecked: "Not checked", blank: "Not started" };
const SITE_ROOT = new URL("..", document.currentScript.src);

// Every part of the page that shows work has a function here, which brings it up to date.
const views = [];
const refresh = () => views.forEach((view) => view());

// Children are added as nodes or as text, so nothing that a reader typed or loaded is read as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (words, onclick) => element("button", { type: "button", onclick }, words);
const addressOf = (page, anchor) => `${new URL(`${page}.html`, SITE_ROOT)}${anchor ? `#${encodeURIComponent(anchor)}` : ""}`;
const link = (words, page, anchor) => element("a", { href: addressOf(page, anchor) }, words);
const idsOf = (chapter) => chapter.exercises.map(({ id }) => id);
const countOf = (ids, state) => ids.filter((id) => stateOf(id) === state).length;
const exercises = (count) => `${count} ${count === 1 ? "exercise" : "exercises"}`;

function tally(ids) {
  const [done, wrong] = [countOf(ids, "done"), countOf(ids, "wrong")];
  const bar = element("progress", { max: ids.length, value: done, ariaHidden: "true" });
  return [bar, `${done} of ${exercises(ids.length)} done${wrong ? `, ${wrong} still wrong` : ""}`];
}

function live(node, children) {
  views.push(() => node.replaceChildren(...children()));
  return node;
}

function undoButton(ids, actions, afterwards) {
  const undo = button("", () => {
    undoChange(ids());
    refresh();
    afterwards();
  });
  views.push(() => {
    const action = latestChange(ids())[0]?.[1].action;
    undo.hidden = !actions.includes(action);
    undo.textContent = `Undo ${action}`;
  });
  return undo;
}

// A button that clears, one that undoes, and a line that says what happened.
function clearing(words, ids, actions) {
  const said = element("p", { role: "status", className: "said" });
  const clear = button(words, () => {
    const cleared = clearWork(ids());
    said.textContent = cleared ? `Cleared ${exercises(cleared)}.` : "There was nothing to clear.";
    refresh();
  });
  const undo = undoButton(ids, actions, () => {
    said.textContent = "Your work is as it was before.";
    clear.focus();
  });
  return { clear, undo, said };
}

function storageNote() {
  return live(element("span", {}), () => [
    isKept()
      ? "Your work is kept in this browser, and is sent nowhere."
      : "This browser refuses storage, or has no room, so new work will be lost when you leave the page.",
  ]);
}

// A chapter

function keepBox(box, id) {
  let shown; // the record that the box shows, so that a box is not filled in again under the reader's fingers
  const keep = (checked) => {
    keepWork(id, { given: readParts(box).map(({ given }) => given), checked });
    shown = JSON.stringify(recordOf(id));
    refresh();
  };
  box.addEventListener("input", () => keep(false));
  box.addEventListener("submit", () => keep(true));
  box.addEventListener("reset", () => {
    clearWork([id]);
    refresh();
  });
  const undo = undoButton(() => [id], ["clearing"], () => box.querySelector("input, select").focus());
  box.querySelector(".buttons").append(undo);
  views.push(() => {
    const record = recordOf(id);
    if (JSON.stringify(record) === shown) return;
    shown = JSON.stringify(record);
    fillBox(box, stateOf(id) === "blank" ? {} : record);
  });
}

function tick(id, ...words) {
  const box = element("input", { type: "checkbox" });
  box.addEventListener("change", () => {
    keepWork(id, { ticked: box.checked });
    refresh();
  });
  views.push(() => (box.checked = stateOf(id) === "done"));
  return element("label", { className: "tick" }, box, ...words);
}

function addTick(section, { id, name }) {
  const label = tick(id, `I have done ${name.split(":")[0].replace(/^./, (first) => first.toLowerCase())}`);
  const solution = [...section.querySelectorAll(":scope > details")].at(-1);
  section.insertBefore(label, solution ?? null);
}

// The place is the last heading to have reached the upper third of the window.
function keepPlace(page) {
  const headings = [...document.querySelectorAll("article section[id] > :is(h2, h3)")];
  const heading = headings.findLast((one) => one.getBoundingClientRect().top < innerHeight / 3)?.cloneNode(true);
  heading?.querySelectorAll("mjx-math").forEach((drawn) => drawn.remove());
  const anchor = heading?.querySelector(".headerlink");
  anchor?.remove();
  const place = { page, anchor: decodeURIComponent(anchor?.hash.slice(1) ?? ""), heading: heading?.textContent ?? "" };
  writeItem(PLACE, { ...place, time: Date.now() });
}

function startChapter(chapter) {
  const ids = idsOf(chapter);
  // A page from the browser's cache may be older than the list of exercises.
  const present = chapter.exercises.filter(({ anchor }) => document.getElementById(anchor));
  const sections = present.map(({ anchor }) => document.getElementById(anchor));
  present.forEach((exercise, n) => {
    const box = sections[n].querySelector(".answer-box");
    if (box) keepBox(box, exercise.id);
    else addTick(sections[n], exercise);
  });
  const count = () => live(element("span", { className: "tally" }), () => tally(ids));
  const whole = () => link("Your progress", "book/progress");
  document.querySelector("article h1").after(element("p", { className: "work" }, count(), whole()));
  const { clear, undo, said } = clearing("Clear this page’s answers", () => ids, ["clearing"]);
  const controls = element("p", { className: "work" }, storageNote(), clear, undo);
  sections[0]?.before(element("div", { className: "answers-kept" }, element("p", { className: "work" }, count(), whole()), controls, said));

  let waiting;
  addEventListener("scroll", () => {
    clearTimeout(waiting);
    waiting = setTimeout(keepPlace, 250, chapter.page);
  });
  if (lastPlace()?.page !== chapter.page) keepPlace(chapter.page);
}

// The menu and the front page

function countInMenu(chapter) {
  const entries = [...document.querySelectorAll(".bd-docs-nav a")];
  const entry = entries.find(({ href }) => href.split("#")[0] === addressOf(chapter.page));
  const ids = idsOf(chapter);
  const count = () => (ids.some((id) => stateOf(id) !== "blank") ? [`${countOf(ids, "done")}/${ids.length} done`] : []);
  entry?.append(" ", live(element("span", { className: "menu-count" }), count));
}

function whereYouWere() {
  const place = lastPlace();
  const chapter = BOOK.chapters.find(({ page }) => page === place?.page);
  if (!chapter) return [];
  const onwards = link("Continue where you left off", place.page, place.anchor);
  return [element("p", {}, element("strong", {}, onwards), element("br", {}), [chapter.title, place.heading].filter(Boolean).join(" › "))];
}

function startFrontPage() {
  const ids = [...EXERCISES.keys()];
  const panel = live(element("div", { className: "resume" }), () => {
    const place = whereYouWere();
    if (!place.length && ids.every((id) => stateOf(id) === "blank")) return [];
    const count = element("span", { className: "tally" }, ...tally(ids));
    return [...place, element("p", { className: "work" }, count, link("Your progress", "book/progress"))];
  });
  document.querySelector("article h1").after(panel);
}

// The progress page

function exerciseRow({ id, name, anchor, accepted }, page) {
  const state = element("span", {});
  views.push(() => Object.assign(state, { className: `state ${stateOf(id)}`, textContent: STATES[stateOf(id)] }));
  const mark = accepted ? element("span", { className: "tick" }) : tick(id, element("span", { className: "visually-hidden" }, `I have done ${name}`));
  return element("li", {}, mark, link(name, page, anchor), state);
}

function chapterRows(chapter) {
  const count = live(element("span", { className: "tally" }), () => tally(idsOf(chapter)));
  const rows = chapter.exercises.map((exercise) => exerciseRow(exercise, chapter.page));
  return element("details", {}, element("summary", {}, chapter.title, count), element("ul", {}, ...rows));
}

function stillWrong() {
  const links = BOOK.chapters.flatMap(({ page, exercises }) =>
    exercises.filter(({ id }) => stateOf(id) === "wrong").map(({ name, anchor }) => link(name, page, anchor)),
  );
  if (!links.length) return [element("p", {}, "None of the answers that you have checked is wrong.")];
  return [element("ul", {}, ...links.map((one) => element("li", {}, one)))];
}

function leftTheBook() {
  const records = allIds().filter((id) => !EXERCISES.has(id)).map(recordOf).filter(hasWork);
  const work = ({ given }) => given?.map((part) => part.join(", ") || "(blank)").join("; ") ?? "ticked";
  const rows = records.map((record) => element("li", {}, `${record.name}. Your answer: ${work(record)}`));
  const words = "These exercises have changed or left the book since you worked on them. They have the numbers that they had then.";
  return rows.length ? [element("p", {}, words), element("ul", {}, ...rows)] : [];
}

function saveFile() {
  const href = URL.createObjectURL(new Blob([fileText()], { type: "application/json" }));
  element("a", { href, download: "learnq-progress.json" }).click();
}

async function loadAndSay(file) {
  try {
    const { taken, passed } = await loadFile(file);
    const rest = passed ? ` For ${exercises(passed)}, this browser’s work was as far on or further, and was kept.` : "";
    return `Loaded ${exercises(taken)} from “${file.name}”.${rest}`;
  } catch (error) {
    if (!(error instanceof BadFile)) throw error;
    return `“${file.name}” ${error.message}. Nothing has changed. Choose a file made by “Save to a file”.`;
  }
}

function fileControls() {
  const { clear, undo, said } = clearing("Clear all my work", allIds, ["clearing", "loading"]);
  const chooser = element("input", { type: "file", accept: ".json,application/json", hidden: true });
  chooser.addEventListener("change", async () => {
    if (chooser.files.length) said.textContent = await loadAndSay(chooser.files[0]);
    chooser.value = ""; // or the same file could not be chosen again
    refresh();
  });
  const buttons = [button("Save to a file", saveFile), button("Load from a file", () => chooser.click()), clear, undo];
  return [element("p", { className: "buttons" }, ...buttons, chooser), said];
}

function startProgressPage() {
  const part = (name) => document.getElementById(`progress-${name}`);
  const count = live(element("span", { className: "tally" }), () => tally([...EXERCISES.keys()]));
  const resume = live(element("div", { className: "resume" }), whereYouWere);
  part("total").replaceChildren(resume, element("p", { className: "work" }, count, storageNote()));
  live(part("wrong"), stillWrong);
  part("chapters").append(...BOOK.chapters.map(chapterRows), live(element("div", { className: "left" }), leftTheBook));
  part("file").append(...fileControls());
}

document.addEventListener("DOMContentLoaded", () => {
  const page = DOCUMENTATION_OPTIONS.pagename;
  const chapter = BOOK.chapters.find((one) => one.page === page);
  if (chapter) startChapter(chapter);
  if (page === "book/index") startFrontPage();
  if (page === "book/progress") startProgressPage();
  BOOK.chapters.forEach(countInMenu);
  refresh();
  // Work may be done in another tab, or between leaving this page and coming Back to it.
  addEventListener("storage", refresh);
  addEventListener("pageshow", refresh);
});
