// Shows source: annotated excerpts and diffs.
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);

// el makes an element from "tag.class". Strings among its children become text nodes, so nothing
// from the report is ever parsed as markup.
function el(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const tokens = new RegExp([
  /(?<comment>\/\/.*|\/\*.*?\*\/)/,
  /(?<literal>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|\b(?:\d[\w.]*|nil|true|false)\b)/,
  /(?<keyword>\b(?:break|case|chan|const|continue|default|defer|else|fallthrough|for|func|goto|go|if|import|interface|map|package|range|return|select|struct|switch|type|var)\b)/,
].map(pattern => pattern.source).join("|"), "g");

// highlight colours a line of Go and marks ranges in it. Where ranges overlap, the first wins.
function highlight(text, ranges = []) {
  const colours = [...text.slice(0, 2000).matchAll(tokens)].map(match => ({
    from: match.index, to: match.index + match[0].length,
    kind: "span." + Object.keys(match.groups).find(name => match.groups[name]),
  }));
  const cuts = [...new Set([0, text.length, ...[...colours, ...ranges].flatMap(r => [r.from, r.to])])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, i) => {
    let piece = text.slice(cuts[i], to);
    for (const layer of [colours, ranges]) {
      const range = layer.find(r => r.from < to && to <= r.to);
      if (range) piece = el(range.kind, piece);
    }
    return piece;
  });
}

function codeLine(kind, number, sign, text) {
  return el("div.line" + kind, el("span.number", String(number)), el("span.sign", sign), el("span.text", text));
}

const gap = () => codeLine("", "⋮", "", "");

// listings returns a box for each file that items lie in, with the lines that show makes of them.
function listings(items, show) {
  return [...new Set(items.map(item => item.file))].map(index => {
    const file = report.files[index];
    const lines = show(file, items.filter(item => item.file === index));
    return el("figure.code", el("figcaption.place", file.name), el("div.lines", lines));
  });
}

// annotated shows what pays a finding's cost, and the numbered steps that explain it.
function annotated(finding) {
  const steps = (finding.steps ?? []).map((step, i) => ({ ...step, step: i + 1 }));
  return listings([finding.at, ...steps], (file, marks) => {
    const numbers = new Set();
    for (const mark of marks) {
      const context = mark.step ? 1 : report.context;
      for (let n = mark.line - context; n <= mark.last + context; n++) {
        if (n in file.lines || n === mark.line) numbers.add(n);
      }
    }
    return [...numbers].sort((a, b) => a - b).flatMap((n, i) => [
      i > 0 && !numbers.has(n - 1) && gap(),
      ...annotatedLine(file.lines[n] ?? "(no source)", n, marks.filter(mark => mark.line <= n && n <= mark.last)),
    ]);
  });
}

function annotatedLine(text, n, marks) {
  const ranges = marks.map(mark => ({
    from: n === mark.line ? mark.from : text.length - text.trimStart().length,
    to: n === mark.last ? mark.to : text.length,
    kind: mark.step ? "mark" : "mark.pays",
  }));
  const notes = marks.filter(mark => mark.step && mark.line === n);
  return [
    codeLine(marks.some(mark => !mark.step) ? ".pays" : "", n, "", highlight(text, ranges)),
    ...notes.map(mark => el("p.note", el("b", String(mark.step)), mark.note)),
  ];
}

function diff(fix) {
  return listings(fix.hunks, (file, hunks) => {
    const lines = [];
    let next = 0; // the first line that is not yet shown
    const unchanged = (from, to) => {
      if (next && from > next) lines.push(gap());
      for (next = Math.max(from, next); next < to; next++) {
        if (next in file.lines) lines.push(codeLine("", next, "", highlight(file.lines[next])));
      }
    };
    hunks.forEach((hunk, i) => {
      unchanged(hunk.line - 2, hunk.line);
      for (const text of hunk.removed) lines.push(codeLine(".removed", next++, "−", highlight(text)));
      for (const text of hunk.added) lines.push(codeLine(".added", "", "+", highlight(text)));
      unchanged(next, Math.min(next + 2, hunks[i + 1]?.line ?? Infinity));
    });
    return lines;
  });
}
