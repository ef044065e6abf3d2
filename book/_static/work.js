// A reader's work: how the browser keeps it, and how it is saved to a file and loaded. progress.js shows it.
// BOOK comes from book/_tools/site_progress.py.
//
// Each exercise has an item of its own, so that two open tabs do not overwrite each other. Its record has a `name`
// and a `time`, and either what was `given` in a box and whether it was `checked`, or whether it is `ticked`.
// Clearing and loading leave the record that they replace in `undo`, until the reader works on that exercise again.

const WORK = "learnq-work:";
const PLACE = "learnq-place";
const FILE = { format: "learnq-progress", version: 2 };
const LARGEST_FILE = 1e6; // bytes. The whole book's answers take about a fiftieth of this.

const EXERCISES = new Map(BOOK.chapters.flatMap(({ exercises }) => exercises.map((one) => [one.id, one])));

// A browser may be set to refuse storage. The work then lasts as long as the page.
const store = (() => {
  try {
    localStorage.getItem(PLACE);
    return localStorage;
  } catch {
    return null;
  }
})();
const unkept = new Map(); // what the browser refused, or had no room for

function readItem(name) {
  try {
    return JSON.parse(unkept.get(name) ?? store?.getItem(name) ?? "null");
  } catch {
    return null; // damaged, and left as it is
  }
}

function writeItem(name, value) {
  try {
    store.setItem(name, JSON.stringify(value));
    unkept.delete(name);
  } catch {
    unkept.set(name, JSON.stringify(value));
  }
}

const isKept = () => Boolean(store) && !unkept.size;

const isObject = (value) => value?.constructor === Object;
const isText = (value) => typeof value === "string";
const isTexts = (value) => Array.isArray(value) && value.every(isText);
const isPlace = (place) => isObject(place) && [place.page, place.anchor, place.heading].every(isText) && Number.isFinite(place.time);

function isRecord(record) {
  if (!isObject(record)) return false;
  const { name, time, given = [], checked = false, ticked = false } = record;
  const areFlags = [checked, ticked].every((flag) => typeof flag === "boolean");
  return isText(name) && Number.isFinite(time) && areFlags && Array.isArray(given) && given.every(isTexts);
}

// Version 1 kept an answer under its exercise's number. Such an item is read where it lies, and never changed.
function numberedRecord(id) {
  if (!Object.hasOwn(BOOK.numbered, id)) return null;
  const { number, name } = BOOK.numbered[id];
  return { ...readItem(`learnq-answer-${number}`), name, time: 0 };
}

function recordOf(id) {
  return [readItem(WORK + id), numberedRecord(id)].find(isRecord) ?? { name: "", time: 0 };
}

const hasWork = ({ given = [], ticked }) => Boolean(ticked) || given.some((part) => part.length);

// The book's exercises, and any that have left it since the reader answered them.
function allIds() {
  const names = [...Object.keys(store ?? {}), ...unkept.keys()];
  const stored = names.filter((name) => name.startsWith(WORK)).map((name) => name.slice(WORK.length));
  return [...new Set([...EXERCISES.keys(), ...Object.keys(BOOK.numbered), ...stored])];
}

// An answer is judged afresh each time, so that it follows a key that has been corrected since.
function stateOf(id, record = recordOf(id)) {
  const accepted = EXERCISES.get(id)?.accepted;
  if (!accepted) return record.ticked ? "done" : "blank";
  if (!hasWork(record) || record.given?.length !== accepted[0].length) return "blank";
  if (!record.checked) return "unchecked";
  return accepted.some((tests) => passes(record.given, tests, BOOK.rules)) ? "done" : "wrong";
}

function keepWork(id, work) {
  writeItem(WORK + id, { ...work, name: EXERCISES.get(id).name, time: Date.now() });
}

function replaceWork(changes, action) {
  const time = Date.now();
  for (const [id, record] of changes) writeItem(WORK + id, { ...record, undo: { action, time, record: recordOf(id) } });
}

function clearWork(ids) {
  const worked = ids.filter((id) => hasWork(recordOf(id)));
  replaceWork(worked.map((id) => [id, { name: "", time: 0 }]), "clearing");
  return worked.length;
}

// The latest clearing or loading that can be undone among these exercises, as [id, undo] pairs.
function latestChange(ids) {
  const undos = ids.map((id) => [id, recordOf(id).undo]).filter(([, undo]) => isRecord(undo?.record));
  const latest = Math.max(...undos.map(([, undo]) => undo.time));
  return undos.filter(([, undo]) => undo.time === latest);
}

function undoChange(ids) {
  for (const [id, undo] of latestChange(ids)) writeItem(WORK + id, undo.record);
}

function lastPlace() {
  const place = readItem(PLACE);
  return isPlace(place) ? place : null;
}

const workOnly = ({ name, time, given, checked, ticked }) => ({ name, time, given, checked, ticked });

function fileText() {
  const records = allIds().map((id) => [id, workOnly(recordOf(id))]);
  const exercises = Object.fromEntries(records.filter(([, record]) => hasWork(record)));
  return JSON.stringify({ ...FILE, place: lastPlace(), exercises }, null, 1);
}

class BadFile extends Error {}

async function readFile(file) {
  if (file.size > LARGEST_FILE) throw new BadFile("is too large to be a progress file");
  let saved;
  try {
    saved = JSON.parse(await file.text());
  } catch {
    throw new BadFile("is not a progress file, or has been cut short");
  }
  if (saved?.format !== FILE.format) throw new BadFile("is not a progress file from this book");
  if (saved.version > FILE.version) throw new BadFile("comes from a newer version of this site");
  const hasRecords = isObject(saved.exercises) && Object.values(saved.exercises).every(isRecord);
  if (saved.version !== FILE.version || !hasRecords || (saved.place && !isPlace(saved.place))) throw new BadFile("is damaged");
  return saved;
}

// Where both have work on an exercise, one that is done wins, and otherwise the later.
function isFurtherOn(id, theirs) {
  const ours = recordOf(id);
  if (!hasWork(ours)) return true;
  const [theirsDone, oursDone] = [theirs, ours].map((record) => stateOf(id, record) === "done");
  return theirsDone === oursDone ? theirs.time > ours.time : theirsDone;
}

// Nothing is written until the whole file has been found good.
async function loadFile(file) {
  const { exercises, place } = await readFile(file);
  const offered = Object.entries(exercises).filter(([, record]) => hasWork(record));
  const taken = offered.filter(([id, record]) => isFurtherOn(id, record));
  replaceWork(taken.map(([id, record]) => [id, workOnly(record)]), "loading");
  if (place && place.time > (lastPlace()?.time ?? 0)) writeItem(PLACE, place);
  return { taken: taken.length, passed: offered.length - taken.length };
}
