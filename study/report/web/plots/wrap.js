// Measures text and breaks it into lines, which Vega does not do.
/* exported font, lineHeight, textWidth, widest, wrapped */

const font = "sans-serif";
const ruler = document.createElement("canvas").getContext("2d");

const lineHeight = fontSize => fontSize + 2;

function textWidth(text, fontSize, weight = "normal") {
  ruler.font = `${weight} ${fontSize}px ${font}`;
  return ruler.measureText(text).width;
}

const widest = (texts, fontSize) => texts.reduce((most, text) => Math.max(most, textWidth(text, fontSize)), 0);

/** Lines no wider than `width`. A word that is too wide breaks after punctuation, or failing that anywhere. */
function wrapped(text, width, fontSize, weight) {
  const fits = line => textWidth(line.trim(), fontSize, weight) <= width;
  const pieces = [/\S+\s*/gu, /[^:_/,.-]+[:_/,.-]*|[:_/,.-]+/gu, /.\p{M}*/gu].reduce(
    (parts, pattern) => parts.flatMap(part => fits(part) ? part : part.match(pattern) || []),
    [text.replace(/\s+/g, " ")]);
  const lines = [""];
  for (const piece of pieces) {
    const last = lines[lines.length - 1];
    if (last === "" || fits(last + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map(line => line.trim());
}
