// A dot plot: for each row, the value of each series, with its range if it has one.
/* global numberAxis, labelsDown, legendOf, mark, crosses, at, rounded, isNarrow */
/* exported dotPlot */

/**
 * A series is a style with `of`, which gives a row's `value`, and may give the `low` and `high` ends of a line and
 * the `range` of a bar. The values of a row that is `crossed` are only lower bounds.
 */
function dotPlot(rows, allSeries, axis) {
  const has = (one, row) => Number.isFinite(one.of(row).value);
  const series = allSeries.filter(one => rows.some(row => has(one, row)));
  const pitch = 15;
  const dots = rows.flatMap((row, y) => series.flatMap((one, place) => {
    if (!has(one, row)) return [];
    const {value, low = value, high = value, range} = one.of(row);
    const [from, to] = range || [value, value];
    const [least, most] = [Math.min(value, low, from), Math.max(value, high, to)];
    const text = (row.crossed ? "> " : "") + rounded(value);
    const spread = least < most ? ` (${rounded(least)} to ${rounded(most)})` : "";
    return {y, series: place, value, low, high, from, to, least, most, text, crossed: row.crossed,
            offset: pitch * (place - (series.length - 1) / 2), tip: `${row.title}, ${one.name}: ${text}${spread}`};
  }));
  const stripes = rows.map((_, y) => ({y})).filter(({y}) => y % 2 === 0);

  return width => {
    const y = labelsDown({labels: rows.map(row => row.title)}, width,
                         rows.length * (pitch * series.length + (rows.length > 4 ? 10 : 30)));
    const x = numberAxis("x", dots.flatMap(dot => [dot.least, dot.most]), width - y.breadth,
                         {spare: isNarrow(width) ? 20 : 55, ...axis});
    const key = legendOf(series, width - y.breadth);
    const level = at("y", "y", {band: 0.5, offset: {field: "offset"}});
    const colour = at("colour", "series");
    return {
      height: y.length,
      data: [{name: "dots", values: dots}, {name: "stripes", values: stripes},
             {name: "ranges", values: dots.filter(dot => dot.from < dot.to)},
             {name: "crossed", values: dots.filter(dot => dot.crossed)}],
      scales: [x.scale, ...y.scales, ...key.scales],
      axes: [x.axis, y.axis],
      legends: [key.legend],
      marks: [
        mark("rect", "stripes", {x: 0, x2: {signal: "width"}, y: at("y"), height: {scale: "y", band: 1}, opacity: 0.04,
                                 fill: "black"}),
        mark("rect", "ranges", {x: at("x", "from"), x2: at("x", "to"), yc: level, height: 12, fill: colour,
                                opacity: 0.4}),
        mark("rule", "dots", {x: at("x", "low"), x2: at("x", "high"), y: level, stroke: colour, strokeWidth: 2}),
        mark("symbol", "dots", {x: at("x", "value"), y: level, fill: colour, shape: at("shape", "series"), size: 110,
                                opacity: {signal: "datum.crossed ? 0 : 1"}}),
        mark("text", "dots", {x: at("x", "most", {offset: 9}), y: level, text: {field: "text"}, baseline: "middle"}),
        ...crosses("crossed", {x: at("x", "value"), y: level}, colour),
      ],
    };
  };
}
