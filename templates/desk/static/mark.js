// The marking screen. The server works out every score. This shows it, and sees that each change arrives there.
const $ = (id) => document.getElementById(id);
const { base, question, part } = $("screen").dataset;
const place = `${base} ${question} ${part}`;

// Changes wait in the browser's storage until the server has them, so neither a reload nor a dead server loses one.
const stored = (storage, name, empty) => ({
  get: () => JSON.parse(storage.getItem(`${name} ${place}`)) ?? empty(),
  set: (value) => storage.setItem(`${name} ${place}`, JSON.stringify(value)),
});
const unsent = stored(localStorage, "unsent", () => ({}));
const undoable = stored(sessionStorage, "undo", () => []);

let state; // The paper on the screen.
let editing = null; // The id of the item in the form, or "" for a new one.
let awaitsItemNumber = false;

class Refused extends Error {}

async function ask(path, query, body) {
  const address = `${base}${path}?${new URLSearchParams({ question, part, ...query })}`;
  const headers = { Accept: "application/json", "Content-Type": "application/json" };
  const response = await fetch(address, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  // A 409 from a save is final. Anything else may pass, so the change is kept.
  if (response.status === 409) throw new Refused((await response.json()).error);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

// Requests go one at a time. Keys that are typed while a paper is on its way wait, and then act as they were typed.
let queue = Promise.resolve();
let stepsUnderWay = 0;
let typedAhead = [];
let isStranded = false; // A step to another paper has failed, so further marks may be meant for that one.

function act(action) {
  queue = queue.then(action).catch((error) => {
    typedAhead = [];
    $("trouble").textContent = error instanceof Refused ? error.message
      : "The desk does not answer. Start it again: this paper's mark is kept until then, but you cannot move on.";
  });
}

const step = (action) => () => {
  stepsUnderWay += 1;
  act(() => action().catch((error) => {
    isStranded = !(error instanceof Refused);
    throw error;
  }));
  queue = queue.then(() => {
    stepsUnderWay -= 1;
    while (typedAhead.length && !stepsUnderWay) press(typedAhead.shift(), true);
  });
};

async function send() {
  for (const [paper, change] of Object.entries(unsent.get())) {
    const forget = () => {
      const { [paper]: now, ...others } = unsent.get();
      if (JSON.stringify(now) === JSON.stringify(change)) unsent.set(others);
    };
    const saved = await ask("paper", {}, change).catch((error) => {
      if (error instanceof Refused) forget();
      throw error;
    });
    forget();
    $("trouble").textContent = "";
    if (state?.paper !== paper || unsent.get()[paper]) continue;
    // Another notebook has been graded meanwhile, and the mark was for the old one.
    if (saved.work !== state.work) await go("here");
    else show({ ...state, ...saved });
  }
  showWhetherSaved();
}
setInterval(() => {
  if (isStranded && !stepsUnderWay) step(() => go("here"))();
  else if (Object.keys(unsent.get()).length) act(send);
}, 1000);

function keep(changes) {
  state = { ...state, ...changes };
  const { paper, items, score, comment, work, seen } = state;
  unsent.set({ ...unsent.get(), [paper]: { paper, items, score, comment, work, seen } });
  show(state);
}

function remember(change) {
  const { paper, items, score, comment } = state;
  undoable.set([...undoable.get(), change ?? { paper, mark: { items, score, comment } }].slice(-200));
}

async function go(where, paper = state?.paper ?? location.hash.slice(1)) {
  await send();
  const next = await ask("paper", { go: where, paper });
  if (isStranded) $("trouble").textContent = "";
  isStranded = false;
  $("paper").innerHTML = next.html;
  if (next.paper !== state?.paper) {
    showQuestion(next.paper);
    scrollTo(0, 0);
  }
  show(next, true);
  history.replaceState(null, "", `#${next.paper}`);
}

let questionTimer;
function showQuestion(paper) {
  $("question").replaceChildren();
  clearTimeout(questionTimer);
  // Not for a paper that is only passed through, since its plots may have to be drawn.
  questionTimer = setTimeout(async () => {
    const { html } = await ask("question", { paper }).catch(() => ({ html: "" }));
    if (state.paper === paper) $("question").innerHTML = html;
  }, 150);
}

function show(next, isNew) {
  state = next;
  for (const name of ["title", "position", "notice", "shown"]) $(name).textContent = state[name];
  $("progress").textContent = state.marked === state.all ? `All ${state.all} marked` : `${state.marked} of ${state.all} marked`;
  for (const name of ["score", "comment"]) if (isNew || document.activeElement !== $(name)) $(name).value = state[name];
  const focused = [...$("rubric").querySelectorAll("input")].indexOf(document.activeElement);
  $("rubric").replaceChildren(...state.rubric.map(lineOf));
  $("rubric").querySelectorAll("input")[focused]?.focus();
  showWhetherSaved();
}

function showWhetherSaved() {
  $("saved").textContent = Object.keys(unsent.get()).length ? "Not saved yet" : "Saved";
}

function lineOf(item, index) {
  const line = $("line").content.cloneNode(true);
  const [key, box, points, text, edit] = line.querySelectorAll("kbd, input, b, span, button");
  key.textContent = index < 9 ? index + 1 : "·";
  box.checked = state.items.includes(item.id);
  box.onchange = () => (stepsUnderWay || isStranded ? show(state) : toggle(item));
  points.textContent = item.points > 0 ? `+${item.points}` : String(item.points).replace("-", "−");
  text.textContent = item.text;
  edit.ariaLabel = `Edit ${item.text}`;
  edit.onclick = () => openItem(item);
  return line;
}

function toggle(item) {
  remember();
  const rivals = state.rubric.filter((other) => other.id === item.id || (other.alone && item.alone)).map((other) => other.id);
  const others = state.items.filter((id) => !rivals.includes(id));
  keep({ items: state.items.includes(item.id) ? others : [...others, item.id], score: "" });
  act(send);
}

function openItem(item) {
  const form = $("item");
  editing = item?.id ?? "";
  form.hidden = false;
  $("delete").hidden = !item;
  form.elements.text.value = item?.text ?? "";
  form.elements.points.value = item?.points ?? "";
  form.elements.text.focus();
}

function saveItem(points) {
  const edit = { id: editing, text: $("item").elements.text.value, points };
  $("item").hidden = true;
  document.activeElement.blur();
  step(async () => {
    const before = state.rubric.find((item) => item.id === edit.id);
    const { id } = await ask("item", {}, edit).catch((error) => {
      $("item").hidden = false;
      throw error;
    });
    if (before) remember({ item: { id, text: before.text, points: String(before.points) } });
    await go("here");
    if (!before) toggle({ id });
  })();
}

async function undo() {
  const changes = undoable.get();
  const last = changes.pop();
  if (!last) return;
  if (last.item) await ask("item", {}, last.item);
  await go("here", last.paper);
  undoable.set(changes);
  if (last.mark) keep(last.mark);
  await send();
}

$("item").onsubmit = (event) => {
  event.preventDefault();
  saveItem($("item").elements.points.value);
};
$("delete").onclick = () => saveItem("");
let beforeTyping = null; // The mark as it was before the first letter in a field.
for (const name of ["score", "comment"]) {
  $(name).addEventListener("blur", () => (beforeTyping = null));
  $(name).oninput = () => {
    if (!beforeTyping) remember();
    beforeTyping ??= { items: state.items, score: state.score };
    const typed = $(name).value;
    const number = Number(typed.replace(",", ".").replace(/^\./, "0."));
    const most = Number($("score").dataset.most);
    // Each digit is saved as it comes, so a 25 that is too high must not leave its 2 behind.
    const isRefused = name === "score" && !(number >= 0 && number <= most);
    keep(isRefused ? beforeTyping : { [name]: name === "score" && typed.trim() ? String(number) : typed });
    act(async () => {
      await send();
      if (isRefused) $("trouble").textContent = `${typed} is not between 0 and ${most}, so that mark was left as it was.`;
    });
  };
}

const KEYS = {
  n: step(() => go("unmarked")),
  ArrowRight: step(() => go("next")),
  ArrowLeft: step(() => go("previous")),
  u: step(undo),
  c: () => $("comment").focus(),
  s: () => ($("score").focus(), $("score").select()),
  a: () => openItem(),
  e: () => (awaitsItemNumber = true),
};
for (const button of document.querySelectorAll("[data-key]")) button.onclick = KEYS[button.dataset.key];

// Returns whether the key was taken. One that `waited` is past the browser's own handling.
function press({ key, code, shiftKey }, waited) {
  const field = document.activeElement.closest("textarea, input:not([type=checkbox])");
  if (field) {
    if (key === "Escape" || (key === "Enter" && !shiftKey && !field.form)) {
      field.blur();
      $("item").hidden = true;
      return true;
    }
    if (waited) typeInto(field, key);
    return false;
  }
  // By its place too, since on some keyboards a digit needs Shift.
  const number = Number(/^[1-9]$/.test(key) ? key : /^Digit([1-9])$/.exec(code)?.[1]);
  const [item, edits] = [state?.rubric[number - 1], awaitsItemNumber];
  awaitsItemNumber = false;
  if (isStranded) return false;
  if (item) (edits ? openItem : toggle)(item);
  else KEYS[key]?.();
  return Boolean(item || KEYS[key]);
}

function typeInto(field, key) {
  if (key === "Tab") field.nextElementSibling?.focus();
  else if (key === "Enter" && field.form) field.form.requestSubmit();
  else if (key === "Backspace") field.setRangeText("", Math.max(field.selectionEnd - 1, 0), field.selectionEnd, "end");
  else if ([...key].length === 1) field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input"));
}

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift" || /^F\d/.test(event.key)) return;
  const waits = stepsUnderWay > 0 && !isStranded;
  if (waits) typedAhead.push(event);
  if (waits || press(event, false)) event.preventDefault();
};

step(() => go("here"))();
