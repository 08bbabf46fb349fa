// A plot with its caption: drawn to the width that it has, and saved at a size that suits a slide.
/* global Vega, element, font, wrapped */
/* exported figure, drawFigures */

const ink = "#1c2430";
const quietInk = "#566070";
const slideWidth = 800;
const titleSize = 18;
const captionSize = 12;

/** Vega's limits would cut labels short and print titles through them. */
const theme = {
  text: {font, fontSize: 12, fill: ink},
  title: {anchor: "start", frame: "bounds", color: ink, fontSize: titleSize, offset: 12,
          subtitleColor: quietInk, subtitleFontSize: captionSize, subtitlePadding: 6},
  axis: {labelColor: ink, labelFontSize: 12, labelPadding: 4, titleColor: ink, titleFontSize: 13,
         titleFontWeight: "normal", titlePadding: 8, gridColor: "#e6e9ee",
         domainColor: quietInk, tickColor: quietInk, labelLimit: 0, maxExtent: Number.MAX_SAFE_INTEGER},
  legend: {orient: "top", offset: 10, labelColor: ink, labelFontSize: 13, columnPadding: 16, labelOffset: 7,
           titleColor: ink, titleFontSize: 13, titleFontWeight: "normal", titleLimit: 0, labelLimit: 0},
};

/** The view has this width, padding included, unless the plot asks for more. */
function viewOf(plot, width, padding, more = {}) {
  const spec = {width: width - 2 * padding, padding, autosize: {type: "fit-x"}, ...plot(width - 2 * padding), ...more};
  return new Vega.View(Vega.parse({...spec, width: Math.round(spec.width)}, theme), {renderer: "none"});
}

async function save({title, caption, plot}, type) {
  const padding = 16;
  const room = slideWidth - 3 * padding;  // with a little spare, for a program whose font is wider
  const view = viewOf(plot, slideWidth, padding, {background: "white", title: {
    text: wrapped(title, room, titleSize, "bold"), subtitle: wrapped(caption, room, captionSize)}});
  const href = await view.toImageURL(type, type === "png" ? 2 : 1);
  view.finalize();
  const name = title.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  element("a", {href, download: `${name}.${type}`}).click();
}

const drawings = new WeakMap();

/** `plot` gives a Vega specification for a width. Nothing shows until drawFigures is called. */
function figure(title, caption, plot) {
  const holder = element("div", {className: "plot"});
  drawings.set(holder, {plot});
  const button = type => element("button", {
    className: type, title: "Save this plot for a slide", onclick: () => save({title, caption, plot}, type),
  }, type.toUpperCase());
  return element("figure", {},
    element("figcaption", {}, element("h3", {}, title), button("svg"), button("png"), element("p", {}, caption)),
    holder);
}

/** Draws each plot that is new or whose width has changed. The body is marked busy meanwhile. */
async function drawFigures() {
  document.body.setAttribute("aria-busy", true);
  await Promise.all([...document.querySelectorAll(".plot")].map(holder => {
    const drawing = drawings.get(holder);
    if (drawing.width === holder.clientWidth) return null;
    if (drawing.view) drawing.view.finalize();
    drawing.width = holder.clientWidth;
    drawing.view = viewOf(drawing.plot, drawing.width, 6).renderer("svg").initialize(holder);
    return drawing.view.runAsync();
  }));
  document.body.setAttribute("aria-busy", false);
}
