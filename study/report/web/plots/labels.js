// Axes of labels, and legends. A name is never cut short: it wraps, and the plot makes room for it.
// Names from files go in only as data, never into an expression.
/* global lineHeight, widest, wrapped */
/* exported labelsDown, labelsAcross, legendOf, numbersBreadth */

const labelSize = 12;
const mostNames = 128;
/** The pixels to allow beside a plot for an axis of numbers and its title. */
const numbersBreadth = 80;

const longestLabel = width => Math.min(0.36 * width, 290);

/** The pixels from one label to the next, when they lie one above another. */
const pitchOf = blocks => lineHeight(labelSize) * blocks.reduce((most, lines) => Math.max(most, lines.length), 1) + 4;

/** Every name gets room. Numbers, which a reader can fill in, and a great many names are thinned instead. */
const showsAll = ({labels, numeric}) => !numeric && labels.length <= mostNames;

/** Data refer to labels by place, since two may be the same. `blocks` holds the lines of each. */
function labelAxis(name, blocks, {title, reverse = false}, length, pitch, style) {
  const places = blocks.map((_, i) => i);
  const every = Math.ceil(blocks.length * pitch / (length + 1));
  const text = {signal: `scale('${name}Label', datum.value)`};
  const centred = {signal: `${lineHeight(labelSize) / 2} * (1 - length(${text.signal}))`};
  return {
    length,
    // Without padding, rounding can put the first band outside the range, and Vega then drops its label.
    scales: [{name, type: "band", domain: places, range: name === "x" ? "width" : "height", reverse, padding: 1e-6},
             {name: `${name}Label`, type: "ordinal", domain: places, range: blocks}],
    axis: {scale: name, orient: name === "x" ? "bottom" : "left", title, ticks: false, domain: false,
           values: places.filter(i => i % every === 0), labelFontSize: labelSize, labelPadding: 6, ...style,
           encode: {labels: {update: {text, ...(style.labelBaseline === "middle" && {dy: centred})}}}},
  };
}

/**
 * The y axis for `axis.labels`, in a figure of this width. Its `length` is the `height` asked for, or more if the
 * names need it, and its `breadth` is what it takes from the width.
 */
function labelsDown(axis, width, height) {
  const blocks = axis.labels.map(label => wrapped(label, longestLabel(width), labelSize));
  const pitch = pitchOf(blocks);
  const length = Math.max(height, showsAll(axis) ? pitch * blocks.length : pitch);
  return {...labelAxis("y", blocks, axis, length, pitch, {labelBaseline: "middle"}),
          breadth: widest(blocks.flat(), labelSize) + (axis.title ? 64 : 40)};
}

/**
 * The x axis for `axis.labels`, which are turned on end if they are crowded. Its `length` is the `room` that it has,
 * or more if that would leave a name less than it needs, or less than `leastPitch`.
 */
function labelsAcross(axis, room, leastPitch = 0) {
  const count = axis.labels.length;
  const lengthFor = pitch => Math.max(room, showsAll(axis) ? Math.max(pitch, leastPitch) * count : 0);
  const slot = lengthFor(0) / count - 10;
  const level = slot >= Math.min(widest(axis.labels, labelSize), 100);
  const blocks = axis.labels.map(label => wrapped(label, level ? slot : longestLabel(Infinity), labelSize));
  return level ? labelAxis("x", blocks, axis, lengthFor(0), slot, {})
    : labelAxis("x", blocks, axis, lengthFor(pitchOf(blocks)), pitchOf(blocks),
                {labelAngle: -90, labelAlign: "right", labelBaseline: "middle"});
}

/** The scales "colour", "shape" and "dash" over the places of some series, and a legend of the named ones. */
function legendOf(series, room) {
  const fontSize = 13;
  const symbolAndGap = 46;
  const domain = series.map((_, i) => i);
  const scale = (name, range) => ({name, type: "ordinal", domain, range});
  const style = (name, usual) => scale(name, series.map(one => one[name] || usual));
  const blocks = series.map(one => wrapped(one.name || "", room - symbolAndGap, fontSize));
  return {
    scales: [style("colour"), style("shape", "stroke"), style("dash", [1, 0]), scale("name", blocks)],
    legend: {
      fill: "colour", stroke: "colour", shape: "shape", strokeDash: "dash", symbolStrokeWidth: 2,
      values: domain.filter(i => series[i].name), labelFontSize: fontSize, direction: "horizontal", gridAlign: "each",
      columns: Math.max(1, Math.floor(room / (widest(blocks.flat(), fontSize) + symbolAndGap))),
      encode: {labels: {update: {text: {scale: "name", field: "value"}}},
               symbols: {update: {size: {signal: "scale('shape', datum.value) == 'stroke' ? 400 : 80"}}}},
    },
  };
}
