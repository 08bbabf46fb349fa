// Stacked bars: the cycles of each row, split by cause.
/* global colours, numberAxis, labelsDown, legendOf, mark, at, extent, grouped, percent */
/* exported causeBars, causeColumns */

/** A row is {label, cycles, by_cause}. */
function causeBars(rows) {
  const causes = Object.keys(rows[0].by_cause);
  const fills = [colours.blue, colours.orange, colours.green, colours.pink];
  const [, most] = extent(rows.map(row => row.cycles));
  const units = [[1e12, "trillions of "], [1e9, "billions of "], [1e6, "millions of "], [1e3, "thousands of "]];
  const [unit, words] = units.find(([size]) => most >= 2 * size) || [1, ""];
  const pieces = rows.flatMap((row, y) => {
    let sum = 0;
    return causes.map((cause, series) => {
      const cycles = row.by_cause[cause];
      sum += cycles;
      return {y, series, from: (sum - cycles) / unit, to: sum / unit, share: percent(cycles / row.cycles, 0),
              tip: `${row.label}, ${cause}: ${grouped(cycles)} cycles`};
    });
  }).filter(piece => piece.to > piece.from);

  return width => {
    const y = labelsDown({labels: rows.map(row => row.label)}, width, rows.length * (rows.length > 10 ? 22 : 38));
    const x = numberAxis("x", [most / unit], width - y.breadth, {title: `Machine time (${words}cycles)`});
    const key = legendOf(causes.map((name, i) => ({name, colour: fills[i], shape: "square"})), width - y.breadth);
    return {
      height: y.length,
      data: [{name: "pieces", values: pieces}],
      scales: [x.scale, ...y.scales, ...key.scales],
      axes: [x.axis, y.axis],
      legends: [key.legend],
      marks: [
        mark("rect", "pieces", {x: at("x", "from"), x2: at("x", "to"), yc: at("y", "y", {band: 0.5}),
                                height: {scale: "y", band: 0.76}, fill: at("colour", "series")}),
        mark("text", "pieces", {
          x: {signal: "scale('x', (datum.from + datum.to) / 2)"}, y: at("y", "y", {band: 0.5}),
          text: {signal: "scale('x', datum.to) - scale('x', datum.from) > 36 ? datum.share : ''"},
          fill: {signal: "datum.series == 0 ? 'white' : 'black'"}, align: "center", baseline: "middle"}),
      ],
    };
  };
}

/** The same split as columns of a table, for rows like `sample`. */
function causeColumns(sample) {
  return [["cycles", row => grouped(row.cycles)], ...Object.keys(sample.by_cause).map(
    cause => [cause, row => row.by_cause[cause] > 0 ? percent(row.by_cause[cause] / row.cycles) : "–"])];
}
