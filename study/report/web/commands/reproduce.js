// The report of `reproduce`: a section for each group of claims, with history apart from the rest.
/* global section, note, table, figure, distinct, grouped, rounded, machineText */
/* global colours, dotPlot, heatMap, ratioShades */
/* exported reproducePage */

const unfittedOf = ({unfitted, range, sensitivity = {}}) =>
  ({value: unfitted, range, low: sensitivity.unfitted_low, high: sensitivity.unfitted_high});
const calibratedOf = ({modelled, sensitivity = {}}) =>
  ({value: modelled, low: sensitivity.low, high: sensitivity.high});

const claimSeries = [
  {name: "published", colour: colours.black, shape: "diamond", of: claim => ({value: claim.published})},
  {name: "unfitted", colour: colours.orange, shape: "square", of: unfittedOf},
  {name: "calibrated", colour: colours.blue, shape: "circle", of: calibratedOf},
];

const claimPlots = [
  {prefix: "forward-", title: "Published against modelled: a forward pass",
   axis: {title: "Time a pattern (µs)", log: 10}},
  {prefix: "inner-over-outer-", title: "Published against modelled: inner over outer",
   axis: {title: "Inner's time ÷ outer's (ratio)"}, remark: "The published figure is an “up to”."},
  {prefix: "time-", title: "Time to train, by each method", axis: {title: "Machine time (s)", log: 10},
   over: "the seeds"},
];

const missedGoal = claim => "reached" in claim && claim.reached < 1;
const hasRange = ({range}) => Boolean(range) && range[0] < range[1];

function claimFigure(plot, claims, machine) {
  const rows = claims.filter(claim => claim.id.startsWith(plot.prefix)).map(
    claim => missedGoal(claim) ? {...claim, title: `${claim.title} (missed the goal)`, crossed: true} : claim);
  if (rows.length === 0) return null;
  const fitted = rows.filter(claim => claim.basis === "fitted").map(claim => claim.title);
  const caption = [
    `A model of ${machine}.`,
    fitted.length > 0 ? `Calibration aimed at ${fitted.join(" and ")}.` : "Nothing was fitted to these.",
    rows.some(claim => claim.published) && plot.remark,
    rows.some(hasRange) &&
      `A bar is the unfitted figure's range over ${plot.over || "what the sources allow"}.`,
    rows.some(claim => claim.sensitivity) && "A line is the range as each uncertain cost moves in turn.",
    rows.some(missedGoal) && "A cross marks a method that was stopped short of the goal: its time is a lower bound."];
  return figure(plot.title, caption.filter(Boolean).join(" "), dotPlot(rows, claimSeries, plot.axis));
}

function scheduleFigure(claims, machine) {
  return figure("Not historical: the best schedule against the outer product",
    `A model of ${machine}. The bound is the schedule's arithmetic alone.`,
    dotPlot(claims, [
      {name: "best schedule", colour: colours.green, shape: "circle", of: claim => ({value: claim.ratio})},
      {name: "bound", colour: colours.grey, shape: "triangle-up", of: claim => ({value: claim.bound_ratio})},
    ], {title: "Speed-up over outer (ratio)"}));
}

function ratioFigure(grid, machine) {
  const inputs = distinct(grid.map(cell => cell.inputs));
  const outputs = distinct(grid.map(cell => cell.outputs));
  const cells = grid.map(cell => ({
    x: inputs.indexOf(cell.inputs), y: outputs.indexOf(cell.outputs), value: cell.ratio,
    text: cell.ratio.toPrecision(2), tip: `layer ${cell.inputs}:${cell.outputs}: ${rounded(cell.ratio)}`}));
  return figure("Inner over outer, by the shape of the layer",
    `One layer's product on ${grouped(grid[0].batch)} patterns, on ${machine}. Above 1, outer is quicker.`,
    heatMap(cells, {title: "Inputs to the layer (K)", labels: inputs.map(grouped), numeric: true},
            {title: "Outputs (M)", labels: outputs.map(grouped), numeric: true, reverse: true},
            ratioShades("Inner's time ÷ outer's", cells.map(cell => cell.value))));
}

const citation = ({quote, source}) => quote && `“${quote}”${source ? ` (${source})` : ""}`;

/** No fitted number enters a counted claim, so it has one result. Its source may give a range. */
function claimTables(claims) {
  const counted = claims.every(claim => claim.basis === "counted");
  const amount = value => (counted && Number.isInteger(value) ? grouped(value) : rounded(value));
  const quantity = (claim, values) => values.every(Number.isFinite)
    ? values.map(amount).join("–") + ({x: "×", "%": "%"}[claim.unit] || ` ${claim.unit}`) : "";
  const result = key => claim => (missedGoal(claim) ? "> " : "") + quantity(claim, [claim[key]]);
  const spread = of => claim => quantity(claim, [of(claim).low, of(claim).high]);
  const published = claim =>
    quantity(claim, "published_low" in claim ? [claim.published_low, claim.published_high] : [claim.published]);
  const cited = distinct(claims.map(citation)).filter(Boolean);
  const footnote = text => `[${cited.indexOf(text) + 1}]`;
  const varied = claims.filter(claim => claim.sensitivity);
  return [
    table(claims, [
      ["", claim => claim.title, "words"], ["published", published], ["unfitted", !counted && result("unfitted")],
      ["range", claim => hasRange(claim) && quantity(claim, claim.range)],
      [counted ? "counted" : "calibrated", result("modelled")],
      ["verdict", claim => claim.verdict + (claim.quote ? ` ${footnote(citation(claim))}` : ""), "words"],
    ].filter(([, text]) => text)),
    ...cited.map(text => note(`${footnote(text)} ${text}`)),
    varied.length > 0 && table(varied, [
      ["as each uncertain cost moves", claim => claim.title, "words"], ["unfitted", spread(unfittedOf)],
      ["calibrated", spread(calibratedOf)],
      ["most sensitive to", claim => claim.sensitivity.most_sensitive_to, "words"]])];
}

function reproducePage(result) {
  const machine = machineText(result);
  const parts = distinct(result.claims.map(claim => claim.section)).map(title => {
    const claims = result.claims.filter(claim => claim.section === title);
    const historical = claims[0].basis !== "not historical";
    const part = section(title,
      historical ? claimPlots.map(plot => claimFigure(plot, claims, machine)) : scheduleFigure(claims, machine),
      claimTables(claims), (result.section_notes[title] || []).map(note),
      claims.some(claim => claim.id.startsWith("inner-over-outer-")) && ratioFigure(result.ratio_grid, machine));
    part.classList.toggle("apart", !historical);
    return part;
  });
  return {
    title: "Grother's claims, beside the model's",
    subject: `A model of ${machine}. “Unfitted” is the model without the two numbers that calibration chose.`,
    parts,
  };
}
