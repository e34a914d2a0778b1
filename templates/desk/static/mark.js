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

// Keys act in the order of typing. After a step that fails, those typed ahead were meant for another paper.
let queue = Promise.resolve();
let failures = 0;
function act(action) {
  const failuresBefore = failures;
  queue = queue.then(() => failures === failuresBefore && action()).catch((error) => {
    failures += 1;
    $("trouble").textContent = error instanceof Refused ? error.message
      : "The desk does not answer. Your changes are kept here, and are saved when you start it again.";
  });
}

async function send() {
  for (const [paper, change] of Object.entries(unsent.get())) {
    const forget = () => {
      const { [paper]: now, ...others } = unsent.get();
      if (JSON.stringify(now) === JSON.stringify(change)) unsent.set(others);
    };
    try {
      const saved = await ask("paper", {}, change);
      forget();
      if (state?.paper === paper && !unsent.get()[paper]) show({ ...state, ...saved });
    } catch (error) {
      if (error instanceof Refused) forget();
      throw error;
    }
    $("trouble").textContent = "";
  }
  showWhetherSaved();
}
setInterval(() => Object.keys(unsent.get()).length && act(send), 1000);

function keep(changes) {
  state = { ...state, ...changes };
  const { paper, items, score, comment, work, seen } = state;
  unsent.set({ ...unsent.get(), [paper]: { paper, items, score, comment, work, seen } });
  show(state);
}

function remember(step) {
  const { paper, items, score, comment } = state;
  undoable.set([...undoable.get(), step ?? { paper, mark: { items, score, comment } }].slice(-200));
}

async function go(where, paper = state?.paper) {
  await send();
  const next = await ask("paper", { go: where, paper });
  $("trouble").textContent = "";
  $("paper").innerHTML = next.html;
  if (next.paper !== state?.paper) showQuestion(next.paper);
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
  box.onchange = () => act(() => toggle(item));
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
  return send();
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
  act(async () => {
    const before = state.rubric.find((item) => item.id === edit.id);
    const { id } = await ask("item", {}, edit).catch((error) => {
      $("item").hidden = false;
      throw error;
    });
    if (before) remember({ item: { id, text: before.text, points: String(before.points) } });
    await go("here");
    if (!before) await toggle({ id });
  });
}

async function undo() {
  const steps = undoable.get();
  const step = steps.pop();
  if (!step) return;
  if (step.item) await ask("item", {}, step.item);
  await go("here", step.paper);
  undoable.set(steps);
  if (step.mark) keep(step.mark);
  await send();
}

$("item").onsubmit = (event) => {
  event.preventDefault();
  saveItem($("item").elements.points.value);
};
$("delete").onclick = () => saveItem("");
for (const name of ["score", "comment"]) {
  let isUntouched;
  $(name).onfocus = () => (isUntouched = true);
  $(name).oninput = () => {
    if (isUntouched) remember();
    isUntouched = false;
    if (name === "score" && /^[.,]$/.test($(name).value)) return; // The start of .5
    keep({ [name]: $(name).value });
    act(send);
  };
}

// What is typed next belongs in a field, so these cannot wait in the queue, nor act while a paper is on its way.
let stepsUnderWay = 0;
const step = (action) => () => {
  stepsUnderWay += 1;
  act(action);
  queue = queue.then(() => (stepsUnderWay -= 1));
};
let awaitsField = false; // Letters that are meant for it must not act as keys meanwhile.
const whenStill = (action) => () => {
  if (!stepsUnderWay) return action();
  awaitsField = true;
  act(action);
  queue = queue.then(() => (awaitsField = false));
};
const KEYS = {
  n: step(() => go("unmarked")),
  ArrowRight: step(() => go("next")),
  ArrowLeft: step(() => go("previous")),
  u: step(undo),
  c: whenStill(() => $("comment").focus()),
  s: whenStill(() => $("score").select()),
  a: whenStill(() => openItem()),
  e: () => (awaitsItemNumber = true),
};
for (const button of document.querySelectorAll("[data-key]")) button.onclick = KEYS[button.dataset.key];

document.onkeydown = (event) => {
  const field = event.target.closest("textarea, input:not([type=checkbox])");
  if (field) {
    const isDone = event.key === "Enter" && !event.shiftKey && !field.form;
    if (event.key === "Escape" || isDone) {
      event.preventDefault();
      field.blur();
      $("item").hidden = true;
    }
    return;
  }
  if (awaitsField || event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
  // By its place too, since on some keyboards a digit needs Shift.
  const number = Number(/^[1-9]$/.test(event.key) ? event.key : /^Digit([1-9])$/.exec(event.code)?.[1]);
  const edits = awaitsItemNumber;
  awaitsItemNumber = false;
  if (number && edits) state.rubric[number - 1] && openItem(state.rubric[number - 1]);
  else if (number) act(() => state.rubric[number - 1] && toggle(state.rubric[number - 1]));
  else if (KEYS[event.key]) KEYS[event.key]();
  else return;
  event.preventDefault();
};

step(() => go("here", location.hash.slice(1)))();
