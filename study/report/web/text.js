// Quantities as text, in the terminal's style.
/* exported grouped, rounded, percent, timeUnit, duration, machineText, shellLine */

const wholeFormat = new Intl.NumberFormat("en", {maximumFractionDigits: 0});
const threeDigits = new Intl.NumberFormat("en", {minimumSignificantDigits: 3, maximumSignificantDigits: 3});

const grouped = count => wholeFormat.format(count);

/** Three significant digits, or all of the whole part. */
const rounded = value => (Math.abs(value) >= 100 || value === 0 ? wholeFormat : threeDigits).format(value);

const percent = (fraction, digits = 1) => `${(100 * fraction).toFixed(digits)}%`;

/** The unit that suits a time, and the seconds in it. */
function timeUnit(seconds) {
  const units = [["h", 3600, 7200], ["s", 1, 1], ["ms", 1e-3, 1e-3], ["µs", 1e-6, 0]];
  const [name, size] = units.find(([, , from]) => seconds >= from);
  return {name, size};
}

function duration(seconds) {
  const unit = timeUnit(seconds);
  return `${rounded(seconds / unit.size)} ${unit.name}`;
}

function machineText({machine, grid, format, bits}) {
  const usual = !bits || format.endsWith(String(bits));
  return `${machine} (${grid}×${grid}), ${usual ? format : `${bits}-bit words`}`;
}

/** The words as a line that a shell would read back the same. */
function shellLine(words) {
  return words.map(word => /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`).join(" ");
}
