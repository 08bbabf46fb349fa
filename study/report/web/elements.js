// The parts of a page. Text only ever goes in as text nodes, so markup in a name stays text.
/* global grouped */
/* exported element, section, note, facts, table, chooser, distinct */

/** Children that are false or missing are left out. */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const section = (title, ...children) => element("section", {}, element("h2", {}, title), ...children);

const note = text => element("p", {className: "note"}, text);

/** The headline figures, from [name, text] pairs. */
function facts(pairs) {
  return element("dl", {className: "facts"}, pairs.filter(Boolean).map(
    ([name, text]) => element("div", {}, element("dt", {}, name), element("dd", {}, text))));
}

/**
 * A column is [heading, row => text], followed by "words" if it is not of numbers. Empty ones are dropped.
 * `total` is a row to put at the foot.
 */
function table(rows, columns, total) {
  const most = 2000;
  const shown = rows.slice(0, most);
  const filled = columns.filter(([, text]) => shown.some((row, i) => text(row, i)));
  const line = (tag, textOf) =>
    element("tr", {}, filled.map(column => element(tag, {className: column[2] || ""}, textOf(column))));
  return element("div", {className: "table", tabIndex: 0},
    element("table", {},
      element("thead", {}, line("th", ([heading]) => heading)),
      element("tbody", {}, shown.map((row, i) => line("td", ([, text]) => text(row, i)))),
      total && element("tfoot", {}, line("td", ([, text]) => text(total)))),
    rows.length > most && note(`These are the first ${grouped(most)} of ${grouped(rows.length)}; --json has all.`));
}

/** A menu that calls `choose` with the place of the chosen label. */
function chooser(name, labels, chosen, choose) {
  const menu = element("select", {name, autocomplete: "off", onchange: () => choose(menu.selectedIndex)},
    labels.map((label, i) => element("option", {selected: i === chosen}, label)));
  return element("label", {}, name, menu);
}

const distinct = values => [...new Set(values)];
