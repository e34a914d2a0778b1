// Sorting and filtering for each table of class "sortable". Without this script they are plain, whole tables.
const AT_FIRST = 500; // Rows. Laying out many thousands would take seconds at each key.
const collator = new Intl.Collator(undefined, { numeric: true });
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function enhance(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows].map((row) => ({ row, cells: [...row.cells] }));
  const filter = element("input", { type: "search", placeholder: "Filter", ariaLabel: `Filter: ${table.ariaLabel}` });
  const count = element("span", { className: "soft", role: "status" });
  const more = element("button", { textContent: "Show all", onclick: () => show(Infinity) });

  function show(most = AT_FIRST) {
    const words = folded(filter.value).split(/\s+/).filter(Boolean);
    const textOf = (each) => (each.text ??= folded(each.cells.map((cell) => cell.textContent).join(" ")));
    const found = rows.filter((each) => words.every((word) => textOf(each).includes(word)));
    const shown = document.createDocumentFragment();
    body.replaceChildren();
    found.slice(0, most).forEach((each) => shown.append(each.row));
    body.append(shown);
    more.hidden = found.length <= most;
    const matching = words.length ? `${found.length} of ${rows.length} match “${filter.value}”. ` : "";
    count.textContent = matching + (more.hidden ? "" : `The first ${most} of ${found.length} are shown.`);
  }

  function sortBy(heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const isNumber = heading.classList.contains("number");
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    for (const each of rows) {
      const text = each.cells[heading.cellIndex].textContent;
      each.key = isNumber ? parseFloat(text) : text.trim();
    }
    // A cell with no number comes last, either way.
    const byNumber = (a, b) => isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0;
    rows.sort(isNumber ? byNumber : (a, b) => sign * collator.compare(a.key, b.key));
    show();
  }

  for (const heading of rows.length > 1 ? table.querySelectorAll("thead th:not(.unsorted)") : []) {
    heading.append(element("button", { ariaLabel: `Sort by ${heading.textContent}` }));
    heading.onclick = () => sortBy(heading);
  }
  if (rows.length > 10) {
    const tools = element("p", { className: "tools" });
    tools.append(filter, count, more);
    table.parentNode.before(tools);
    filter.oninput = () => show();
    addEventListener("beforeprint", () => show(Infinity));
    show();
  }
}

document.querySelectorAll("table.sortable").forEach(enhance);
