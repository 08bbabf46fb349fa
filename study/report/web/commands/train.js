// The report of `train`: learning curves against the machine's time, and the mistakes on the test set.
/* global section, note, facts, table, figure, distinct, grouped, rounded, percent, timeUnit, duration, machineText */
/* global colours, extent, linePlot, heatMap, shareShades */
/* exported trainPage */

/** `measure` is "loss" or "accuracy", and `factor` takes it to the axis's unit. */
function curveFigure(result, subject, measure, axis, factor) {
  const unit = timeUnit(extent(result.curves.map(point => point.machine_seconds))[1]);
  const kept = result.starts ? result.starts.find(start => start.kept).start : 1;
  const curve = (start, key) => result.curves.filter(point => point.start === start && Number.isFinite(point[key]))
    .map(point => ({x: point.machine_seconds / unit.size, y: factor * point[key],
                    tip: `start ${start}, epoch ${point.epoch}: ${rounded(factor * point[key])}`}));
  const rules = result.curves.filter(point => point.start === kept && point.epoch === result.best_epoch).map(
    point => ({x: point.machine_seconds / unit.size, text: `epoch ${grouped(point.epoch)}, kept`}));
  const validation = `validation_${measure}`;
  const others = distinct(result.curves.map(point => point.start)).filter(start => start !== kept);
  const series = [
    ...others.map((start, i) => ({name: i === 0 && "other starts, validation", colour: colours.grey, faint: true,
                                  points: curve(start, validation)})),
    {name: "training", colour: colours.blue, shape: "circle", points: curve(kept, measure)},
    {name: "validation", colour: colours.red, shape: "square", points: curve(kept, validation)},
  ].filter(one => one.points.length > 0);
  return series.length > 0 && figure(`${measure === "loss" ? "Loss" : "Accuracy"} against machine time`,
    subject + (others.length > 0 ? ` Start ${kept} was kept; each start has its own clock.` : "") +
      (result.best_epoch ? ` The weights are those of epoch ${grouped(result.best_epoch)}.` : ""),
    linePlot(series, {title: `Machine time (${unit.name})`, zero: true}, axis, rules));
}

function curveSection(result, subject) {
  const lossAxis = {title: `Loss a pattern (${result.settings.loss})`, log: 10};
  const optional = (key, text) => start => Number.isFinite(start[key]) ? text(start[key]) : "";
  return section("Learning",
    result.curves.length === 0 ? note("No epoch was finished, so there is no curve.") : [
      curveFigure(result, subject, "loss", lossAxis, 1),
      curveFigure(result, subject, "accuracy", {title: "Accuracy (%)", zero: false}, 100)],
    result.starts && table(result.starts, [
      ["start", optional("start", grouped)], ["epochs", optional("epochs", grouped)],
      ["training loss", optional("loss", rounded)], ["validation loss", optional("validation_loss", rounded)],
      ["validation accuracy", optional("validation_accuracy", percent)],
      ["ended by", start => start.ending, "words"], ["", start => start.kept && "kept", "words"]]));
}

function confusionSection({confusion, classes}) {
  const totals = confusion.map(row => row.reduce((sum, count) => sum + count));
  const cells = confusion.flatMap((row, y) => row.flatMap((count, x) => count === 0 ? [] : {
    x, y, value: count / totals[y], text: String(count), tip: `${classes[y]} taken for ${classes[x]}: ${count}`}));
  return section("The test set",
    figure("Confusion matrix", "Each cell counts test patterns. Those on the diagonal were classed rightly.",
           heatMap(cells, {title: "Class given", labels: classes}, {title: "True class", labels: classes},
                   shareShades("Share of the true class"))),
    table([...classes.keys()], [
      ["class", i => classes[i], "words"], ["patterns", i => grouped(totals[i])],
      ["right", i => grouped(confusion[i][i])],
      ["share", i => totals[i] > 0 && percent(confusion[i][i] / totals[i])]]));
}

function trainPage(result) {
  const {optimizer, batch} = result.settings;
  const mode = batch === "all" ? "full batch" : `batches of ${grouped(batch)}`;
  const subject = `${result.net} by ${optimizer} (${mode}) on ${machineText(result)}.` +
    (result.synthetic ? " The patterns are synthetic digits, not real handwriting." : "");
  const fact = (name, value, text) => Number.isFinite(value) && [name, text(value)];
  const accuracy = (name, value) => fact(`${name} accuracy`, value, share => percent(share, 2));
  return {
    title: `Training ${result.net}`,
    subject,
    parts: [
      facts([["epochs", grouped(result.epochs) + (result.ending === "epochs" ? "" : ` (${result.ending})`)],
             fact("epoch kept", result.best_epoch, grouped),
             fact("training loss", result.loss, rounded), accuracy("training", result.train_accuracy),
             accuracy("validation", result.validation_accuracy), accuracy("test", result.test_accuracy),
             fact("test RMS error", result.test_rmse, rounded), ["machine time", duration(result.machine_seconds)]]),
      curveSection(result, subject),
      result.confusion && confusionSection(result),
    ],
  };
}
