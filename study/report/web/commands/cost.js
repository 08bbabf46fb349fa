// The report of `cost`: where the cycles go, and what other batches and kernels would cost.
/* global section, facts, table, figure, distinct, grouped, rounded, percent, duration, machineText */
/* global causeBars, causeColumns, timesAlong, kernelStyle */
/* exported costPage */

/** Too many layers for a bar each are summed in runs of neighbours. */
function runsOf(layers, length) {
  const runs = [];
  for (let first = 0; first < layers.length; first += length) {
    const run = layers.slice(first, first + length);
    const sum = cyclesOf => run.reduce((total, layer) => total + cyclesOf(layer), 0);
    const causes = Object.keys(run[0].by_cause).map(cause => [cause, sum(layer => layer.by_cause[cause])]);
    runs.push({label: run.length > 1 ? `${first + 1}–${first + run.length}` : `${first + 1}`,
               cycles: sum(layer => layer.cycles), by_cause: Object.fromEntries(causes)});
  }
  return runs;
}

function layerSection(result, subject) {
  const mostBars = 24;
  const dearestShown = 12;
  const length = Math.ceil(result.by_layer.length / mostBars);
  const numbered = length > 1 || distinct(result.by_layer.map(({layer}) => layer)).length < result.by_layer.length;
  const layers = result.by_layer.map((layer, i) => ({...layer, label: (numbered ? `${i + 1}. ` : "") + layer.layer}));
  const dearest = [...layers].sort((a, b) => b.cycles - a.cycles).slice(0, dearestShown);
  return section("Where the cycles go",
    figure("Cost by layer and cause", length > 1 ? `${subject} Each bar sums ${length} layers, in order.` : subject,
           causeBars(length > 1 ? runsOf(layers, length) : layers)),
    length > 1 && figure(`The ${dearestShown} dearest layers`, subject, causeBars(dearest)),
    table(layers, [["layer", layer => layer.label, "words"], ["", layer => layer.detail, "words"],
                   ...causeColumns(result), ["padding", layer => percent(layer.padding_share)]],
          {...result, label: "total"}));
}

function batchSection(result, name) {
  const series = distinct(result.by_batch.map(price => price.kernel)).map(kernel => ({
    ...kernelStyle(kernel),
    prices: result.by_batch.filter(price => price.kernel === kernel).map(price => ({...price, x: price.batch})),
  }));
  const caption = `${name}: ${result.title.replace(/ on a batch.*/, "")}, on ${machineText(result)}.`;
  return section("Other batches and kernels",
    timesAlong("Time a pattern against batch size", caption, series,
               {name: "batch", title: "Batch (patterns)", log: 2}, [{x: result.batch, text: "this batch"}]));
}

function costPage(result) {
  const name = result.subject.split("/").pop();
  const subject = `${name}: ${result.title}, by the ${result.kernel} kernel on ${machineText(result)}.`;
  return {
    title: `The cost of ${name}`,
    subject,
    parts: [
      facts([["time a pattern", duration(result.us_per_pattern / 1e6)],
             ["the batch", duration(result.machine_seconds)],
             ["utilisation", percent(result.utilisation)],
             ["lost to padding", percent(result.padding_share)],
             ["against one PE", `${rounded(result.speed_up)}×`],
             ["bits on each PE", grouped(result.memory_bits_per_pe) + (result.fits ? "" : ": does not fit")]]),
      layerSection(result, subject),
      batchSection(result, name),
      section("Primitives", table(Object.entries(result.by_primitive), [
        ["primitive", ([name]) => name, "words"], ["count", ([, {count}]) => grouped(count)],
        ["cycles", ([, {cycles}]) => grouped(cycles)], ["share", ([, {cycles}]) => percent(cycles / result.cycles)]])),
    ],
  };
}
