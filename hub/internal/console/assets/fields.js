// Reads a form's fields as JSON. A dot in a name nests, unless the field has data-flat.
// With data-list, checkboxes give a list of values; data-lines gives a text's lines;
// a checkbox with data-block gives an object or null; and a select with data-number gives a number.
// Fields with data-column give a list, with an object for each row of them that is not blank.

/** @typedef {HTMLInputElement & Partial<Pick<HTMLSelectElement, "selectedOptions">>} Field */

/** The most that any request may hold. */
const maxFile = 48 << 20;

/**
 * @param {File} file
 * @returns {Promise<{name: string, text: string}>}
 */
export async function readText(file, limit = maxFile) {
  if (file.size > limit) throw new Error(`${file.name} is over the limit of ${Math.floor(limit / 1024)} KiB.`);
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    if (!text.includes("\0")) return { name: file.name, text };
  } catch {}
  throw new Error(`${file.name} is not UTF-8 text. Save it as that, and add it again.`);
}

/** @param {Field} field */
function isChanged(field) {
  if ("block" in field.dataset) return true; // It decides whether the fields within it count.
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.selectedOptions) return !field.selectedOptions[0]?.defaultSelected;
  return field.type === "hidden" || field.value !== field.defaultValue;
}

/** @param {Field[]} cells */
function rowsOf(cells) {
  const rows = [...Map.groupBy(cells, (cell) => cell.parentElement).values()].filter((row) => row.some((cell) => cell.value.trim()));
  return rows.map((row) => Object.fromEntries(row.map((cell) => [cell.dataset.column, cell.value])));
}

/**
 * @param {Field} field
 * @param {Field[]} group All the fields with its name.
 */
function jsonOf(field, group) {
  const { list, lines, block, flat, number, column } = field.dataset;
  if (column !== undefined) return rowsOf(group);
  if (number !== undefined) return Number(field.value);
  if (list !== undefined) return group.filter((box) => box.checked).map((box) => box.value);
  if (lines !== undefined) return field.value.split("\n").flatMap((line) => line.trim() || []);
  if (block !== undefined) return field.checked ? {} : null;
  if (flat !== undefined) return field.value || null;
  if (field.files) return Promise.all([...field.files].map((file) => readText(file)));
  if (field.type === "checkbox") return field.checked;
  return field.type === "number" ? field.valueAsNumber : field.value;
}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, any>} body What the fields are added to.
 */
export async function bodyOf(form, body) {
  const fields = /** @type {Field[]} */ ([...form.querySelectorAll("[name]")]);
  for (const [name, group] of Map.groupBy(fields, (field) => field.name)) {
    const [field] = /** @type {[Field]} */ (group);
    // A nested field is a key of a file, which is better left out than written empty.
    const optional = form.matches("[data-changes]") || name.includes(".");
    if (optional && !group.some(isChanged)) continue;
    const path = "flat" in field.dataset ? [name] : name.split(".");
    const key = /** @type {string} */ (path.pop());
    let parent = body;
    for (const step of path) {
      if (parent && parent[step] === undefined) parent[step] = {};
      parent = parent?.[step];
    }
    if (parent) parent[key] = await jsonOf(field, group);
  }
  return body;
}
