// A heat map, with each cell's value written in it where there is room.
/* global labelsDown, labelsAcross, widest, mark, crosses, at, extent, isNarrow, logTicks */
/* exported heatMap, ratioShades, timeShades, shareShades */

// A set of shades places a value on a linear `domain`, with `level`, and its `label` expression undoes that.

/** White at 1, and equally deep at a ratio and at its inverse. */
function ratioShades(title, values) {
  const [, deepest] = extent([1, ...values.map(value => Math.ceil(Math.abs(Math.log2(value))))]);
  const half = Math.floor(deepest / 2);
  return {title, level: Math.log2, domain: [-deepest, 0, deepest], range: ["#b35806", "#fafafa", "#08519c"],
          ticks: [...new Set([-deepest, -half, 0, half, deepest])],
          label: "(datum.value < 0 ? '1/' : '') + format(pow(2, abs(datum.value)), ',d')",
          isDark: level => Math.abs(level) > 0.62 * deepest};
}

function timeShades(title, values) {
  const [low, high] = extent(values);
  const domain = [Math.log(low), Math.log(high)];
  const ticks = logTicks([low, high], 10, 5);
  return {title, level: Math.log, domain, range: {scheme: "viridis"},
          ticks: ticks.length > 1 ? ticks.map(Math.log) : domain, label: "format(exp(datum.value), ',.3~r')",
          isDark: level => level < (domain[0] + domain[1]) / 2};
}

/** By square root, so that rare cases still show. */
function shareShades(title) {
  return {title, level: Math.sqrt, domain: [0, 1], range: ["#fafafa", "#08519c"],
          ticks: [0, 0.05, 0.25, 0.5, 1].map(Math.sqrt), label: "format(datum.value * datum.value, '.0%')",
          isDark: level => level > 0.62};
}

/** A cell is {x, y, value, text, tip, crossed}, where x and y are places among each axis's `labels`. */
function heatMap(cells, across, down, shades) {
  const values = cells.map(cell => ({...cell, level: shades.level(cell.value)}))
    .filter(cell => Number.isFinite(cell.level)).map(cell => ({...cell, dark: shades.isDark(cell.level)}));
  const [smallestFont, usualFont, margin] = [9, 13, 4];
  const emsWide = widest([...new Set(cells.map(cell => cell.text))], usualFont) / usualFont;

  return width => {
    const y = labelsDown(down, width, Math.min(down.labels.length * (isNarrow(width) ? 28 : 34), 560));
    const x = labelsAcross(across, width - y.breadth, Math.ceil(smallestFont * emsWide) + margin);
    const [cellWidth, cellHeight] = [x.length / across.labels.length, y.length / down.labels.length];
    const fontSize = Math.floor(Math.min(usualFont, (cellWidth - margin) / emsWide, 0.8 * cellHeight));
    const hasText = fontSize >= smallestFont;
    const isCoarse = cellWidth > 12 && cellHeight > 12;
    const centre = {x: at("x", "x", {band: 0.5}), y: at("y", "y", {band: 0.5})};
    const corner = {x: at("x", "x", {band: 1, offset: -6}), y: at("y", "y", {offset: 6})};
    return {
      width: x.length + y.breadth,
      height: y.length,
      data: [{name: "cells", values}, {name: "crossed", values: cells.filter(cell => cell.crossed)}],
      scales: [...x.scales, ...y.scales,
               {name: "shade", type: "linear", domain: shades.domain, range: shades.range, zero: false}],
      axes: [x.axis, y.axis].map(axis => ({...axis, grid: true})),  // to lead the eye across empty cells
      legends: [{fill: "shade", direction: "horizontal", title: shades.title, values: shades.ticks,
                 gradientLength: Math.min(300, x.length - 20), gradientThickness: 10,
                 encode: {labels: {update: {text: {signal: shades.label}}}}}],
      marks: [
        // Fine cells are outlined in their own colour, which hides the seams between them.
        mark("rect", "cells", {x: at("x"), y: at("y"), width: {scale: "x", band: 1}, height: {scale: "y", band: 1},
                               fill: at("shade", "level"), stroke: isCoarse ? "white" : at("shade", "level")}),
        hasText && mark("text", "cells", {...centre, text: {field: "text"}, fontSize, align: "center",
                                          fill: {signal: "datum.dark ? 'white' : 'black'"}, baseline: "middle"}),
        ...crosses("crossed", hasText ? corner : centre, "black", Math.min(6, cellWidth / 2, cellHeight / 2) ** 2),
      ].filter(Boolean),
    };
  };
}
