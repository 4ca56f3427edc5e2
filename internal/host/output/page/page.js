// Ranks, filters and selects findings.

const byId = id => document.getElementById(id);
const [list, detail, search, fixable] = ["list", "detail", "search", "fixable"].map(byId);
const { findings } = report;
const measured = findings.some(f => f.share > 0);
const rowHeight = 66; // as in the style sheet

findings.forEach((f, i) => {
  f.rank = i + 1;
  f.check = f.rule.split("/")[0];
  f.place = `${report.files[f.at.file].name}:${f.at.line}:${f.at.column}`;
  f.id = `${f.place} ${f.rule}`;
  f.weight = measured ? f.share : f.estimate;
  f.words = [f.rule, f.package, f.func, f.place, f.what, f.why, f.remedy].join(" ").toLowerCase();
});

const facets = [
  { key: "heat", element: byId("heats"), chosen: new Set() },
  { key: "check", element: byId("checks"), chosen: new Set() },
  { key: "package", element: byId("packages"), chosen: new Set() },
];
let shown = findings; // those that pass the filters
let selected = 0; // index into shown
let saving; // the timer of saveView

function percent(share) {
  const p = share * 100;
  return p >= 9.95 || p === 0 ? p.toFixed(0) + "%" : p >= 0.05 ? Number(p.toFixed(1)) + "%" : "<0.1%";
}

function bar(fraction) {
  const fill = el("span");
  fill.style.width = fraction > 0 ? Math.max(100 * fraction, 2) + "%" : "0";
  return el("span.bar", fill);
}

function row(f, index) {
  const element = el("li.row",
    el("div", el("b", measured ? percent(f.share) : "#" + f.rank), f.share > 0 && el("small", f.cpu > f.objects ? "of CPU" : "of objects"),
      bar(f.weight / findings[0].weight)),
    el("div", el("p", f.what), el("p.where", el("span.place", f.place.split("/").at(-1).replace(/:\d+$/, "")),
      el("span.chip." + f.heat, f.heat), f.fix && el("span.chip.fix", "fix"), el("span.chip.rule", f.rule))));
  return Object.assign(element, {
    id: "row-" + f.rank, role: "option", title: `${f.place}: ${f.what}`,
    ariaSelected: index === selected, ariaPosInSet: index + 1, ariaSetSize: shown.length,
    onclick() {
      select(index);
      detail.scrollIntoView({ block: "nearest" }); // a narrow window has it below the list
    },
  });
}

// drawList makes only the rows in and near view, so that the length of the list costs nothing.
function drawList() {
  const first = Math.max(Math.min(Math.floor(list.scrollTop / rowHeight), shown.length - 1) - 30, 0);
  const rows = shown.slice(first, first + Math.ceil(innerHeight / rowHeight) + 60).map((f, i) => row(f, first + i));
  const spacer = count => Object.assign(el("li"), { role: "none", style: `height: ${count * rowHeight}px` });
  list.replaceChildren(spacer(first), ...rows, spacer(shown.length - first - rows.length));
}

function drawDetail(f) {
  if (!f) {
    detail.replaceChildren(el("p.empty", findings.length ? "No finding passes the filters." : "Nothing to report."));
    return;
  }
  const fact = (name, value) => value ? [el("dt", name), el("dd", value)] : [];
  detail.replaceChildren(el("div",
    el("p.muted", el("span.chip", f.rule), " ", report.rules[f.rule]),
    el("h2", f.what),
    el("p.place", f.place, f.func && " in " + f.func),
    el("dl",
      fact("Measured", f.measure && el("strong", f.measure)),
      fact("Heat", f.heat + (f.reason ? ": " + f.reason : "")),
      fact("Because", f.why),
      fact("Remedy", f.remedy)),
    el("h3", f.steps ? "Source and path" : "Source"), annotated(f),
    f.fix && [el("h3", "Fix"), el("p", f.fix.message), ...diff(f.fix)]));
  detail.scrollTop = 0;
}

function select(index) {
  selected = Math.max(Math.min(index, shown.length - 1), 0);
  drawList(); // gives the list its height
  list.scrollTop = Math.min(Math.max(list.scrollTop, (selected + 1) * rowHeight - list.clientHeight), selected * rowHeight);
  drawList();
  list.setAttribute("aria-activedescendant", "row-" + shown[selected]?.rank);
  drawDetail(shown[selected]);
  clearTimeout(saving);
  saving = setTimeout(saveView, 100); // browsers limit how often the address may change
}

// sum adds up a share of some findings. Those on one line were measured alike, and count once.
function sum(group, share) {
  const lines = new Map();
  for (const f of group) {
    const line = `${f.at.file}:${f.at.line}`;
    lines.set(line, Math.max(lines.get(line) ?? 0, f[share]));
  }
  return [...lines.values()].reduce((a, b) => a + b, 0);
}

// A facet's buttons are made once, costliest first, so that filtering moves neither them nor the focus.
function makeFacet(facet) {
  const groups = [...Map.groupBy(findings, f => f[facet.key])].map(([name, group]) => [name, sum(group, "weight")]);
  const parent = sharedFolder(groups.map(([name]) => name + "/"));
  groups.sort((a, b) => b[1] - a[1]);
  facet.most = groups[0]?.[1];
  facet.buttons = groups.map(([name]) => ({
    name, label: name.slice(parent.length) || name.match(/[^/]*(\/v\d+)?$/)[0],
    element: Object.assign(el("button.total"), {
      title: name,
      onclick() {
        if (!facet.chosen.delete(name)) facet.chosen.add(name);
        filter();
      },
    }),
  }));
  facet.element.append(...facet.buttons.map(button => button.element));
}

function sharedFolder(names) {
  let folder = names[0]?.replace(/[^/]*$/, "") ?? "";
  while (!names.every(name => name.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

function drawFacet(facet, passing) {
  const groups = Map.groupBy(passing, f => f[facet.key]);
  for (const { name, label, element } of facet.buttons) {
    const group = groups.get(name) ?? [];
    const shares = [[sum(group, "objects"), " of objects"], [sum(group, "cpu"), " of CPU"]].filter(([share]) => share > 0);
    element.ariaPressed = facet.chosen.has(name);
    element.replaceChildren(
      el("span.name", label), el("span.count", String(group.length)), bar(sum(group, "weight") / facet.most),
      el("small", shares.map(([share, of]) => percent(Math.min(share, 1)) + of).join(" · ")));
  }
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const found = findings.filter(f => words.every(word => f.words.includes(word)));
  const passing = (some, needsFix = fixable.checked) =>
    found.filter(f => (f.fix || !needsFix) && some.every(({ key, chosen }) => !chosen.size || chosen.has(f[key])));
  byId("fixable-count").textContent = passing(facets, true).length;
  for (const facet of facets) drawFacet(facet, passing(facets.filter(other => other !== facet)));

  const before = shown[selected];
  shown = passing(facets);
  byId("status").textContent = `${shown.length} of ${findings.length}, ranked by ${measured ? "measured share" : "estimated cost and heat"}`;
  byId("clear").hidden = !search.value && !fixable.checked && facets.every(facet => !facet.chosen.size);
  select(shown.indexOf(before));
}

// The address holds the filters and the selected finding, so that a view can be shared and reloaded.
function saveView() {
  const view = new URLSearchParams(facets.flatMap(({ key, chosen }) => [...chosen].map(name => [key, name])));
  if (search.value) view.set("q", search.value);
  if (fixable.checked) view.set("fixable", "");
  if (selected > 0) view.set("at", shown[selected].id);
  history.replaceState(null, "", "#" + view);
}

function loadView() {
  const view = new URLSearchParams(location.hash.slice(1));
  [search.value, fixable.checked] = [view.get("q") ?? "", view.has("fixable")];
  for (const facet of facets) facet.chosen = new Set(view.getAll(facet.key));
  filter();
  select(shown.findIndex(f => f.id === view.get("at")));
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const page = Math.max(Math.floor(list.clientHeight / rowHeight), 1);
  const move = by => () => select(selected + by);
  const arrows = { ArrowDown: move(1), ArrowUp: move(-1) };
  const anywhere = { j: move(1), k: move(-1), "/": () => search.focus(), Escape: () => list.focus() };
  const inList = { ...arrows, PageDown: move(page), PageUp: move(-page), Home: move(-Infinity), End: move(Infinity), Enter: () => detail.focus() };
  const actions = event.target === search ? { ...arrows, Enter: anywhere.Escape, Escape: anywhere.Escape }
    : event.target === list ? { ...anywhere, ...inList } : anywhere;
  if (actions[event.key]) {
    event.preventDefault();
    actions[event.key]();
  }
}

byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
  localStorage.perflintTheme = style.colorScheme;
};
byId("clear").onclick = () => {
  [search.value, fixable.checked] = ["", false];
  for (const facet of facets) facet.chosen.clear();
  filter();
  list.focus();
};
search.oninput = fixable.onchange = filter;
list.onscroll = window.onresize = drawList;
document.onkeydown = onKey;
window.onhashchange = loadView;
facets.forEach(makeFacet);
loadView();
list.focus({ preventScroll: true });
// Last, because a sandboxed page may not use storage.
document.documentElement.style.colorScheme = localStorage.perflintTheme ?? "";
