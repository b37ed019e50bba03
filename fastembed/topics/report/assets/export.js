// The names as CSV for --labels, and as Python for labels=.

// An apostrophe keeps a spreadsheet from running a cell as a formula. One that splits at semicolons
// or tabs also starts a cell after those. cli/topic_labels.py removes them again.
const FORMULA_START = /(^|[;\t\r\n])(?=['"\s]*[-=+@])/g;

function csvCell(name) {
  const guarded = name.replace(FORMULA_START, "$1'");
  return /[",;|\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

// Every topic has a row, so that the rest can be named in a spreadsheet.
const namesAsCsv = () =>
  ["topic,label", ...topics.map(({ number, name }) => `${number},${csvCell(name)}`), ""].join("\r\n");

function namesAsPython() {
  const entries = topics.filter(({ name }) => name)
    .map(({ number, name }) => `    ${number}: ${JSON.stringify(name)},\n`);
  return entries.length ? `{\n${entries.join("")}}` : "{}";
}

function drawExport() {
  byId("export").value = byId("format").value === "csv" ? namesAsCsv() : `labels=${namesAsPython()}`;
  byId("copied").textContent = "";
}

function downloadNames() {
  const file = new Blob(["\ufeff", namesAsCsv()], { type: "text/csv" }); // Excel needs the mark
  const link = html("a", { href: URL.createObjectURL(file), download: "labels.csv" });
  link.click();
}

// The newer clipboard interface is closed to a notebook's frame.
function copyNames() {
  byId("export").select();
  byId("copied").textContent = document.execCommand("copy") ? "Copied." : "Selected; now copy it.";
}

function startExport() {
  redrawOn(["names"], drawExport);
  byId("format").addEventListener("change", drawExport);
  onClick(byId("download"), downloadNames);
  onClick(byId("copy"), copyNames);
}
