// Elements and numbers. Text is always appended as text, since names come from the reader's table.
function fill(parent, element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  parent?.append(element);
  return element;
}
const html = (parent, tag, attributes = {}, ...children) =>
  fill(parent, document.createElement(tag), attributes, children);
const svg = (parent, tag, attributes = {}, ...children) =>
  fill(parent, document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const signed = (value) => String(value).replace("-", "−");
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const worded = (sentence, ...values) => sentence.replace(/\{\}/g, () => values.shift());
const nearest = (values, distance) =>
  values.map(distance).reduce((best, d, at, all) => (all[best] > d ? at : best), 0);

// The exact value is kept in a <data> element, which is how it is found in tables/.
function number(value, digits = 4) {
  if (value === null) return "–";
  const size = Math.abs(value);
  const element = html(null, "data", { value });
  if (size === 0 || (size >= 1e-3 && size < 1e7)) {
    element.append(signed(Number(value.toPrecision(digits))));
  } else {
    const [mantissa, power] = value.toExponential(Math.min(digits, 3) - 1).split("e");
    element.append(`${signed(mantissa)}×10`, html(null, "sup", {}, signed(Number(power))));
  }
  return element;
}
const share = (value) => html(null, "data", { value }, percent(value));

// A long name breaks best where its words meet, as in BloodPressure or blood_pressure.
const breakable = (name) =>
  name.split(/(?<=[a-z])(?=[A-Z])|(?<=[_.=])/).flatMap((part, i) => (i ? [html(null, "wbr"), part] : [part]));
