// The marker has already judged every answer. This reads what was typed, and looks it up.

// As `number_in` and `read_p_value` read text. NaN if it is no number.
function numberIn(typed, { percent, pValue }) {
  if (pValue && /^\s*p?\s*(<|less than|below)\s*0?\.00+1\s*$/i.test(typed)) return 0;
  const text = (pValue ? typed.replace(/^\s*p\s*=/i, "") : typed).trim().replace(/[\u2212\u2013]/g, "-");
  const bare = text.replace(/^([-+]?)[$\u00a3\u20ac] ?/, "$1");
  const digits = bare.replace(/ ?(%|per ?cent)$/, "");
  const grouped = /^[-+]?[1-9]\d{0,2}((,\d{3})+\.\d*|(,\d{3}){2,})$/.test(digits);  // 1,234 alone could be 1.234.
  const plain = (piece) => (/^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(piece) ? Number(piece) : NaN);
  const [top, bottom = "1", ...more] = (grouped ? digits.replaceAll(",", "") : digits).split("/");
  const number = more.length ? NaN : plain(top) / plain(bottom);
  if (!Number.isFinite(number)) return NaN;
  return digits !== bare && !percent ? Number((number / 100).toPrecision(15)) : number;
}

const holds = (number) => ([low, high]) => low <= number && number <= high;

function ofNumbers(key, inputs) {
  const numbers = inputs.map((input) => numberIn(input.value, key));
  const unread = inputs.filter((_, at) => Number.isNaN(numbers[at]));
  if (unread.length) {
    const isBlank = unread.every((input) => !input.value.trim());
    return { unread: isBlank ? "Type a number in each box." : "That cannot be read as a number. Write it like 1234.5, with a point for decimals.", faulty: unread };
  }
  const lookUp = (entries) => entries.map((intervals, at) => key.verdicts[intervals.find(holds(numbers[at]))?.[2]] ?? {});
  const each = lookUp(key.entries);
  if (each.length === 1) return each[0];
  const faulty = inputs.filter((_, at) => !each[at].right);
  if (!faulty.length) {
    const right = !key.routes.length || key.routes.some((route) => lookUp(route).every((verdict) => verdict.right));
    return { right, advice: right ? "" : "Each number fits some right method, but no one method gives them all." };
  }
  const fitting = new Set(key.slips.filter(([, spans]) => spans.every((span, at) => holds(numbers[at])(span))).map(([slip]) => slip));
  const [slip] = fitting.size === 1 ? fitting : [];  // To choose between two would be a guess.
  const wrong = each.filter((verdict) => !verdict.right);
  const named = key.verdicts[slip] ?? (wrong.every((verdict) => verdict.diagnosis === "too_few_decimals") ? wrong[0] : {});
  return { ...named, faulty, where: `Check: ${faulty.map((input) => input.previousElementSibling.textContent).join("; ")}.` };
}

function ofChoices(key, form) {
  const chosen = [...form.querySelectorAll("select, :checked:not(option)")].map((field) => field.value);
  if (!chosen.length || chosen.includes("")) return { unread: chosen.length ? "Choose in every box." : "Choose an answer." };
  return key.verdicts[key.answers[chosen.join(" ")]] ?? {};
}

const [which, question, tally, next] = ["which", "question", "tally", "next"].map((id) => document.getElementById(id));
const variants = document.querySelectorAll("template");

function say(form, verdict) {
  const said = form.querySelector(".verdict");
  form.className = `part ${!verdict ? "" : verdict.unread ? "unreadable" : verdict.right ? "correct" : "wrong"}`;
  form.dataset.diagnosis = verdict?.diagnosis ?? "";
  for (const input of form.querySelectorAll(".entry input")) input.setAttribute("aria-invalid", Boolean(verdict?.faulty?.includes(input)));
  said.innerHTML = verdict?.advice ?? "";  // The author's text, and never what was typed.
  if (verdict) {
    said.prepend(Object.assign(document.createElement("b"), { textContent: verdict.unread ?? (verdict.right ? "Right." : "Not right yet.") }), " ");
    said.append(verdict.where ?? "");
  }
  count();
}

function count() {
  tally.textContent = `${question.querySelectorAll("form.correct").length} of ${question.querySelectorAll("form").length} parts right.`;
}

question.addEventListener("input", (event) => say(event.target.form));
question.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target, key = JSON.parse(form.dataset.key);
  say(form, key.answers ? ofChoices(key, form) : ofNumbers(key, [...form.querySelectorAll("input")]));
});

// The address holds the variant's number, so that reloading keeps it and a student can point a teacher to it.
let shown;
function show() {
  const asked = Number(location.hash.slice(1));
  shown = variants[asked - 1] ? asked : 1;
  which.textContent = `Variant ${shown} of ${variants.length}`;
  question.replaceChildren(variants[shown - 1].content.cloneNode(true));
  // Whatever scrolls sideways must be within reach of a keyboard.
  for (const wide of question.querySelectorAll(".prose table")) wide.tabIndex = 0;
  // A screen reader would announce a table's empty corner as a heading.
  for (const corner of question.querySelectorAll("th:empty")) corner.replaceWith(document.createElement("td"));
  count();
}
addEventListener("hashchange", () => {
  show();
  which.focus();
});
next.addEventListener("click", () => (location.hash = (shown % variants.length) + 1));
show();
